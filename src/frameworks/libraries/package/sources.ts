// From the paths in a manifest, which often name build output, to the sources behind them.
import { posix } from 'node:path';

const EXTENSION = /(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$/;
const FORMAT_SUFFIX = /\.(?:cjs|esm?|umd|module|modern|min)$/;
const ASSET = /\.(?:json|s?css|less|svg|png|html|wasm|node|vue|svelte|md)$/;
const DECLARATION = /\.d\.[cm]?ts$/;
const SOURCE_FOLDERS = ['src', 'source', 'lib', ''];
const OUTPUT_FOLDER = /^(?:\.?(?:dist|build|lib|out)(?:[-_.]\w+)*|built|output|es\d*|esm\d*|[cm]js|umd|types|dts)$/;

export class Sources {
  /** By path without its extension. Code is preferred to declarations. */
  readonly #byStem = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      const stem = path.replace(EXTENSION, '');
      if (!this.#byStem.has(stem) || !DECLARATION.test(path)) this.#byStem.set(stem, path);
    }
  }

  /** `written` is relative to the package's `folder`, and may have a `*`, as in `exports`. */
  behind(folder: string, written: string): string[] {
    if (ASSET.test(written)) return [];
    const stem = posix.normalize(written.replaceAll('\\', '/')).replace(EXTENSION, '').replace(/\/$/, '');
    const stems = [stem];
    // `dist/esm/a` comes from `src/a`.
    const steps = stem.replace(FORMAT_SUFFIX, '').split('/');
    while (OUTPUT_FOLDER.test(steps[0] ?? '')) {
      steps.shift();
      stems.push(...SOURCE_FOLDERS.map((source) => posix.join(source, ...steps)));
    }
    const found = stems.map((it) => this.#matching(posix.join(folder, it))).filter((files) => files.length > 0);
    return found.find((files) => !files.every((file) => DECLARATION.test(file))) ?? found[0] ?? [];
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
