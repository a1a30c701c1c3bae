// JSON files that the code imports. Their strings flow like any constant, so a change to one makes the index stale.
import path from 'node:path';
import { gather } from '../model/collections.ts';
import type { FileFacts } from '../model/facts.ts';
import { hashFile } from '../workspace/read.ts';
import { readOptional } from '../workspace/repository.ts';
import { statFile } from '../workspace/scan.ts';
import { stampOf } from './changes.ts';
import type { Changes, WorkingTree } from './changes.ts';

/** A larger file is a data set, not settings. */
const MAX_BYTES = 16_384;

const importedData = new WeakMap<FileFacts, string[]>();

function dataImportedBy(facts: FileFacts): string[] {
  let files = importedData.get(facts);
  if (files) return files;
  files = facts.imports
    .filter(({ specifier, target }) => target.kind === 'asset' && /^\.\.?\/.*\.json$/.test(specifier))
    .map(({ specifier }) => path.posix.join(path.posix.dirname(facts.path), specifier));
  importedData.set(facts, files);
  return files;
}

/** Reads them into `documents`, and stamps them in `changes`, along with the files that configs import. */
export function readImportedData(
  tree: WorkingTree,
  files: FileFacts[],
  changes: Changes,
  documents: Map<string, string>,
  readByConfigs: string[],
): void {
  const imported = gather(files, dataImportedBy);
  const confirmed = new Map(changes.state.data);
  const stamps: NonNullable<Changes['state']['data']> = [];
  for (const file of new Set([...imported, ...readByConfigs])) {
    const stats = file.startsWith('../') ? undefined : statFile(tree.root, file);
    if (!stats) continue;
    stamps.push([file, confirmed.get(file) ?? stampOf(tree, stats, hashFile(tree.root, file))]);
    if (stats.size <= MAX_BYTES && !readByConfigs.includes(file))
      documents.set(file, readOptional(path.join(tree.root, file)) ?? '');
  }
  changes.state.data = stamps;
}
