// Names for things that the source leaves unnamed, or names only by where it puts them.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { harmlessRole } from '../../model/redaction.ts';
import { literalText, nameText, renderedBy, unwrap } from '../lower/syntax.ts';
import { afterExports, dottedNames, isAssignment, memberName, oneLine, shorten, withWrappers } from './syntax.ts';

const MAX_LABEL = 48;

/** Names to put after those of an owner: the symbol around, the class that `this` means, or none. */
export interface Place {
  names: string[];
  under: 'parent' | 'this' | 'module';
}

export const underParent = (...names: string[]): Place => ({ names, under: 'parent' });

export function keyName(name: ts.Node): string {
  if (name.kind !== SyntaxKind.ComputedPropertyName) return tidy(nameText(name) ?? oneLine(name)) || '""';
  const { expression } = name as ts.ComputedPropertyName;
  return tidy(literalText(expression) ?? '') || `[${shorten(oneLine(expression), MAX_LABEL)}]`;
}

/** Where an assignment puts its value. `module.exports` itself has no names. */
export function placeOfTarget(target: ts.Node): Place | undefined {
  const names = dottedNames(target)?.map(tidy);
  if (!names) {
    const last = memberName(unwrap(target));
    return last ? underParent(tidy(last)) : undefined;
  }
  const exported = afterExports(names);
  const plain = (exported ?? names).filter((name, index) => index === 0 || name !== 'prototype');
  if (plain[0] === 'this') return { names: plain.slice(1), under: 'this' };
  return { names: plain, under: exported || plain.length < names.length ? 'module' : 'parent' };
}

/** What an object literal's members are qualified by. `isSymbol` says which nodes lend their name already. */
export function placeOfObject(object: ts.Node, isSymbol: (node: ts.Node) => boolean): Place {
  const { parent } = withWrappers(object);
  if (isSymbol(parent)) return underParent();
  if (isAssignment(parent)) return placeOfTarget(parent.left) ?? underParent();
  switch (parent.kind) {
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.PropertyDeclaration:
    case SyntaxKind.Parameter:
    case SyntaxKind.JsxAttribute: {
      const name = nameText((parent as ts.VariableDeclaration).name);
      return name ? underParent(tidy(name)) : underParent();
    }
    case SyntaxKind.PropertyAssignment:
      return extend(placeOfObject(parent.parent, isSymbol), keyName((parent as ts.PropertyAssignment).name));
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return placeOfArgument(parent as ts.CallExpression, isSymbol);
    case SyntaxKind.SpreadAssignment:
      return placeOfObject(parent.parent, isSymbol);
    case SyntaxKind.ArrayLiteralExpression:
    case SyntaxKind.ConditionalExpression:
    case SyntaxKind.BinaryExpression:
    case SyntaxKind.JsxExpression:
      return placeOfObject(parent, isSymbol);
    default:
      return underParent();
  }
}

export function extend(place: Place, name: string): Place {
  return { names: [...place.names, name], under: place.under };
}

function placeOfArgument(call: ts.CallExpression, isSymbol: (node: ts.Node) => boolean): Place {
  const [first] = call.arguments;
  const target = first && dottedNames(call.expression)?.join('.') === 'Object.assign' && placeOfTarget(first);
  if (target) return target;
  if (renderedBy(call.parent) === call) return underParent('<props>');
  // A result that is kept names the object better than the call does.
  const user = withWrappers(call).parent;
  const isKept = [SyntaxKind.VariableDeclaration, SyntaxKind.PropertyAssignment, SyntaxKind.ExportAssignment].includes(
    user.kind,
  );
  if (isKept || isAssignment(user)) return placeOfObject(call, isSymbol);
  return underParent(`<${callLabel(call, 'argument')}>`);
}

/** The name of an anonymous function or class, such as `<filter callback>`. It holds no dot. */
export function roleOf(node: ts.Node): string {
  return `<${describeRole(node)}>`;
}

function describeRole(node: ts.Node): string {
  const outer = withWrappers(node);
  const { parent } = outer;
  const noun = node.kind === SyntaxKind.ClassExpression ? 'class' : 'function';
  switch (parent.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression: {
      const call = parent as ts.CallExpression;
      if (call.expression === outer) return noun === 'class' ? noun : 'iife';
      return labelOfOuterCall(call) ?? callLabel(call, noun === 'class' ? noun : 'callback');
    }
    case SyntaxKind.ReturnStatement:
    case SyntaxKind.ArrowFunction:
      return `returned ${noun}`;
    case SyntaxKind.JsxExpression:
      return parent.parent.kind === SyntaxKind.JsxAttribute
        ? `${label(oneLine((parent.parent as ts.JsxAttribute).name))} prop`
        : `child ${noun}`;
    case SyntaxKind.PropertyAssignment:
      return `${label(keyName((parent as ts.PropertyAssignment).name))} prop`;
    case SyntaxKind.Parameter:
    case SyntaxKind.BindingElement:
    case SyntaxKind.ShorthandPropertyAssignment:
      return `${nameText((parent as ts.ParameterDeclaration).name) ?? 'parameter'} default`;
    default:
      return noun;
  }
}

/** In `router.get('/a', wrap(() => …))` the route says more than the wrapper. */
function labelOfOuterCall(call: ts.CallExpression): string | undefined {
  const { parent } = call;
  if (parent.kind !== SyntaxKind.CallExpression || call.arguments.length !== 1) return undefined;
  const outer = parent as ts.CallExpression;
  const isPlain = call.expression.kind === SyntaxKind.Identifier && outer.expression !== call;
  return isPlain && subjectOf(outer) ? callLabel(outer, 'callback') : undefined;
}

function callLabel(call: ts.CallExpression, noun: string): string {
  let callee = unwrap(call.expression);
  while (callee.kind === SyntaxKind.CallExpression) callee = unwrap((callee as ts.CallExpression).expression);
  const name = memberName(callee) ?? nameText(callee) ?? (callee.kind === SyntaxKind.SuperKeyword ? 'super' : 'call');
  const subject = subjectOf(call);
  if (!subject) return `${label(name)} ${noun}`;
  const names = dottedNames(callee)?.filter((part) => part !== 'this') ?? [name];
  return harmlessRole(label(`${names.slice(-2).join(' ')} ${subject}`));
}

function subjectOf({ arguments: [first] }: ts.CallExpression): string | undefined {
  return first?.kind === SyntaxKind.NumericLiteral ? undefined : literalText(first);
}

function label(text: string): string {
  return shorten(tidy(text.replace(/[.<>]|::/g, ' ')), MAX_LABEL);
}

/** An id is one line of well-formed, printable text. */
function tidy(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
}
