import type { ImportGraph } from '../../compiler/editing/family.ts';
import type { ProjectState } from '../../compiler/editing/state.ts';
import { declarationsBeside } from '../../model/extensions.ts';
import { alternativesOf, type ImportFact, type ImportTarget } from '../../model/facts.ts';

/** The files that one import may mean, and who writes it. */
export interface TwinSet {
  /** With the active one first, unless that is a library. */
  files: string[];
  active: string | undefined;
  importers: Set<string>;
}

/** The index's imports, and those that edits have added. One that an edit removed only costs a needless check. */
export class Imports implements ImportGraph {
  readonly #importers = new Map<string, Set<string>>();
  /** Files with an import that leads nowhere, which a new file may answer. */
  readonly incomplete = new Set<string>();
  readonly #twins = new Map<string, TwinSet>();
  #state: ProjectState;

  constructor(indexed: ReadonlyMap<string, readonly ImportFact[]>, state: ProjectState) {
    this.#state = state;
    for (const path of state.texts.keys()) {
      for (const { target } of indexed.get(path) ?? []) {
        this.#record(path, target);
        if (target.kind === 'missing') this.incomplete.add(path);
      }
    }
  }

  update(state: ProjectState, rewritten: string[]): void {
    this.#state = state;
    for (const path of rewritten) for (const target of state.targetsOf(path)) this.#record(path, target);
  }

  get twinSets(): TwinSet[] {
    return [...this.#twins.values()];
  }

  importersOf(path: string): string[] {
    return [...(this.#importers.get(path) ?? [])].filter((importer) => this.#state.texts.has(importer));
  }

  /** An import may lead to the new place as it is written, as from `a.ts` to `a/index.ts`. */
  follow(from: string, to: string): void {
    for (const importer of this.#importers.get(from) ?? []) this.#add(importer, to);
  }

  dependentsOf(paths: string[]): string[] {
    const reached = new Set(paths.filter((path) => this.#state.texts.has(path)));
    for (const path of paths) for (const importer of this.importersOf(path)) reached.add(importer);
    const { texts } = this.#state;
    if (paths.some((path) => texts.has(path) && this.#state.declaresGlobals(path))) return [...texts.keys()];
    for (const path of reached) for (const importer of this.importersOf(path)) reached.add(importer);
    return [...reached];
  }

  #record(importer: string, target: ImportTarget): void {
    const active = target.kind === 'file' ? target.file : undefined;
    const alternatives = alternativesOf(target);
    const files = active === undefined ? alternatives : [active, ...alternatives];
    for (const file of files) this.#add(importer, file);
    if (alternatives.length === 0) return;
    const key = JSON.stringify([active, files]);
    const set = this.#twins.get(key) ?? { files, active, importers: new Set<string>() };
    this.#twins.set(key, set);
    set.importers.add(importer);
  }

  #add(importer: string, imported: string): void {
    for (const path of [imported, declarationsBeside(imported) ?? imported]) {
      this.#importers.set(path, (this.#importers.get(path) ?? new Set<string>()).add(importer));
    }
  }
}
