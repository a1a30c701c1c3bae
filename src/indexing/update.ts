import { DatabaseError, throwIfCancelled } from '../model/errors.ts';
import type { IndexReport, SkippedFile } from '../model/index-report.ts';
import type { RunOptions } from '../model/progress.ts';
import { hasReason } from '../store/database.ts';
import { type IndexState, readIndexState, tryReplaceIndexState } from '../store/index-state.ts';
import type { Store } from '../store/store.ts';
import { type Changes, findChanges, isFresh, scanWorkingTree, type WorkingTree } from './changes.ts';
import type { Applied } from './apply.ts';
import type { Analyser } from './run-job.ts';

export interface UpdateOptions extends RunOptions {
  /** Rebuilds the index from nothing. */
  force?: boolean;
  /** By default one that keeps nothing from one update to the next. */
  analyser?: Analyser;
  /** By default `scanWorkingTree`. */
  scan?: () => Promise<WorkingTree>;
  onScanned?: (tree: WorkingTree) => void;
}

type Outcome = Omit<IndexReport, 'durationMs'>;

/** Makes the index equal the working tree, all at once or not at all. */
export function updateIndex(store: Store, root: string, options: UpdateOptions = {}): Promise<IndexReport> {
  return store.inTurn(async () => {
    const startedAt = performance.now();
    const outcome = await update(store, root, options).catch((error: unknown) => {
      if (!hasReason(error, 'corruption')) throw error;
      store.discardIndex();
      return update(store, root, options);
    });
    return { ...outcome, durationMs: Math.round(performance.now() - startedAt) };
  });
}

async function update(store: Store, root: string, options: UpdateOptions): Promise<Outcome> {
  const { force, signal, onProgress } = options;
  throwIfCancelled(signal);
  const scan = async (): Promise<WorkingTree> => {
    const scanned = await (options.scan?.() ?? scanWorkingTree(root));
    options.onScanned?.(scanned);
    return scanned;
  };
  let tree = await scan();
  const seen = force ? undefined : readIndexState(store.index);
  const found = findChanges(tree, seen);
  if (seen && isFresh(found)) {
    trySaveStamps(store, seen, found);
    return describe(store, tree, seen);
  }

  let waited = false;
  const onWait = (): void => {
    waited = true;
    onProgress?.({ stage: 'index', status: 'progress', message: 'Waiting for another process to finish indexing' });
  };
  return store.write(
    async () => {
      if (waited) tree = await scan();
      const before = force ? undefined : readIndexState(store.index);
      const changes = !waited && before === seen ? found : findChanges(tree, before);
      if (before && isFresh(changes)) return describe(store, tree, before);
      // A query on an unchanged tree needs none of this.
      const { runJob } = await import('./run-job.ts');
      const applied = await runJob({ tree, before, changes }, store.index, options, options.analyser);
      return describe(store, tree, applied.state, applied);
    },
    { signal, onWait },
  );
}

function trySaveStamps(store: Store, before: IndexState, changes: Changes): void {
  try {
    // Without this, a file that was only touched would be hashed before every query from now on.
    if (changes.restamped) tryReplaceIndexState(store.index, before, changes.state);
  } catch (error) {
    // It only saves time, so a full disk should not cost the user an answer.
    if (!(error instanceof DatabaseError) || error.reason === 'corruption') throw error;
  }
}

function describe(store: Store, tree: WorkingTree, state: IndexState, applied?: Applied): Outcome {
  const { files, symbols, calls } = store.graph.counts();
  const { compiler, files: fileWarnings, linker } = state.warnings;
  return {
    updated: applied !== undefined,
    files: { total: files, read: applied?.read ?? 0, removed: applied?.removed ?? 0 },
    linked: applied?.linked ?? 0,
    skipped: listSkipped(tree, state),
    warnings: [...compiler, ...fileWarnings, ...linker],
    ...(compiler.length > 0 && { configProblems: [...compiler] }),
    symbols,
    calls,
  };
}

function listSkipped(tree: WorkingTree, state: IndexState): SkippedFile[] {
  const skipped = tree.skipped.map((it) => ({ ...it }));
  for (const [path, stamp] of state.sources) {
    const reason = stamp.skipped ?? stamp.failed;
    if (reason !== undefined) skipped.push({ path, reason });
  }
  return skipped.sort((a, b) => (a.path < b.path ? -1 : 1));
}
