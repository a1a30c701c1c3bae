import { ChainMapError } from '../model/errors.ts';
import { makeFolder, stateFolder } from '../workspace/places.ts';

/** Where a command writes when it is given no `--out`. With `--db`, nothing else may have made it yet. */
export function outputFolder(root: string): string {
  const folder = stateFolder(root);
  try {
    makeFolder(folder);
  } catch (cause) {
    throw new ChainMapError('io', `Cannot write ${folder}: ${(cause as Error).message}`, { cause });
  }
  return folder;
}
