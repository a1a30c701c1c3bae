// Decides whether a node declares a symbol, and which.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { SymbolKind } from '../../model/symbols.ts';
import { nameText, renderedBy } from '../lower/syntax.ts';
import { extend, keyName, placeOfObject, placeOfTarget, roleOf, underParent } from './naming.ts';
import type { Place } from './naming.ts';
import { afterExports, assignedValue, dottedNames, isAssignment, loadedPath } from './syntax.ts';
import type { FunctionNode } from './syntax.ts';
import { declaredValue } from './wrappers.ts';

export interface Declared {
  kind: SymbolKind;
  place: Place;
  /** The function or class, where the declaring node only holds it. */
  value?: ts.Node;
  anonymous?: boolean;
}

const TABLE_PARTS = new Set([
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.CallExpression,
  SyntaxKind.AsExpression,
  SyntaxKind.SatisfiesExpression,
]);

type IsSymbol = (node: ts.Node) => boolean;

export function declaredBy(node: ts.Node, isSymbol: IsSymbol): Declared | undefined {
  switch (node.kind) {
    case SyntaxKind.FunctionDeclaration:
      return (node as FunctionNode).body && named(node, 'function');
    case SyntaxKind.ClassDeclaration:
      return named(node, 'class');
    case SyntaxKind.InterfaceDeclaration:
      return named(node, 'interface');
    case SyntaxKind.TypeAliasDeclaration:
    case SyntaxKind.JSTypeAliasDeclaration:
      return named(node, 'type');
    case SyntaxKind.EnumDeclaration:
      return named(node, 'enum');
    case SyntaxKind.ModuleDeclaration:
      return named(node, 'namespace');
    case SyntaxKind.FunctionExpression:
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.ClassExpression:
      return isSymbol(node) ? undefined : literal(node, isSymbol);
    case SyntaxKind.Constructor:
      return (node as FunctionNode).body && { kind: 'constructor', place: underParent('constructor') };
    case SyntaxKind.MethodDeclaration:
      return (node as FunctionNode).body && { kind: 'method', place: placeOfMember(node, '', isSymbol) };
    case SyntaxKind.GetAccessor:
      return (node as FunctionNode).body && { kind: 'getter', place: placeOfMember(node, 'get ', isSymbol) };
    case SyntaxKind.SetAccessor:
      return (node as FunctionNode).body && { kind: 'setter', place: placeOfMember(node, 'set ', isSymbol) };
    case SyntaxKind.PropertyDeclaration:
    case SyntaxKind.PropertyAssignment:
      return property(node as ts.PropertyAssignment, isSymbol);
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.BindingElement:
      return variable(node as ts.VariableDeclaration);
    case SyntaxKind.ExportAssignment:
      return defaultExport(node as ts.ExportAssignment);
    case SyntaxKind.BinaryExpression:
      return isAssignment(node) ? assignment(node, isSymbol) : undefined;
    default:
      return undefined;
  }
}

/** The variable declaration that a binding element is part of; for a parameter's element, the parameter. */
export function rootDeclaration(node: ts.Node): ts.Node {
  while (node.kind === SyntaxKind.BindingElement) node = node.parent.parent;
  return node;
}

function ownName(node: ts.Node): string | undefined {
  const { name } = node as ts.FunctionDeclaration;
  return name && keyName(name);
}

function named(node: ts.Node, kind: SymbolKind): Declared {
  return { kind, place: underParent(ownName(node) ?? 'default') };
}

function holding(value: ts.Node, place: Place, functionKind: SymbolKind = 'function'): Declared {
  return { kind: value.kind === SyntaxKind.ClassExpression ? 'class' : functionKind, place, value };
}

function literal(node: ts.Node, isSymbol: IsSymbol): Declared {
  const name = ownName(node);
  if (name !== undefined) return { ...holding(node, underParent(name)), anonymous: false };
  const key = keyOfCallback(node);
  const place = key ? placeOfMember(key, '', isSymbol) : underParent();
  return { ...holding(node, extend(place, roleOf(node))), anonymous: true };
}

/** In a top-level table such as `router({ add: procedure.mutation(() => …) })`, only the key tells callbacks apart. */
function keyOfCallback({ parent: call }: ts.Node): ts.Node | undefined {
  if (call.kind !== SyntaxKind.CallExpression || call.parent.kind !== SyntaxKind.PropertyAssignment) return undefined;
  let holder = call.parent;
  while (TABLE_PARTS.has(holder.kind) && !isTopLevel(holder)) holder = holder.parent;
  return isTopLevel(holder) ? call.parent : undefined;
}

function placeOfMember(member: ts.Node, prefix: string, isSymbol: IsSymbol): Place {
  const name = prefix + keyName((member as ts.MethodDeclaration).name);
  if (member.parent.kind !== SyntaxKind.ObjectLiteralExpression) return underParent(name);
  return extend(placeOfObject(member.parent, isSymbol), name);
}

function property(node: ts.PropertyAssignment, isSymbol: IsSymbol): Declared | undefined {
  // A template's handler is as nameless as one in JSX.
  const call = node.parent.parent;
  if (call.kind === SyntaxKind.CallExpression && renderedBy(call.parent) === call) return undefined;
  const isShared = node.parent.kind !== SyntaxKind.ObjectLiteralExpression || isInSharedObject(node);
  const value = declaredValue(node.initializer, isShared ? 'shared' : 'local');
  return value && !isSymbol(value) ? holding(value, placeOfMember(node, '', isSymbol), 'method') : undefined;
}

function isInSharedObject(member: ts.Node): boolean {
  const holder = member.parent.parent;
  return holder.kind === SyntaxKind.PropertyAssignment ? isInSharedObject(holder) : isTopLevel(holder);
}

/** Whether a declaration, assignment or default export is a statement of a module or a namespace. */
function isTopLevel(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.ExportAssignment) return true;
  const statement = node.kind === SyntaxKind.VariableDeclaration ? node.parent.parent : node.parent;
  if (statement.kind !== SyntaxKind.VariableStatement && statement.kind !== SyntaxKind.ExpressionStatement)
    return false;
  return statement.parent.kind === SyntaxKind.SourceFile || statement.parent.kind === SyntaxKind.ModuleBlock;
}

function variable(node: ts.VariableDeclaration): Declared | undefined {
  const root = rootDeclaration(node) as ts.VariableDeclaration;
  const isShared = isTopLevel(root);
  const value = root === node ? declaredValue(node.initializer, isShared ? 'shared' : 'local') : undefined;
  const name = value || isShared ? nameText(node.name) : undefined;
  if (!name) return undefined;
  if (value) return holding(value, underParent(name));
  // `const User = require('./user')` is an import; as a symbol it would make the name ambiguous.
  return loadedPath(root.initializer) ? undefined : { kind: 'variable', place: underParent(name) };
}

function defaultExport({ expression }: ts.ExportAssignment): Declared | undefined {
  const value = declaredValue(expression, 'shared');
  if (value) return holding(value, underParent(ownName(value) ?? 'default'));
  return isAlias(expression) ? undefined : { kind: 'variable', place: underParent('default') };
}

function assignment(node: ts.BinaryExpression, isSymbol: IsSymbol): Declared | undefined {
  // In `a = b = value` the last target gives the name.
  if (isAssignment(node.right)) return undefined;
  const isShared = isTopLevel(node);
  const value = declaredValue(node.right, isShared ? 'shared' : 'local');
  if (!value) return isShared ? exportedValue(node) : undefined;
  const place = isSymbol(value) ? undefined : placeOfTarget(node.left);
  if (!place) return undefined;
  if (place.names.length === 0) return holding(value, extend(place, ownName(value) ?? 'default'));
  return holding(value, place, place.names.length > 1 || place.under === 'this' ? 'method' : 'function');
}

function exportedValue({ left, right }: ts.BinaryExpression): Declared | undefined {
  const names = afterExports(dottedNames(left));
  const place = placeOfTarget(left);
  const { kind } = assignedValue(right);
  if (!names || !place || names.length > 1 || isAlias(right) || kind === SyntaxKind.VoidExpression) return undefined;
  if (names.length === 1) return { kind: 'variable', place };
  // The members of `module.exports = { … }` are the exports.
  return kind === SyntaxKind.ObjectLiteralExpression
    ? undefined
    : { kind: 'variable', place: extend(place, 'default') };
}

function isAlias(expression: ts.Node): boolean {
  return dottedNames(expression)?.length === 1 || loadedPath(expression) !== undefined;
}
