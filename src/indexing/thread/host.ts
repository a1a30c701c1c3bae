// Runs updates in a worker thread. This thread stays free to write rows meanwhile, and to hear a cancellation.
import { on } from 'node:events';
import fs from 'node:fs';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { throwIfCancelled } from '../../model/errors.ts';
import { outOfMemory } from '../../model/out-of-memory.ts';
import type { RunOptions } from '../../model/progress.ts';
import type { FileChanges } from '../../store/index-writer.ts';
import type { Applied, Destination, Job } from '../apply.ts';
import { type HostMessage, JobCodec, unpackFailure, type WorkerInput, type WorkerMessage } from './messages.ts';

/** Beside this module once it is bundled. */
const WORKER_FILE = new URL('./index-worker.js', import.meta.url);

const LIMITS = {
  // Nearly all that an update allocates lives on, and every collection of a small young generation copies it.
  maxYoungGenerationSizeMb: 192,
  // About the main thread's, so that the same code is too deeply nested for both.
  stackSizeMb: 1.15,
};

/** Node's default ends at 4 GB, which is too little to solve a huge program, or to keep a large one. */
function heapMb(): number {
  const memory = Math.min(process.getBuiltinModule('node:os').totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(memory / 2, process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit) / 2 ** 20;
}

/** False when running from source, or from another program's bundle. */
export function hasWorker(): boolean {
  return fs.existsSync(WORKER_FILE);
}

/** Empties them, since their message would hold every file's text and facts until linking is over. */
function takeFiles(changes: FileChanges): FileChanges {
  return { ...changes, updated: changes.updated.splice(0) };
}

/** A worker that applies one job, or if it is `warm`, one after another until one fails. */
export class IndexThread {
  readonly #worker: Worker;
  readonly #warm: boolean;
  readonly #answers: MessagePort;
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  readonly #exit: Promise<unknown>;
  readonly #codec = new JobCodec();
  #hasEnded = false;

  constructor(databasePath: string, { warm }: { warm: boolean }) {
    const { port1, port2: answers } = new MessageChannel();
    const workerData: WorkerInput = { databasePath, warm, answers, answered: this.#answered };
    this.#warm = warm;
    this.#answers = port1;
    // The host's own Node options, such as `--input-type` or a loader, are not meant for this file.
    this.#worker = new Worker(WORKER_FILE, {
      workerData,
      transferList: [answers],
      resourceLimits: { ...LIMITS, maxOldGenerationSizeMb: heapMb() },
      execArgv: [],
    });
    // An error that comes after the outcome, with nobody listening, would end the process.
    this.#worker.on('error', () => (this.#hasEnded = true));
    this.#exit = new Promise((resolve) => this.#worker.once('exit', resolve)).then(() => (this.#hasEnded = true));
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  async apply(job: Job, destination: Destination, options: RunOptions): Promise<Applied> {
    let isReusable = false;
    try {
      const applied = await this.#serve(job, destination, options);
      isReusable = this.#warm;
      return applied;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw outOfMemory('Indexing ran out of memory, and the index is as it was.', error);
    } finally {
      if (!isReusable) this.#terminate();
    }
  }

  /** Until it is next told something. */
  unref(): void {
    this.#worker.unref();
  }

  /** Not during a job. Settles when the worker has stopped its compiler, and then itself. */
  async close(): Promise<void> {
    this.#post({ type: 'close' });
    await this.#exit;
  }

  async #serve(job: Job, destination: Destination, { signal, onProgress }: RunOptions): Promise<Applied> {
    throwIfCancelled(signal);
    let isExtracting = true;
    // While it asks the compiler the worker has to close it. After that the worker is too busy to hear a message.
    const cancel = (): void => (isExtracting ? this.#post({ type: 'cancel' }) : this.#terminate());
    signal?.addEventListener('abort', cancel);
    this.#post({ type: 'job', job: this.#codec.packJob(job) });
    try {
      for await (const [received] of on(this.#worker, 'message', { close: ['exit'] })) {
        const message = received as WorkerMessage;
        const { db } = destination;
        if (message.type === 'failed') throw unpackFailure(message.failure);
        if (message.type === 'files') isExtracting = false;
        if (!isExtracting) throwIfCancelled(signal);

        if (message.type === 'done') return this.#codec.unpackApplied(job, message.applied);
        if (message.type === 'progress') onProgress?.(message.event);
        else if (message.type === 'files') destination.writeFiles(takeFiles(message.changes));
        else if (message.type === 'ask') this.#answer(db[message.method](message.sql, ...message.parameters));
        else if (message.type === 'exec') db.exec(message.sql);
        else db.insertRows(message.sql, message.width, message.values);
      }
      throwIfCancelled(signal);
      throw new Error('The indexing thread stopped before it had finished.');
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  #post(message: HostMessage): void {
    this.#worker.ref();
    this.#worker.postMessage(message);
  }

  #answer(result: unknown): void {
    this.#answers.postMessage(result);
    Atomics.store(this.#answered, 0, 1);
    Atomics.notify(this.#answered, 0);
  }

  /** Not awaited: freeing its heap can go on while the transaction commits. A compiler ends when its pipes close. */
  #terminate(): void {
    this.#hasEnded = true;
    void this.#worker.terminate();
  }
}
