// The text of the files that an edit reads and changes, and its way back to bytes.
import fs from 'node:fs';
import path from 'node:path';
import type { TextEdit } from '../../compiler/editing/state.ts';
import type { FileChange } from '../../model/edits.ts';
import { ChainMapError, EditConflictError, VerificationError } from '../../model/errors.ts';
import { lineFinder } from '../../model/plain-text.ts';
import { decode, type DecodedText } from '../../workspace/encoding.ts';
import { isToolFolder } from '../../workspace/file-kinds.ts';
import { systemErrorCode } from '../../workspace/system-error.ts';

interface OpenFile {
  before: Buffer | null;
  /** The bytes that `form` came from: another file's, if this one has moved. */
  read: Buffer | null;
  form: DecodedText;
  /** Null once it has gone. */
  text: string | null;
  /** Where its bytes are on disk, if it has moved. */
  from?: string;
}

export class Files {
  readonly #root: string;
  readonly #open = new Map<string, OpenFile>();

  constructor(root: string) {
    this.#root = root;
  }

  /** The path as the project spells it, with links followed. It must lie inside the project. */
  locate(written: string): string {
    const absolute = path.resolve(this.#root, written.replaceAll('\\', '/'));
    const steps = path.relative(this.#root, written.includes('\0') ? this.#root : realPath(absolute)).split(path.sep);
    const isOutside = steps[0] === '' || steps[0] === '..' || path.isAbsolute(steps.join(path.sep));
    if (isOutside)
      throw new ChainMapError('invalid_argument', `${JSON.stringify(written)} is not a file inside the project.`);
    const folder = steps.find((step) => isToolFolder(step.toLowerCase()));
    if (folder)
      throw new ChainMapError('invalid_argument', `${written} is in ${folder}, which is not the project's code.`);
    return steps.join('/');
  }

  textOf(file: string): string {
    const { text } = this.#read(file);
    if (text === null) throw new ChainMapError('invalid_argument', `${file} has been moved or deleted by this edit.`);
    return text;
  }

  /** The files that the edit has made or moved here (true), and those that it has taken away (false). */
  get presence(): Map<string, boolean> {
    const changed = [...this.#open].filter(([, { before, text }]) => (before === null) !== (text === null));
    return new Map(changed.map(([file, { text }]) => [file, text !== null]));
  }

  /** Of the files that the edit has made, changed or moved. */
  get changedTexts(): Map<string, string> {
    const changed = [...this.#open].filter(
      ([, { before, read, form, text }]) => before === null || read !== before || text !== form.text,
    );
    return new Map(changed.flatMap(([file, { text }]) => (text === null ? [] : [[file, text]])));
  }

  exists(file: string): boolean {
    const open = this.#open.get(file);
    const absolute = path.join(this.#root, file);
    return open ? open.text !== null : isEntry(absolute) && !fs.lstatSync(absolute).isDirectory();
  }

  /** The path that a file has on disk. None, if the edit has made it. */
  originOf(file: string): string | undefined {
    const open = this.#open.get(file);
    return open?.from ?? (open?.before === null ? undefined : file);
  }

  create(file: string, text: string): void {
    const form: DecodedText = { text: '', encoding: 'utf-8', bom: text.startsWith('\uFEFF') };
    this.#place(file, { read: null, form, text: form.bom ? text.slice(1) : text });
  }

  remove(file: string): void {
    this.textOf(file);
    this.#open.set(file, { ...this.#read(file), text: null, from: undefined });
  }

  move(file: string, to: string): void {
    const { read, form } = this.#read(file);
    const moved = { read, form, text: this.textOf(file), from: this.originOf(file) };
    this.remove(file);
    this.#place(to, moved);
  }

  /** `edits` are sorted and do not overlap. `expected` is the text that they were worked out on. */
  edit(file: string, edits: TextEdit[], expected: string | undefined): string {
    const old = this.textOf(file);
    if (expected !== undefined && expected !== old) {
      throw new EditConflictError(`${file} changed while the edit was being worked out.`, [file]);
    }
    const text = withEdits(old, edits);
    this.#read(file).text = text;
    return text;
  }

  changes(): FileChange[] {
    return [...this.#open]
      .map(([file, open]) => this.#changeOf(file, open))
      .filter(({ before, after }) => before !== after)
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #changeOf(file: string, { before, read, form, text, from }: OpenFile): FileChange {
    const source = from === undefined ? undefined : this.#read(from);
    const after = text === null ? null : bytesOf(file, read, form, text);
    const change = { path: file, before, after };
    if (from === undefined) return change;
    if (before === null) return { ...change, ...(source?.text === null ? { from } : { modeOf: from }) };
    // The journal has one mode for each path, so undoing could not bring back another.
    const [own, brought] = [file, from].map((it) => fs.statSync(path.join(this.#root, it)).mode);
    if (own === brought) return change;
    throw new VerificationError(
      `${from} would take the permissions of the old ${file}. Apply the step that frees ${file} on its own first.`,
    );
  }

  #place(file: string, content: Omit<OpenFile, 'before'>): void {
    const known = this.#open.get(file);
    const isInWay = ([it, { text }]: [string, OpenFile]): boolean =>
      text !== null && (`${it}/`.startsWith(`${file}/`) || file.startsWith(`${it}/`));
    if ([...this.#open].some(isInWay) || (!known && isTaken(path.join(this.#root, file)))) {
      throw new VerificationError(`${file} cannot be created: it exists, or a file stands where its folder would.`);
    }
    this.#open.set(file, { ...content, before: known?.before ?? null });
  }

  #read(file: string): OpenFile {
    const known = this.#open.get(file);
    if (known) return known;
    try {
      const before = fs.readFileSync(path.join(this.#root, file));
      const form = decode(before);
      const open = { before, read: before, form, text: form.text };
      this.#open.set(file, open);
      return open;
    } catch (cause) {
      throw new ChainMapError('invalid_argument', `${file} cannot be read (${systemErrorCode(cause)}).`, { cause });
    }
  }
}

/** `edits` are sorted. Those that overlap would garble the text, so they are a fault of whatever made them. */
export function withEdits(old: string, edits: TextEdit[]): string {
  const parts = edits.map(({ file, start, text }, index) => {
    const from = edits[index - 1]?.end ?? 0;
    if (start < from) throw new VerificationError(`Two changes to ${file} overlap, at line ${lineFinder(old)(start)}.`);
    return old.slice(from, start) + text;
  });
  return parts.join('') + old.slice(edits.at(-1)?.end ?? 0);
}

/** New text takes the line ends that most of the file has. */
export function withLineEndsOf(file: string, text: string): string {
  const [crlf, lf] = [file.split('\r\n').length - 1, file.split('\n').length - 1];
  return lf === 0 ? text : text.replace(/\r?\n/g, crlf * 2 > lf ? '\r\n' : '\n');
}

function bytesOf(file: string, read: Buffer | null, form: DecodedText, text: string): Buffer {
  if (read && form.text === text) return read;
  if (read && !encode(form.text, form).equals(read)) {
    throw new VerificationError(`${file} is not valid ${form.encoding}, so its other bytes could not be kept.`);
  }
  const bytes = encode(text, form);
  if (decode(bytes).text !== text)
    throw new VerificationError(`${file} is ${form.encoding}, which cannot hold the new text.`);
  return bytes;
}

function encode(text: string, { encoding, bom }: DecodedText): Buffer {
  if (encoding === 'utf-8' || encoding === 'latin1') {
    return Buffer.concat([Buffer.from(bom ? '\uFEFF' : ''), Buffer.from(text, encoding)]);
  }
  const bytes = Buffer.from(bom ? `\uFEFF${text}` : text, 'utf-16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Follows the links in as much of the path as exists. */
function realPath(absolute: string): string {
  const parent = path.dirname(absolute);
  if (fs.existsSync(absolute)) return fs.realpathSync.native(absolute);
  return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
}

function isTaken(absolute: string): boolean {
  let existing = absolute;
  const isThere = (it: string): boolean => fs.existsSync(path.dirname(it)) && isEntry(it);
  while (!isThere(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing);
  return existing === absolute || !fs.lstatSync(existing).isDirectory();
}

/** A link that leads nowhere is an entry too. */
function isEntry(absolute: string): boolean {
  try {
    fs.lstatSync(absolute);
    return true;
  } catch {
    return false;
  }
}
