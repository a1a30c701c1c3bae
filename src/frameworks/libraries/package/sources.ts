// From the paths in a manifest, which often name build output, to the sources behind them.
import { posix } from 'node:path';
import { conventionalSources } from '../../../model/built-paths.ts';
import { isAsset, isDeclaration, withoutExtension } from '../../../model/extensions.ts';

export class Sources {
  /** By path without its extension. Code is preferred to declarations. */
  readonly #byStem = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      const stem = withoutExtension(path);
      if (!this.#byStem.has(stem) || !isDeclaration(path)) this.#byStem.set(stem, path);
    }
  }

  /** `written` is relative to the package's `folder`, and may have a `*`, as in `exports`. */
  behind(folder: string, written: string): string[] {
    if (isAsset(written)) return [];
    const stem = withoutExtension(posix.normalize(written.replaceAll('\\', '/'))).replace(/\/$/, '');
    // A minified file that a manifest names is the package's own. One that code imports is often a copy of a library.
    const stems = [stem, ...conventionalSources(stem.replace(/\.min$/, ''))];
    const found = stems.map((it) => this.#matching(posix.join(folder, it))).filter((files) => files.length > 0);
    return found.find((files) => !files.every(isDeclaration)) ?? found[0] ?? [];
  }

  #matching(stem: string): string[] {
    const [before = '', after] = stem.split('*');
    if (after === undefined)
      return [this.#byStem.get(stem) ?? this.#byStem.get(posix.join(stem, 'index')) ?? []].flat();
    return [...this.#byStem].filter(([it]) => it.startsWith(before) && it.endsWith(after)).map(([, path]) => path);
  }
}

/** Every string in a field of a manifest, under every condition. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
