// The snapshots of the working tree and of the base: from the cache, from the index, or from an indexed copy.
import { createHash } from 'node:crypto';
import manifest from '../../package.json' with { type: 'json' };
import { findChanges, isFresh, scanWorkingTree, type WorkingTree } from '../indexing/changes.ts';
import { withScratchIndex } from '../indexing/scratch.ts';
import { ChainMapError, throwIfCancelled } from '../model/errors.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import type { RunOptions } from '../model/progress.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { INDEX_VERSION, readIndexState } from '../store/index-state.ts';
import type { Store } from '../store/store.ts';
import { currentCommit, listCommit } from '../workspace/git.ts';
import { hashFile } from '../workspace/read.ts';
import { changesFor, differenceFrom, type TreeDifference } from './base-tree.ts';
import { SnapshotCache } from './snapshot-cache.ts';
import { EMPTY_SNAPSHOT, type Snapshot, SNAPSHOT_FORMAT } from './snapshot.ts';
import { takeSnapshot } from './take-snapshot.ts';

export interface Sides {
  before: Snapshot;
  after: Snapshot;
  warnings: string[];
}

interface Project {
  store: Store;
  tree: WorkingTree;
  knowledge: UserKnowledge;
}

export async function snapshotSides(store: Store, root: string, base: string | null, run: RunOptions): Promise<Sides> {
  const project = { store, tree: await scanWorkingTree(root), knowledge: await loadKnowledge(root) };
  const after = await takeSnapshot(store, root, project.knowledge);
  if (base === null) return { before: EMPTY_SNAPSHOT, after, warnings: [] };

  const cache = new SnapshotCache(store.indexPath);
  const difference = differenceFrom(project.tree, base);
  const toKeep = new Map<string, Snapshot>();
  let before = isEmpty(difference) ? after : cache.read(cacheKey(project, base));
  if (!before) toKeep.set(base, (before = await analyseBase(project, difference, run)));
  // A clean checkout is the analysis of its own commit, which is the likeliest base of the next comparison.
  const head = currentCommit(root) ?? base;
  if (isEmpty(head === base ? difference : differenceFrom(project.tree, head))) toKeep.set(head, after);
  // A file that was saved meanwhile may have gone into a snapshot of a commit that never held it.
  if (toKeep.size > 0 && isFresh(findChanges(await scanWorkingTree(root), readIndexState(store.index)))) {
    for (const [commit, snapshot] of toKeep) cache.write(cacheKey(project, commit), snapshot);
  }

  const warnings = [...difference.warnings];
  if (difference.committed.some(({ path }) => path === SETTINGS_FILE)) {
    warnings.push(`${SETTINGS_FILE} differs from the base. Both sides were analysed with the working tree's.`);
  }
  return { before, after, warnings };
}

function isEmpty({ committed, extra }: TreeDifference): boolean {
  return committed.length + extra.length === 0;
}

async function analyseBase(project: Project, difference: TreeDifference, run: RunOptions): Promise<Snapshot> {
  const { store, tree, knowledge } = project;
  throwIfCancelled(run.signal);
  run.onProgress?.({ stage: 'diff', status: 'started', message: 'Analysing the base' });
  const changes = await changesFor(tree, difference);
  const snapshot = await withScratchIndex(
    tree.root,
    store,
    changes,
    async (copy) => takeSnapshot(copy.store, copy.root, await withAnswersOf(copy.root, knowledge)),
    run,
  ).catch((error: unknown) => {
    // The settings hold in the working tree, so here they can only fail by selecting no file.
    if (error instanceof ChainMapError && error.code === 'invalid_settings') return EMPTY_SNAPSHOT;
    throw error;
  });
  run.onProgress?.({ stage: 'diff', status: 'completed', message: 'Analysed the base' });
  return snapshot;
}

/** A new interview answer was true of the base as well. The base's own name its symbols as they were called then. */
async function withAnswersOf(root: string, today: UserKnowledge): Promise<UserKnowledge> {
  const old = await loadKnowledge(root).catch((error: unknown) => {
    if (error instanceof ChainMapError) return today;
    throw error;
  });
  const triggered = new Set(today.triggers.map(({ symbol }) => symbol));
  const triggers = [...today.triggers, ...old.triggers.filter(({ symbol }) => !triggered.has(symbol))];
  return { ...today, links: [...today.links, ...old.links], triggers };
}

/**
 * The commit, and all else that its analysis takes from today: settings, answers, installs, configs above the root, and
 * which submodules can be read.
 */
function cacheKey({ tree, knowledge }: Project, commit: string): string {
  const { include, exclude, tests, entries, knownTools, rules } = tree.settings;
  const outside = tree.configFiles
    .filter(({ path }) => path.startsWith('../') || path.split('/').includes('node_modules'))
    .map(({ path, mtimeMs }) => [path, path.endsWith('node_modules') ? mtimeMs : hashFile(tree.root, path)]);
  const versions = [manifest.version, INDEX_VERSION, SNAPSHOT_FORMAT];
  const given = [include, exclude, tests, entries, knownTools, rules, knowledge.links, knowledge.triggers];
  return createHash('sha1')
    .update(JSON.stringify([versions, tree.root, commit, given, outside, listCommit(tree.root, commit).unread]))
    .digest('hex');
}
