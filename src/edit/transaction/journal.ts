// One file for each change, named `<id>.<state>`: a line of JSON that describes it, then a line with the bytes. The
// file is never rewritten. Its state changes by a rename, which is atomic and needs no room on the disk.
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { FileChange, Transaction } from '../../model/edits.ts';
import { DatabaseError } from '../../model/errors.ts';
import { rename } from '../../workspace/write.ts';
import { type Content, statsOf, syncFolder, writeNewFile } from './disk.ts';
import { journalFolder, openFolder } from './layout.ts';
import { missingFolders } from './paths.ts';

/** Format 2 adds files that go. An entry with none is written as format 1, which more versions can undo. */
const FORMATS = { keeping: 1, removing: 2 };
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
  /** Of the files that go or have moved, since no file in their place has a mode to keep. */
  modes: Record<string, number>;
}

interface Header extends Pick<Entry, 'summary' | 'appliedAt' | 'folders'> {
  format: number;
  files: string[];
  modes?: Entry['modes'];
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
  const modes = modesOf(root, changes);
  return { id, state: 'applying', summary, appliedAt: new Date().toISOString(), changes, folders, modes };
}

function modesOf(root: string, changes: FileChange[]): Entry['modes'] {
  const modes = changes.flatMap(({ path: file, after, from, modeOf = from }): [string, number][] => {
    const stats = modeOf !== undefined || after === null ? statsOf(path.join(root, modeOf ?? file)) : undefined;
    return stats ? [[file, stats.mode]] : [];
  });
  return Object.fromEntries(modes);
}

export function saveEntry(root: string, entry: Entry): void {
  const { summary, appliedAt, folders, changes, modes } = entry;
  const body = JSON.stringify(changes.map(({ before, after }) => [before, after].map(toBase64)));
  const files = pathsOf(changes);
  const header: Header = { format: FORMATS.keeping, summary, appliedAt, files, folders, sha256: sha256(body) };
  if (changes.some(({ after }) => after === null)) Object.assign(header, { format: FORMATS.removing, modes });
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
  const contents = JSON.parse(body) as [string | null, string | null][];
  const changes = contents.map(([before, after], index) => ({
    path: header.files[index] ?? '',
    before: fromBase64(before),
    after: fromBase64(after),
  }));
  const { summary, appliedAt, folders, modes = {} } = header;
  return { ...name, summary, appliedAt, folders, modes, changes };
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
  if (header && header.format > FORMATS.removing) {
    throw new DatabaseError(
      'migration_failed',
      `${entryFile(root, name)} was written by a newer chain-map (format ${header.format}; this one reads up to ` +
        `${FORMATS.removing}). It was left untouched. Upgrade chain-map to use it.`,
    );
  }
  if (!header || !Object.values(FORMATS).includes(header.format)) throw damaged(root, name);
  if (![header.files, header.folders].every(isTextList)) throw damaged(root, name);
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

function toBase64(bytes: Content): string | null {
  return bytes && Buffer.from(bytes).toString('base64');
}

function fromBase64(text: string | null): Content {
  return text === null ? null : Buffer.from(text, 'base64');
}
