// An edit that is indexed without being written.
import { isDeepStrictEqual } from 'node:util';
import { isTemplate } from '../../model/extensions.ts';
import type { IndexState } from '../../store/index-state.ts';
import { readOnce } from '../../workspace/readings.ts';
import { planScan, type ScannedFile, type WorkspaceScan } from '../../workspace/scan.ts';
import type { WorkingTree } from '../changes.ts';
import type { ScratchChange } from '../scratch-tree.ts';

export interface TrialPlan {
  /** Of the sources that the edit makes or changes. */
  sources: Map<string, Uint8Array>;
  /** The files of any kind that it makes (true) or takes away (false). */
  presence: Map<string, boolean>;
  /** Only if there are such files. */
  listing?: Pick<WorkspaceScan, 'files' | 'otherFiles'>;
}

export interface TrialChange extends ScratchChange {
  /** Null for a new file. */
  before: Uint8Array | null;
}

/** Files whose text says which others count, or flows into the code as data. */
const READ_FROM_DISK = /(?:\.json|(?:^|\/)\.gitignore)$/;

/** Undefined if the edit touches something that indexing reads only from the disk, such as a config. */
export async function planTrial(
  tree: WorkingTree,
  state: IndexState,
  changes: TrialChange[],
): Promise<TrialPlan | undefined> {
  const onDisk = new Set([...state.configs.keys(), ...(state.data ?? []).map(([path]) => path)]);
  if (changes.some(({ path }) => onDisk.has(path) || READ_FROM_DISK.test(path))) return undefined;
  const presence = new Map(changes.flatMap(({ path, before, after }) => (before && after ? [] : [[path, !before]])));
  // Which pages are Angular's templates is written in the scripts.
  const mayNameTemplate = ({ before, after }: TrialChange): boolean =>
    !isDeepStrictEqual(templatesNamedIn(before), templatesNamedIn(after));
  if (changes.some(mayNameTemplate) || [...presence.keys()].some(isTemplate)) return undefined;

  const listing = presence.size > 0 ? await listingWith(tree, presence) : undefined;
  if (presence.size > 0 && !listing) return undefined;
  const paths = new Set((listing ?? tree).files.map(({ path }) => path));
  const sources = new Map(changes.flatMap(({ path, after }) => (after && paths.has(path) ? [[path, after]] : [])));
  return { sources, presence, listing };
}

function templatesNamedIn(bytes: Uint8Array | null): string[] {
  return (
    Buffer.from(bytes ?? [])
      .toString('latin1')
      .match(/\btemplateUrl\b.*/g) ?? []
  );
}

async function listingWith(tree: WorkingTree, presence: Map<string, boolean>): Promise<TrialPlan['listing']> {
  const plan = await planScan(tree.root, tree.settings, readOnce, presence);
  if (plan.configs.some((path) => presence.has(path))) return undefined;
  const known = new Map(tree.files.map((file) => [file.path, file]));
  const files = plan.sources.flatMap(
    ({ path, isTest }): ScannedFile | [] =>
      known.get(path) ?? (presence.has(path) ? { path, isTest, size: 0, mtimeMs: 0, ctimeMs: 0 } : []),
  );
  return { files, otherFiles: plan.otherFiles };
}
