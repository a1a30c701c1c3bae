import { ChainMapError } from '../model/errors.ts';
import { isTemplate } from '../model/extensions.ts';
import { SETTINGS_FILE, type Settings } from '../model/settings.ts';
import { findBuildOutput } from './build-output.ts';
import { findConfigFiles } from './config-files.ts';
import { isDump, isSource, skipReasonByName } from './file-kinds.ts';
import { type Read, readOnce, statOrUndefined } from './readings.ts';
import { realFolder } from './repository.ts';
import { createSelection } from './selection.ts';
import { findTemplates } from './templates.ts';
import { listFiles, type SkippedFile } from './walk.ts';

export type { SkippedFile };

export interface FileStat {
  path: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

export interface ScannedFile extends FileStat {
  isTest: boolean;
}

/** Paths are relative to `root`, with `/`, and every list is sorted. */
export interface WorkspaceScan {
  /** Absolute, with symbolic links followed. */
  root: string;
  files: ScannedFile[];
  /** All that can change how imports resolve or types check. One may lie above the root, or be a `node_modules` folder. */
  configFiles: FileStat[];
  /** Files that are neither ignored nor in `files`, and that an import may still name: JSON, styles, excluded code. */
  otherFiles: string[];
  skipped: SkippedFile[];
  /** For a reader that does not follow Angular's templates, so that any name in one may be a use. */
  hasTemplatesAsText?: true;
}

/** Which files count, without their stats. */
export interface ScanPlan extends Pick<WorkspaceScan, 'root' | 'otherFiles' | 'skipped'> {
  sources: Pick<ScannedFile, 'path' | 'isTest'>[];
  /** Some may not exist. */
  configs: string[];
}

/** Says which files count. It runs before every query, so it reads next to no source and starts no process. */
export async function scanWorkspace(folder: string, settings: Settings): Promise<WorkspaceScan> {
  return runScan(await planScan(realFolder(folder), settings, readOnce));
}

/** All that it takes from the disk goes through `read`. `presence` overrules the disk, for files that an edit makes or removes. */
export async function planScan(
  root: string,
  settings: Settings,
  read: Read,
  presence?: ReadonlyMap<string, boolean>,
): Promise<ScanPlan> {
  const selection = await createSelection(settings);
  const listing = listFiles(root, selection, read, presence);
  const configs = findConfigFiles(root, listing, read);
  const output = findBuildOutput(listing.files, configs.outputFolders, selection);
  const outputFolders = output.filter((path) => path.endsWith('/'));
  const outputFiles = new Set(output);
  const isOutside = (path: string): boolean => !outputFolders.some((prefix) => path.startsWith(prefix));

  const plan: ScanPlan = {
    root,
    sources: [],
    configs: configs.paths.filter(isOutside),
    otherFiles: [],
    skipped: [...listing.skipped, ...outputFolders.map((path) => ({ path, reason: 'build output' }))],
  };
  const present = listing.files.filter(isOutside);
  const templates = findTemplates(root, present, configs.paths, read);
  for (const path of present) {
    const reason = outputFiles.has(path) ? 'build output' : skipReasonByName(path);
    if (reason === undefined && (isSource(path) || templates.has(path)) && selection.counts(path)) {
      plan.sources.push({ path, isTest: selection.isTest(path) });
      continue;
    }
    plan.otherFiles.push(path);
    if (reason !== undefined && selection.counts(path)) plan.skipped.push({ path, reason });
  }
  // A mistyped glob would otherwise give empty answers with no hint why.
  if (settings.include.length > 0 && plan.sources.length === 0) {
    const message = `${SETTINGS_FILE}: include ${JSON.stringify(settings.include)} selects no source file.`;
    throw new ChainMapError('invalid_settings', message);
  }
  return plan;
}

export function runScan({ root, sources, configs, otherFiles, skipped }: ScanPlan): WorkspaceScan {
  const configFiles = configs.flatMap((path) => statFile(root, path) ?? []).filter((file) => !isDump(file));
  const scan: WorkspaceScan = { root, files: [], configFiles, otherFiles, skipped: [...skipped] };
  for (const { path, isTest } of sources) {
    const stats = statOrUndefined(`${root}/${path}`);
    if (stats) scan.files.push({ path, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs, isTest });
    else scan.skipped.push({ path, reason: 'unreadable' });
  }
  scan.skipped.sort((a, b) => (a.path < b.path ? -1 : 1));
  return scan;
}

export function withTemplatesAsText(scan: WorkspaceScan): WorkspaceScan {
  const templates = scan.files.map(({ path }) => path).filter(isTemplate);
  const files = scan.files.filter(({ path }) => !isTemplate(path));
  return { ...scan, files, otherFiles: [...scan.otherFiles, ...templates].sort(), hasTemplatesAsText: true };
}

export function statFile(root: string, path: string): FileStat | undefined {
  const stats = statOrUndefined(`${root}/${path}`);
  return stats && { path, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs };
}

export function sourceBytes({ files }: WorkspaceScan): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
