// An edit while it is being worked out: the project as the operations so far have left it.
import { ProjectState, type TextEdit } from '../../compiler/editing/state.ts';
import { findTarget, symbolsIn, type Target } from '../../compiler/editing/targets.ts';
import { matchSymbols, resolveSymbol } from '../../graph/lookup.ts';
import type { Inspection, Problem } from '../../model/edits.ts';
import { AmbiguousSymbolError, UnknownSymbolError } from '../../model/errors.ts';
import type { Settings } from '../../model/settings.ts';
import type { SymbolId } from '../../model/symbols.ts';
import type { Store } from '../../store/store.ts';
import { Usage } from '../../usage/index.ts';
import { isSource } from '../../workspace/file-kinds.ts';
import { readSource } from '../../workspace/read.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { Files } from './files.ts';
import { Imports } from './imports.ts';

/** One operation's edits to one file, sorted. */
export interface Revision {
  edits: TextEdit[];
  isRename: boolean;
}

/** Parsing every component is most of the cost of an edit, so an open project does it once. */
const translated = new WeakMap<Store, ProjectState['translations']>();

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
  /** Whether an operation has added code of its own, or overridden a doubt. */
  mayChangeTypes = false;
  readonly newNames: [from: string, to: string][] = [];
  readonly renamed = new Map<SymbolId, SymbolId>();
  readonly deleted: SymbolId[] = [];
  readonly inspections: Inspection[] = [];
  readonly warnings: Problem[] = [];

  constructor(store: Store, scan: WorkspaceScan & { settings: Settings }) {
    const texts = new Map<string, string>();
    const overlays = new Map<string, string>();
    for (const { path } of scan.files) {
      const source = readSource(scan.root, path);
      if ('skipped' in source) continue;
      texts.set(path, source.text);
      if (source.encoding !== 'utf-8') overlays.set(path, source.text);
    }
    this.store = store;
    this.scan = scan;
    this.usage = new Usage(store, scan);
    this.files = new Files(scan.root);
    this.state = this.original = ProjectState.open(scan, texts, overlays, translated.get(store) ?? new Map());
    translated.set(store, this.original.translations);
    try {
      this.imports = store.read(() => new Imports(store.graph, this.state));
    } catch (error) {
      this.state.close();
      throw error;
    }
  }

  /** A symbol may be named as the index knows it, or as earlier operations have left it. */
  target(selector: string): Target {
    const indexed = matchSymbols(this.store.graph, selector).map(({ id, file }) => ({
      id: this.renamed.get(id) ?? id,
      file,
    }));
    const alive = indexed.flatMap(({ id, file }) => findTarget(this.state, file, id) ?? []);
    const fresh = this.#inChangedFiles(selector);
    const exact = fresh.find(({ id }) => id === selector);
    const [only, ...others] = exact ? [exact] : alive.length > 0 ? alive : fresh;
    if (only && others.length === 0) return only;
    if (only)
      throw new AmbiguousSymbolError(
        selector,
        [only, ...others].map(({ id }) => id),
      );
    resolveSymbol(this.store.graph, selector);
    throw new UnknownSymbolError(selector, []);
  }

  /** The id that the index has for a symbol. */
  indexedId(id: SymbolId): SymbolId {
    return [...this.renamed].find(([, now]) => now === id)?.[0] ?? id;
  }

  apply(edits: TextEdit[], { isRename }: { isRename: boolean }): void {
    const texts = new Map<string, string>();
    for (const file of new Set(edits.map((edit) => edit.file))) {
      const own = edits.filter((edit) => edit.file === file).sort((a, b) => a.start - b.start);
      const text = this.files.edit(file, own, this.state.originals.get(file));
      if (!this.state.texts.has(file)) continue;
      texts.set(file, text);
      this.history.set(file, [...(this.history.get(file) ?? []), { edits: own, isRename }]);
    }
    this.#advance(texts, isRename ? [] : [...texts.keys()]);
  }

  create(file: string, text: string): void {
    this.files.create(file, text);
    if (!isSource(file)) return;
    this.history.set(file, []);
    this.#advance(new Map([[file, this.files.textOf(file)]]), [file, ...this.imports.incomplete]);
  }

  affect(paths: Iterable<string>): void {
    for (const path of paths) this.affected.add(path);
  }

  #advance(texts: Map<string, string>, rewritten: string[]): void {
    if (texts.size === 0) return;
    this.state = this.state.with(texts);
    this.imports.update(this.state, rewritten);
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
