// Code that depends on a function's parameters without naming the function.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { TypeFlags } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import { calleeText, nameText, unwrap } from '../../lower/syntax.ts';
import { isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { derives } from '../extract/names.ts';
import { declarationOf } from '../scope/variables.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { isClass } from './constructors.ts';
import { contextOf, isConstruction } from './contexts.ts';
import type { Subject } from './subject.ts';

const TAKES_CONSTRUCTOR = /\.constructor\b|[{,]\s*constructor\s*[:,}]/;

/** `new other.constructor(a, b)`, where `other` may be one of its instances. */
export function madeThroughInstances({ signature, trace }: Subject): Problem[] {
  const owner = signature.kind === SyntaxKind.Constructor ? signature.parent : undefined;
  if (!owner && ![...trace.calls.values()].some(isConstruction)) return [];
  const paths = [...trace.state.texts].filter(([, text]) => TAKES_CONSTRUCTOR.test(text)).map(([path]) => path);
  return paths.flatMap((path) => {
    const file = trace.state.file(path);
    const mayBeInstance = (object: ts.Node): boolean => {
      const type = file.project.checker.getTypeAtLocation(object);
      return (type.flags & TypeFlags.Any) !== 0 || derives(file, type, owner ?? signature);
    };
    return descendantsOf(file.source)
      .filter((node) => {
        const object = constructedFrom(file, node);
        return object !== undefined && mayBeInstance(object);
      })
      .map((node) => problemAt(file, node, 'this "constructor" may be it, and would be given the old arguments'));
  });
}

/** The object whose `constructor` this node takes, to call it or to keep it. */
function constructedFrom(file: LiveFile, node: ts.Node): ts.Node | undefined {
  if (node.kind === SyntaxKind.BindingElement) {
    const { propertyName, name, parent } = node as ts.BindingElement;
    return nameText(propertyName ?? name) === 'constructor' ? parent : undefined;
  }
  if (memberName(node) !== 'constructor') return undefined;
  const object = unwrap((node as ts.PropertyAccessExpression).expression);
  // The trace follows a class's own `this.constructor`.
  if (object.kind === SyntaxKind.ThisKeyword && ancestorsOf(node).some(isClass)) return undefined;
  const context = contextOf(file, node);
  const isCalled = context.is === 'call' && (context.call.node as ts.Node as ts.NewExpression).arguments?.length;
  return isCalled || context.is === 'stored' ? object : undefined;
}

/** Whether the function is passed to one that reads its `length`, as a curry does. */
export function isCounted(file: LiveFile, value: ts.Node): boolean {
  const given = withWrappers(value);
  const call = given.parent as ts.CallExpression;
  if (call.kind !== SyntaxKind.CallExpression) return false;
  if (/curry/i.test(calleeText(call.expression, 1))) return true;
  const declaration = declarationOf(file, call.expression);
  const taker = declaration && descendantsOf(declaration).find(isFunctionNode);
  const name = nameText(taker?.parameters[call.arguments.findIndex((it) => it === given)]?.name);
  if (!taker || name === undefined) return false;
  return descendantsOf(taker).some(
    (it) => memberName(it) === 'length' && nameText((it as ts.PropertyAccessExpression).expression) === name,
  );
}
