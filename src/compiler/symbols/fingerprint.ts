// Writes a file's tree as a stream of numbers with no trace of formatting, so that any part of it can be hashed.
import { hash } from 'node:crypto';
import { NodeFlags, SyntaxKind, skipTrivia } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isJavaScript } from '../../model/extensions.ts';
import { type Translation, translationOf } from '../components/translation.ts';
import { hasModifier, literalText } from '../lower/syntax.ts';
import { isFromJsDoc, isFunctionNode, isJsx, startOf } from './syntax.ts';
import type { SymbolTable } from './table.ts';

const HASH_LENGTH = 16;
const CLOSE = 0xffff;

export function hashOf(data: string | Uint8Array): string {
  return hash('sha1', data).slice(0, HASH_LENGTH);
}

/** A node that a hash leaves out, and what stands in its place. */
export type Hole = [node: ts.Node, text: string];

export class Fingerprints {
  /** Elements, decorators and the values of fields, outermost last. Like a function's body, each can be a hole. */
  readonly parts: ts.Node[] = [];
  private stream: Uint16Array;
  private length = 0;
  /** Kept for symbols, function bodies, parts and top-level statements. */
  private readonly spans = new Map<ts.Node, [start: number, end: number]>();
  private readonly source: ts.SourceFile;
  private readonly text: string;
  private readonly table: SymbolTable;
  private readonly hasJsDocNodes: boolean;
  private readonly translation: Translation | undefined;

  constructor(source: ts.SourceFile, path: string, table: SymbolTable) {
    this.source = source;
    this.text = source.text;
    this.table = table;
    this.translation = translationOf(source);
    this.hasJsDocNodes = isJavaScript(path) || this.translation?.language === 'js';
    this.stream = new Uint16Array(source.text.length + 64);
    this.visit(source);
  }

  /** The hash of `node` without its holes, which are inside it, apart and in source order. */
  hash(node: ts.Node, holes: Hole[] = []): string {
    const span = this.spans.get(node);
    if (!span) return isFromJsDoc(node) ? hashOf(node.getFullText().replace(/[\s*]+/g, '')) : hashOf('');
    if (holes.length === 0) return hashOf(this.bytes(span[0], span[1]));
    const pieces: Uint8Array[] = [];
    let [start] = span;
    for (const [hole, text] of holes) {
      const [from, to] = this.spans.get(hole) ?? [start, start];
      pieces.push(this.bytes(start, from), Buffer.from(text));
      start = to;
    }
    return hashOf(Buffer.concat([...pieces, this.bytes(start, span[1])]));
  }

  private bytes(start: number, end: number): Uint8Array {
    return new Uint8Array(this.stream.buffer, 2 * start, 2 * Math.max(0, end - start));
  }

  private readonly visit = (node: ts.Node): void => {
    if (this.hasJsDocNodes && isFromJsDoc(node)) return;
    const { kind } = node;
    const start = this.length;
    if (kind <= SyntaxKind.LastToken) this.writeToken(node, kind);
    else if (isTransparent(node, kind)) node.forEachChild(this.visit);
    else if (!isBlank(node, kind)) {
      this.write(kind);
      this.write(detailOf(node, kind));
      node.forEachChild(this.visit);
      if (this.translation && node.parent === this.source) this.writeMarkup(node, this.translation);
      this.write(CLOSE);
    }
    const isPart = kind === SyntaxKind.Decorator || isOuterJsx(node) || isValueOfField(node);
    if (isPart) this.parts.push(node);
    if (isPart || (kind > SyntaxKind.LastToken && this.isKept(node))) this.spans.set(node, [start, this.length]);
  };

  /** A template's text and plain attributes are in no node of its function. */
  private writeMarkup(node: ts.Node, translation: Translation): void {
    if (!hasModifier(node, SyntaxKind.DefaultKeyword)) return;
    const [start, end] = [startOf(node), node.end].map((offset) => translation.originalOffset(offset));
    this.writeText(SyntaxKind.JsxText, translation.original.slice(start, end).replace(/[\s'",;]+/g, ''));
  }

  private isKept(node: ts.Node): boolean {
    const { parent } = node;
    if (node === this.source || parent === this.source || this.table.startedBy(node) !== undefined) return true;
    return isFunctionNode(parent) && node.end === parent.end;
  }

  private writeToken(node: ts.Node, kind: SyntaxKind): void {
    if (kind === SyntaxKind.Identifier) {
      this.writeText(kind, this.text, skipTrivia(this.text, node.pos), node.end);
    } else if (kind === SyntaxKind.JsxText) {
      // Formatters move JSX text between lines and around `{' '}`.
      const text = (node as ts.JsxText).text.replace(/\s+/g, '');
      for (let index = 0; index < text.length; index++) this.write(text.charCodeAt(index));
    } else if (
      kind === SyntaxKind.PrivateIdentifier ||
      (kind >= SyntaxKind.FirstLiteralToken && kind <= SyntaxKind.LastTemplateToken)
    ) {
      this.writeText(plainKind(node, kind), (node as ts.StringLiteral).text);
    } else {
      this.write(kind);
    }
  }

  private writeText(kind: SyntaxKind, text: string, start = 0, end = text.length): void {
    this.write(kind);
    this.write(Math.max(0, end - start));
    while (this.length + end - start > this.stream.length) this.grow();
    const { stream } = this;
    let at = this.length;
    for (let index = start; index < end; index++) stream[at++] = text.charCodeAt(index);
    this.length = at;
  }

  private write(value: number): void {
    if (this.length === this.stream.length) this.grow();
    this.stream[this.length++] = value;
  }

  private grow(): void {
    const larger = new Uint16Array(this.stream.length * 2);
    larger.set(this.stream);
    this.stream = larger;
  }
}

function isOuterJsx(node: ts.Node): boolean {
  return isJsx(node) && !isJsx(node.parent);
}

function isValueOfField(node: ts.Node): boolean {
  return (
    node.parent?.kind === SyntaxKind.PropertyDeclaration && (node.parent as ts.PropertyDeclaration).initializer === node
  );
}

/** Quotes of any kind, and none around a key, are the same thing. */
function plainKind(node: ts.Node, kind: SyntaxKind): SyntaxKind {
  if (kind === SyntaxKind.NoSubstitutionTemplateLiteral) return SyntaxKind.StringLiteral;
  const isKey = kind === SyntaxKind.StringLiteral && (node.parent as ts.PropertyAssignment).name === node;
  return isKey && node.parent.kind !== SyntaxKind.ModuleDeclaration ? SyntaxKind.Identifier : kind;
}

/** The shape of the tree already says what these say. */
function isTransparent(node: ts.Node, kind: SyntaxKind): boolean {
  switch (kind) {
    case SyntaxKind.ParenthesizedExpression:
    case SyntaxKind.ParenthesizedType:
      return true;
    case SyntaxKind.UnionType:
    case SyntaxKind.IntersectionType:
      return (node as ts.UnionTypeNode).types.length === 1;
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
      return isFromJsDoc((node as ts.AsExpression).type);
    default:
      return false;
  }
}

function isBlank(node: ts.Node, kind: SyntaxKind): boolean {
  if (kind === SyntaxKind.EmptyStatement || kind === SyntaxKind.SemicolonClassElement) return true;
  if (kind !== SyntaxKind.JsxExpression || node.parent.kind === SyntaxKind.JsxAttribute) return false;
  const { expression } = node as ts.JsxExpression;
  return !expression || literalText(expression) === ' ';
}

/** What a node says besides its kind and its children. */
function detailOf(node: ts.Node, kind: SyntaxKind): number {
  switch (kind) {
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression:
    case SyntaxKind.TypeOperator:
      return (node as ts.PrefixUnaryExpression).operator;
    case SyntaxKind.VariableDeclarationList:
      return node.flags & NodeFlags.BlockScoped;
    case SyntaxKind.HeritageClause:
      return (node as ts.HeritageClause).token;
    case SyntaxKind.ImportType:
      return Number((node as ts.ImportTypeNode).isTypeOf);
    case SyntaxKind.ExportAssignment:
      return Number((node as ts.ExportAssignment).isExportEquals);
    case SyntaxKind.BindingElement:
      return (node as ts.BindingElement).initializer ? 1 : 0;
    case SyntaxKind.TypeParameter:
      return (node as ts.TypeParameterDeclaration).constraint ? 1 : 0;
    case SyntaxKind.ForStatement:
      return ((node as ts.ForStatement).initializer ? 1 : 0) + ((node as ts.ForStatement).condition ? 2 : 0);
    default:
      return 0;
  }
}
