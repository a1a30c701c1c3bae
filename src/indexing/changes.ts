// What has changed since the index was made. A file is unchanged if its size, modification time and change time are the
// same. If they differ, or were too recent to trust when they were recorded, a hash of its content decides. A
// manifest's version, scripts and ranges have no file analysed again, unless a range changes TypeScript's defaults or
// Nuxt's folders. A bundler's or a framework's config has all of them analysed if its aliases, folders or automatic
// imports differ.
import { createHash } from 'node:crypto';
import { baseName } from '../model/paths.ts';
import type { Settings } from '../model/settings.ts';
import type { IndexState, SourceStamp, Stamp } from '../store/index-state.ts';
import { configuredTool } from '../workspace/config-files.ts';
import { isDocument } from '../workspace/file-kinds.ts';
import { Lookups } from '../workspace/lookups.ts';
import { hashFile } from '../workspace/read.ts';
import { hasSameStats, isRecent } from '../workspace/readings.ts';
import { type FileStat, scanWorkspace, statFile, type WorkspaceScan } from '../workspace/scan.ts';
import { loadSettings } from '../workspace/settings.ts';

const LONGEST_PLAIN_LIST = 20_000;

export interface WorkingTree extends WorkspaceScan {
  /** Just before the first file was looked at. */
  scannedAt: number;
  settings: Settings;
}

/** How the working tree differs from the state of the index. */
export interface Changes {
  /** The state with today's stats. New and changed sources have no stamp in it yet. */
  state: IndexState;
  changed: string[];
  /** How many of those are new. */
  added: number;
  removed: string[];
  configsChanged: boolean;
  /** No file's facts hold. After a change to a package.json or a tool's config, that is known only once it has been read. */
  factsOutdated: boolean;
  /** Only rules read these, so the facts of every file still hold. */
  documentsChanged: boolean;
  otherFilesChanged: boolean;
  /** Some file's content had to be compared, and need not be again if `state` is saved. */
  restamped: boolean;
}

export async function scanWorkingTree(root: string): Promise<WorkingTree> {
  const scannedAt = Date.now();
  const settings = await loadSettings(root);
  return { ...(await scanWorkspace(root, settings)), scannedAt, settings };
}

export function findChanges(tree: WorkingTree, before: IndexState | undefined): Changes {
  const otherFiles = signatureOf(tree.otherFiles);
  const warnings = before?.warnings ?? { compiler: [], files: [], linker: [] };
  const configs = new Set(tree.configFiles.map(({ path }) => path));
  const gone = [...(before?.configs.keys() ?? [])].filter((path) => !configs.has(path));
  const changes: Changes = {
    ...noChanges({
      sources: new Map(),
      configs: new Map(),
      otherFiles,
      apps: before?.apps,
      resolution: before?.resolution,
      warnings,
    }),
    configsChanged: !before,
    factsOutdated: !before,
    otherFilesChanged: before?.otherFiles !== otherFiles,
  };
  for (const path of gone) noteConfig(changes, path);
  for (const file of tree.files) {
    const old = before?.sources.get(file.path);
    const stamp = old?.isTest === file.isTest ? confirm<SourceStamp>(tree, file, old, changes) : undefined;
    if (stamp) changes.state.sources.set(file.path, stamp);
    else changes.changed.push(file.path);
    if (!old) changes.added++;
  }
  if (before && before.sources.size + changes.added > tree.files.length) {
    const present = new Set(tree.files.map(({ path }) => path));
    changes.removed = [...before.sources.keys()].filter((path) => !present.has(path));
  }
  for (const file of tree.configFiles) {
    const old = before?.configs.get(file.path);
    const stamp = old && confirm(tree, file, old, changes);
    if (!stamp) noteConfig(changes, file.path);
    changes.state.configs.set(file.path, stamp ?? stampOf(tree, file, hashFile(tree.root, file.path)));
  }
  for (const [path, old] of before?.data ?? []) {
    const file = statFile(tree.root, path);
    const stamp = file && confirm(tree, file, old, changes);
    if (stamp) (changes.state.data ??= []).push([path, stamp]);
    else noteData(changes, path);
  }
  if (before) lookAgain(tree, before, changes);
  return changes;
}

export function noChanges(state: IndexState): Changes {
  const flags = { configsChanged: false, factsOutdated: false, documentsChanged: false, otherFilesChanged: false };
  return { state, changed: [], added: 0, removed: [], ...flags, restamped: false };
}

/** A short list stands for itself, which spares a query the loading of `crypto`. */
function signatureOf(paths: string[]): string {
  const list = paths.join('\0');
  return list.length > LONGEST_PLAIN_LIST ? createHash('sha1').update(list).digest('base64') : list;
}

function noteConfig(changes: Changes, path: string): void {
  if (isDocument(path)) {
    changes.documentsChanged = true;
    return;
  }
  const isDigested =
    baseName(path) === 'package.json' || (configuredTool(path) !== undefined && !path.startsWith('../'));
  changes.configsChanged = true;
  changes.factsOutdated ||= !isDigested;
}

/** The checker reads none of these but a file outside the root, to which an installed link may lead. */
function noteData(changes: Changes, path: string): void {
  changes.configsChanged = true;
  changes.factsOutdated ||= path.startsWith('../');
}

/** A file outside the root may lend values, so there it counts for more than where an import leads. */
function lookAgain({ root }: WorkingTree, before: IndexState, changes: Changes): void {
  const disk = new Lookups(root);
  changes.state.lookups = before.lookups?.map((old) => {
    const [path, names] = old;
    const lookup = disk.of(path);
    if (lookup[1] === names) return old;
    if (path.endsWith('/')) changes.configsChanged = true;
    else if (path.startsWith('../')) noteData(changes, path);
    else changes.otherFilesChanged = true;
    return lookup;
  });
}

export function isFresh({ changed, removed, configsChanged, documentsChanged, otherFilesChanged }: Changes): boolean {
  return changed.length === 0 && removed.length === 0 && !configsChanged && !documentsChanged && !otherFilesChanged;
}

/** `hash` must have been taken after the scan, so that a later edit is sure to show in the stats or in the hash. */
export function stampOf(tree: WorkingTree, { size, mtimeMs, ctimeMs }: FileStat, hash: string): Stamp {
  return { size, mtimeMs, ctimeMs, hash, recent: isRecent({ mtimeMs, ctimeMs }, tree.scannedAt) };
}

/** The file's stamp for today, if its content is still what `old` stands for. */
function confirm<S extends Stamp>(tree: WorkingTree, file: FileStat, old: S, changes: Changes): S | undefined {
  if (old.hash === undefined) return undefined;
  if (!old.recent && hasSameStats(old, file)) return old;
  if (hashFile(tree.root, file.path) !== old.hash) return undefined;
  const stamp = { ...old, ...stampOf(tree, file, old.hash) };
  if (!stamp.recent) changes.restamped = true;
  return stamp;
}
