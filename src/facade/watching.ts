import { WarmAnalyser } from '../indexing/run-job.ts';
import { Scanner } from '../indexing/watch/scanner.ts';
import { Watcher } from '../indexing/watch/watcher.ts';
import type { IndexReport } from '../model/index-report.ts';
import type { RunOptions } from '../model/progress.ts';

export interface WatchOptions {
  /** Told of the first check, and of every update after it, whether an edit or a call started it. */
  onUpdate?: (report: IndexReport) => void;
  /** Told when an update in the background fails, or the files cannot be watched. By default `process.emitWarning`. */
  onWarning?: (message: string) => void;
  /** Hears every update. */
  onProgress?: RunOptions['onProgress'];
}

export interface Watched {
  root: string;
  ownFiles: string[];
  afterCalls: () => Promise<unknown>;
  update: (options: RunOptions) => Promise<unknown>;
}

/** What a project keeps running while it is watched. */
export class Watching {
  readonly analyser = new WarmAnalyser();
  readonly scanner: Scanner;
  /** Joins every update, so that a caller who gives up does not throw away work that the watcher would only repeat. */
  readonly member: RunOptions;
  readonly #options: WatchOptions;
  readonly #stopping = new AbortController();
  readonly #watcher: Watcher;
  #hasReported = false;

  constructor({ update, ...watched }: Watched, options: WatchOptions) {
    const { signal } = this.#stopping;
    this.#options = options;
    const onProgress: RunOptions['onProgress'] = (event) => {
      // An update in the background has no caller to tell that it rolled a change back.
      if (event.stage === 'recover') this.#warn(event.message);
      this.#tell(() => options.onProgress?.(event));
    };
    this.member = { signal, onProgress };
    const scanner = (this.scanner = new Scanner(watched.root));
    this.#watcher = new Watcher({ ...watched, scanner, signal, update: () => update({ signal }), warn: this.#warn });
  }

  report(report: IndexReport): void {
    if (report.updated || !this.#hasReported) this.#tell(() => this.#options.onUpdate?.(structuredClone(report)));
    this.#hasReported = true;
    if (report.updated) this.#watcher.noteUpdate();
  }

  /** Cancels the update in the background, unless a call is waiting for it too. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#watcher.stopped;
  }

  readonly #warn = (message: string): void => {
    const { onWarning = emitWarning } = this.#options;
    try {
      onWarning(message);
    } catch {
      emitWarning(message);
    }
  };

  /** A listener that throws must not fail somebody else's query. */
  #tell(listen: () => void): void {
    try {
      listen();
    } catch (error) {
      this.#warn(`A watch listener failed: ${String(error)}`);
    }
  }
}

function emitWarning(message: string): void {
  process.emitWarning(message, 'ChainMapWarning');
}
