// Reads a symbol back from what a command printed: a place, a range or a whole row, with its Markdown.
import { stripVTControlCharacters } from 'node:util';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { matchFiles, matchSymbols } from './lookup.ts';

interface Place {
  file: string;
  from?: number;
  to?: number;
}

const WRAPPED = /^(`+|\*\*|["'])\s?(.+?)\s?\1$/s;
const PLACE = /^(.+?\.[cm]?[jt]sx?)(?:(?::|#L|\()(\d+)(?:[-\u2013]L?(\d+)|[:,]\d+)?\)?)?$/i;
/** Where a row stops naming its symbol: a matching line, a doc comment or a reason. */
const REMARK = /(?:^|\s)(\d+)\| | \/\/ | \u2014 | DO\b/;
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
  const cells = cellsOf(row);
  const byId = cells.flatMap((cell) => reader.symbol(cell) ?? []);
  if (byId.length > 0) return byId.slice(0, 1);
  const places = cells.flatMap((cell) => placeOf(cell) ?? []);
  const remark = REMARK.exec(row);
  const line = Number(remark?.[1] ?? /^\s*- (\d+) `/.exec(row)?.[1] ?? Number.NaN);
  if (places.length === 0 && !remark && Number.isNaN(line) && !row.includes('`')) return [];

  const isIn = (symbol: StoredSymbol, { file, from = line }: Place): boolean =>
    matchFiles(reader, file).includes(symbol.file) && (Number.isNaN(from) || spans(symbol, from));
  // After the first place with a line come only notes, such as `guess` or `write`.
  const notes = cells.findIndex((cell) => placeOf(cell)?.from !== undefined);
  const named = cells
    .slice(0, notes > 0 ? notes : undefined)
    .filter((cell) => !placeOf(cell))
    .map((cell) => namesakes(reader, cell))
    .map((all) => {
      if (places.length === 0) return Number.isNaN(line) ? all : all.filter((symbol) => spans(symbol, line));
      // A row of `callees` gives the call first and the definition last.
      const placed = places.map((place) => all.filter((symbol) => isIn(symbol, place))).findLast(isFilled);
      // Within one file, it gives only the call.
      const inFile = all.filter(({ file }) => places.some((place) => place.from !== undefined && place.file === file));
      return placed ?? inFile;
    })
    .filter(isFilled);
  const isList = places.length > 0 && places.every(({ from }) => from === undefined) && Number.isNaN(line);
  if (named.length > 0) return isList ? listed(named) : (named[0] ?? []);
  const place = places.at(-1);
  // With only a file to go by, a name that it lacks is a mistake, and does not mean the file.
  if (!place || isList) return [];
  return symbolsAt(reader, { ...place, from: place.from ?? line });
}

/** A row may give a class before those of its methods that it lists. */
function listed(named: StoredSymbol[][]): StoredSymbol[] {
  const all = named.flat();
  return all.filter(({ id }) => !all.some(({ parent }) => parent === id));
}

function namesakes(reader: GraphReader, cell: string): StoredSymbol[] {
  for (const name of new Set([cell, cell.replace(/\(.*/s, '')])) {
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
