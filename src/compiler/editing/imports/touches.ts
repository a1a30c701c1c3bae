// The top-level names, of any file, that a statement reads or changes while its own file loads.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier, isFunctionLiteral, unwrap } from '../../lower/syntax.ts';
import { dottedNames, isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { WRAPS } from '../../symbols/wrappers.ts';
import { bindingAt, referencesIn, useOf } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { fileAt, importsIn, type Origin, originOfExport, originOfImport } from './bound.ts';

/** A global has an empty `path`. */
export interface Touch extends Origin {
  file: LiveFile;
  node: ts.Node;
  /** The file that it is imported from, which may only pass it on. */
  through?: string | undefined;
  /** Otherwise it is in a callback, which may well run only later. */
  isSure: boolean;
  isCalled: boolean;
  changes: boolean;
}

/** These keep their callback for later. */
const DEFERS =
  /^(?:lazy|dynamic|computed|derived|define[A-Z]\w*|on|once|addEventListener|then|catch|finally|set(?:Timeout|Interval|Immediate)|(?:super)?[rR]efine|transform|get|post|put|patch|delete|use|it|test|(?:before|after)(?:Each|All)|\$constructor)$/;
const RUNS_AT_ONCE = /^(?:map|flatMap|forEach|filter|reduce|find|some|every|sort|from)$/;
const CHANGES_RECEIVER = /^(?:push|pop|shift|unshift|splice|sort|reverse|set|add|delete|clear)$/;

/** Calls are followed into the files that `follows` accepts. */
export function touchesOf(
  state: ProjectState,
  start: LiveFile,
  statement: ts.Node,
  follows: (path: string) => boolean,
): Touch[] {
  const touches: Touch[] = [];
  const pending: [LiveFile, ts.Node, boolean][] = [[start, statement, true]];
  const entered = new Map<ts.Node, boolean>();
  const enter = (file: LiveFile, node: ts.Node, isSure: boolean): void => {
    if (entered.get(node) === true || entered.get(node) === isSure) return;
    entered.set(node, isSure);
    node.forEachChild((child) => void pending.push([file, child, isSure]));
  };
  for (const [file, node, isSure] of pending) {
    const touch = node.kind === SyntaxKind.Identifier ? touchAt(state, file, node, isSure) : undefined;
    if (touch) {
      touches.push(touch);
      const runs = touch.isCalled || runsAsArgument(touch.node);
      if (!runs || !state.texts.has(touch.path) || !follows(touch.path)) continue;
      const home = state.file(touch.path);
      for (const [code, isCertain] of codeRunBy(home, touch)) enter(home, code, isSure && isCertain && runs === true);
    } else if (isDeferred(node)) {
      const runs = isCallee(node) || runsAsArgument(node);
      if (runs) enter(file, node, isSure && runs === true);
      else for (const early of earlyPartsOf(node)) pending.push([file, early, isSure]);
    } else if (!isErased(node)) node.forEachChild((child) => void pending.push([file, child, isSure]));
  }
  return touches;
}

/** Nothing of it is left when the code runs, or it only passes a name on. */
export function isErased({ kind }: ts.Node): boolean {
  if (kind >= SyntaxKind.FirstTypeNode && kind <= SyntaxKind.LastTypeNode) return true;
  const { InterfaceDeclaration, TypeAliasDeclaration, ImportDeclaration, ExportDeclaration } = SyntaxKind;
  return [InterfaceDeclaration, TypeAliasDeclaration, ImportDeclaration, ExportDeclaration].includes(kind);
}

function isDeferred(node: ts.Node): boolean {
  const isField = node.kind === SyntaxKind.PropertyDeclaration && !hasModifier(node, SyntaxKind.StaticKeyword);
  return isField || isFunctionNode(node);
}

/** Decorators and computed names, and the types that decorators record as values. */
export function earlyPartsOf(member: ts.Node): ts.Node[] {
  const { parameters = [] } = member as Partial<ts.MethodDeclaration>;
  const parts: ts.Node[] = [];
  for (const owner of [member, ...parameters])
    owner.forEachChild((it) => {
      if (it.kind === SyntaxKind.Decorator || it.kind === SyntaxKind.ComputedPropertyName) parts.push(it);
    });
  const decorated = member.kind === SyntaxKind.Constructor ? member.parent : member;
  if (!hasModifier(decorated, SyntaxKind.Decorator)) return parts;
  const types = [member, ...parameters].map((it) => (it as { type?: Partial<ts.TypeReferenceNode> }).type?.typeName);
  return [...parts, ...types.filter((it) => it !== undefined)];
}

function touchAt(state: ProjectState, file: LiveFile, name: ts.Node, isSure: boolean): Touch | undefined {
  const [reference] = referencesIn([name]);
  if (!reference || (reference.binding && !reference.binding.isTopLevel)) return undefined;
  if (reference.isInType && name.parent.kind !== SyntaxKind.TypeReference) return undefined;
  const local = reference.node.text;
  const imported = importsIn(file.source).find((it) => it.local === local);
  if (imported?.isType) return undefined;
  let origin = imported
    ? originOfImport(state, file.path, imported)
    : { path: reference.binding ? file.path : '', local };
  let node = name;
  while (origin?.local === '*' && state.texts.has(origin.path) && memberName(node.parent) !== undefined) {
    node = node.parent;
    origin = originOfExport(state, origin.path, memberName(node) ?? '');
  }
  if (!origin) return undefined;
  const whole = longestAccess(node);
  const isCalled = isCallee(whole);
  const isForItsEffect = isCalled && withWrappers(whole).parent.parent.kind === SyntaxKind.ExpressionStatement;
  const isBuiltIn = origin.path === '' && /^[A-Z]/.test(local);
  const isMethod = whole !== node || !state.texts.has(origin.path);
  const changes =
    useOf(whole) !== 'read' ||
    (isCalled && isMethod && !isBuiltIn && (isForItsEffect || CHANGES_RECEIVER.test(memberName(whole) ?? ''))) ||
    isChangedArgument(whole);
  const through = imported && fileAt(state, file.path, imported.specifier);
  return { ...origin, file, node, through, isSure, isCalled, changes };
}

function isChangedArgument(node: ts.Node): boolean {
  const call = node.parent as ts.CallExpression;
  if (call.kind !== SyntaxKind.CallExpression || call.arguments[0] !== node) return false;
  return /^Object\.(?:assign|define\w+|setPrototypeOf|freeze)$/.test(dottedNames(call.expression)?.join('.') ?? '');
}

function longestAccess(node: ts.Node): ts.Node {
  const outer = withWrappers(node);
  const { kind, expression } = outer.parent as ts.Node & { expression?: ts.Node };
  const isAccess = kind === SyntaxKind.PropertyAccessExpression || kind === SyntaxKind.ElementAccessExpression;
  return isAccess && expression === outer ? longestAccess(outer.parent) : node;
}

function isCallee(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { kind, expression, tag } = outer.parent as ts.Node & { expression?: ts.Node; tag?: ts.Node };
  const calls = [SyntaxKind.CallExpression, SyntaxKind.NewExpression, SyntaxKind.Decorator].includes(kind);
  return (calls && expression === outer) || tag === outer;
}

function runsAsArgument(node: ts.Node): boolean | 'maybe' {
  const outer = withWrappers(node);
  const call = outer.parent as ts.CallExpression;
  if (call.kind !== SyntaxKind.CallExpression && call.kind !== SyntaxKind.NewExpression) return false;
  if (call.expression === outer || call.parent.kind === SyntaxKind.Decorator) return false;
  const callee = memberName(call.expression) ?? dottedNames(call.expression)?.[0] ?? '';
  return RUNS_AT_ONCE.test(callee) || (!DEFERS.test(callee) && !WRAPS.test(callee) && 'maybe');
}

/** What a call of the name, or of a member of it, runs, and whether it surely does. */
function codeRunBy({ source }: LiveFile, { local, node, isCalled }: Touch): [ts.Node, boolean][] {
  const member = memberName(longestAccess(node));
  const isMember = longestAccess(node) !== node && member !== 'call' && member !== 'apply';
  return (bindingAt(source, local, 'value')?.declarations ?? []).flatMap((declaration): [ts.Node, boolean][] => {
    const { initializer } = declaration as ts.VariableDeclaration;
    const value = initializer ? unwrap(initializer) : declaration;
    if (isFunctionLiteral(value) || isFunctionNode(value)) return isMember ? [] : [[value, true]];
    if (!isCalled) return [];
    const isClass = value.kind === SyntaxKind.ClassDeclaration || value.kind === SyntaxKind.ClassExpression;
    const inner = descendantsOf(value).filter((it) => isDeferred(it) && (!isClass || it.parent === value));
    const builds = ({ kind }: ts.Node): boolean =>
      kind === SyntaxKind.Constructor || kind === SyntaxKind.PropertyDeclaration;
    const isNamed = (it: ts.Node): boolean =>
      [it, it.parent].some((each) => (each as { name?: ts.Identifier }).name?.text === member);
    if (isMember) return inner.filter(isNamed).map((it) => [it, true]);
    return inner.map((it) => [it, isClass && builds(it)]);
  });
}
