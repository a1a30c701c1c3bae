// Reads a symbol back from what a command printed: a place, a range or a whole row, with its Markdown.
import { stripVTControlCharacters } from 'node:util';
import { INDEXED_EXTENSION } from '../model/extensions.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { matchFiles, matchSymbols } from './lookup.ts';

interface Place {
  file: string;
  from?: number;
  to?: number;
}

const WRAPPED = /^(`+|\*\*|["'])\s?(.+?)\s?\1$/s;
const PLACE = new RegExp(
  String.raw`^(.+?${INDEXED_EXTENSION})(?:(?::|#L|\()(\d+)(?:[-\u2013]L?(\d+)|[:,]\d+)?\)?)?$`,
  'i',
);
/** Where a row stops naming its symbol: a matching line, a doc comment or a reason. */
const REMARK = /(?:^|\s)(\d+)\| | \/\/ | \u2014 | DO\b/;
const LEADING_LINE = /^\s*(?:- )?(\d+)(?:-\d+)? `/;
/** What a row says of a function that has no name. */
const ROLE_AFTER_PLACE = /(?<=:\d+) <[^<>]*>/g;
const CELL = /(`+) ?(.+?) ?\1(?!`)|\S+/g;

/** Without colours, a bullet, quotes, backticks, `()` or the punctuation of a sentence. */
export function unwrap(text: string): string {
  const bare = stripVTControlCharacters(text)
    .trim()
    .replace(/^(?:[-*\u2190\u2192]|#{1,6}) +/, '')
    .replace(/(?<=[\w`)'"])[.,;:]$/, '');
  const [, mark = '', inside] = WRAPPED.exec(bare) ?? [];
  return (inside === undefined || inside.includes(mark) ? bare : inside).replace(/(?<=[\w$])\(\)$/, '');
}

/** What a row names, one thing at a time. */
export function cellsOf(row: string): string[] {
  const [head = ''] = unwrap(row).split(REMARK);
  return [...head.matchAll(CELL)].map((match) => match[2] ?? unwrap(match[0]).replace(/^\((.+)\)$/, '$1'));
}

/** As `matchSymbols`, and also `file:from-to` and anything wrapped. */
export function matchReference(reader: GraphReader, text: string): StoredSymbol[] {
  for (const reading of new Set([text, unwrap(text)])) {
    const matches = matchSymbols(reader, reading);
    if (matches.length > 0) return matches;
  }
  const place = placeOf(unwrap(text));
  return place ? symbolsAt(reader, place) : [];
}

/** The symbols that a row names. Plain words are no row, and match nothing. */
export function matchRow(reader: GraphReader, row: string): StoredSymbol[] {
  const cells = cellsOf(row.replace(ROLE_AFTER_PLACE, ''));
  const byId = cells.flatMap((cell) => reader.symbol(cell) ?? []);
  if (byId.length > 0) return byId.slice(0, 1);
  const remark = REMARK.exec(row);
  const written = remark?.[1] ?? LEADING_LINE.exec(row)?.[1];
  const line = written === undefined ? undefined : Number(written);
  const heading = placeOf(cells[0] ?? '');
  if (heading && heading.from === undefined) return listedUnder(reader, heading.file, cells.slice(1), line);

  const places = cells.flatMap((cell) => placeOf(cell) ?? []);
  if (places.length === 0 && !remark && line === undefined && !row.includes('`')) return [];
  if (places.length === cells.length) return places.flatMap((place) => symbolsAt(reader, place));
  // After the first place come only notes, such as `guess` or `write`.
  const notes = cells.findIndex((cell) => placeOf(cell));
  const named = cells
    .slice(0, notes > 0 ? notes : undefined)
    .map((cell) => narrowed(reader, placeOf(cell) ? [] : namesakes(reader, cell), places, line))
    .find(isFilled);
  const place = places.at(-1);
  return named ?? (place?.from === undefined ? [] : symbolsAt(reader, place));
}

/** A row of `callees` gives the call first and the definition last, or within one file only the call. */
function narrowed(reader: GraphReader, all: StoredSymbol[], places: Place[], line?: number): StoredSymbol[] {
  if (places.length === 0) return all.filter((symbol) => line === undefined || spans(symbol, line));
  const inFiles = places.map((place) => inFile(reader, all, place.file));
  const atLines = places.map(({ from = line }, at) =>
    (inFiles[at] ?? []).filter((symbol) => from !== undefined && spans(symbol, from)),
  );
  return atLines.findLast(isFilled) ?? inFiles.findLast(isFilled) ?? [];
}

/** A file, perhaps a class, and then names and places. A name that the file lacks does not mean the file. */
function listedUnder(reader: GraphReader, file: string, cells: string[], line?: number): StoredSymbol[] {
  const all = cells.flatMap((cell) => {
    const place = placeOf(cell);
    return place ? symbolsAt(reader, place) : narrowed(reader, namesakes(reader, cell), [{ file }], line);
  });
  if (all.length === 0 && line !== undefined) return symbolsAt(reader, { file, from: line });
  return all.filter(({ id }) => !all.some(({ parent }) => parent === id));
}

function inFile(reader: GraphReader, symbols: StoredSymbol[], file: string): StoredSymbol[] {
  const paths = symbols.length > 0 ? matchFiles(reader, file) : [];
  return symbols.filter((symbol) => paths.includes(symbol.file));
}

function namesakes(reader: GraphReader, cell: string): StoredSymbol[] {
  for (const name of new Set([cell, cell.replace(/^\.|\(.*/gs, '')])) {
    const found = reader.symbolsEndingWith(name);
    if (found.length > 0) return found;
  }
  return /:\d+$/.test(cell) ? matchSymbols(reader, cell) : [];
}

function placeOf(text: string): Place | undefined {
  const [, file, from, to] = PLACE.exec(text) ?? [];
  if (file === undefined) return undefined;
  return { file, ...(from !== undefined && { from: Number(from) }), ...(to !== undefined && { to: Number(to) }) };
}

function symbolsAt(reader: GraphReader, { file, from, to }: Place): StoredSymbol[] {
  if (from === undefined || to === undefined)
    return matchSymbols(reader, from === undefined ? file : `${file}:${from}`);
  return to < from ? [] : matchFiles(reader, file).flatMap((path) => inRange(reader.symbolsInFile(path), from, to));
}

/** The outermost symbols that the lines cover, else the innermost around them, else those that they touch. */
function inRange(symbols: StoredSymbol[], from: number, to: number): StoredSymbol[] {
  const outermost = (some: StoredSymbol[]): StoredSymbol[] =>
    some.filter(({ parent }) => !some.some(({ id }) => id === parent));
  const [module, ...inner] = symbols;
  const covered = outermost(inner.filter(({ startLine, endLine }) => from <= startLine && endLine <= to));
  const around = inner.findLast((symbol) => spans(symbol, from) && spans(symbol, to));
  const exact = covered.filter((symbol) => spans(symbol, from) && symbol.endLine === to);
  if (exact.length > 0) return exact;
  if (around && (around.kind !== 'class' || covered.length === 0)) return [around];
  if (around) return covered;
  const touched = outermost(inner.filter(({ startLine, endLine }) => startLine <= to && from <= endLine));
  return touched.length > 0 || !module || from > module.endLine ? touched : [module];
}

function spans({ docLine, startLine, endLine }: StoredSymbol, line: number): boolean {
  return Math.min(docLine ?? startLine, startLine) <= line && line <= endLine;
}

function isFilled(symbols: StoredSymbol[]): boolean {
  return symbols.length > 0;
}
