// The graph of the project as an edit would leave it. It goes to a database in memory, and the user's index is only read.
import { randomUUID } from 'node:crypto';
import type { RunOptions } from '../../model/progress.ts';
import { KeptRunnables } from '../../store/behaviour-scans.ts';
import { IN_MEMORY } from '../../store/database.ts';
import { type IndexState, readIndexState } from '../../store/index-state.ts';
import { resetIndex, writeFiles } from '../../store/index-writer.ts';
import { readRevision } from '../../store/revision.ts';
import { Store } from '../../store/store.ts';
import { noChanges, type WorkingTree } from '../changes.ts';
import { type Analyser, coldAnalyser } from '../run-job.ts';
import { withScratchIndex } from '../scratch.ts';
import type { Destination } from '../update-files.ts';
import { planTrial, type TrialChange, type TrialPlan } from './plan.ts';

export interface TrialOptions extends Pick<RunOptions, 'signal'> {
  /** One that is warm links only what the edit reaches. */
  analyser?: Analyser | undefined;
}

/** The index of the edited project. */
export interface Edited {
  store: Store;
  runnables?: KeptRunnables;
}

export interface StartedTrial {
  /** Until then the snapshot has to be held, and the analyser is busy. It never rejects. */
  settled: Promise<unknown>;
  /** `work` gets nothing if the edit leaves every link as it is. */
  finish<Result>(work: (edited: Edited | undefined) => Result): Promise<Result>;
}

export class Trials {
  /** It holds the last trial's symbols, edges and behaviour, so the next writes only what differs. */
  #copy: { store: Store; runnables: KeptRunnables; revision: string | undefined } | undefined;

  /** An analyser with a thread goes on linking while the caller does other work. `store` is the index of `tree`, inside a snapshot. */
  async start(store: Store, tree: WorkingTree, changes: TrialChange[], options: TrialOptions): Promise<StartedTrial> {
    const { signal } = options;
    const before = changes.length > 0 ? readIndexState(store.index) : undefined;
    const plan = before && (await planTrial(tree, before, changes));
    if (changes.length > 0 && !plan)
      return {
        settled: Promise.resolve(),
        finish: (work) => withScratchIndex(tree.root, store, changes, work, { signal }),
      };
    const linked = plan ? this.#link(store, { tree, before, plan }, options) : Promise.resolve(undefined);
    return { settled: Promise.allSettled([linked]), finish: (work) => linked.then(work) };
  }

  async #link(
    store: Store,
    { tree, before, plan }: { tree: WorkingTree; before: IndexState; plan: TrialPlan },
    { signal, analyser = coldAnalyser }: TrialOptions,
  ): Promise<Edited | undefined> {
    const copy = (this.#copy ??= {
      store: Store.open(tree.root, IN_MEMORY),
      runnables: new KeptRunnables(),
      revision: undefined,
    });
    const trial = {
      ...plan,
      revision: readRevision(store.index),
      copy: { before: copy.revision, after: randomUUID() },
    };
    const destination: Destination = {
      db: store.index,
      writeFiles(files) {
        // All that a trial reads of the user's index comes before this.
        destination.db = copy.store.index;
        if (files.isWhole) resetIndex(copy.store.index);
        copy.runnables.forget(files.updated.map(({ path }) => path));
        writeFiles(copy.store.index, files);
      },
    };
    const job = { tree, before, changes: noChanges(before), trial };
    await copy.store.write(() => analyser.apply(job, destination, store.indexPath, { signal }));
    if (destination.db === store.index) return undefined;
    copy.revision = trial.copy.after;
    return copy;
  }

  close(): void {
    this.#copy?.store.close();
    this.#copy = undefined;
  }
}
