import fs from 'node:fs';
import path from 'node:path';
import { ChainMapError } from '../model/errors.ts';
import { systemErrorCode } from './system-error.ts';

/** What Windows answers while a virus scanner, an indexer or an editor has either file open. */
const HELD_OPEN = new Set(['EPERM', 'EACCES', 'EBUSY']);
const RENAME_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** A rename that waits for another program to let go. `beforeRetry` may throw to give up. */
export function rename(from: string, to: string, beforeRetry?: () => void): void {
  for (const pause of process.platform === 'win32' ? RENAME_PAUSES_MS : []) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (!HELD_OPEN.has(systemErrorCode(error))) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    beforeRetry?.();
  }
  fs.renameSync(from, to);
}

/** Leaves the old file or the new one, whatever happens meanwhile. */
export function writeFileAtomically(file: string, text: string | Uint8Array): void {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // A repository could hold a link of that name.
    fs.rmSync(temporary, { force: true });
    fs.writeFileSync(temporary, text, { flag: 'wx' });
    rename(temporary, file);
  } catch (cause) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw new ChainMapError('io', `${file} cannot be written (${systemErrorCode(cause)}).`, { cause });
  }
}
