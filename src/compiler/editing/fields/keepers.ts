// Variables and properties that keep an object under a type which hides it, and the code that takes it out again.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isTypeReference, isUnionType, type NodeHandle, SymbolFlags, type Type, TypeFlags } from 'typescript/sync';
import { nameText, unwrap } from '../../lower/syntax.ts';
import { isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { ancestorsOf, findNames, nameOf, type Sites } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import type { Place } from '../uses.ts';
import { GIVES_ITEMS, TAKES_ITEMS, VISITS_ITEMS } from './words.ts';

/** Any property may be read from a value of such a type, with no declaration to show for it. */
export function isLoose({ project: { checker } }: LiveFile, type: Type): boolean {
  const plain = checker.getNonNullableType(type);
  if (type.flags & TypeFlags.AnyOrUnknown || plain.flags & TypeFlags.NonPrimitive) return true;
  const values = checker.getIndexInfosOfType(plain).map((it) => it.valueType);
  return (
    values.some(({ flags }) => flags & TypeFlags.AnyOrUnknown) || (values.length > 0 && !checker.isArrayLikeType(plain))
  );
}

/** `list` in `list.push(value)`. */
export function collectionFilledBy({ expression }: ts.CallExpression): ts.Node | undefined {
  const callee = unwrap(expression);
  return TAKES_ITEMS.test(memberName(callee) ?? '') ? (callee as ts.PropertyAccessExpression).expression : undefined;
}

/** For `state.rows[id]`, the names `rows` and `state`: whoever has either has what is put there. */
export function namesOfKeeper(target: ts.Node): ts.Node[] {
  const node = unwrap(target);
  if (node.kind === SyntaxKind.Identifier) return [node];
  const { expression, name } = node as ts.PropertyAccessExpression;
  if (node.kind === SyntaxKind.PropertyAccessExpression) return [name, ...namesOfKeeper(expression)];
  const isInside = node.kind === SyntaxKind.ElementAccessExpression || node.kind === SyntaxKind.CallExpression;
  return isInside ? namesOfKeeper(expression) : [];
}

/** Every expression that reads the project's variable, property or function of this name. */
export function readersOf(sites: Sites, home: LiveFile, name: ts.Node): Place[] {
  const text = (name as ts.Identifier).text;
  const own = declarationsAt(home, name).filter(({ path }) => sites.state.pathOf(path) !== undefined);
  const isLocal = own.every(({ kind }) => kind === SyntaxKind.Parameter) && name.parent.kind !== SyntaxKind.Parameter;
  const paths = isLocal && !isMemberName(name) ? [home.path] : sites.filesMentioning(text);
  return (own.length > 0 ? paths : []).flatMap((path) => {
    const file = sites.state.file(path);
    return findNames(file, [text])
      .filter(({ node, inComment }) => !inComment && isRead(node))
      .filter(({ node }) =>
        declarationsAt(file, node).some((it) => own.some(({ path, index }) => it.path === path && it.index === index)),
      )
      .map(({ node }) => ({ file, node: withWrappers(isMemberName(node) ? node.parent : node) }));
  });
}

/** The calls of the function that returns `value`, unless their own type says what they give. */
export function callsGiving(sites: Sites, home: LiveFile, value: ts.Node): Place[] {
  const fn = ancestorsOf(value).find(isFunctionNode);
  const name = fn && (nameOf(fn) ?? nameOf(withWrappers(fn).parent));
  if (!name || nameText(name) === undefined) return [];
  return readersOf(sites, home, name).flatMap(({ file, node }) => {
    const isCalled = (node.parent as ts.CallExpression).expression === node;
    const isGetter = fn.kind === SyntaxKind.GetAccessor;
    if (!isGetter && !(isCalled && node.parent.kind === SyntaxKind.CallExpression)) return [];
    const result = isGetter ? node : node.parent;
    const isWrapped = unwrap(value).kind === SyntaxKind.ObjectLiteralExpression;
    const isHidden = isWrapped || mayHide(file, file.project.checker.getTypeAtLocation(result));
    return isHidden ? { file, node: withWrappers(result) } : [];
  });
}

/** The expression or the variable that gets the items of a collection next. */
export function itemsOf(collection: ts.Node): { values: ts.Node[]; variables: ts.Node[] } {
  const { parent } = collection;
  const none = { values: [], variables: [] };
  if ((parent as ts.ForOfStatement).expression !== collection) return none;
  if (parent.kind === SyntaxKind.ElementAccessExpression) return { ...none, values: [parent] };
  if (parent.kind === SyntaxKind.ForOfStatement) {
    const { declarations = [] } = (parent as ts.ForOfStatement).initializer as Partial<ts.VariableDeclarationList>;
    return { ...none, variables: [...declarations].flatMap(variablesOf) };
  }
  const method = memberName(parent) ?? '';
  const call = parent.parent as ts.CallExpression;
  if (call?.kind !== SyntaxKind.CallExpression || call.expression !== parent) return none;
  const [visitor] = VISITS_ITEMS.test(method) ? call.arguments : [];
  const parameters = visitor && isFunctionNode(visitor) ? [...visitor.parameters].slice(0, 1) : [];
  return { values: GIVES_ITEMS.test(method) ? [call] : [], variables: parameters.flatMap(variablesOf) };
}

function variablesOf(declaration: ts.Node): ts.Node[] {
  const name = nameOf(declaration);
  return name?.kind === SyntaxKind.ArrayBindingPattern
    ? [...(name as ts.ArrayBindingPattern).elements].flatMap(variablesOf)
    : [declaration];
}

function mayHide(file: LiveFile, type: Type, depth = 0): boolean {
  if (type.flags & TypeFlags.StringLike) return false;
  if (type.flags & TypeFlags.TypeParameter || isLoose(file, type)) return true;
  const inner = isUnionType(type)
    ? type.getTypes()
    : isTypeReference(type)
      ? file.project.checker.getTypeArguments(type)
      : [];
  return depth < 3 && inner.some((it) => mayHide(file, it, depth + 1));
}

function isMemberName(node: ts.Node): boolean {
  return node.parent.kind === SyntaxKind.PropertyAccessExpression && nameOf(node.parent) === node;
}

function isRead(node: ts.Node): boolean {
  const { kind } = node.parent;
  const isExpression = kind === SyntaxKind.ShorthandPropertyAssignment || kind === SyntaxKind.CallExpression;
  return isExpression || isMemberName(node) || nameOf(node.parent) !== node;
}

function declarationsAt({ project: { checker } }: LiveFile, node: ts.Node): readonly NodeHandle[] {
  const isShorthand = node.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);
  return (symbol && symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
}
