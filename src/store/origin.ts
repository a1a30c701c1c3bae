// Tells what chain-map made in `.chain-map/` from what came with a clone, an archive or a copy.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { STATE_FOLDER } from '../workspace/places.ts';
import { systemErrorCode } from '../workspace/system-error.ts';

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
  return createHash('sha1').update(`${ino} ${ctimeNs}`).digest().readInt32BE() || 1;
}
