import type { IndexState, SourceStamp } from '../store/index-state.ts';
import { readSource } from '../workspace/read.ts';
import { hasSameStats, statOrUndefined } from '../workspace/readings.ts';
import type { FileStat } from '../workspace/scan.ts';
import { type Changes, stampOf, type WorkingTree } from './changes.ts';

/** Reads the new and changed sources and stamps them in `changes.state`. Returns the text of those that are readable. */
export function readChangedSources(
  tree: WorkingTree,
  { changed, state }: Changes,
  read = (path: string) => readSource(tree.root, path),
): Map<string, string> {
  const wanted = new Set(changed);
  const texts = new Map<string, string>();
  for (const file of tree.files.filter(({ path }) => wanted.has(path))) {
    const source = read(file.path);
    const stamp: SourceStamp = { ...stampOf(tree, file, source.hash), isTest: file.isTest };
    state.sources.set(file.path, stamp);
    if ('skipped' in source) {
      stamp.skipped = source.skipped;
      continue;
    }
    if (source.encoding !== 'utf-8') stamp.decoded = true;
    texts.set(file.path, source.text);
  }
  return texts;
}

/** The text of a source that was readable when it was stamped. If it no longer is, the next update will see that. */
export function textOf(root: string, path: string, texts: Map<string, string>): string {
  const known = texts.get(path);
  if (known !== undefined) return known;
  const source = readSource(root, path);
  return 'text' in source ? source.text : '';
}

/**
 * The compiler reads the disk for itself, later than the hashes were taken. If a file has changed in between, its hash
 * no longer says what was analysed, even should the edit be undone before the next update.
 */
export function forgetHashesOfMovingFiles(
  root: string,
  state: IndexState,
  mayHaveRead: (source: string) => boolean,
): void {
  state.sources.forEach((stamp, path) => {
    if (mayHaveRead(path) && hasMoved(root, path, stamp)) state.sources.set(path, { ...stamp, hash: undefined });
  });
  state.configs.forEach((stamp, path) => {
    if (hasMoved(root, path, stamp)) state.configs.set(path, { ...stamp, hash: undefined });
  });
}

/** Whether any source has been written since the scan. */
export function hasAnyMoved({ root, files }: WorkingTree): boolean {
  return files.some((file) => hasMoved(root, file.path, file));
}

function hasMoved(root: string, path: string, stamp: Omit<FileStat, 'path'>): boolean {
  const stats = statOrUndefined(`${root}/${path}`);
  return !stats || !hasSameStats(stats, stamp);
}
