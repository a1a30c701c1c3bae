// Object and array literals, and the members that classes share with them.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { GETTER_PREFIX, NONE, Op, SETTER_PREFIX } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import { lowerFunction } from './functions.ts';
import type { FunctionNode } from './functions.ts';
import type { Lowering } from './lowering.ts';
import { isFunctionLiteral, nameText, unwrap } from './syntax.ts';

/** Past this, an array literal is a table of data, and only its objects and functions are kept. */
const MAX_LISTED_STRINGS = 64;

/** An object whose fields are still being added. */
export interface OpenObject {
  variable: Var;
  add(name: string, value: Var): void;
}

export function openObject(cx: Lowering): OpenObject {
  const variable = cx.temp();
  const names: string[] = [];
  const values: Var[] = [];
  cx.emit([Op.Object, variable, names, values]);
  const add = (name: string, value: Var): void => {
    names.push(name);
    values.push(value);
  };
  return { variable, add };
}

export function addMember(cx: Lowering, object: OpenObject, name: ts.Node, value: Var, kind?: SyntaxKind): void {
  if (name.kind === SyntaxKind.ComputedPropertyName) {
    const key = cx.value((name as ts.ComputedPropertyName).expression);
    if (value !== NONE && !accessorPrefix(kind)) cx.emit([Op.StoreKey, object.variable, key, value]);
  } else if (value !== NONE) {
    object.add(accessorPrefix(kind) + (nameText(name) ?? ''), value);
  }
}

function accessorPrefix(kind: SyntaxKind | undefined): string {
  if (kind === SyntaxKind.GetAccessor) return GETTER_PREFIX;
  return kind === SyntaxKind.SetAccessor ? SETTER_PREFIX : '';
}

/** A member's value. Booleans are kept as strings here, because libraries take options such as `{ auth: false }`. */
export function memberValue(cx: Lowering, initializer: ts.Node, home: Var): Var {
  const node = unwrap(initializer);
  if (node.kind === SyntaxKind.TrueKeyword) return cx.string('true');
  if (node.kind === SyntaxKind.FalseKeyword) return cx.string('false');
  return isFunctionLiteral(node) ? lowerFunction(cx, node, { home }) : cx.value(initializer);
}

export function lowerObject(cx: Lowering, node: ts.ObjectLiteralExpression): Var {
  const object = openObject(cx);
  const home = object.variable;
  cx.trace?.literals.set(node, home);
  for (const property of node.properties) {
    switch (property.kind) {
      case SyntaxKind.PropertyAssignment:
        if (nameText(property.name) === '__proto__') spread(cx, home, cx.value(property.initializer));
        else addMember(cx, object, property.name, memberValue(cx, property.initializer, home));
        break;
      case SyntaxKind.ShorthandPropertyAssignment:
        addMember(cx, object, property.name, cx.value(property.name));
        break;
      case SyntaxKind.SpreadAssignment:
        spread(cx, home, cx.value(property.expression));
        break;
      default:
        addMember(cx, object, property.name, lowerFunction(cx, property as FunctionNode, { home }), property.kind);
    }
  }
  return home;
}

export function spread(cx: Lowering, object: Var, source: Var): void {
  if (object > NONE && source > NONE) cx.emit([Op.Spread, object, source]);
}

export function lowerArray(cx: Lowering, node: ts.ArrayLiteralExpression): Var {
  const values: Var[] = [];
  const sources: Var[] = [];
  for (const element of node.elements) {
    if (element.kind === SyntaxKind.SpreadElement) sources.push(cx.value((element as ts.SpreadElement).expression));
    else values.push(cx.value(element));
  }
  const array = cx.array(values.length > MAX_LISTED_STRINGS ? values.filter((value) => value > NONE) : values);
  cx.trace?.literals.set(node, array);
  for (const source of sources) spread(cx, array, source);
  return array;
}

export function lowerEnum(cx: Lowering, node: ts.EnumDeclaration): void {
  const object = openObject(cx);
  for (const { name, initializer } of node.members) {
    const value = initializer ? cx.value(initializer) : NONE;
    // A numeric member is still a usable key, so it stands for its own name.
    addMember(cx, object, name, value === NONE ? cx.string(`${node.name.text}.${nameText(name) ?? ''}`) : value);
  }
  cx.copy(cx.lookUp(node.name.text), object.variable);
}
