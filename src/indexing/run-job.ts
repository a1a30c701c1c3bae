import type { RunOptions } from '../model/progress.ts';
import type { Database } from '../store/database.ts';
import { writeIndexState } from '../store/index-state.ts';
import { resetIndex, writeFiles } from '../store/index-writer.ts';
import { sourceBytes } from '../workspace/scan.ts';
import type { Applied, Destination, Job } from './apply.ts';
import type { WarmState } from './warm-state.ts';
import { Pacer } from './pacer.ts';
import { hasWorker, IndexThread } from './thread/host.ts';

/** With less source than this, starting a thread for one update costs more than it saves. */
const WORKER_FROM_BYTES = 200_000;

/** What extracts and links. */
export interface Analyser {
  apply(job: Job, destination: Destination, databasePath: string, options: RunOptions): Promise<Applied>;
}

/** Applies the changes inside the caller's transaction. Nothing else may use the connection until this settles. */
export function runJob(job: Job, db: Database, options: RunOptions, analyser = coldAnalyser): Promise<Applied> {
  const destination: Destination = {
    db,
    writeFiles(changes) {
      if (!job.before) resetIndex(db);
      writeFiles(db, changes);
    },
  };
  const known = job.before?.warnings.linker ?? [];
  return new Pacer(options).run(
    async () => {
      const applied = await analyser.apply(job, destination, db.path, options);
      writeIndexState(db, applied.state, job.before);
      return applied;
    },
    ({ state }) => ({ warnings: state.warnings.linker.filter((it) => !known.includes(it)) }),
  );
}

/** Leaves nothing running after a job. */
export const coldAnalyser: Analyser = {
  async apply(job, destination, databasePath, options) {
    if (sourceBytes(job.tree) >= WORKER_FROM_BYTES && hasWorker()) {
      return new IndexThread(databasePath, { warm: false }).apply(job, destination, options);
    }
    const { applyChanges } = await import('./apply.ts');
    return applyChanges(job, destination, new Pacer(options));
  },
};

/** Keeps the compiler and the facts from one job to the next, until it is closed. */
export class WarmAnalyser implements Analyser {
  #thread: IndexThread | undefined;
  /** Only where there can be no thread. */
  #warmState: WarmState | undefined;
  readonly #mayBeLeft: boolean;

  /** One that `mayBeLeft` does not keep the process running between jobs. */
  constructor({ mayBeLeft = false } = {}) {
    this.#mayBeLeft = mayBeLeft;
  }

  async apply(job: Job, destination: Destination, databasePath: string, options: RunOptions): Promise<Applied> {
    if (hasWorker()) {
      if (!this.#thread || this.#thread.hasEnded) this.#thread = new IndexThread(databasePath, { warm: true });
      const thread = this.#thread;
      return thread.apply(job, destination, options).finally(() => this.#mayBeLeft && thread.unref());
    }
    const [{ applyChanges }, { WarmState }] = await Promise.all([import('./apply.ts'), import('./warm-state.ts')]);
    return applyChanges(job, destination, new Pacer(options), (this.#warmState ??= new WarmState()));
  }

  async close(): Promise<void> {
    await Promise.all([this.#thread?.close(), this.#warmState?.close()]);
  }
}
