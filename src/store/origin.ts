// Tells what chain-map made in `.chain-map/` from what came with a clone, an archive or a copy.
import fs from 'node:fs';
import path from 'node:path';
import { STATE_FOLDER } from '../workspace/places.ts';
import { systemErrorCode } from '../workspace/system-error.ts';

/** Of those that leave room for one more in SQLite's `user_version`. */
const LARGEST_PRIME = 2_147_483_629n;

/**
 * A number that only this copy of the folder has. It comes of the change time of an empty file that is never written
 * again, which no checkout can set. An index in any other folder is one that the user chose, and has 0.
 */
export function originOf(indexPath: string): number {
  if (path.basename(path.dirname(indexPath)) !== STATE_FOLDER) return 0;
  const marker = `${indexPath}-origin`;
  try {
    fs.closeSync(fs.openSync(marker, 'wx'));
  } catch (error) {
    if (systemErrorCode(error) !== 'EEXIST') throw error;
  }
  const { ino, ctimeNs } = fs.lstatSync(marker, { bigint: true });
  return Number(((ino << 64n) + ctimeNs) % LARGEST_PRIME) + 1;
}
