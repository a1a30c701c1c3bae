// What passes between the thread that holds the database and the worker that analyses.
import type { MessagePort } from 'node:worker_threads';
import { ChainMapError, DatabaseError, type ErrorCode } from '../../model/errors.ts';
import type { ProgressEvent } from '../../model/progress.ts';
import type { SqlValue } from '../../store/database.ts';
import type { IndexState } from '../../store/index-state.ts';
import type { FileChanges } from '../../store/index-writer.ts';
import type { Applied, Job } from '../apply.ts';
import type { Changes, WorkingTree } from '../changes.ts';
import { type Patch, patched, patchOf } from './patch.ts';

export interface WorkerInput {
  databasePath: string;
  /** Keep the compiler and the facts for the next job. */
  warm: boolean;
  /** Carries the answer to each `ask`. */
  answers: MessagePort;
  /** Set to 1 once an answer has been posted. */
  answered: Int32Array;
}

export type HostMessage = { type: 'job'; job: PackedJob } | { type: 'cancel' } | { type: 'close' };

export type WorkerMessage =
  | { type: 'progress'; event: ProgressEvent }
  | { type: 'ask'; method: 'all' | 'get' | 'run'; sql: string; parameters: SqlValue[] }
  | { type: 'exec'; sql: string }
  | { type: 'insert'; sql: string; width: number; values: SqlValue[] }
  | { type: 'files'; changes: FileChanges }
  | { type: 'done'; applied: PackedApplied }
  | { type: 'failed'; failure: Failure };

interface PackedJob {
  tree: Patch<WorkingTree>;
  before: Patch<IndexState | undefined>;
  changes: Omit<Changes, 'state'>;
  state: Patch<IndexState>;
  trial: Job['trial'];
}

type PackedApplied = Omit<Applied, 'state'> & { state: Patch<IndexState> };

/** Each thread has one. Both know the last job's tree and outcome, so only what differs from those is sent. */
export class JobCodec {
  #tree: WorkingTree | undefined;
  #state: IndexState | undefined;

  packJob({ tree, before, changes: { state, ...changes }, trial }: Job): PackedJob {
    return {
      tree: patchOf(this.#tree, tree),
      before: patchOf(this.#state, before),
      changes,
      state: patchOf(before, state),
      trial,
    };
  }

  unpackJob(packed: PackedJob): Job {
    const before = patched(this.#state, packed.before);
    const changes = { ...packed.changes, state: patched(before, packed.state) };
    return { tree: patched(this.#tree, packed.tree), before, changes, trial: packed.trial };
  }

  packApplied({ tree, before }: Job, applied: Applied): PackedApplied {
    [this.#tree, this.#state] = [tree, applied.state];
    return { ...applied, state: patchOf(before, applied.state) };
  }

  unpackApplied({ tree, before }: Job, packed: PackedApplied): Applied {
    const state = patched(before, packed.state);
    [this.#tree, this.#state] = [tree, state];
    return { ...packed, state };
  }
}

/** Cloning an error drops its class and its own fields. */
interface Failure {
  error: Error;
  code?: ErrorCode;
  databaseReason?: DatabaseError['reason'];
}

export function packFailure(error: unknown): Failure {
  if (error instanceof DatabaseError) return { error, databaseReason: error.reason };
  if (error instanceof ChainMapError) return { error, code: error.code };
  return { error: error instanceof Error ? error : new Error(String(error)) };
}

export function unpackFailure({ error, code, databaseReason }: Failure): Error {
  if (databaseReason) return new DatabaseError(databaseReason, error.message, { cause: error });
  return code ? new ChainMapError(code, error.message, { cause: error }) : error;
}
