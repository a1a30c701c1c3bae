import { RUN_KINDS } from '../graph/traverse.ts';
import type { Edge, LinkedEdge, RunKind } from '../model/edges.ts';
import { ParseError } from '../model/errors.ts';
import type { ImportFact } from '../model/facts.ts';
import { standsAlone } from '../model/search-documents.ts';
import { isFunctionKind, type SymbolId } from '../model/symbols.ts';
import type { GraphReader, Span } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { readIndexedSource } from '../workspace/read.ts';
import { History } from './history.ts';
import { printable } from './text.ts';

/** More than this on a symbol's first or last line is other code, not its `export const` or its `);`. */
const LINE_REST_CHARS = 160;

/** The edges that run a function, less those from a call that may run very many. */
export const NARROW_KINDS = RUN_KINDS.filter((kind) => kind !== 'wide');

/** Reads the index, the working tree and git's history for one request, and each thing once. */
export class CodeReader {
  readonly store: Store;
  readonly graph: GraphReader;
  readonly root: string;
  readonly history: History;

  readonly symbol = memoize((id: SymbolId): StoredSymbol | undefined => this.graph.symbol(id));
  readonly imports = memoize((file: string): ImportFact[] => this.graph.imports(file));
  readonly edgesFrom = memoize((id: SymbolId): LinkedEdge[] => this.graph.edgesFrom(id));
  readonly edgesTo = memoize((id: SymbolId): LinkedEdge[] => this.graph.edgesTo(id));
  readonly symbolsInFile = memoize((file: string): StoredSymbol[] => this.graph.symbolsInFile(file));
  readonly callerCount = memoize((id: SymbolId): number => this.graph.countSourcesOf(id, NARROW_KINDS));
  readonly #functionSpans = memoize((file: string): Span[] =>
    this.graph.spansInFile(file).filter(({ kind }) => isFunctionKind(kind)),
  );
  readonly #text = memoize((file: string): string => {
    const source = readIndexedSource(this.root, file);
    if ('text' in source) return source.text;
    throw new ParseError(file, 'not_found', `${file} has changed since it was indexed: ${source.skipped}. Try again.`);
  });

  constructor(store: Store, root: string) {
    this.store = store;
    this.graph = store.graph;
    this.root = root;
    this.history = new History(store, root);
  }

  /** The symbol, then each one around it. */
  *outwards(symbol: StoredSymbol): Generator<StoredSymbol> {
    for (
      let at: StoredSymbol | undefined = symbol;
      at;
      at = at.parent === undefined ? undefined : this.symbol(at.parent)
    ) {
      yield at;
    }
  }

  /** What a reader would be shown for this symbol: a callback is read as part of the function that holds it. */
  ownerOf(symbol: StoredSymbol): StoredSymbol {
    for (const outer of this.outwards(symbol)) if (standsAlone(outer, this.symbol)) return outer;
    return symbol;
  }

  /** A function and those written inside it. A module's named functions are not part of its top-level code. */
  partsOf(symbol: StoredSymbol): StoredSymbol[] {
    if (symbol.kind === 'module') return [symbol];
    const inside = this.#functionSpans(symbol.file)
      .filter(
        ({ id, startLine, endLine }) => startLine <= symbol.endLine && symbol.startLine <= endLine && id !== symbol.id,
      )
      .flatMap(({ id }) => this.symbol(id) ?? []);
    return [symbol, ...inside.filter((other) => symbol.start <= other.start && other.end <= symbol.end)];
  }

  /** The symbol's whole lines, less the indentation that they share. */
  sourceOf({ file, start, end }: StoredSymbol): string {
    const text = this.#text(file);
    const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
    const lineEnd = text.indexOf('\n', end) < 0 ? text.length : text.indexOf('\n', end);
    return tidy(
      text.slice(
        start - lineStart > LINE_REST_CHARS ? start : lineStart,
        lineEnd - end > LINE_REST_CHARS ? end : lineEnd,
      ),
    );
  }

  linesOf(file: string, first: number, last: number): string[] {
    return this.#text(file)
      .split(/\r\n?|\n/, last)
      .slice(first - 1)
      .map(printable);
  }
}

export type RunEdge = LinkedEdge & { kind: RunKind };

export function isRunEdge(edge: Edge): edge is RunEdge {
  return RUN_KINDS.some((kind) => kind === edge.kind);
}

function tidy(source: string): string {
  const lines = source.trimEnd().split(/\r\n?|\n/);
  const indent = /^[ \t]*/.exec(source)?.[0] ?? '';
  const isShared = lines.every((line) => line.startsWith(indent) || line === '');
  return printable((isShared ? lines.map((line) => line.slice(indent.length)) : lines).join('\n'));
}

export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
