import type { Behaviour, REGISTERS } from './behaviour.ts';
import type { SymbolId } from './symbols.ts';

/** Edges along which code runs. */
export type RunKind = 'call' | 'wide' | 'passed' | 'render' | 'access' | 'link';
export type StructureKind = 'reference' | 'import' | 'extends' | 'implements' | 'overrides';
export type EdgeKind = RunKind | StructureKind;

/** What a `reference` does with its target. A `write` assigns it or mutates what it holds. */
export type Usage = 'read' | 'write' | 'call' | 'type' | 'import' | 'export';

/** How the callee was found, surest first. A library's `wrapper` stands between the two ends of a `link`. */
export type RunVia = 'direct' | 'dispatch' | 'flow' | 'wrapper' | 'guess' | typeof REGISTERS;

/** The kind of connection behind a `link`, such as `event`, `queue` or `hook`. A user's rules may name their own. */
export type LinkVia = string & Record<never, never>;

/** A `Usage` for a `reference`; `type`, `lazy` or `direct` for an `import`; `direct` for other structure. */
export type Via = RunVia | LinkVia | Usage | 'lazy';

export interface Edge {
  from: SymbolId;
  to: SymbolId;
  kind: EdgeKind;
  line: number;
  via: Via;
  /** More values reached the site than the analysis keeps, so it may have other targets too. */
  saturated?: boolean;
}

/**
 * One copy of a function in the call graph. A wrapper has a copy for each use, so that two handlers behind it never
 * reach each other. Reachability is computed on clones; they are merged only for display.
 */
export interface Clone {
  /** It lasts from one link to the next, but depends on the history of edits: nothing may be sorted by it. */
  id: number;
  symbol: SymbolId;
  /** A copy of production code that only tests reach. Traversals pass through it but never start at it. */
  forTests?: boolean;
  edges: readonly OutEdge[];
}

/** An edge as the clone that it starts at holds it, so that copies can share it. `to` is a clone's id. */
export interface OutEdge {
  to: number;
  kind: RunKind;
  line: number;
  via: RunVia | LinkVia;
  saturated?: boolean;
}

export interface CloneEdge extends OutEdge {
  from: number;
}

export interface LinkedEdge extends Edge {
  /** Known only where the site passes plain positional arguments straight to `to`. */
  argumentCount?: number;
}

export interface UnresolvedCall {
  from: SymbolId;
  line: number;
  /** The callee as written, shortened. */
  callee: string;
  /**
   * `parameter`: it runs what a caller supplies, and no caller in the project supplies anything.
   * `missing_import`: it comes from an import that leads nowhere. `unknown`: anything else.
   */
  reason: 'parameter' | 'missing_import' | 'unknown';
}

/** A call that leaves the project. */
export interface LibraryUse {
  from: SymbolId;
  line: number;
  /** A package name, `node:fs` and the like, or `global` for host globals such as `fetch`. */
  package: string;
  /** The callee as written, shortened. */
  callee: string;
}

/** Call sites outside tests, each counted once. */
export interface CallCounts {
  project: number;
  library: number;
  builtIn: number;
  unresolved: number;
}

/** All of the graph that starts at one file's symbols. It never changes: a link that finds otherwise makes another. */
export interface FileGraph {
  path: string;
  /** Every function, module and class with an implicit constructor has at least one. */
  clones: readonly Clone[];
  /** Edges of every kind between symbols, clones merged, without duplicates. */
  edges: readonly LinkedEdge[];
  unresolved: readonly UnresolvedCall[];
  libraryUses: readonly LibraryUse[];
  /** Error types that can escape each function, from its own `throw`s and its callees'. */
  throws: readonly [symbol: SymbolId, names: string[]][];
  counts: CallCounts;
}

/** The linker's result. Every list is in a deterministic order. */
export interface LinkedGraph {
  /** A file that an edit has not reached has the same object as in the last link. */
  files: readonly FileGraph[];
  behaviour: Behaviour;
  /** Says where the analysis had to be coarser than usual. */
  warnings: string[];
}

/** An edge of either graph, but for where it starts. */
export interface EdgeTo<End> extends Omit<LinkedEdge, 'from' | 'to'> {
  to: End;
}
