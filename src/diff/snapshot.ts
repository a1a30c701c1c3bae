// All that a comparison needs to know about one tree, as plain JSON.
import type { DiffEntry, DiffOutcome, DiffSymbol } from '../model/behaviour-diff.ts';
import type { Evidence } from '../model/behaviour.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { Contract, SymbolId } from '../model/symbols.ts';

/** Part of the cache's key. Raise it when a snapshot of the same index would come out differently. */
export const SNAPSHOT_FORMAT = 7;

export interface SymbolSnapshot extends DiffSymbol {
  parent?: SymbolId;
  hash: string;
  /** A hash of its text without its own name, which a rename keeps. */
  shape: string;
  anonymous?: boolean;
  /** Declared inside a function. */
  isLocal?: boolean;
  isUnused?: boolean;
  /** For an interface, an alias, or a class of plain fields: what it stands for, as one type. */
  definition?: string;
  isExported?: boolean;
  /** Only for a function that other files can call. */
  contract?: Contract & { isReturnWritten: boolean };
}

export type OutcomeSite = Omit<DiffOutcome, 'through' | 'doubts' | 'stranger'> & {
  /** The same in every clone that has it. */
  id: string;
  /** Its name in the database, where `target` is not that. */
  table?: string | undefined;
};

/** One clone. Other nodes are named by their index. */
export interface NodeSnapshot {
  symbol: SymbolId;
  arcs: [to: number, renders: 0 | 1, doubt?: 'wide' | 'guess'][];
  outcomes?: OutcomeSite[];
  /** The callees, as written, of its calls that lead nowhere known, and the packages without rules that it calls. */
  unresolved?: string[];
}

export interface EvidenceSnapshot extends Evidence {
  /** What an `if` on an unsure line tests. */
  condition?: string;
}

export interface EntrySnapshot {
  entry: DiffEntry;
  handler: SymbolId;
  rule: string;
  isListed: boolean;
  followsRender: boolean;
  /** The handlers and then the middleware. */
  roots: number[];
  middleware: { name: string; symbols: SymbolId[] }[];
  evidence: EvidenceSnapshot[];
  /** If it takes requests: the ids of the sites that a stranger reaches, or may. */
  exposure?: Record<string, 'yes' | 'unsure'>;
}

/** Code whose entry point is out of sight. */
export interface UnseenSnapshot extends DiffSymbol {
  /** Of its own text, without what it declares. */
  hash: string;
  /** It has effects, or may be a check. */
  matters: boolean;
  why: OutOfSight;
}

/** A request to a URL of the project's own origin. */
export interface RequestSnapshot {
  symbol: SymbolId;
  line: number;
  asks: string;
  route: string | undefined;
  /** The outcome graph says that it fits no route. */
  isFinding: boolean;
}

/** It holds nothing from test files. */
export interface Snapshot {
  symbols: SymbolSnapshot[];
  entries: EntrySnapshot[];
  nodes: NodeSnapshot[];
  requests: RequestSnapshot[];
  unseen: UnseenSnapshot[];
  warnings: string[];
}

export type Behaviour = Pick<Snapshot, 'entries' | 'nodes'>;

export const EMPTY_SNAPSHOT: Snapshot = { symbols: [], entries: [], nodes: [], requests: [], unseen: [], warnings: [] };

export function toDiffSymbol({ id, name, kind, file, line }: DiffSymbol): DiffSymbol {
  return { id, name, kind, file, line };
}
