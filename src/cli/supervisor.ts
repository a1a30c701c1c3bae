// When the heap is full, V8 aborts the process and no JavaScript runs. Only another process can say what happened, so a
// command that may fill the heap runs in a child. That costs a second start of Node, which the others are spared.
import { once } from 'node:events';
import { constants } from 'node:os';
import { mayFillHeap } from '../facade/heap-risk.ts';
import { outOfMemory } from '../model/out-of-memory.ts';
import type { GlobalFlags } from './options.ts';

const MARK = 'CHAIN_MAP_SUPERVISED';
/** V8's last words start with one of these. */
const HEAP_REPORT = /\s*(?:<--- Last few GCs --->|FATAL ERROR: .*out of memory)/;
/** What Node exits with on Windows, which has no SIGABRT. */
const ABORT_STATUS = 134;

/** Stops the parsing of a command that a child has run. */
export class RanInChild extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super('The command ran in a child process.');
    this.exitCode = exitCode;
  }
}

/** Returns if the command is to run in this process, and throws `RanInChild` if it has run in another. */
export async function superviseIfAtRisk(args: string[], flags: GlobalFlags): Promise<void> {
  if (process.env[MARK] !== undefined) followSupervisor();
  else if (await mayFillHeap(flags)) throw new RanInChild(await runInChild(args));
}

function followSupervisor(): void {
  // The programs that this command starts are not supervised by its parent.
  delete process.env[MARK];
  process.once('disconnect', () => process.exit(1));
  process.channel?.unref();
}

async function runInChild(args: string[]): Promise<number> {
  const { fork } = await import('node:child_process');
  // A progress bar needs the terminal itself, where V8's report then shows too.
  const isTerminal = process.stderr.isTTY;
  const child = fork(process.argv[1] ?? '', args, {
    env: { ...process.env, [MARK]: '1' },
    stdio: ['inherit', 'inherit', isTerminal ? 'inherit' : 'pipe', 'ipc'],
  });
  let hasHeapReport = false;
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    if (hasHeapReport) return;
    const start = text.search(HEAP_REPORT);
    hasHeapReport = start >= 0;
    process.stderr.write(hasHeapReport ? text.slice(0, start) : text);
  });
  // A terminal sends Ctrl+C to both processes.
  process.on('SIGINT', () => isTerminal || child.kill('SIGINT'));
  process.on('SIGTERM', () => child.kill('SIGTERM'));
  const [status, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals | null];
  const hasAborted = signal === 'SIGABRT' || status === ABORT_STATUS;
  if (hasHeapReport || (isTerminal && hasAborted)) throw outOfMemory('chain-map ran out of memory.');
  return signal === null ? (status ?? 1) : 128 + constants.signals[signal];
}
