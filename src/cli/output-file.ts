import fs from 'node:fs';
import path from 'node:path';
import { ChainMapError } from '../model/errors.ts';

/** Writes what `--out` asks for, and makes its folder. */
export function writeFile(file: string, pieces: Iterable<string>): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const handle = fs.openSync(file, 'w');
    try {
      for (const piece of pieces) fs.writeFileSync(handle, piece);
    } finally {
      fs.closeSync(handle);
    }
  } catch (cause) {
    throw new ChainMapError('io', `Cannot write ${file}: ${(cause as Error).message}`, { cause });
  }
}
