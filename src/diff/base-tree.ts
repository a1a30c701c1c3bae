// What turns a copy of the working tree into the tree of a commit. Git is only asked for objects, so it writes nothing.
import fs from 'node:fs';
import path from 'node:path';
import type { WorkingTree } from '../indexing/changes.ts';
import type { ScratchChange } from '../indexing/scratch.ts';
import { ChainMapError } from '../model/errors.ts';
import { SETTINGS_FILE, type Settings } from '../model/settings.ts';
import { decode } from '../workspace/encoding.ts';
import { isToolFolder } from '../workspace/file-kinds.ts';
import { blobIdOf, type CommittedFile, listCommit, readBlobs, runGit } from '../workspace/git.ts';

export interface TreeDifference {
  /** The working tree lacks these, or has other contents. */
  committed: CommittedFile[];
  /** The commit lacks these. */
  extra: string[];
  warnings: string[];
}

export function differenceFrom(tree: WorkingTree, commit: string): TreeDifference {
  const { root } = tree;
  const present = new Set([...tree.files.map((file) => file.path), ...tree.otherFiles]);
  const sparse = new Set(listed(root, ['ls-files', '-t', '-z'], /^S (.+)$/s).map(([file]) => file));
  const { files: all, links, unread } = listCommit(root, commit);
  const files = all.filter((file) => !sparse.has(file.path) || present.has(file.path));
  const known = new Set(files.map((file) => file.path));
  // What these held is not known, so they stay as they are.
  const kept = [...links, ...unread];
  const isKept = (file: string): boolean => kept.some((it) => isWithin(file, it));
  const isForeign = (file: string): boolean => !present.has(file) && file.split('/').some(isToolFolder);
  const uncompared = unread.filter((folder) => [...present].some((file) => isWithin(file, folder)));
  return {
    committed: files.filter((file) => !isForeign(file.path) && !isOnDisk(root, file, present)),
    extra: [...present].filter((file) => !known.has(file) && !isKept(file)),
    warnings: uncompared.map((folder) => `The submodule ${folder} lacks the base's commit, and was not compared.`),
  };
}

function isWithin(file: string, place: string): boolean {
  return file === place || file.startsWith(`${place}/`);
}

/** Today's settings hold for both sides, so that a new rule is not taken for new behaviour. */
export async function changesFor(tree: WorkingTree, { committed, extra }: TreeDifference): Promise<ScratchChange[]> {
  const blobs = readBlobs(tree.root, committed);
  const changes = new Map<string, Uint8Array | null>(extra.map((file) => [file, null]));
  committed.forEach((file, index) => changes.set(file.path, blobs[index] ?? null));
  const oldSettings = changes.get(SETTINGS_FILE);
  changes.delete(SETTINGS_FILE);
  if (oldSettings) changes.set(SETTINGS_FILE, Buffer.from(JSON.stringify(await merged(oldSettings, tree.settings))));
  return Array.from(changes, ([file, after]) => ({ path: file, after }));
}

/** The base's own `include` and `entries` count too, since they name its files as they were called then. */
async function merged(
  oldBytes: Uint8Array,
  { include, exclude, tests, entries, knownTools, rules }: Settings,
): Promise<Settings> {
  const { parseSettings } = await import('../workspace/settings-parser.ts');
  const settings = { include, exclude, tests, entries, knownTools, rules };
  try {
    const old = parseSettings(decode(Buffer.from(oldBytes)).text);
    if (include.length > 0) settings.include = [...new Set([...old.include, ...include])];
    settings.entries = [...new Set([...old.entries, ...entries])];
  } catch (error) {
    if (!(error instanceof ChainMapError)) throw error;
  }
  return settings;
}

function listed(root: string, args: string[], pattern: RegExp): string[][] {
  const lines = runGit(root, args).toString().split('\0');
  return lines.map((line) => pattern.exec(line)?.slice(1) ?? []).filter((groups) => groups.length > 0);
}

function isOnDisk(root: string, { path: file, blob }: CommittedFile, present: Set<string>): boolean {
  try {
    const absolute = path.join(root, file);
    // A file that is committed but ignored is not scanned. Nor is one whose name now has another case.
    if (!present.has(file) && fs.realpathSync.native(absolute) !== absolute) return false;
    const bytes = fs.readFileSync(absolute);
    if (blobIdOf(bytes, blob) === blob) return true;
    // Git may have converted the line ends when it checked the file out.
    return blobIdOf(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), blob) === blob;
  } catch {
    return false;
  }
}
