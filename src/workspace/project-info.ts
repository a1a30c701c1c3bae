import path from 'node:path';
import type { Apps } from '../model/apps.ts';
import { folderOf } from '../model/paths.ts';
import type { ProjectInfo } from '../model/rules.ts';
import type { Settings } from '../model/settings.ts';
import { isDocument } from './file-kinds.ts';
import { isManifest, type Manifest, parseFields, withManifest } from './manifests.ts';
import { readOptional } from './repository.ts';
import type { WorkspaceScan } from './scan.ts';
import { matchingFiles } from './selection.ts';

/** Reads only the scan's config files, so whatever it returns is covered by the index's freshness. `known` is of the same files. */
export async function readProjectInfo(
  tree: WorkspaceScan,
  settings: Settings,
  apps: Apps,
  known?: ProjectInfo,
): Promise<ProjectInfo> {
  const paths = tree.configFiles.map(({ path: file }) => file).filter((file) => !file.startsWith('../'));
  const documents = known?.documents ?? new Map(paths.filter(isDocument).map((file) => [file, read(tree, file)]));
  const entries = await expandGlobs(settings.entries, tree);
  return { manifests: known?.manifests ?? readManifests(tree), documents, apps, rules: settings.rules, entries };
}

/** By folder, which is empty for the root. */
export function readManifests(tree: WorkspaceScan): Map<string, Manifest> {
  const manifests = new Map<string, Manifest>();
  for (const { path: file } of tree.configFiles) {
    if (file.startsWith('../') || !isManifest(file)) continue;
    manifests.set(folderOf(file), withManifest(manifests.get(folderOf(file)), file, readFields(tree, file)));
  }
  return manifests;
}

function read({ root }: WorkspaceScan, file: string): string {
  return readOptional(path.join(root, file)) ?? '';
}

/** The compiler's session warns of a manifest that cannot be parsed. */
function readFields(tree: WorkspaceScan, file: string): Manifest {
  try {
    return parseFields(file, read(tree, file));
  } catch {
    return {};
  }
}

/** Turns each glob into the files that it matches. What matches no file is left to be read as a symbol. */
async function expandGlobs(entries: string[], tree: WorkspaceScan): Promise<string[]> {
  const paths = tree.files.map((file) => file.path);
  const selectors = new Set<string>();
  for (const entry of entries) {
    const files = paths.includes(entry) ? [entry] : await matchingFiles(entry, paths);
    for (const selector of files.length > 0 ? files : [entry]) selectors.add(selector);
  }
  return [...selectors];
}
