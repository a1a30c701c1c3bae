// Whether work on a project may fill the heap. It is asked before every command, so it stats the index where there is one.
import path from 'node:path';
import { scanWorkingTree } from '../indexing/changes.ts';
import { ChainMapError } from '../model/errors.ts';
import { STATE_FOLDER } from '../workspace/places.ts';
import { findProjectRoot } from '../workspace/root.ts';
import { statOrUndefined } from '../workspace/readings.ts';
import { sourceBytes } from '../workspace/scan.ts';

// About twice what indexing needs, which is more than any query does.
const HEAP_PER_SOURCE_BYTE = 160;
const HEAP_PER_INDEX_BYTE = 16;
/** One new file can fill a heap that is smaller than this. */
const SMALL_HEAP = 600 * 2 ** 20;
/** An index no bigger than this may hold only its tables. */
const EMPTY_INDEX = 2 ** 19;

export async function mayFillHeap({ project, db }: { project?: string; db?: string }): Promise<boolean> {
  const limit = process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
  if (limit < SMALL_HEAP) return true;
  const root = project ?? findProjectRoot(process.cwd());
  const indexBytes = statOrUndefined(db ?? path.join(root, STATE_FOLDER, 'index.db'))?.size ?? 0;
  if (indexBytes > EMPTY_INDEX) return indexBytes * HEAP_PER_INDEX_BYTE > limit;
  try {
    return sourceBytes(await scanWorkingTree(root)) * HEAP_PER_SOURCE_BYTE > limit;
  } catch (error) {
    // The command meets the same fault, and reports it.
    if (error instanceof ChainMapError) return false;
    throw error;
  }
}
