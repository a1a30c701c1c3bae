// Decides when to update in the background. No answer depends on it: every query checks the files for itself.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { ScanPlan } from '../../workspace/scan.ts';
import type { WorkingTree } from '../changes.ts';
import { FileEvents } from './file-events.ts';
import { type Folders, sortFolders } from './ignored-trees.ts';
import type { Scanner } from './scanner.ts';
import { settledTree } from './settle.ts';

const POLL_MS = 1000;
/** One failure may only mean that a folder was deleted while it was being subscribed to. */
const FAILURES_ALLOWED = 2;

export interface WatcherInput {
  root: string;
  /** The databases, whose own writes are no news. */
  ownFiles: string[];
  scanner: Scanner;
  /** Settles when the calls made so far have been answered. */
  afterCalls: () => Promise<unknown>;
  update: () => Promise<unknown>;
  warn: (message: string) => void;
  /** Stops the watcher. */
  signal: AbortSignal;
}

export class Watcher {
  /** Settles once the signal has stopped everything. It never rejects. */
  readonly stopped: Promise<void>;
  readonly #input: WatcherInput;
  readonly #events: FileEvents;
  #sorted: { plan: ScanPlan | undefined; folders: Folders } | undefined;
  #failures = 0;
  #lastProblem: string | undefined;
  #hasNews = true;
  #wake: (() => void) | undefined;

  constructor(input: WatcherInput) {
    this.#input = input;
    this.#events = new FileEvents(input.root, {
      onEvents: (paths) => {
        if (paths.some((path) => !input.ownFiles.some((own) => path.startsWith(own)))) this.notify();
      },
      onFailure: (error) => this.#fail(error),
    });
    input.signal.addEventListener('abort', () => this.notify(), { once: true });
    this.stopped = this.#run();
  }

  /** Has the tree looked at again. */
  notify(): void {
    this.#hasNews = true;
    this.#wake?.();
  }

  /** An update that no event announced, as after a change to `.git/info/exclude`, may have changed what to watch. */
  noteUpdate(): void {
    if (this.#sorted?.plan !== this.#input.scanner.plan) this.notify();
  }

  get #hasGivenUp(): boolean {
    return this.#failures > FAILURES_ALLOWED;
  }

  async #run(): Promise<void> {
    const { signal } = this.#input;
    while (!signal.aborted) {
      this.#hasNews = false;
      await this.#check();
      if (this.#hasNews || signal.aborted) continue;
      // After a problem the cure may come with no event, as when a disk gets space again.
      const mustPoll = this.#hasGivenUp || this.#lastProblem !== undefined;
      if (mustPoll) await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    await this.#events.stop();
  }

  async #check(): Promise<void> {
    const { root, signal, update, warn } = this.#input;
    try {
      const tree = await settledTree(root, () => this.#scan(), signal);
      if (this.#hasGivenUp) await this.#events.stop();
      else await this.#follow(this.#foldersOf(tree));
      await update();
      this.#lastProblem = undefined;
    } catch (error) {
      const problem = `The index could not be updated: ${messageOf(error)}`;
      if (!signal.aborted && problem !== this.#lastProblem) warn(problem);
      this.#lastProblem = problem;
    }
  }

  /** A scan holds the thread, so answers go first. */
  async #scan(): Promise<WorkingTree> {
    await this.#input.afterCalls();
    await nextTurn();
    return this.#input.scanner.scan();
  }

  #foldersOf(tree: WorkingTree): Folders {
    const { plan } = this.#input.scanner;
    if (!this.#sorted || this.#sorted.plan !== plan) this.#sorted = { plan, folders: sortFolders(tree) };
    return this.#sorted.folders;
  }

  async #follow(folders: Folders): Promise<void> {
    try {
      if (await this.#events.follow(folders)) this.notify();
      else this.#failures = 0;
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#events.distrust();
    if (this.#failures++ === FAILURES_ALLOWED) {
      this.#input.warn(`Files cannot be watched (${messageOf(error)}). They are checked every second instead.`);
    }
    this.notify();
  }
}

function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split('\n')[0] ?? '';
}
