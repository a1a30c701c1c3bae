// One file for each change, named `<id>.<state>`: a line of JSON that describes it, then a line with the bytes. The
// file is never rewritten. Its state changes by a rename, which is atomic and needs no room on the disk.
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { FileChange, Transaction } from '../../model/edits.ts';
import { DatabaseError } from '../../model/errors.ts';
import { rename } from '../../workspace/write.ts';
import { statsOf, syncFolder, writeNewFile } from './disk.ts';
import { journalFolder, openFolder } from './layout.ts';
import { missingFolders } from './paths.ts';

const FORMAT = 1;
const ENTRY_NAME = /^(\d+-[0-9a-f]+)\.(applying|pending|applied|undoing|undone|abandoned)$/;

/** `abandoned` was rolled back except in files with later work, and is kept for the bytes from before. */
export type State = 'applying' | 'pending' | 'applied' | 'undoing' | 'undone' | 'abandoned';

export interface EntryName {
  id: string;
  state: State;
}

export interface Entry extends EntryName {
  summary: string;
  appliedAt: string;
  changes: FileChange[];
  /** Made by the change, parents first. */
  folders: string[];
}

interface Header extends Pick<Entry, 'summary' | 'appliedAt' | 'folders'> {
  format: number;
  files: string[];
  /** Of the second line. */
  sha256: string;
}

/** Oldest first. */
export function listEntries(root: string): EntryName[] {
  return entriesIn(journalFolder(root));
}

export function entriesIn(folder: string): EntryName[] {
  return (statsOf(folder) ? fs.readdirSync(folder) : [])
    .flatMap((name) => {
      const [, id, state] = ENTRY_NAME.exec(name) ?? [];
      return id ? [{ id, state: state as State }] : [];
    })
    .sort((one, other) => parseInt(one.id) - parseInt(other.id));
}

export function isUnfinished({ state }: EntryName): boolean {
  return ['applying', 'pending', 'undoing'].includes(state);
}

export function newEntry(root: string, summary: string, changes: FileChange[]): Entry {
  const number = parseInt(listEntries(root).at(-1)?.id ?? '0') + 1;
  // The random part keeps an id from a deleted journal from meaning another change.
  const id = `${number}-${randomBytes(3).toString('hex')}`;
  const folders = missingFolders(root, pathsOf(changes));
  return { id, state: 'applying', summary, appliedAt: new Date().toISOString(), changes, folders };
}

export function saveEntry(root: string, entry: Entry): void {
  const { summary, appliedAt, folders, changes } = entry;
  const body = JSON.stringify(changes.map(({ before, after }) => [before && toBase64(before), toBase64(after)]));
  const files = pathsOf(changes);
  const header: Header = { format: FORMAT, summary, appliedAt, files, folders, sha256: sha256(body) };
  // No more readable than the files that it copies.
  const mode = files.reduce((shared, file) => shared & (statsOf(path.join(root, file))?.mode ?? shared), 0o644);
  const draft = path.join(openFolder(root), 'draft');
  writeNewFile(draft, Buffer.from(`${JSON.stringify(header)}\n${body}`), { mode: mode | 0o600 });
  rename(draft, entryFile(root, entry));
  syncFolder(journalFolder(root));
}

export function readEntry(root: string, name: EntryName): Entry {
  const { header, body } = readParts(root, name);
  if (sha256(body) !== header.sha256) throw damaged(root, name);
  const contents = JSON.parse(body) as [string | null, string][];
  const changes = contents.map(([before, after], index) => ({
    path: header.files[index] ?? '',
    before: before === null ? null : Buffer.from(before, 'base64'),
    after: Buffer.from(after, 'base64'),
  }));
  return { ...name, summary: header.summary, appliedAt: header.appliedAt, folders: header.folders, changes };
}

export function readTransaction(root: string, name: EntryName & { state: Transaction['status'] }): Transaction {
  const { summary, files, appliedAt } = readParts(root, name).header;
  return { id: name.id, summary, files, appliedAt, status: name.state };
}

export function toTransaction({ id, summary, changes, appliedAt }: Entry, status: Transaction['status']): Transaction {
  return { id, summary, files: pathsOf(changes), appliedAt, status };
}

export function setState(root: string, entry: EntryName, state: State): void {
  rename(entryFile(root, entry), entryFile(root, { id: entry.id, state }));
  entry.state = state;
  syncFolder(journalFolder(root));
}

export function entryFile(root: string, { id, state }: EntryName): string {
  return path.join(journalFolder(root), `${id}.${state}`);
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

function readParts(root: string, name: EntryName): { header: Header; body: string } {
  const [first = '', body = ''] = fs.readFileSync(entryFile(root, name), 'utf8').split('\n');
  let header: Header | null;
  try {
    header = JSON.parse(first) as Header | null;
  } catch {
    throw damaged(root, name);
  }
  if (header && header.format > FORMAT) {
    throw new DatabaseError(
      'migration_failed',
      `${entryFile(root, name)} was written by a newer chain-map (format ${header.format}; this one reads up to ` +
        `${FORMAT}). It was left untouched. Upgrade chain-map to use it.`,
    );
  }
  if (header?.format !== FORMAT || ![header.files, header.folders].every(isTextList)) throw damaged(root, name);
  return { header, body };
}

function isTextList(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

function damaged(root: string, name: EntryName): DatabaseError {
  // Not `corruption`, to which the answer is to rebuild the index.
  const advice = 'No file was touched. Check the files of that change yourself, then delete it.';
  return new DatabaseError('unavailable', `The journal entry ${entryFile(root, name)} is damaged. ${advice}`);
}

function pathsOf(changes: FileChange[]): string[] {
  return changes.map((change) => change.path);
}

function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('base64');
}
