// Tells whether a scan would find what the last one did, without listing a folder or opening a file.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

// A file system's clock ticks: in steps of up to 16 ms on most, of one or two seconds on FAT, HFS+ and some mounts.
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

type Times = Pick<fs.Stats, 'mtimeMs' | 'ctimeMs'>;

/** Gives what `look` does, which is plain data. `source` is the one file or folder that it depends on, if there is one. */
export type Read = <Value>(look: () => Value, source?: string) => Value;

export const readOnce: Read = (look) => look();

interface Reading {
  look: () => unknown;
  value: unknown;
  source: string | undefined;
  /** Of the source, taken before the value. Absent if they would not show a change. */
  stats: (Times & Pick<fs.Stats, 'ino' | 'size'>) | undefined;
}

export class Readings {
  readonly #all: Reading[] = [];

  readonly read: Read = (look, source) => {
    const stats = tellingStats(source);
    const value = look();
    this.#all.push({ look, value, source, stats });
    return value;
  };

  /** Looks again only where the stats differ. Many editors save by renaming, which leaves a folder's names as they were. */
  areUnchanged(): boolean {
    return this.#all.every((reading) => {
      const [old, stats] = [reading.stats, tellingStats(reading.source)];
      if (old && old.ino === stats?.ino && hasSameStats(old, stats)) return true;
      if (!isDeepStrictEqual(reading.look(), reading.value)) return false;
      reading.stats = stats;
      return true;
    });
  }
}

/** A folder's times need not follow its names on FAT, whether Windows or a coarse clock gives that away. */
function tellingStats(source: string | undefined): Reading['stats'] {
  const now = Date.now();
  const stats = source === undefined ? undefined : statOrUndefined(source);
  if (!stats || isRecent(stats, now)) return undefined;
  if (stats.isDirectory() && (process.platform === 'win32' || isCoarse(stats))) return undefined;
  return { ino: stats.ino, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs };
}

function isCoarse({ mtimeMs, ctimeMs }: Times): boolean {
  return ctimeMs % 1000 === 0 || mtimeMs % 1000 === 0;
}

/** Whether an edit after `seenAt` could leave the same times. */
export function isRecent(times: Times, seenAt: number): boolean {
  return Math.max(times.mtimeMs, times.ctimeMs) > seenAt - (isCoarse(times) ? COARSE_TICK_MS : FINE_TICK_MS);
}

export function hasSameStats(a: Times & { size: number }, b: Times & { size: number }): boolean {
  return a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;
}

export function statOrUndefined(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
