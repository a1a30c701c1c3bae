// What an open project keeps from one edit to the next: the compiler, and its programs for the files as they are on disk.
import { isDeepStrictEqual } from 'node:util';
import { Host } from '../../compiler/editing/host.ts';
import { ProjectState } from '../../compiler/editing/state.ts';
import { ChainMapError, EditConflictError } from '../../model/errors.ts';
import { readRevision } from '../../store/revision.ts';
import type { Store } from '../../store/store.ts';
import { readSource } from '../../workspace/read.ts';
import { hasSameStats, isRecent, statOrUndefined } from '../../workspace/readings.ts';
import type { FileStat, WorkspaceScan } from '../../workspace/scan.ts';

const IDLE_MS = 5 * 60_000;

type Stats = Omit<FileStat, 'path'>;

interface Reading {
  stats: Stats;
  source: ReturnType<typeof readSource>;
  /** An edit since the reading could have left the same stats. */
  isUnsure: boolean;
}

interface Base {
  host: Host;
  state: ProjectState;
  scan: WorkspaceScan;
  revision: string | undefined;
  readings: Map<string, Reading>;
  /** The files in its programs that no scan lists, such as a library's types. */
  outside: Map<string, Stats | undefined>;
}

const benches = new WeakMap<Store, Workbench>();

/** Runs one edit on the state of the disk. The index must be current, and `scannedAt` is just before `scan` began. */
export function withProjectState<Result>(
  store: Store,
  scan: WorkspaceScan & { scannedAt: number },
  work: (state: ProjectState) => Promise<Result>,
): Promise<Result> {
  const bench = benches.get(store) ?? new Workbench(store);
  benches.set(store, bench);
  return bench.run(scan, work);
}

class Workbench {
  readonly #store: Store;
  /** Absent during an edit. */
  #idle: { base: Base; timer: NodeJS.Timeout } | undefined;

  constructor(store: Store) {
    this.#store = store;
    store.onClose(() => this.#release());
  }

  async run<Result>(
    scan: WorkspaceScan & { scannedAt: number },
    work: (state: ProjectState) => Promise<Result>,
  ): Promise<Result> {
    const last = this.#take();
    const base = baseFor(scan, readRevision(this.#store.index), last);
    let isSound = true;
    try {
      return await work(base.state);
    } catch (error) {
      isSound = error instanceof ChainMapError && error.code !== 'compiler' && !(error instanceof EditConflictError);
      throw error;
    } finally {
      this.#release();
      if (isSound && tidy(base, last, scan.scannedAt))
        this.#idle = { base, timer: setTimeout(() => this.#release(), IDLE_MS).unref() };
      else base.host.close();
    }
  }

  #take(): Base | undefined {
    const idle = this.#idle;
    this.#idle = undefined;
    clearTimeout(idle?.timer);
    return idle?.base;
  }

  #release(): void {
    this.#take()?.host.close();
  }
}

/** The last one if nothing has changed. After a change to sources alone the process stays, and parses only those again. */
function baseFor(scan: WorkspaceScan & { scannedAt: number }, revision: string | undefined, last?: Base): Base {
  const readings = readAll(scan, last?.readings);
  const kept = last && hasSameSurroundings(last, scan) && last.host.isAlive ? last : undefined;
  const isSame = kept && kept.revision === revision && hasSameFiles(kept, scan, readings);
  if (isSame && !missesFiles(kept)) return Object.assign(kept, { readings });
  if (!kept) last?.host.close();
  const texts = new Map<string, string>();
  const overlays = new Map<string, string>();
  for (const [path, { source }] of readings) {
    if ('skipped' in source) continue;
    texts.set(path, source.text);
    if (source.encoding !== 'utf-8') overlays.set(path, source.text);
  }
  const host = new Host(scan, kept?.host);
  try {
    const state = ProjectState.open(host, scan, texts, overlays, last?.state.translations ?? new Map());
    return { host, state, scan, revision, readings, outside: new Map(kept?.outside) };
  } catch (error) {
    host.close();
    throw error;
  }
}

function readAll(scan: WorkspaceScan & { scannedAt: number }, known?: Base['readings']): Base['readings'] {
  return new Map(
    scan.files.map((file) => {
      const old = known?.get(file.path);
      if (old && !old.isUnsure && hasSameStats(old.stats, file)) return [file.path, old];
      const source = readSource(scan.root, file.path);
      return [file.path, { stats: file, source, isUnsure: isRecent(file, scan.scannedAt) }];
    }),
  );
}

function hasSameFiles(base: Base, scan: WorkspaceScan, readings: Base['readings']): boolean {
  const isSame = ([path, { stats, source }]: [string, Reading]): boolean => {
    const old = base.readings.get(path);
    return old?.source.hash === source.hash && hasSameStats(old.stats, stats);
  };
  return (
    readings.size === base.readings.size &&
    [...readings].every(isSame) &&
    isDeepStrictEqual(base.scan.otherFiles, scan.otherFiles)
  );
}

function missesFiles({ state }: Base): boolean {
  try {
    return state.layout.missesFiles();
  } catch {
    // Reading the project anew meets the same fault, and reports it.
    return true;
  }
}

/** Configs, installed packages and generated types, which the compiler reads for itself. */
function hasSameSurroundings(base: Base, scan: WorkspaceScan): boolean {
  const isSame = ([file, old]: [string, Stats | undefined]): boolean => {
    const now = statOrUndefined(file);
    return old && now ? hasSameStats(old, now) : old === now;
  };
  return (
    base.scan.root === scan.root &&
    isDeepStrictEqual(base.scan.configFiles, scan.configFiles) &&
    [...base.outside].every(isSame)
  );
}

/** False if the compiler cannot be kept: it has gone, or has read a file whose stats would not show a change. */
function tidy(base: Base, last: Base | undefined, startedAt: number): boolean {
  try {
    base.state.endEdit();
    if (last && last !== base && last.host.api === base.host.api) last.host.retire();
    const fresh = base.state.takeOutsideFiles().filter((file) => !base.outside.has(file));
    for (const file of fresh) base.outside.set(file, statOrUndefined(file));
    const read = [...base.scan.configFiles, ...fresh.flatMap((file) => base.outside.get(file) ?? [])];
    return !read.some((stats) => isRecent(stats, startedAt));
  } catch {
    return false;
  }
}
