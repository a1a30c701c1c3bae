// The components that a compiler session has been asked about.
import { codeFileOf, isTranslated, translate } from './translate.ts';
import type { Translation } from './translation.ts';

/**
 * Only these are in the compiler's programs, so that an update parses no component that it does not analyse. For the
 * same reason the checker follows no import of a component: its answers would depend on what else had changed.
 */
export class Translations {
  readonly #absolute: (path: string) => string;
  readonly #read: (path: string) => string;
  readonly #known = new Map<string, Translation>();

  constructor(absolute: (path: string) => string, read: (path: string) => string) {
    this.#absolute = absolute;
    this.#read = read;
  }

  get isEmpty(): boolean {
    return this.#known.size === 0;
  }

  of(path: string): Translation | undefined {
    return this.#known.get(path);
  }

  /** The name that the compiler has for a file, if it may read it. */
  fileOf(path: string): string | undefined {
    const translation = this.#known.get(path);
    return translation || !isTranslated(path) ? codeFileOf(this.#absolute(path), translation) : undefined;
  }

  /** Translates the components among `paths` that are not known yet, and gives them. */
  add(paths: string[]): string[] {
    const added = paths.filter((path) => isTranslated(path) && !this.#known.has(path));
    for (const path of added) this.#translate(path);
    return added;
  }

  /** The same for scripts that use Angular. Only those with a template or host bindings have a translation. */
  addScripts(paths: string[]): string[] {
    const unknown = paths.filter((path) => !this.#known.has(path));
    for (const path of unknown) this.#translate(path);
    return unknown.filter((path) => this.#known.has(path));
  }

  /** Drops the translations of the scripts among `paths`, and gives those that had one. */
  dropScripts(paths: string[]): string[] {
    return paths.filter((path) => !isTranslated(path) && this.#known.delete(path));
  }

  /** Translates those that are known again, and gives them. */
  renew(paths: string[]): string[] {
    const known = paths.filter((path) => this.#known.has(path));
    for (const path of known) this.#translate(path);
    return known;
  }

  get overlays(): [file: string, code: string][] {
    return Array.from(this.#known, ([path, translation]) => [
      codeFileOf(this.#absolute(path), translation),
      translation.code,
    ]);
  }

  #translate(path: string): void {
    const translation = translate(path, this.#read(path));
    if (translation) this.#known.set(path, translation);
  }
}
