// Which symbol of the base became which symbol of the working tree.
import { moduleId, type SymbolId } from '../model/symbols.ts';
import { Pairing } from './pair-up.ts';
import type { SymbolSnapshot } from './snapshot.ts';
import { lastWord, replaceWords } from './words.ts';

export class SymbolMatches {
  readonly pairing: Pairing<SymbolSnapshot>;
  readonly #ids = new Map<SymbolId, SymbolId>();
  readonly #edited: Set<SymbolId>;
  readonly #files = new Map<string, string>();
  readonly #words = new Map<string, string>();

  /** Files that are the same on both sides may be left out. `known` are the new ids that an edit has recorded. */
  constructor(before: SymbolSnapshot[], after: SymbolSnapshot[], known?: Record<SymbolId, SymbolId>) {
    this.#edited = new Set(before.map(({ id }) => id));
    const pairing = (this.pairing = new Pairing(before, after));
    const named =
      (identity: (symbol: SymbolSnapshot, isBefore: boolean) => string) => (it: SymbolSnapshot, isBefore: boolean) =>
        it.anonymous || it.kind === 'module' ? undefined : `${it.kind} ${identity(it, isBefore)}`;
    const ownerOf = ({ parent = '' }: SymbolSnapshot, isBefore: boolean): string =>
      isBefore ? this.id(parent) : parent;

    if (known) pairing.match(({ id }, isBefore) => (isBefore ? known[id] : id));
    // Anonymous functions are numbered, so one that is added shifts the ids of the rest.
    pairing.match(({ id, hash }) => `${id} ${hash}`);
    pairing.match(({ id, anonymous }) => (anonymous ? undefined : id));
    pairing.match(({ anonymous, file, hash }) => (anonymous ? `${file} ${hash}` : undefined));
    pairing.match(named(({ name, hash }) => `${name} ${hash}`));
    pairing.match(({ anonymous, kind, hash }) => (anonymous || kind === 'module' ? hash : undefined));
    pairing.match(named(({ file, shape }) => `${file} ${shape}`));
    pairing.matchUnique(named(({ shape }) => shape));
    this.#record();
    // Moved along with its file, or a member of what was renamed, and edited too.
    pairing.match((it, isBefore) => `${isBefore ? this.file(it.file) : it.file}::${it.name}`);
    pairing.matchUnique(named(({ name }) => name));
    this.#record();
    pairing.matchUnique(named((it, isBefore) => `${ownerOf(it, isBefore)} ${lastWord(it.name)}`));
    this.#record();
  }

  /** What a symbol of the base is now called. */
  id(old: SymbolId): SymbolId {
    return this.#ids.get(old) ?? old;
  }

  /** Whether two ids are one symbol with the same code. */
  isUnedited(old = '', now = ''): boolean {
    return !this.#edited.has(old) && this.id(old) === now;
  }

  file(old: string): string {
    return this.#files.get(old) ?? old;
  }

  /** Text from the base, with the names that were renamed replaced. */
  renamed(text: string): string {
    return replaceWords(text, (word) => this.#words.get(word) ?? word);
  }

  #record(): void {
    const { pairs, removed } = this.pairing;
    for (const [old, now] of pairs) {
      this.#ids.set(old.id, now.id);
      if (old.hash === now.hash) this.#edited.delete(old.id);
      const [was, is] = [lastWord(old.name), lastWord(now.name)];
      if (was !== is && !old.anonymous && !old.isLocal) this.#words.set(was, is);
    }
    // A file that is gone went where its first surviving symbol did.
    const gone = new Set([...removed].flatMap(({ kind, file }) => (kind === 'module' ? file : [])));
    for (const [old, now] of pairs) {
      if (old.kind !== 'module' && !gone.delete(old.file)) continue;
      this.#files.set(old.file, now.file);
      this.#ids.set(moduleId(old.file), moduleId(now.file));
    }
  }
}
