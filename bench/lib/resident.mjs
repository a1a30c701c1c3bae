// Measures resident memory through /proc, so only on Linux. A megabyte is a million bytes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';

const SAMPLE_MS = 20;
const TICKS_PER_SECOND = 100;

/** Each process's parent, so that a sample reads only the processes that are new. */
const parents = new Map();

/** The megabytes held now by a process and all below it, such as the compiler. */
export function residentMegabytes(pid) {
  if (!fs.existsSync('/proc/self/status')) throw new Error('Memory can be measured only on Linux.');
  // A child that has not yet started its own program reports its parent's pages, and has one thread.
  const children = childrenOf(pid).filter((child) => statusField(child, 'Threads') > 1);
  return children.reduce((sum, child) => sum + residentMegabytes(child), (statusField(pid, 'VmRSS') * 1024) / 1e6);
}

/** The processor time so far of a process and those below it that still run. Load on the machine changes it little. */
export function processorSeconds(pid) {
  const fields = readProc(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  const own = (Number(fields[11] ?? 0) + Number(fields[12] ?? 0)) / TICKS_PER_SECOND;
  return childrenOf(pid).reduce((sum, child) => sum + processorSeconds(child), own);
}

/** Runs a command, which has to succeed. Gives its wall time and its largest sample. */
export async function runSampled([program, ...args], cwd) {
  // Fails here, and not in a timer, where there is no /proc.
  residentMegabytes(process.pid);
  const startedAt = performance.now();
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  let megabytes = 0;
  const timer = setInterval(() => (megabytes = Math.max(megabytes, residentMegabytes(child.pid))), SAMPLE_MS).unref();
  const [stdout, [status, signal]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  clearInterval(timer);
  if (status !== 0) throw new Error(`${args.join(' ')} ended with ${signal ?? status}: ${stdout.slice(-500)}`);
  return { seconds: (performance.now() - startedAt) / 1000, megabytes };
}

function childrenOf(pid) {
  const running = new Set(fs.readdirSync('/proc').map(Number).filter(Number.isInteger));
  for (const known of parents.keys()) if (!running.has(known)) parents.delete(known);
  for (const it of running) if (!parents.has(it)) parents.set(it, statusField(it, 'PPid'));
  return [...running].filter((it) => parents.get(it) === pid);
}

function statusField(pid, name) {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readProc(pid, 'status'))?.[1] ?? 0);
}

/** Empty for a process that has ended. */
function readProc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
