import { mayNeedRecovery } from '../edit/transaction/layout.ts';
import type { WorkingTree } from '../indexing/changes.ts';
import type { StartedTrial } from '../indexing/trial/index.ts';
import { updateIndex, type UpdateOptions } from '../indexing/update.ts';
import type { FileChange } from '../model/edits.ts';
import { ChainMapError, throwIfCancelled } from '../model/errors.ts';
import type { IndexReport } from '../model/index-report.ts';
import type { RunOptions } from '../model/progress.ts';
import { tryStartCheckpoint } from '../store/checkpoint.ts';
import { checkUnlessSealed, isIndexAtFault, seal } from '../store/damage.ts';
import { holdSnapshot } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { announceConfigProblems } from './config-problems.ts';
import { copyAnswers, restoreAnswers } from '../workspace/answers-copy.ts';
import type { Previews } from './previews.ts';
import { CACHE_KEY, type Cacheable, DEFAULT_CACHE_TTL_MS, QueryCache } from './query-cache.ts';
import { type IndexOptions, SharedUpdate } from './shared-update.ts';
import { Sight } from './sight.ts';
import type { Watching, WatchOptions } from './watching.ts';

export type Query<Answer> = (store: Store, report: IndexReport) => Answer | Promise<Answer>;

type ReadOptions = IndexOptions & Cacheable;

/** An open project, which every area of the facade reads through. Queries take turns, in the order they came. */
export class Project {
  readonly root: string;
  readonly #store: Store;
  readonly #cache: QueryCache;
  readonly #sight = new Sight();
  #watching: Watching | undefined;
  #previews: Previews | undefined;
  #nextUpdate: SharedUpdate | undefined;
  #updated: Store['index'] | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  readonly #calls = new Set<Promise<unknown>>();
  #isClosed = false;
  #closing: Promise<void> | undefined;

  constructor(root: string, db: string | undefined, cacheTtlMs = DEFAULT_CACHE_TTL_MS) {
    this.root = root;
    this.#store = Store.open(root, db);
    this.#cache = new QueryCache(root, cacheTtlMs, this.#sight);
  }

  /** Starts to update the index in the background, and to keep the compiler running. */
  async watch(options: WatchOptions): Promise<void> {
    const { Watching } = await import('./watching.ts');
    const ownFiles = [this.#store.indexPath, this.#store.userPath];
    const update = (run: RunOptions): Promise<void> => this.read(run, () => undefined);
    this.#watching = new Watching({ root: this.root, ownFiles, afterCalls: () => this.#lastTurn, update }, options);
  }

  /** Brings the index up to date, then runs `query` on one snapshot of it. It must not start another query. */
  async read<Answer>(options: ReadOptions, query: Query<Answer>): Promise<Answer> {
    this.#requireOpen(options.signal);
    if (!this.#nextUpdate || this.#nextUpdate.hasStarted) this.#nextUpdate = this.#newUpdate();
    const update = this.#nextUpdate;
    update.join(options);
    const again = (): Promise<Answer> => {
      const rebuild = this.#newUpdate();
      rebuild.join(options);
      return this.#answer(rebuild, options, query);
    };
    return this.#inTurn(() => this.#onSoundIndex(() => this.#answer(update, options, query), again), options.signal);
  }

  /** What is out of sight. Call it inside `read`. */
  usage(): Promise<Usage> {
    return this.#sight.usage(this.#store);
  }

  /** The scan that the index is of. Call it inside `read`. */
  get tree(): WorkingTree {
    return this.#sight.scanned;
  }

  /** Whether a linker is kept, so that linking an edit in vain costs little. */
  get linksQuickly(): boolean {
    return (this.#watching ?? this.#previews)?.analyser !== undefined;
  }

  /** Call it inside the `read` that worked the changes out, and stay there until the trial has settled. */
  async startTrial(changes: FileChange[], { signal }: RunOptions): Promise<StartedTrial> {
    const { Previews } = await import('./previews.ts');
    const previews = (this.#previews ??= new Previews((work) => void this.#inTurn(work, undefined)));
    const watching = this.#watching;
    previews.use(watching !== undefined);
    // A cancelled link ends its thread. A caller who gives up should not cost a server all that it has solved.
    const options = { analyser: (watching ?? previews).analyser, signal: watching ? watching.member.signal : signal };
    return previews.trials.start(this.#store, this.tree, changes, options);
  }

  /** Takes its turn among the queries, but does not update the index first. */
  async withoutUpdate<Answer>(options: RunOptions, work: (store: Store) => Promise<Answer>): Promise<Answer> {
    this.#requireOpen(options.signal);
    const attempt = (): Promise<Answer> => this.#recover(options).then(() => work(this.#store));
    return this.#inTurn(() => this.#onSoundIndex(attempt, attempt), options.signal);
  }

  /** Runs long work that touches only the user's data, without holding up queries. */
  alongside<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
    return work(this.#store);
  }

  /** Makes `close` wait for every call of these methods, which may read several times, and refuse any call after it. */
  guard<Area extends object>(area: Area): Area {
    const methods = Object.entries(area) as [string, (...args: unknown[]) => Promise<unknown>][];
    const guarded = methods.map(([name, method]) => [name, (...args: unknown[]) => this.#call(() => method(...args))]);
    return Object.fromEntries(guarded) as Area;
  }

  /** Waits for the calls already made. */
  close(): Promise<void> {
    return (this.#closing ??= this.#shutDown());
  }

  async #call<Result>(start: () => Promise<Result>): Promise<Result> {
    if (this.#closing) throw closed();
    const running = start();
    this.#calls.add(running);
    return running.finally(() => this.#calls.delete(running));
  }

  async #shutDown(): Promise<void> {
    await Promise.allSettled([this.#watching?.stop(), ...this.#calls]);
    this.#isClosed = true;
    // A call that was cancelled has left, but its update may still be running.
    await this.#lastTurn;
    await Promise.all([this.#watching?.analyser.close(), this.#previews?.close()]);
    this.#store.close();
  }

  #newUpdate(): SharedUpdate {
    const update = new SharedUpdate();
    if (this.#watching) update.join(this.#watching.member);
    return update;
  }

  /** No answer may come from files that a killed process left half changed. */
  async #recover(options: RunOptions): Promise<void> {
    const store = this.#store;
    const restored = store.isInDefaultPlace ? restoreAnswers(this.root) : undefined;
    for (const message of [...store.takeWarnings(), ...(restored === undefined ? [] : [restored])]) {
      options.onProgress?.({ stage: 'recover', status: 'completed', message, details: { warnings: [message] } });
    }
    if (!mayNeedRecovery(this.root)) return;
    const { recover } = await import('../edit/transaction/recover.ts');
    await recover(this.root, options);
  }

  readonly #update = async (options: UpdateOptions): Promise<IndexReport> => {
    await this.#recover(options);
    const report = await updateIndex(this.#store, this.root, {
      ...options,
      analyser: (this.#watching ?? this.#previews)?.analyser,
      scan: this.#watching?.scanner.scan,
      onScanned: this.#sight.onScanned,
    });
    this.#updated = this.#store.index;
    if (report.files.read > 0) tryStartCheckpoint(this.#store);
    this.#watching?.report(report);
    return report;
  };

  #requireOpen(signal: AbortSignal | undefined): void {
    if (this.#isClosed) throw closed();
    throwIfCancelled(signal);
  }

  #inTurn<Answer>(work: () => Promise<Answer>, signal: AbortSignal | undefined): Promise<Answer> {
    const turn = this.#lastTurn.then(work);
    this.#lastTurn = turn.catch(() => undefined);
    return unlessCancelled(turn, signal);
  }

  /** Runs one turn on a sound index. Damage can lie in rows that the update had no reason to read. */
  async #onSoundIndex<Answer>(first: () => Promise<Answer>, again: () => Promise<Answer>): Promise<Answer> {
    const store = this.#store;
    store.follow();
    if (store.isInDefaultPlace) checkUnlessSealed(store);
    try {
      return await first();
    } catch (error) {
      if (!isIndexAtFault(store, error)) throw error;
      store.discardIndex();
      return await again();
    } finally {
      if (store.isInDefaultPlace) {
        seal(store);
        copyAnswers(this.root);
      }
    }
  }

  async #answer<Answer>(update: SharedUpdate, options: ReadOptions, query: Query<Answer>): Promise<Answer> {
    throwIfCancelled(options.signal);
    const report = await update.run(this.#update);
    announceConfigProblems(report, options);
    throwIfCancelled(options.signal);
    // The index may have been replaced by an empty one since an update that other calls shared.
    if (this.#store.index !== this.#updated) await this.#update(options);
    const store = this.#store;
    return holdSnapshot(store, () => this.#cache.answer(store, options[CACHE_KEY], () => query(store, report)));
  }
}

function closed(): ChainMapError {
  return new ChainMapError('invalid_argument', 'This ChainMap has been closed.');
}

/** Lets a cancelled caller go at once, though the update may carry on for others. */
function unlessCancelled<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new ChainMapError('cancelled', 'Cancelled.', { cause: signal.reason }));
    signal.addEventListener('abort', cancel, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', cancel));
  });
}
