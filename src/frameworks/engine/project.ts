// All that a rule knows of the project besides its code. Each read is noted, so a change reaches only its readers.
import { isDeepStrictEqual } from 'node:util';
import { Input, Inputs } from '../../flow/api.ts';
import type { ByName, LibraryRules, ProjectInfo } from '../../model/rules.ts';

export interface Project extends ProjectInfo {
  /** Of the indexed files, tests included, in order. */
  paths: readonly string[];
  /** Those that apply to it, in order. */
  libraries: readonly LibraryRules[];
  /** The imported packages that have rules, or are known to touch nothing, each with its libraries. */
  modelledPackages: ByName<readonly LibraryRules[]>;
}

/** Reading one key depends on that key alone. */
class WatchedMap<T> implements ByName<T> {
  private readonly byKey = new Inputs<string, T>();
  private readonly order = new Input<string[]>([]);

  get size(): number {
    return this.order.value.length;
  }

  get(key: string): T | undefined {
    return this.byKey.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  keys(): MapIterator<string> {
    return this.order.value.values();
  }

  values(): MapIterator<T> {
    return this.copy().values();
  }

  entries(): MapIterator<[string, T]> {
    return this.copy().entries();
  }

  [Symbol.iterator](): MapIterator<[string, T]> {
    return this.entries();
  }

  update(values: ByName<T>): void {
    this.byKey.setAll(new Map(values));
    this.order.set([...values.keys()]);
  }

  private copy(): Map<string, T> {
    return new Map(this.order.value.map((key) => [key, this.get(key) as T]));
  }
}

/** The rules and the libraries never change: other ones need a new start. */
export class WatchedProject {
  readonly view: Project;
  private readonly manifests = new WatchedMap<Record<string, unknown>>();
  private readonly documents = new WatchedMap<string>();
  private readonly packages = new WatchedMap<readonly LibraryRules[]>();
  private readonly paths = new Input<readonly string[]>([]);
  private readonly entries = new Input<string[]>([]);
  private readonly apps: Input<ProjectInfo['apps']>;
  private last: ProjectInfo | undefined = undefined;

  constructor(info: ProjectInfo, libraries: readonly LibraryRules[]) {
    const apps = (this.apps = new Input(info.apps));
    const { manifests, documents, packages, paths, entries } = this;
    this.view = {
      rules: info.rules,
      libraries,
      manifests,
      documents,
      modelledPackages: packages,
      get apps() {
        return apps.value;
      },
      get entries() {
        return entries.value;
      },
      get paths() {
        return paths.value;
      },
    };
  }

  update(info: ProjectInfo, paths: readonly string[], packages: Project['modelledPackages']): void {
    this.paths.set(paths);
    this.packages.update(packages);
    if (info === this.last) return;
    this.last = info;
    this.manifests.update(info.manifests);
    this.documents.update(info.documents);
    this.entries.set(info.entries);
    if (!isDeepStrictEqual(this.apps.value, info.apps)) this.apps.set(info.apps);
  }
}
