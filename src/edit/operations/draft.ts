// An edit while it is being worked out: the project as the operations so far have left it.
import type { ProjectState, TextEdit } from '../../compiler/editing/state.ts';
import { findTarget, symbolsIn, type Target } from '../../compiler/editing/targets.ts';
import type { Relocation } from '../../compiler/projects/source-tree.ts';
import { matchSymbols, resolveSymbol } from '../../graph/lookup.ts';
import type { Inspection, Problem } from '../../model/edits.ts';
import { AmbiguousSymbolError, UnknownSymbolError, VerificationError } from '../../model/errors.ts';
import { HOST_METHOD, TEMPLATE_METHOD, isComponent } from '../../model/extensions.ts';
import type { Settings } from '../../model/settings.ts';
import { fileOfId, type SymbolId } from '../../model/symbols.ts';
import type { Store } from '../../store/store.ts';
import type { Usage } from '../../usage/index.ts';
import { isSource } from '../../workspace/file-kinds.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { Files, withLineEndsOf } from './files.ts';
import { Imports } from './imports.ts';
import { indexedImports, indexedUsage } from './indexed.ts';

/** One operation's edits to one file, sorted. */
export interface Revision {
  edits: TextEdit[];
  isRename: boolean;
}

export interface Rearrangement {
  edits?: TextEdit[];
  /** By path, the text of each new file. */
  created?: Map<string, string>;
  /** Old path to new, for files of any kind. `edits` name the old one. */
  moved?: Map<string, string>;
  /** What `moved` does to the paths in tsconfigs. */
  relocation?: Relocation;
  removed?: string[];
}

export class Draft {
  readonly store: Store;
  readonly scan: WorkspaceScan;
  /** Of the project as it is indexed. */
  readonly usage: Usage;
  readonly original: ProjectState;
  state: ProjectState;
  readonly files: Files;
  readonly imports: Imports;
  /** Of each changed source file, oldest first. */
  readonly history = new Map<string, Revision[]>();
  /** The files whose errors may have changed. */
  readonly affected = new Set<string>();
  /** The files between which code has been carried, so that an old error in it may turn up in any of them. */
  readonly rearranged = new Set<string>();
  /** Whether an operation has added code of its own, or overridden a doubt. */
  mayChangeTypes = false;
  readonly newNames: [from: string, to: string][] = [];
  readonly renamed = new Map<SymbolId, SymbolId>();
  readonly deleted: SymbolId[] = [];
  readonly inspections: Inspection[] = [];
  readonly warnings: Problem[] = [];
  readonly #relocations: Relocation[] = [];

  constructor(store: Store, scan: WorkspaceScan & { settings: Settings }, state: ProjectState) {
    this.store = store;
    this.scan = scan;
    this.usage = indexedUsage(store, scan);
    this.files = new Files(scan.root);
    this.state = this.original = state;
    this.imports = new Imports(
      store.read(() => indexedImports(store)),
      state,
    );
  }

  /** A symbol may be named as the index knows it, or as earlier operations have left it. */
  target(selector: string): Target {
    const alive = matchSymbols(this.store.graph, selector)
      .map(({ id }) => this.renamed.get(id) ?? id)
      .filter((id) => this.state.texts.has(fileOfId(id)))
      .flatMap((id) => findTarget(this.state, fileOfId(id), id) ?? []);
    const fresh = this.#inChangedFiles(selector);
    const exact = fresh.find(({ id }) => id === selector);
    const [only, ...others] = exact ? [exact] : alive.length > 0 ? alive : fresh;
    if (only && others.length === 0) return only;
    if (only)
      throw new AmbiguousSymbolError(
        selector,
        [only, ...others].map(({ id }) => id),
      );
    const { id } = resolveSymbol(this.store.graph, selector);
    if ([TEMPLATE_METHOD, HOST_METHOD].some((it) => id.includes(`.${it}`)))
      throw new VerificationError(`${id} is a component's markup, and no declaration: edit its text instead.`);
    throw new UnknownSymbolError(selector, []);
  }

  /** The id that the index has for a symbol. */
  indexedId(id: SymbolId): SymbolId {
    return [...this.renamed].find(([, now]) => now === id)?.[0] ?? id;
  }

  /** Says that symbols, named as they were a moment ago, now have other ids. */
  recordIds(changed: Iterable<[before: SymbolId, now: SymbolId]>): void {
    const byIndexed = Array.from(changed, ([before, now]) => [this.indexedId(before), now] as const);
    for (const [id, now] of byIndexed) {
      if (id === now) this.renamed.delete(id);
      else this.renamed.set(id, now);
    }
  }

  recordDeleted(ids: SymbolId[]): void {
    for (const id of new Set(ids.map((it) => this.indexedId(it)))) {
      this.renamed.delete(id);
      this.deleted.push(id);
    }
  }

  apply(edits: TextEdit[], { isRename }: { isRename: boolean }): void {
    const texts = this.#edit(edits, isRename);
    this.#advance(texts, isRename ? [] : [...texts.keys()]);
  }

  /**
   * One step of a refactoring: files are made, then `edits` apply, with each file's own line ends, then files move or go.
   * Whatever imports a file that it touches is checked.
   */
  rearrange({ edits = [], created = new Map(), moved = new Map(), relocation, removed = [] }: Rearrangement): void {
    const gone = [...moved.keys(), ...removed];
    // Asked before as well as after, since the step may be what removes a global declaration.
    this.affect(this.imports.dependentsOf(gone));
    for (const [file, text] of created) this.#create(file, text);
    const fitted = edits.map((it) => ({ ...it, text: withLineEndsOf(this.files.textOf(it.file), it.text) }));
    const touched = new Set([...created.keys(), ...this.#edit(fitted, false).keys(), ...moved.values()]);
    this.recordDeleted(removed.flatMap((file) => this.#idsIn(file)));
    for (const file of removed) this.files.remove(file);
    const movedIds = Array.from(moved, ([from, to]) => [this.#idsIn(from), to] as const);
    for (const [from, to] of moved) this.#move(from, to);
    if (relocation) this.#relocations.push(relocation);
    for (const file of removed) this.history.delete(file);
    const sources = [...touched].filter((file) => this.history.has(file));
    const mayFindMore = created.size + moved.size > 0 ? [...this.imports.incomplete] : [];
    this.#advance(new Map(sources.map((file) => [file, this.files.textOf(file)])), [...sources, ...mayFindMore]);
    this.recordIds(movedIds.flatMap(([ids, to]) => this.#idsAt(to, ids)));
    for (const file of sources) this.rearranged.add(file);
    this.affect(this.imports.dependentsOf(sources));
  }

  create(file: string, text: string): void {
    this.#create(file, text);
    if (isSource(file)) this.#advance(new Map([[file, this.files.textOf(file)]]), [file, ...this.imports.incomplete]);
  }

  affect(paths: Iterable<string>): void {
    for (const path of paths) this.affected.add(path);
  }

  /** Returns the new texts of the source files. */
  #edit(edits: TextEdit[], isRename: boolean): Map<string, string> {
    const texts = new Map<string, string>();
    for (const file of new Set(edits.map((edit) => edit.file))) {
      const own = edits.filter((edit) => edit.file === file).sort((a, b) => a.start - b.start || a.end - b.end);
      const text = this.files.edit(file, own, this.state.originals.get(file));
      if (!this.state.texts.has(file) && !this.history.has(file)) continue;
      texts.set(file, text);
      this.history.set(file, [...(this.history.get(file) ?? []), { edits: own, isRename }]);
    }
    return texts;
  }

  #create(file: string, text: string): void {
    this.files.create(file, text);
    if (isSource(file)) this.history.set(file, []);
  }

  #move(from: string, to: string): void {
    this.files.move(from, to);
    this.imports.follow(from, to);
    if (this.state.texts.has(from) && isSource(to)) this.history.set(to, this.history.get(from) ?? []);
    this.history.delete(from);
    if (this.rearranged.delete(from)) this.rearranged.add(to);
  }

  /** A component's symbols are named after its file, so there the two lists are lined up. */
  #idsAt(to: string, ids: SymbolId[]): [SymbolId, SymbolId][] {
    const now = isComponent(to) ? this.#idsIn(to) : [];
    const inPlace = (id: SymbolId): SymbolId => to + id.slice(fileOfId(id).length);
    return ids.map((id, index) => [id, (now.length === ids.length && now[index]) || inPlace(id)]);
  }

  #idsIn(file: string): SymbolId[] {
    return this.state.texts.has(file) ? symbolsIn(this.state, file).map(({ id }) => id) : [];
  }

  #advance(texts: Map<string, string>, rewritten: string[]): void {
    this.state = this.state.with(texts, this.files.presence, {
      texts: this.files.changedTexts,
      relocations: [...this.#relocations],
    });
    this.imports.update(
      this.state,
      rewritten.filter((file) => this.state.texts.has(file)),
    );
    this.affect(texts.keys());
  }

  #inChangedFiles(selector: string): Target[] {
    return [...this.history.keys()].flatMap((path) =>
      symbolsIn(this.state, path)
        .filter(({ id, name }) => id === selector || `.${name}`.endsWith(`.${selector}`))
        .flatMap(({ id }) => findTarget(this.state, path, id) ?? []),
    );
  }
}
