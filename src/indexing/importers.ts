import { cached } from '../model/collections.ts';
import { declarationsBeside } from '../model/extensions.ts';
import type { ImportFact } from '../model/facts.ts';

interface Importing {
  imports: ImportFact[];
}

/** Which files import each file or package, or once did. It only grows, so that it can be kept from update to update. */
export class Importers {
  readonly #seen = new WeakSet<Importing>();
  readonly #ofFiles = new Map<string, Set<string>>();
  readonly #ofPackages = new Map<string, Set<string>>();

  /** A script counts as importing the declarations beside it. */
  add(file: string, state: Importing | undefined): void {
    if (!state || this.#seen.has(state)) return;
    this.#seen.add(state);
    const note = (importers: Map<string, Set<string>>, key: string): void =>
      void cached(importers, key, () => new Set()).add(file);
    for (const { target } of state.imports) if (target.kind === 'file') note(this.#ofFiles, target.file);
    for (const name of packagesOf(state)) note(this.#ofPackages, name);
    const typings = declarationsBeside(file);
    if (typings !== undefined) note(this.#ofFiles, typings);
  }

  of(file: string): Iterable<string> {
    return this.#ofFiles.get(file) ?? [];
  }

  ofPackage(name: string): Iterable<string> {
    return this.#ofPackages.get(name) ?? [];
  }
}

/** Those that may declare globals. */
export function packagesOf(state: Importing | undefined): string[] {
  const names: string[] = [];
  for (const { target } of state?.imports ?? []) {
    if (target.kind === 'package' && target.declared && !target.name.startsWith('node:')) names.push(target.name);
  }
  return names;
}
