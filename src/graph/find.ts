import { ChainMapError } from '../model/errors.ts';
import { fieldsIn } from '../model/fields.ts';
import type { CodeSymbol, SymbolId, SymbolKind } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { toCodeSymbol } from './answers.ts';
import { fieldsEndingWith, matchFields } from './fields.ts';
import { matchFiles, normalisePath, suggestFiles, suggestSymbols } from './lookup.ts';
import { matchReference } from './printed.ts';

/** Every condition given must hold. */
export interface FindQuery {
  /** A name, the end of a qualified name, or anything else that selects a symbol. */
  name?: string;
  kind?: SymbolKind;
  /** A file, the end of a file's path, or a folder. */
  file?: string;
}

export interface FoundSymbols {
  symbols: CodeSymbol[];
  /** Near names, where no symbol has the name at all. */
  suggestions: SymbolId[];
}

const KINDS: Record<Exclude<SymbolKind, 'table'>, true> = {
  module: true,
  function: true,
  method: true,
  constructor: true,
  getter: true,
  setter: true,
  class: true,
  interface: true,
  type: true,
  enum: true,
  namespace: true,
  variable: true,
  field: true,
};

export function checkFindQuery({ name, kind, file }: FindQuery): void {
  if (!name && !kind && !file) throw new ChainMapError('invalid_argument', 'Give a name, a kind or a file to find.');
  if (kind !== undefined && !Object.hasOwn(KINDS, kind)) {
    throw new ChainMapError(
      'invalid_argument',
      `Unknown kind "${kind}". Use one of: ${Object.keys(KINDS).join(', ')}.`,
    );
  }
}

export function findSymbols(reader: GraphReader, { name, kind, file }: FindQuery): FoundSymbols {
  const files = file ? new Set(filesAt(reader, file)) : undefined;
  // A file's fields would crowd out its functions, so they are listed only when asked for.
  const listed = (): CodeSymbol[] =>
    kind === 'field' ? reader.outlinesWithField().flatMap(fieldsIn) : symbolsIn(reader, files);
  const candidates = name ? symbolsCalled(reader, name, kind) : listed();
  const symbols = candidates.filter((symbol) => (!kind || symbol.kind === kind) && (files?.has(symbol.file) ?? true));
  const suggestions = name && candidates.length === 0 ? suggestSymbols(reader, name) : [];
  return { symbols: symbols.map(toCodeSymbol), suggestions };
}

function symbolsCalled(reader: GraphReader, name: string, kind: SymbolKind | undefined): CodeSymbol[] {
  const named = kind === 'field' ? fieldsEndingWith(reader, name) : reader.symbolsEndingWith(name);
  const others = named.length > 0 ? named : matchReference(reader, name);
  if (others.length > 0) return others;
  return matchFields(reader, name);
}

function symbolsIn(reader: GraphReader, files: Set<string> | undefined): CodeSymbol[] {
  return files ? [...files].flatMap((path) => reader.symbolsInFile(path)) : reader.allCodeSymbols();
}

function filesAt(reader: GraphReader, path: string): string[] {
  const folder = normalisePath(path.replace(/[\\/]*$/, '/'));
  const inFolder = reader.pathsUnder(folder);
  const files = inFolder.length > 0 ? inFolder : matchFiles(reader, path);
  if (files.length > 0) return files;
  const near = suggestFiles(reader, path);
  const hint = near.length > 0 ? ` Did you mean:\n  ${near.join('\n  ')}` : '';
  throw new ChainMapError('invalid_argument', `No indexed file or folder matches "${path}".${hint}`);
}
