import type { ChildProcess } from 'node:child_process';
import { API } from 'typescript/sync';
import { ChainMapError } from '../../model/errors.ts';
import { sourceBytes, type WorkspaceScan } from '../../workspace/scan.ts';

/** Up to this much source, the compiler can afford a heap of several times what it keeps. */
const SMALL_HEAP_BYTES = 16_000_000;
/** From this much, about a million lines, even Go's usual twice is gigabytes too many. */
const HUGE_HEAP_BYTES = 40_000_000;

/** Whether memory matters more than time. */
export function isHuge(scan: WorkspaceScan): boolean {
  return sourceBytes(scan) >= HUGE_HEAP_BYTES;
}

/** By what percentage the compiler's heap may grow between collections. In one update little of it is garbage. */
function heapGrowth(scan: WorkspaceScan, isLongLived: boolean): string | undefined {
  if (isHuge(scan)) return '50';
  return sourceBytes(scan) <= SMALL_HEAP_BYTES && !isLongLived ? '400' : undefined;
}

export function startCompiler(scan: WorkspaceScan, isLongLived = false): API {
  const growth = heapGrowth(scan, isLongLived);
  if (growth === undefined || process.env.GOGC !== undefined) return new API({ cwd: scan.root });
  // The client has no option for the environment. It starts the process before it returns.
  process.env.GOGC = growth;
  try {
    return new API({ cwd: scan.root });
  } finally {
    delete process.env.GOGC;
  }
}

/** Settles when the process has ended. The pinned client has no public way to tell, and has let go of it once closed. */
export function exitOf(api: API): Promise<unknown> {
  const { child } = (api as unknown as { client: { channel: { child: ChildProcess } } }).client.channel;
  if (child.exitCode !== null || child.signalCode !== null) return Promise.resolve();
  child.ref();
  return new Promise((resolve) => child.once('exit', resolve));
}

/** Whatever goes wrong in talking to the compiler's process, its death included, becomes one kind of error. */
export function guarded<Result>(ask: () => Result): Result {
  try {
    return ask();
  } catch (error) {
    if (error instanceof ChainMapError) throw error;
    const [cause] = (error instanceof Error ? error.message : String(error)).split('\n');
    throw new ChainMapError('compiler', `The TypeScript compiler failed: ${cause}`, { cause: error });
  }
}
