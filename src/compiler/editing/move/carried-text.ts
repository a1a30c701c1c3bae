// The moved code as its new file has to have it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isJavaScript } from '../../../model/extensions.ts';
import { folderOf } from '../../../model/paths.ts';
import { originalText, type Span } from '../../components/translation.ts';
import { hasModifier, literalText, modifiersOf } from '../../lower/syntax.ts';
import { dottedNames, isFunctionNode, memberName } from '../../symbols/syntax.ts';
import { exportAssignedBy, exportsIn, namesDeclaredBy } from '../imports/bound.ts';
import type { Dialect } from '../imports/lines.ts';
import { rebased, relativeFrom } from '../imports/needs.ts';
import { exportKeyword } from '../imports/writer.ts';
import { withComments } from '../removal.ts';
import { bindingAt } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { problemAt, type ProjectState } from '../state.ts';
import { indentAt, reindented, verbatimSpans } from '../style.ts';
import { spanInFile } from '../written.ts';
import type { Cargo } from './cargo.ts';

type Change = Span & { text: string };

export interface Arrival {
  to: string;
  dialect: Dialect;
  /** Whether the declaration keeps `export default`. */
  staysDefault: boolean;
  respelled: Map<ts.Node, string>;
}

export function carriedText(
  state: ProjectState,
  cargo: Cargo,
  arrival: Arrival,
): { text: string; obstacles: Problem[] } {
  const { file, nodes } = cargo;
  const original = originalText(file.source);
  const { changes, obstacles } = pathChanges(state, cargo, arrival.to);
  for (const [node, text] of arrival.respelled) changes.push({ ...spanInFile(node), text });
  let [text, last] = ['', 0];
  for (const node of nodes) {
    const [start, end] = withComments(original, node, spanInFile(node).end);
    const own = [...changes, ...framing(cargo, node, arrival)].filter((it) => start <= it.start && it.end <= end);
    const [indent, verbatim] = [indentAt(original, spanInFile(node).start), verbatimSpans([node])];
    const copy = (from: number, to: number): string =>
      reindented(original, { start: from, end: to }, indent, '', verbatim);
    const isAdjacent = /^[ \t]*\r?\n[ \t]*$/.test(original.slice(last, start));
    if (text !== '') text += isAdjacent ? '\n' : '\n\n';
    let at = start;
    for (const change of own.sort((a, b) => a.start - b.start || a.end - b.end)) {
      text += copy(at, change.start) + change.text;
      at = change.end;
    }
    text += copy(at, end);
    last = end;
  }
  return { text, obstacles };
}

/** What makes a node a statement of its own, exported as it has to be. */
function framing({ file, own, shared }: Cargo, node: ts.Node, { dialect, staysDefault }: Arrival): Change[] {
  const { start, end } = spanInFile(node);
  const isShared = namesDeclaredBy(node).some((it) => shared.includes(it));
  const isExported = !dialect.isCommonJs && (isShared || namesDeclaredBy(node).some((it) => own.includes(it)));
  if (node.kind === SyntaxKind.VariableDeclaration) {
    const keyword = /^(?:await\s+)?\w+/.exec(node.parent.getText())?.[0];
    return [
      { start, end: start, text: `${isExported ? 'export ' : ''}${keyword} ` },
      { start: end, end, text: dialect.semicolon },
    ];
  }
  const assigned = exportAssignedBy(node);
  if (assigned) {
    const { left } = (node as ts.ExpressionStatement).expression as ts.BinaryExpression;
    return [{ ...spanInFile(left), text: `const ${assigned.names.join()}` }];
  }
  const keyword = modifiersOf(node).find(({ kind }) => kind === SyntaxKind.DefaultKeyword);
  if (keyword && !staysDefault)
    return [{ start: spanInFile(keyword).start - 1, end: spanInFile(keyword).end, text: '' }];
  if (!isExported || (staysDefault && !isShared && !hasModifier(node, SyntaxKind.ExportKeyword))) return [];
  return [exportKeyword(file.path, node) ?? []].flat();
}

/** Paths that start from the file's own place are written anew, or else stand in the way. */
function pathChanges(state: ProjectState, cargo: Cargo, to: string): { changes: Change[]; obstacles: Problem[] } {
  const { file, nodes } = cargo;
  const changes = new Map<number, Change>();
  const obstacles: Problem[] = [];
  const isNear = folderOf(file.path) === folderOf(to);
  const rewrite = (literal: ts.Node | undefined, change: (path: string) => string): boolean => {
    const path = literalText(literal);
    if (!literal || path === undefined) return isNear;
    const { start, end } = spanInFile(literal);
    if (change(path) !== path) changes.set(start, { start: start + 1, end: end - 1, text: change(path) });
    return true;
  };
  const asModule = (path: string): string => rebased(state, path, file.path, to);
  const asFile = (path: string): string => (/^(?:\w+:|\/)/.test(path) ? path : relativeFrom(path, file.path, to));
  const isKept = (node: ts.Node): boolean => {
    const { parent } = node;
    const around = parent as Partial<ts.CallExpression>;
    const [first, second] = around.arguments ?? [];
    const callee = around.arguments && around.expression ? dottedNames(around.expression)?.at(-1) : undefined;
    switch (placeNamedBy(node)) {
      case 'loader':
        return around.expression === node && rewrite(first, asModule);
      case 'folder':
        return (
          isNear ||
          (first === node &&
            /^(?:join|resolve)$/.test(callee ?? '') &&
            isRelativePath(second) &&
            rewrite(second, asFile))
        );
      case 'file':
        if (callee === 'URL' && second === node) return rewrite(first, asFile);
        return (
          isNear &&
          /^(?:dirname|createRequire)$/.test(callee === 'fileURLToPath' ? calleeAround(parent) : (callee ?? ''))
        );
      case 'near':
        return isNear;
      case 'module':
        return false;
      default:
        return true;
    }
  };
  for (const unit of nodes) {
    const { left } = ((unit as Partial<ts.ExpressionStatement>).expression ?? {}) as Partial<ts.BinaryExpression>;
    const declaring = new Set(left && exportAssignedBy(unit) ? descendantsOf(left) : []);
    for (const node of descendantsOf(unit).filter((it) => !declaring.has(it))) {
      if (node.kind === SyntaxKind.ImportType)
        rewrite(((node as ts.ImportTypeNode).argument as ts.LiteralTypeNode).literal, asModule);
      else if (!isKept(node) || isModuleThis(node, unit)) {
        const advice = 'Pass it in, or keep it in a constant that stays';
        obstacles.push(problemAt(file, node, `${node.getText()} would mean something else in ${to}. ${advice}`));
      }
    }
  }
  return { changes: [...changes.values()], obstacles };
}

const PLACES: Record<string, 'loader' | 'folder' | 'file' | 'near' | 'module'> = {
  import: 'loader',
  'require.resolve': 'loader',
  'import.meta.resolve': 'loader',
  __dirname: 'folder',
  'import.meta.dirname': 'folder',
  'import.meta.dir': 'folder',
  __filename: 'file',
  'import.meta.url': 'file',
  'import.meta.filename': 'file',
  'import.meta.glob': 'near',
  'require.context': 'near',
  'import.meta.hot': 'module',
  'import.meta.main': 'module',
  module: 'module',
  exports: 'module',
};

function placeNamedBy(node: ts.Node): string | undefined {
  const { kind, parent } = node;
  if (kind === SyntaxKind.MetaProperty)
    return node.getText() === 'import.meta' && parent.kind !== SyntaxKind.PropertyAccessExpression
      ? 'module'
      : undefined;
  const isName = kind === SyntaxKind.Identifier && (parent as { name?: ts.Node }).name !== node;
  const isShorthand = kind === SyntaxKind.Identifier && parent.kind === SyntaxKind.ShorthandPropertyAssignment;
  if (!isName && !isShorthand && kind !== SyntaxKind.ImportKeyword && kind !== SyntaxKind.PropertyAccessExpression)
    return undefined;
  const written = node.getText();
  const isRequire = written === 'require' && parent.kind === SyntaxKind.CallExpression;
  const place = isRequire ? 'loader' : Object.hasOwn(PLACES, written) ? PLACES[written] : undefined;
  return place && !bindingAt(node, written.replace(/\..*/, ''), 'value') ? place : undefined;
}

function isRelativePath(node: ts.Node | undefined): boolean {
  return /^[^/]/.test(literalText(node) ?? '');
}

function calleeAround({ parent }: ts.Node): string {
  const callee = parent.kind === SyntaxKind.CallExpression ? (parent as ts.CallExpression).expression : undefined;
  return (callee && dottedNames(callee)?.at(-1)) ?? '';
}

/** In `exports.a = function () { this.b() }`, it is the module that the function is called on. */
function isModuleThis(node: ts.Node, unit: ts.Node): boolean {
  if (node.kind !== SyntaxKind.ThisKeyword || !isJavaScript(node.getSourceFile().fileName)) return false;
  if (ancestorsOf(node).some(({ kind }) => kind === SyntaxKind.ClassDeclaration || kind === SyntaxKind.ClassExpression))
    return false;
  const owner = ancestorsOf(node).find((it) => isFunctionNode(it) && it.kind !== SyntaxKind.ArrowFunction);
  const isOwn = owner === undefined || owner === unit || owner === exportAssignedBy(unit)?.value;
  return isOwn && exportsIn(node.getSourceFile()).some(({ exported }) => exported === memberName(node.parent));
}
