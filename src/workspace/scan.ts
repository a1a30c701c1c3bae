import { ChainMapError } from '../model/errors.ts';
import { isTemplate } from '../model/extensions.ts';
import { SETTINGS_FILE, type Settings } from '../model/settings.ts';
import { findBuildOutput } from './build-output.ts';
import { findConfigFiles } from './config-files.ts';
import { isDump, isSource, skipReasonByName } from './file-kinds.ts';
import { realFolder } from './repository.ts';
import { createSelection, type Selection } from './selection.ts';
import { systemErrorCode } from './system-error.ts';
import { findTemplates } from './templates.ts';
import { listFiles, type Listing, type SkippedFile, statOrUndefined } from './walk.ts';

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

/** Says which files count. It runs before every query, so it reads next to no source and starts no process. */
export async function scanWorkspace(folder: string, settings: Settings): Promise<WorkspaceScan> {
  const root = realFolder(folder);
  const selection = await createSelection(settings);
  const listing = listProject(root, selection);
  const configs = findConfigFiles(root, listing);
  const output = findBuildOutput(listing.files, configs.outputFolders, selection);
  const outputFolders = output.filter((path) => path.endsWith('/'));
  const outputFiles = new Set(output);
  const isOutside = (path: string): boolean => !outputFolders.some((prefix) => path.startsWith(prefix));

  const scan: WorkspaceScan = {
    root,
    files: [],
    configFiles: configs.paths
      .filter(isOutside)
      .flatMap((path) => statFile(root, path) ?? [])
      .filter((file) => !isDump(file)),
    otherFiles: [],
    skipped: [...listing.skipped, ...outputFolders.map((path) => ({ path, reason: 'build output' }))],
  };
  const present = listing.files.filter(isOutside);
  const templates = findTemplates(root, present, configs.paths);
  for (const path of present) {
    const reason = outputFiles.has(path) ? 'build output' : skipReasonByName(path);
    if (reason !== undefined || !(isSource(path) || templates.has(path)) || !selection.counts(path)) {
      scan.otherFiles.push(path);
      if (reason !== undefined && selection.counts(path)) scan.skipped.push({ path, reason });
      continue;
    }
    const stat = statFile(root, path);
    if (stat) scan.files.push(Object.assign(stat, { isTest: selection.isTest(path) }));
    else scan.skipped.push({ path, reason: 'unreadable' });
  }
  // A mistyped glob would otherwise give empty answers with no hint why.
  if (settings.include.length > 0 && scan.files.length === 0) {
    const message = `${SETTINGS_FILE}: include ${JSON.stringify(settings.include)} selects no source file.`;
    throw new ChainMapError('invalid_settings', message);
  }
  scan.skipped.sort((a, b) => (a.path < b.path ? -1 : 1));
  return scan;
}

export function withTemplatesAsText(scan: WorkspaceScan): WorkspaceScan {
  const templates = scan.files.map(({ path }) => path).filter(isTemplate);
  const files = scan.files.filter(({ path }) => !isTemplate(path));
  return { ...scan, files, otherFiles: [...scan.otherFiles, ...templates].sort(), hasTemplatesAsText: true };
}

function listProject(root: string, selection: Selection): Listing {
  try {
    return listFiles(root, selection);
  } catch (error) {
    const message = `The project folder ${root} cannot be read (${systemErrorCode(error)}).`;
    throw new ChainMapError('invalid_argument', message, { cause: error });
  }
}

export function statFile(root: string, path: string): FileStat | undefined {
  const stats = statOrUndefined(`${root}/${path}`);
  return stats && { path, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs };
}
