// Waits for a burst of changes to end, so that it costs one update.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { enclosingFolders, gitFolder } from '../../workspace/repository.ts';
import type { WorkingTree } from '../changes.ts';

/** A query that comes with an edit should not have to wait for the watcher's scan. */
const HEAD_START_MS = 20;
const QUIET_MS = 100;
/** A file may never stop changing, and a git that crashed leaves its lock behind. */
const PATIENCE_MS = 10_000;

/** The tree, once two scans agree and git is not writing to it. Events come in clumps, so their pauses prove nothing. */
export async function settledTree(
  root: string,
  scan: () => Promise<WorkingTree>,
  signal: AbortSignal,
): Promise<WorkingTree> {
  const gitLock = path.join(gitFolder(enclosingFolders(root).at(-1) ?? root), 'index.lock');
  const deadline = performance.now() + PATIENCE_MS;
  await sleep(HEAD_START_MS, undefined, { signal });
  let before = signatureOf(await scan());
  for (;;) {
    await sleep(QUIET_MS, undefined, { signal });
    const wasLocked = fs.existsSync(gitLock);
    const tree = await scan();
    const now = signatureOf(tree);
    if ((isDeepStrictEqual(now, before) && !wasLocked) || performance.now() > deadline) return tree;
    before = now;
  }
}

function signatureOf({ files, configFiles, otherFiles }: WorkingTree): unknown[] {
  return [files, configFiles, otherFiles];
}
