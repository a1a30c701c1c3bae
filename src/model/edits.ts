// Changes to a project's files, from the request to the record of what was written.
import type { SymbolId } from './symbols.ts';

/** Each holds only for the operation that has it. */
export interface Overrides {
  /** Go ahead where the uses cannot be proved complete. It includes `breaking`. */
  force?: boolean;
  /** Go ahead where a package publishes the symbol. It overrides no doubt. */
  breaking?: boolean;
}

/** A `symbol` is an id, a name, `Class.method` or `file:line`. Offsets are UTF-16 units in the text without its BOM. */
export type EditOperation =
  | ({ op: 'rename'; symbol: string; to: string } & Overrides)
  | ({ op: 'delete'; symbol: string } & Overrides)
  | ({ op: 'delete'; file: string } & Overrides)
  /** Moves a declaration into the file `to`, which is made if need be. */
  | ({ op: 'move'; symbol: string; to: string } & Overrides)
  /** Moves a file or a folder, whose new path is `to`. */
  | ({ op: 'move'; file: string; to: string } & Overrides)
  /** The new list, in order: `name` keeps a parameter, and `name=value` or `name:type=value` adds one. */
  | ({ op: 'signature'; symbol: string; parameters: string[] } & Overrides)
  | ({ op: 'inline'; symbol: string } & Overrides)
  /** Lines count from 1, and both ends are included. */
  | ({ op: 'extract'; file: string; startLine: number; endLine: number; name: string } & Overrides)
  | { op: 'create'; file: string; text: string }
  /** Replaces a symbol's source. */
  | { op: 'modify'; symbol: string; text: string }
  /** Replaces a span of a file. */
  | { op: 'modify'; file: string; start: number; end: number; text: string }
  /** For authors who cannot count offsets: `find` must occur in the file exactly once. */
  | { op: 'replace'; file: string; find: string; text: string }
  | { op: 'inspect'; symbol: string };

/** The operations called `Op` that have the field `Key`. */
export type OperationOf<Op extends EditOperation['op'], Key extends string = 'op'> = Extract<
  EditOperation,
  { op: Op } & Record<Key, unknown>
>;

/** One file's bytes before and after. `before` is null for a new file, and `after` for one that goes. */
export interface FileChange {
  path: string;
  before: Uint8Array | null;
  after: Uint8Array | null;
  /** Of a file that is new because it has moved: its old path, which is among the changes too. */
  from?: string;
  /** In place of `from`, where another file has taken the old path: it only gives the permissions. */
  modeOf?: string;
}

/** A diagnostic, or a use that stands in the way of an edit. */
export interface Problem {
  file: string;
  line: number;
  message: string;
}

export interface Inspection {
  id: SymbolId;
  source: string;
  /** As the live compiler finds them. */
  references: { file: string; line: number }[];
}

/** Operations that have been worked out and checked off disk. Nothing has been written. */
export interface PreparedEdit {
  summary: string;
  /** Sorted by path. */
  changes: FileChange[];
  /** Old id to new, for every symbol whose id changes. */
  renamed: Record<SymbolId, SymbolId>;
  deleted: SymbolId[];
  inspections: Inspection[];
  /** What was overridden by `force` or `breaking`, and other things that the user should look at. */
  warnings: Problem[];
}

/** A change that was written. */
export interface Transaction {
  id: string;
  summary: string;
  files: string[];
  appliedAt: string;
  status: 'applied' | 'undone';
}
