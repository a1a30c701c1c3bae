import type { CallCounts } from './edges.ts';

export interface SkippedFile {
  path: string;
  reason: string;
}

/** What an update did, and what the index holds after it. */
export interface IndexReport {
  /** False when the index already matched the working tree. */
  updated: boolean;
  /** `read` counts the files analysed this time: those that changed, and those that a change could affect. */
  files: { total: number; read: number; removed: number };
  /** The files whose flow was solved this time. A command solves all or none, and a server only those that an edit reaches. */
  linked: number;
  skipped: SkippedFile[];
  /** Every warning that still holds, not only those from this update. */
  warnings: string[];
  /** Those of `warnings` that say a tsconfig or a manifest could not be read in full. Absent when there are none. */
  configProblems?: string[];
  symbols: number;
  calls: CallCounts;
  durationMs: number;
}
