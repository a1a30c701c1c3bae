// An Astro component. Its compiler writes the markup as JSX. https://docs.astro.build/en/reference/astro-syntax/
import type { Node as Statement } from '@babel/types';
import type { Node, TSXResult } from '@astrojs/compiler/types';
import { type Part, writeComponent, writeHostElement, writeInOrder, writeUseOfType } from './markup.ts';
import { parser } from './parsers.ts';
import { parseProgram, spanOf } from './scripts.ts';
import type { Span } from './translation.ts';
import type { Rewrite, Writer } from './writer.ts';

/** The compiler's `DiagnosticSeverity.Error`. */
const ERROR: number = 1;
const PROPS = /\bAstro\.props\b/g;
const RUNS = /^(?:processed-module|module|inline)$/;

export function translateAstro(out: Writer): void {
  out.language = 'tsx';
  // The compiler's tree of an empty file lacks even a list of children.
  if (out.text.trim() === '') return writeComponent(out, { start: 0, end: 0 }, () => undefined);
  const compiler = parser('@astrojs/compiler/sync');
  const { ast } = compiler.parse(out.text, { position: false });
  const jsx = compiler.convertToTSX(out.text, { sourcemap: 'external', includeScripts: false, includeStyles: false });
  const lines = lineStarts(out.text);
  for (const { severity, location, text } of jsx.diagnostics) {
    if (Number(severity) === ERROR) out.skip(lines[location.line - 1] ?? 0, text);
  }
  const frontmatter = frontmatterOf(out, ast.children);
  const statements = parseProgram(out, frontmatter)?.body ?? [];
  const hoisted = statements.filter(isHoisted).map((it) => withComments(it, statements, frontmatter));
  const first = statements.find((it) => !isHoisted(it));
  const end = out.text.trimEnd().length;
  const start = first ? spanOf(first).start : frontmatter.end + out.text.slice(frontmatter.end).search(/[^\s-]|$/);
  const scripts = (jsx.metaRanges.scripts ?? []).flatMap(({ type, position, content }) => {
    // The compiler's positions can be a character or two off.
    const from = out.text.indexOf(content, position.start - 2);
    return from < 0 ? [] : [{ type, position: { start: from, end: from + content.length } }];
  });
  const body = (): void => {
    if (statements.some(declaresProps)) writeUseOfType(out, 'Props');
    // It runs for each render, and may return.
    const omitted = hoisted.map((span) => ({ ...span, write: () => undefined }));
    if (first) out.copy({ start, end: frontmatter.end }, [...omitted, ...propsIn(out, frontmatter)]);
    out.add('\n;(');
    writeMarkup(out, jsx, lines);
    out.add(');\n');
    for (const { type, position } of scripts) if (type === 'event-attribute') writeInlineHandler(out, position);
  };
  writeInOrder(out, [
    ...hoisted.map((span): Part => ({ start: span.start, write: () => out.copy(span) })),
    { start, write: () => writeComponent(out, { start: Math.min(start, end), end }, body) },
    // What the browser runs.
    ...scripts
      .filter(({ type }) => RUNS.test(type))
      .map(({ position }): Part => ({ start: position.start, write: () => out.copy(position) })),
    ...loadedScripts(ast).map((path): Part => ({
      start: out.text.indexOf(path),
      write: () => out.add(`import ${JSON.stringify(path)};`),
    })),
  ]);
}

function frontmatterOf(out: Writer, nodes: Node[]): Span {
  const value = nodes.find((node) => node.type === 'frontmatter')?.value;
  const start = value ? out.text.indexOf(`---${value}`) + '---'.length : 0;
  return { start, end: start + (value?.length ?? 0) };
}

function isHoisted({ type }: Statement): boolean {
  return /^(?:Import|Export\w+|TSInterface|TSTypeAlias)Declaration$/.test(type);
}

function declaresProps(statement: Statement): boolean {
  if (statement.type === 'ImportDeclaration') return statement.specifiers.some(({ local }) => local.name === 'Props');
  const node = (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement;
  return (node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration') && node.id.name === 'Props';
}

function withComments(statement: Statement, all: Statement[], frontmatter: Span): Span {
  const before = all[all.indexOf(statement) - 1];
  return { start: before ? spanOf(before).end : frontmatter.start, end: spanOf(statement).end };
}

function propsIn(out: Writer, { start, end }: Span): Rewrite[] {
  return Array.from(out.text.slice(start, end).matchAll(PROPS), ({ 0: written, index }) => ({
    start: start + index,
    end: start + index + written.length,
    write: () => out.add('$props'),
  }));
}

/** The compiler maps each character by itself. Those that it left as they are count as copied. */
function writeMarkup(out: Writer, { code, map, metaRanges: { body } }: TSXResult, lines: number[]): void {
  const { TraceMap, decodedMappings } = parser('@jridgewell/trace-mapping');
  const codeLines = lineStarts(code);
  const origins = new Map<number, number>();
  decodedMappings(new TraceMap({ ...map, version: 3 })).forEach((segments, line) => {
    for (const [column, , from = 0, fromColumn = 0] of segments)
      origins.set((codeLines[line] ?? 0) + column, (lines[from] ?? 0) + fromColumn);
  });
  out.add('<>');
  const end = code.lastIndexOf('</Fragment>', body.end);
  for (let at = body.start; at < end;) {
    const start = origins.get(at);
    let length = 0;
    if (start !== undefined) {
      const isCopied = (step: number): boolean =>
        code[at + step] === out.text[start + step] && (origins.get(at + step) ?? start + step) === start + step;
      while (at + length < end && isCopied(length)) length++;
      if (length > 0) out.copy({ start, end: start + length }, propsIn(out, { start, end: start + length }));
    }
    if (length === 0) out.add(code.charAt(at));
    at += Math.max(length, 1);
  }
  out.add('</>');
}

function writeInlineHandler(out: Writer, code: Span): void {
  const [, tag = '', name = ''] =
    /<([\w-]+)[^<]*\s(on\w+)\s*=\s*["']?$/.exec(out.text.slice(Math.max(0, code.start - 2000), code.start)) ?? [];
  if (name === '') return;
  const start = out.text.lastIndexOf(name, code.start);
  const value = (): unknown => out.at(start).add('(event) => {').copy(code).add('\n}');
  writeHostElement(out, tag, start, [{ key: { name, span: { start, end: start + name.length } }, value }]);
}

/** The project's files that `<script src>` names. */
function loadedScripts(node: Node): string[] {
  if (node.type !== 'element' || node.name !== 'script')
    return 'children' in node ? node.children.flatMap(loadedScripts) : [];
  const isLocal = (value: string): boolean => !/^(?:\w+:|\/)/.test(value);
  return node.attributes.flatMap(({ kind, name, value }) =>
    name === 'src' && kind === 'quoted' && isLocal(value) ? value : [],
  );
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (it) => it.index + it[0].length)];
}
