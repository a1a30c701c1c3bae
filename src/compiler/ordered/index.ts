import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { FileFacts } from '../../model/facts.ts';
import type { FunctionFacts } from '../../model/flow-facts.ts';
import type { Expression, OrderedCode, OrderedFunction, Statement } from '../../model/ordered-code.ts';
import { valueParameters } from '../lower/functions.ts';
import type { FunctionNode } from '../lower/functions.ts';
import { lowerFile } from '../lower/index.ts';
import { hasModifier, modifiersOf } from '../lower/syntax.ts';
import { Trace } from '../lower/trace.ts';
import { buildSymbolTable } from '../symbols/table.ts';
import { orderExpression } from './expressions.ts';
import { Ordering } from './ordering.ts';
import { declaredParts, keyOf } from './patterns.ts';
import { orderStatements } from './statements.ts';

/** Undefined unless `source` is what `facts` were made from, since the two would then number things differently. */
export function orderFile(source: ts.SourceFile, facts: FileFacts): OrderedCode | undefined {
  const trace = new Trace();
  const { functions } = lowerFile(source, buildSymbolTable(source, facts.path), facts.names.automatic, trace).facts;
  if (outlineOf(functions) !== outlineOf(facts.flow.functions)) return undefined;
  const cx = new Ordering(source, trace, functions, orderExpression);
  const nodes = new Map([...trace.functions].map(([node, fn]) => [fn, node]));
  const orderOwn = (fn: FunctionFacts): OrderedFunction => {
    const node = nodes.get(fn) ?? source;
    cx.fn = fn;
    cx.scope = trace.insides.get(fn);
    if (node === source) return { params: declaredParts(cx, [], true), body: orderStatements(cx, source.statements) };
    const isClass = node.kind === SyntaxKind.ClassDeclaration || node.kind === SyntaxKind.ClassExpression;
    return isClass ? orderConstructor(cx, node as ts.ClassDeclaration, fn) : orderFunction(cx, node as FunctionNode);
  };
  const ordered = functions.map((fn) => {
    cx.decorators = [];
    const code = orderOwn(fn);
    return cx.decorators.length > 0 ? { ...code, decorators: cx.decorators } : code;
  });
  return { functions: ordered, bindings: cx.bindings, lines: cx.lines };
}

function outlineOf(functions: FunctionFacts[]): string {
  return functions.map(({ slots, calls }) => `${slots} ${calls.length}`).join();
}

function orderFunction(cx: Ordering, node: FunctionNode): OrderedFunction {
  const { body } = node;
  return {
    params: declaredParts(cx, valueParameters(node), true),
    body:
      body?.kind === SyntaxKind.Block
        ? orderStatements(cx, (body as ts.Block).statements)
        : [{ is: 'return', value: cx.expression(body), at: cx.at(body ?? node) }],
    ...(node.kind === SyntaxKind.ArrowFunction && { isArrow: true }),
  };
}

function orderConstructor(cx: Ordering, node: ts.ClassDeclaration, fn: FunctionFacts): OrderedFunction {
  const store = (name: ts.Node, value: Expression): Statement => ({
    is: 'do',
    value: { is: 'assign', to: { is: 'member', of: { is: 'this' }, key: keyOf(cx, name) }, value },
    at: cx.at(name),
  });
  const fields = node.members.flatMap((member) => {
    if (member.kind !== SyntaxKind.PropertyDeclaration || hasModifier(member, SyntaxKind.StaticKeyword)) return [];
    const { name, initializer } = member as ts.PropertyDeclaration;
    return initializer ? store(name, cx.expression(initializer)) : [];
  });
  const written = node.members.find(
    (member) => member.kind === SyntaxKind.Constructor && (member as ts.ConstructorDeclaration).body,
  ) as FunctionNode | undefined;
  if (!written) {
    const site = fn.calls.findIndex(({ kind }) => kind === 'super');
    const value: Expression = { is: 'call', args: [{ is: 'spread', of: { is: 'arguments' } }], site };
    const parent: Statement[] = site < 0 ? [] : [{ is: 'do', value, at: cx.at(node) }];
    return { params: declaredParts(cx, [], true), body: [...parent, ...fields] };
  }
  const properties = valueParameters(written)
    .filter((parameter) => modifiersOf(parameter).some(({ kind }) => kind !== SyntaxKind.Decorator))
    .map(({ name }) => store(name, cx.expression(name)));
  const { params, body } = orderFunction(cx, written);
  return { params, body: [...properties, ...fields, ...body] };
}
