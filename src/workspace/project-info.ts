import path from 'node:path';
import { baseName } from '../model/paths.ts';
import type { ProjectInfo } from '../model/rules.ts';
import type { Settings } from '../model/settings.ts';
import { isDocument } from './file-kinds.ts';
import { isJsonNestedTooDeeply } from './nesting.ts';
import { readOptional } from './repository.ts';
import type { WorkspaceScan } from './scan.ts';
import { matchingFiles } from './selection.ts';

/** Reads only the scan's config files, so whatever it returns is covered by the index's freshness. */
export async function readProjectInfo(tree: WorkspaceScan, settings: Settings): Promise<ProjectInfo> {
  const paths = tree.configFiles.map(({ path: file }) => file).filter((file) => !file.startsWith('../'));
  const documents = new Map(paths.filter(isDocument).map((file) => [file, read(tree, file)]));
  const entries = await expandGlobs(settings.entries, tree);
  return { manifests: readManifests(tree), documents, rules: settings.rules, entries };
}

/** By folder, which is empty for the root. */
export function readManifests(tree: WorkspaceScan): ProjectInfo['manifests'] {
  const paths = tree.configFiles.filter(
    ({ path: file }) => !file.startsWith('../') && baseName(file) === 'package.json',
  );
  return new Map(
    paths.map(({ path: file }) => [file.replace(/\/?package\.json$/, ''), parseManifest(read(tree, file))]),
  );
}

function read({ root }: WorkspaceScan, file: string): string {
  return readOptional(path.join(root, file)) ?? '';
}

/** The compiler's session warns of a manifest that cannot be parsed. */
function parseManifest(text: string): Record<string, unknown> {
  if (isJsonNestedTooDeeply(text)) return {};
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? { ...value } : {};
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
