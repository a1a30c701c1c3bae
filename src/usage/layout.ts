// The indexed files, their packages, and who imports what.
import { posix } from 'node:path';
import { addTo } from '../model/collections.ts';
import type { Edge } from '../model/edges.ts';
import { isDeclaration, withoutComponentExtension, withoutExtension } from '../model/extensions.ts';
import type { Mentions } from '../model/mentions.ts';
import { folderOf } from '../model/paths.ts';
import { fileOfId, moduleId, type SymbolId, type SymbolRecord } from '../model/symbols.ts';
import type { Store } from '../store/store.ts';

export type Manifest = Record<string, unknown>;

const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|out)\//;

export class Layout {
  readonly store: Store;
  /** By folder, which is empty for the root. */
  readonly manifests: Map<string, Manifest>;
  /** Whether each file is a test. */
  readonly files: Map<string, boolean>;
  readonly mentions: Map<string, Mentions>;
  /** By their last name: the folder's, for an index file. */
  #byName: Map<string, string[]> | undefined;
  #passedOnBy: Map<string, string[]> | undefined;
  #conventional: Set<string> | undefined;
  readonly #references = new Map<SymbolId, Edge[]>();
  readonly #importers = new Map<string, string[]>();

  constructor(store: Store, manifests: Map<string, Manifest>) {
    this.store = store;
    this.manifests = manifests;
    this.files = new Map(store.graph.files().map(({ path, isTest }) => [path, isTest]));
    this.mentions = store.graph.mentions();
  }

  /** What a manifest, a setting or a framework's rule is known to use. */
  get conventional(): Set<string> {
    return (this.#conventional ??= new Set(this.store.behaviour.conventional()));
  }

  /** It is indexed, and none of its code was left out. */
  isRead(path: string): boolean {
    return this.files.has(path) && !this.mentions.get(path)?.isPartlyRead;
  }

  packageOf(path: string): string {
    let folder = folderOf(path);
    while (folder !== '' && !this.manifests.has(folder)) folder = folderOf(folder);
    return folder;
  }

  /** Outside tests. */
  importersOf(path: string): string[] {
    let importers = this.#importers.get(path);
    if (!importers) {
      const files = this.store.graph.edgesTo(moduleId(path), ['import']).map(({ from }) => fileOfId(from));
      this.#importers.set(path, (importers = files.filter((file) => file !== path && !this.files.get(file))));
    }
    return importers;
  }

  isImported(path: string): boolean {
    return this.importersOf(path).length > 0;
  }

  /** Nothing in sight loads it. */
  isOrphan(path: string): boolean {
    const isKnown = this.files.get(path) !== false || isDeclaration(path) || this.conventional.has(moduleId(path));
    return !isKnown && !this.isImported(path);
  }

  /** Whether the running code of another file, not a test, uses it. */
  isUsedByName({ id, file }: SymbolRecord): boolean {
    return this.#referencesTo(id).some(({ from, via }) => {
      const user = fileOfId(from);
      return user !== file && !this.files.get(user) && !['import', 'export', 'type'].includes(via);
    });
  }

  /** The files that export a top-level symbol: its own, and those that pass it on. */
  exportersOf({ id, file, exported }: SymbolRecord): string[] {
    if (!exported) return [];
    const named = this.#referencesTo(id).filter(({ via }) => via === 'export');
    const exporters = new Set([file, ...named.map(({ from }) => fileOfId(from))]);
    for (const exporter of exporters) for (const next of this.#starsOf(exporter)) exporters.add(next);
    return [...exporters];
  }

  /** A path may start with an alias or a build folder, so the files that share most of its end are meant. */
  filesNamed(written: string, from: string): string[] {
    const beside = stemOf(posix.join(posix.dirname(from), written));
    const paths = this.#named(posix.basename(beside));
    const steps = stemOf(written).split('/').reverse();
    const shared = (path: string): number => {
      const own = stemOf(path).split('/').reverse();
      const isExact = stemOf(path) === beside || stemOf(path) === stemOf(written.replace(BUILD_FOLDER, ''));
      return isExact ? Infinity : [...own, ''].findIndex((step, at) => step !== steps[at]);
    };
    const best = Math.max(...paths.map(shared));
    return paths.filter((path) => path !== from && shared(path) === best);
  }

  /** What a folder or a glob that is written in `from` may stand for. */
  placesOf(written: string, from: string): string[] {
    const inPackage = (text: string): string => posix.join(this.packageOf(from), text);
    const places = [posix.join(posix.dirname(from), written), posix.normalize(written), inPackage(written)];
    return [...new Set([...places, inPackage(written.replace(BUILD_FOLDER, 'src/'))])];
  }

  #referencesTo(id: SymbolId): Edge[] {
    let edges = this.#references.get(id);
    if (!edges) this.#references.set(id, (edges = this.store.graph.edgesTo(id, ['reference'])));
    return edges;
  }

  #named(name: string): string[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const path of this.files.keys()) addTo(this.#byName, posix.basename(stemOf(path)), path);
    }
    return this.#byName.get(name) ?? [];
  }

  #starsOf(path: string): string[] {
    if (!this.#passedOnBy) {
      this.#passedOnBy = new Map();
      for (const [file, { stars = [] }] of this.mentions) for (const star of stars) addTo(this.#passedOnBy, star, file);
    }
    return this.#passedOnBy.get(path) ?? [];
  }
}

function stemOf(path: string): string {
  return withoutComponentExtension(withoutExtension(path)).replace(/\/index$|\/$/, '');
}
