// The worker extracts and links, and leaves SQLite to the thread that started it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { SqlValue, Statements } from '../../store/database.ts';
import { parseColumn } from '../../store/json-column.ts';
import { applyChanges, type Destination, type Job } from '../apply.ts';
import { WarmState } from '../warm-state.ts';
import { Pacer } from '../pacer.ts';
import { type HostMessage, JobCodec, packFailure, type WorkerInput, type WorkerMessage } from './messages.ts';

const { databasePath, warm, answers, answered } = workerData as WorkerInput;
const host = parentPort as MessagePort;

function post(message: WorkerMessage): void {
  host.postMessage(message);
}

/** If the statement fails there is no answer: the host ends this thread instead. */
function ask(method: 'all' | 'get' | 'run', sql: string, parameters: SqlValue[]): unknown {
  Atomics.store(answered, 0, 0);
  post({ type: 'ask', method, sql, parameters });
  // The wake-up for one answer can arrive as late as the wait for the next.
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  return receiveMessageOnPort(answers)?.message;
}

const db: Statements = {
  all: <Row>(sql: string, ...parameters: SqlValue[]) => ask('all', sql, parameters) as Row[],
  get: <Row>(sql: string, ...parameters: SqlValue[]) => ask('get', sql, parameters) as Row | undefined,
  run: (sql, ...parameters) => ask('run', sql, parameters) as number,
  exec: (sql) => post({ type: 'exec', sql }),
  insertRows: (sql, width, values) => post({ type: 'insert', sql, width, values }),
  parse: (json) => parseColumn(json, databasePath),
};

const destination: Destination = {
  db,
  writeFiles: (changes) => post({ type: 'files', changes }),
};

const warmState = warm ? new WarmState() : undefined;
const codec = new JobCodec();
let cancellation = new AbortController();

async function run(job: Job, onApplied: () => void): Promise<void> {
  cancellation = new AbortController();
  const pacer = new Pacer({ signal: cancellation.signal, onProgress: (event) => post({ type: 'progress', event }) });
  const outcome = await applyChanges(job, destination, pacer, warmState).then(
    (applied): WorkerMessage => ({ type: 'done', applied: codec.packApplied(job, applied) }),
    (error: unknown): WorkerMessage => ({ type: 'failed', failure: packFailure(error) }),
  );
  // The host ends this thread after a failure.
  if (outcome.type === 'failed') await warmState?.close();
  else onApplied();
  // Lets the event loop collect the compiler's exit, which no other thread can do.
  await nextTurn();
  post(outcome);
  if (outcome.type === 'done') warmState?.useIdleTime();
}

async function close(): Promise<void> {
  await warmState?.close();
  // In a worker this ends only the thread.
  process.exit();
}

/** `onApplied` runs after each job that succeeds, while the host still leaves this thread running. */
export function serve(onApplied: () => void): void {
  host.on('message', (message: HostMessage) => {
    if (message.type === 'cancel') cancellation.abort();
    else void (message.type === 'job' ? run(codec.unpackJob(message.job), onApplied) : close());
  });
}
