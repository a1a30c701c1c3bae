// A symbol's name in text that the compiler does not read: components, templates, markup and deployment files.
import { addTo } from '../model/collections.ts';
import { isComponent, SOURCE_EXTENSION, withoutExtension } from '../model/extensions.ts';
import type { NameMention } from '../model/mentions.ts';
import { baseName, folderOf } from '../model/paths.ts';
import { lineFinder } from '../model/plain-text.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import { isScript } from '../workspace/file-kinds.ts';
import { isIndented, TEMPLATE_EXPRESSION, WORD } from '../workspace/languages.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import { type HiddenUse, LIST_AS_ENTRY } from './hidden-use.ts';
import type { Layout } from './layout.ts';
import { codeOfMdx } from './mdx.ts';

/** Who can use a name: whatever holds the object, any script of the page, or whatever imports one of these files. */
export interface Visibility {
  name: string;
  file: string;
  isMember: boolean;
  isGlobal: boolean;
  exporters: string[];
  /** No code uses the export. */
  isSpare: () => boolean;
}

/** `src/users.create` and `users.js#create`, as a host names a function. */
const HANDLER_PATH = new RegExp(String.raw`([\w-]+)(?:${SOURCE_EXTENSION}#|[.#])([A-Za-z_$][\w$]*)(?![\w$.])`, 'g');
/** A whole value: `class_name = "Room"`, `operationId: listPets`, `--target=hello`. */
const VALUE = /[:=][ \t]*["']?([A-Za-z_$][\w$]*)(?=["']|[ \t]*$|[ \t]+-)/gm;

const ABSENCES = {
  sparse: ['is outside the sparse checkout', 'Bring it in with `git sparse-checkout add`.'],
  ignored: ['is tracked but ignored', `Name it under "include" in ${SETTINGS_FILE}.`],
} as const;

export function describeUnread(
  { path, language, absence }: UnreadFile,
  line: number,
  mentioned: string,
): Omit<HiddenUse, 'needs'> {
  const search = 'Search such files for its uses.';
  const unread = isComponent(path) ? 'is searched only as text' : 'is not indexed';
  const [state, fix] = absence ? ABSENCES[absence] : [unread, language === 'setup' ? LIST_AS_ENTRY : search];
  return { file: path, line, reason: `this file ${state}, and mentions ${mentioned}`, fix, by: language };
}

export class Words {
  readonly #unread: UnreadFile[];
  readonly #inSources = new Map<string, (NameMention & { file: string })[]>();
  /** The first offset of each word, for the files that were asked about. */
  readonly #offsets = new Map<UnreadFile, Map<string, number>>();

  constructor(layout: Layout, unread: UnreadFile[], hasTemplatesAsText = false) {
    this.#unread = unread;
    for (const [file, { names = [] }] of layout.mentions) {
      for (const mention of names.filter(({ kind }) => kind !== 'binding' || hasTemplatesAsText))
        addTo(this.#inSources, mention.name, { ...mention, file });
    }
  }

  /** Where it is used as if it were global. */
  undeclared(name: string): { file: string; line: number }[] {
    return (this.#inSources.get(name) ?? []).filter(({ kind }) => kind === 'global');
  }

  *usesOf(subject: Visibility): Generator<HiddenUse> {
    const { name, isMember, isGlobal } = subject;
    const needs = isMember || isGlobal ? 'name' : 'export';
    for (const file of this.#unread) {
      const offset = this.#offsetIn(file, subject);
      if (offset === undefined) continue;
      const weak = file.language !== 'setup' && !isScript(file.path) && folderOf(file.path) !== folderOf(subject.file);
      yield { ...describeUnread(file, lineFinder(file.text)(offset), `"${name}"`), needs, weak };
    }
    for (const { kind, file, line } of this.#inSources.get(name) ?? []) {
      if (kind === 'global' || !(isMember || (isGlobal && kind === 'handler'))) continue;
      const reason = `${kind === 'handler' ? 'code in a string' : 'a template'} mentions "${name}"`;
      yield { file, line, reason, by: 'template', needs, weak: file !== subject.file };
    }
  }

  #offsetIn(file: UnreadFile, { name, isMember, isGlobal, exporters, isSpare }: Visibility): number | undefined {
    if (!this.#offsets.has(file) && !file.text.includes(name)) return undefined;
    let offsets = this.#offsets.get(file);
    if (!offsets) this.#offsets.set(file, (offsets = offsetsOf(file)));
    if (file.language === 'setup') {
      const handlers = exporters.flatMap((path) => offsets.get(`${withoutExtension(baseName(path))}.${name}`) ?? []);
      return handlers[0] ?? (exporters.length > 0 && offsets.has(name) && isSpare() ? offsets.get(name) : undefined);
    }
    // A page's scripts share their names with its attributes.
    const canImport = file.language === 'code' || offsets.has('import');
    return isMember || isGlobal || (canImport && exporters.length > 0) ? offsets.get(name) : undefined;
  }
}

function offsetsOf({ path, text, language }: UnreadFile): Map<string, number> {
  const offsets = new Map<string, number>();
  const add = (word: string, offset: number): unknown => offsets.has(word) || offsets.set(word, offset);
  if (language === 'setup') {
    for (const { 1: stem, 2: name, index } of text.matchAll(HANDLER_PATH)) add(`${stem}.${name}`, index);
    // The settings of workflows and linters are full of plain words.
    for (const { 1: name = '', index } of /(?:^|\/)\./.test(path) ? [] : text.matchAll(VALUE)) add(name, index);
    return offsets;
  }
  const code = path.endsWith('.mdx') ? codeOfMdx(text) : text;
  const parts = language === 'code' || isIndented(path) ? [{ 0: code, index: 0 }] : text.matchAll(TEMPLATE_EXPRESSION);
  for (const part of parts) for (const word of part[0].matchAll(WORD)) add(word[0], part.index + word.index);
  return offsets;
}
