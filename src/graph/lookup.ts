import { AmbiguousSymbolError, ChainMapError, UnknownSymbolError } from '../model/errors.ts';
import { INDEXED_EXTENSION } from '../model/extensions.ts';
import { moduleId, symbolId, type SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import { nearest } from './suggest.ts';

/** `file:line`, with the column that compilers and stack traces add. */
const FILE_AND_LINE = /^(.+?):(\d+)(?::\d+)?$/s;
const FILE_AND_NAME = new RegExp(String.raw`^(.+?${INDEXED_EXTENSION}):([^\d\s:].*)$`);
const SOURCE_FILE = new RegExp(String.raw`${INDEXED_EXTENSION}$`, 'i');

/** The one symbol that an id, a name, `Class.method`, `file:line` or a file means. It never guesses. */
export function resolveSymbol(reader: GraphReader, selector: string): StoredSymbol {
  if (selector.trim() === '') throw new ChainMapError('invalid_argument', 'The symbol is empty.');
  const matches = matchSymbols(reader, selector);
  const [only] = matches;
  if (!only) throw new UnknownSymbolError(selector, suggestSymbols(reader, selector));
  if (matches.length === 1) return only;
  throw new AmbiguousSymbolError(
    selector,
    matches.map((symbol) => symbol.id),
  );
}

/** Every symbol that `selector` could mean. */
export function matchSymbols(reader: GraphReader, selector: string): StoredSymbol[] {
  const byId = reader.symbol(selector);
  if (byId) return [byId];
  const byName = withName(reader.symbolsEndingWith(selector), selector);
  if (byName.length > 0) return byName;
  const { file, name, line } = splitSelector(selector);
  if (file === undefined) return [];
  if (line !== undefined && !SOURCE_FILE.test(file)) return namedAtLine(reader, file, line);
  return matchFiles(reader, file).flatMap((path) => {
    if (line !== undefined) return symbolsMeantAtLine(reader, path, line);
    const exact = reader.symbol(name === undefined ? moduleId(path) : symbolId(path, name));
    return exact ? [exact] : withName(reader.symbolsInFile(path), name ?? '');
  });
}

/** The indexed file at `path`, or else those whose path ends with it. Either separator will do. */
export function matchFiles(reader: GraphReader, path: string): string[] {
  const wanted = normalisePath(path);
  if (reader.symbol(moduleId(wanted))) return [wanted];
  return indexedPaths(reader).filter((file) => file.endsWith(`/${wanted}`));
}

export function normalisePath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '');
}

/** Ids of the symbols most like one that was not found. */
export function suggestSymbols(reader: GraphReader, selector: string): SymbolId[] {
  const { file, name } = splitSelector(selector);
  if (name === undefined) return suggestFiles(reader, file ?? selector).map(moduleId);
  const symbols = reader.allCodeSymbols().filter((symbol) => symbol.kind !== 'module');
  const byWholeName = name.includes('.') ? nearest(name, symbols, (symbol) => symbol.name) : [];
  const found =
    byWholeName.length > 0 ? byWholeName : nearest(lastSegment(name), symbols, (symbol) => lastSegment(symbol.name));
  return found.map((symbol) => symbol.id);
}

export function suggestFiles(reader: GraphReader, path: string): string[] {
  const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1);
  return nearest(baseName(normalisePath(path)), indexedPaths(reader), baseName);
}

export function lastSegment(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The symbols whose code runs when `symbol` is called: for a class, that includes its constructor. */
export function runnableParts(reader: GraphReader, symbol: StoredSymbol): SymbolId[] {
  if (symbol.kind !== 'class') return [symbol.id];
  const members = reader.symbolsInFile(symbol.file).filter((member) => member.parent === symbol.id);
  return [symbol.id, ...members.filter((member) => member.kind === 'constructor').map((member) => member.id)];
}

function indexedPaths(reader: GraphReader): string[] {
  return reader.files().map((file) => file.path);
}

export function splitSelector(selector: string): { file?: string; name?: string; line?: number } {
  // The first colon after a file ends it, since a name may hold any of these signs.
  const [, path, name] = FILE_AND_NAME.exec(selector) ?? [];
  if (path !== undefined && !path.includes('::')) return { file: path, name };
  const separator = selector.indexOf('::');
  if (separator >= 0) return { file: selector.slice(0, separator), name: selector.slice(separator + 2) };
  const [, file, line] = FILE_AND_LINE.exec(selector) ?? [];
  if (file !== undefined) return { file, line: Number(line) };
  return SOURCE_FILE.test(selector) ? { file: selector } : { name: selector };
}

/** `name:line` tells namesakes apart in fewer characters than a path. */
function namedAtLine(reader: GraphReader, name: string, line: number): StoredSymbol[] {
  const around = reader.symbolsEndingWith(name).filter((each) => each.startLine <= line && line <= each.endLine);
  const starting = around.filter(({ startLine }) => startLine === line);
  return starting.length > 0 ? starting : around;
}

/** A whole name is exact, so `create` means the function `create` even beside `User.create`. */
function withName(symbols: StoredSymbol[], name: string): StoredSymbol[] {
  const whole = symbols.filter((symbol) => symbol.name === name);
  return whole.length > 0 ? whole : symbols.filter((symbol) => symbol.name.endsWith(`.${name}`));
}

/** The outermost symbols that start on the line, named ones before anonymous ones; else the innermost around it. */
function symbolsMeantAtLine(reader: GraphReader, path: string, line: number): StoredSymbol[] {
  const around = reader.symbolsAtLine(path, line);
  const starting = around.filter((symbol) => symbol.startLine === line && symbol.kind !== 'module');
  if (starting.length === 0) return around.slice(-1);
  const outermost = starting.filter((symbol) => !starting.some((other) => other.id === symbol.parent));
  const named = outermost.filter((symbol) => !symbol.anonymous);
  return named.length > 0 ? named : outermost;
}
