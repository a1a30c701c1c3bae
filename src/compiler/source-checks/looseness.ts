// Where a file opts out of type checking: `any` in a signature, and comments that silence a checker.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isJavaScript } from '../../model/extensions.ts';
import { type FileText, mapParsed } from '../client/parse.ts';
import { originalOffset } from '../components/translation.ts';
import { hasModifier } from '../lower/syntax.ts';
import { isFromJsDoc, isFunctionNode, lineAt, startOf } from '../symbols/syntax.ts';
import { walk } from './walk.ts';

export interface Looseness {
  /** `any`, or the directive. */
  what: string;
  line: number;
  /** An offset in the code that it applies to. None if that is the whole file. */
  at?: number;
}

const DIRECTIVE =
  /(?:\/\/|\/\*)[\s/*]{0,40}(@ts-(?:ignore|expect-error|nocheck)|(?:es|ox)lint-disable[\w-]*|biome-ignore)/g;
const WHOLE_FILE = /nocheck$|disable$/;
const JSDOC_ANY = /@(?:param|returns?|type|typedef|property)\s*\{(?:\*|[^}\n]*\bany\b[^}\n]*)\}/g;
const LITERALS = new Set([
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.TemplateHead,
  SyntaxKind.TemplateMiddle,
  SyntaxKind.TemplateTail,
  SyntaxKind.RegularExpressionLiteral,
  SyntaxKind.JsxText,
]);

export function loosenessOf(root: string, files: FileText[]): Looseness[][] {
  return mapParsed(root, files, (source, { path }) => {
    const { text } = source;
    const found: Looseness[] = [];
    const nodes: { start: number; end: number; isLiteral: boolean; isHidden: boolean }[] = [];
    walk(source, false, (node, inherited) => {
      const isHidden = inherited || hidesItsTypes(node);
      // Nodes made from a doc comment lie before the declaration that they describe, so comments are searched instead.
      if (node === source || isFromJsDoc(node)) return isHidden;
      const start = startOf(node);
      nodes.push({ start, end: node.end, isLiteral: LITERALS.has(node.kind), isHidden });
      if (node.kind === SyntaxKind.AnyKeyword && !isHidden) {
        found.push({ what: 'any', line: lineAt(source, start), at: start });
      }
      return isHidden;
    });
    const isComment = ({ index }: RegExpExecArray): boolean =>
      !nodes.some(({ start, end, isLiteral }) => isLiteral && start <= index && index < end);
    for (const { 1: what = '', index } of [...text.matchAll(DIRECTIVE)].filter(isComment)) {
      const at = what.endsWith('disable-line') ? text.lastIndexOf(' ', index) - 1 : nextCode(nodes, index)?.start;
      found.push({ what, line: lineAt(source, index), at: WHOLE_FILE.test(what) ? undefined : (at ?? index) });
    }
    const docTypes = isJavaScript(path) ? [...text.matchAll(JSDOC_ANY)].filter(isComment) : [];
    for (const { index } of docTypes) {
      const [next, line] = [nextCode(nodes, index), lineAt(source, index)];
      if (next && !next.isHidden) found.push({ what: 'any', line, at: next.start });
    }
    return found.map(({ at, ...rest }) => ({ ...rest, at: at === undefined ? at : originalOffset(source, at) }));
  });
}

function nextCode<Node extends { start: number }>(nodes: Node[], offset: number): Node | undefined {
  return nodes.find(({ start }) => start > offset);
}

/** Function bodies, private members and casts of arguments are not part of a signature. */
function hidesItsTypes(node: ts.Node): boolean {
  const parent = node.parent as ts.Node | undefined;
  if (!parent) return false;
  if (isFunctionNode(parent) && parent.body === node) return true;
  if (node.kind === SyntaxKind.AsExpression) return parent.kind === SyntaxKind.CallExpression;
  const { name } = node as { name?: ts.Node };
  if (name?.kind === SyntaxKind.PrivateIdentifier) return true;
  return node.kind !== SyntaxKind.Parameter && hasModifier(node, SyntaxKind.PrivateKeyword);
}
