// The files that a bundler or a test runner may load in place of the one that an import names.
import { isComponent, withoutExtension } from '../../model/extensions.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import type { Configs } from './configs.ts';
import { PLATFORM_FIELDS, type PackageSources } from './package-sources.ts';
import type { Packages } from './packages.ts';
import { asRecord } from './patterns.ts';
import { joinPath, type SourceTree } from './source-tree.ts';

/** In the order in which one is taken where there is no plain file. */
const PLATFORMS = ['.native', '.ios', '.android', '.web'];
/** Elsewhere these are ordinary words in a file's name. */
const REACT_NATIVE_PLATFORMS = ['.windows', '.macos', '.visionos', '.tv', '.ios.tv', '.android.tv'];

export class Twins {
  readonly #tree: SourceTree;
  readonly #packages: Packages;
  readonly #sources: PackageSources;
  readonly #suffixes: string[];
  readonly #known = new Map<string, string[]>();

  constructor(tree: SourceTree, configs: Configs, packages: Packages, sources: PackageSources) {
    this.#tree = tree;
    this.#packages = packages;
    this.#sources = sources;
    const stated = configs.all.flatMap(({ moduleSuffixes }) => moduleSuffixes ?? []);
    const more = packages.isDeclared('react-native') ? REACT_NATIVE_PLATFORMS : [];
    this.#suffixes = [...new Set([...PLATFORMS, ...more, ...stated])].filter(Boolean);
  }

  /** For a path that has only platform files. */
  standIn(path: string): string | undefined {
    return this.#tree.findFileOrIndex(path, this.#suffixes);
  }

  /** Those of `file`, when `specifier` led to it. An import that spells out a platform means that file alone. */
  ofFile(file: string, specifier: string): string[] {
    const stem = withoutExtension(file);
    const suffix = this.#suffixes.filter((it) => stem.endsWith(it)).sort((a, b) => b.length - a.length)[0];
    const isAdded = suffix !== undefined && !withoutExtension(specifier).endsWith(suffix);
    const plain = isAdded ? stem.slice(0, -suffix.length) : stem;
    const key = `${file}\0${plain}`;
    const twins = this.#known.get(key) ?? [
      ...[...(isAdded ? [''] : []), ...this.#suffixes].flatMap((it) => this.#tree.findFile(plain, [it]) ?? []),
      ...this.#otherHalf(file),
      ...this.#mock(folderOf(file), baseName(plain)),
      ...this.#replacements(folderOf(file), (name, home) => this.#sources.firstSource([joinPath(home, name)]) === file),
    ];
    this.#known.set(key, twins);
    return twins;
  }

  /** Those of a library that is imported in `folder`. */
  ofLibrary(folder: string, specifier: string): string[] {
    const bare = specifier.replace(/^node:/, '');
    return [
      ...this.#packages.around(folder).flatMap((it) => this.#mock(it.folder, bare)),
      ...this.#replacements(folder, (name) => name === specifier || name === bare),
    ];
  }

  /** Nuxt renders `Chart.server.vue` on the server and `Chart.client.vue` in the browser, under one name. */
  #otherHalf(file: string): string[] {
    const other = isComponent(file) ? file.replace(/\.client(?=\.\w+$)/, '.server') : file;
    return other !== file && this.#tree.findFile(other) !== undefined ? [other] : [];
  }

  #mock(folder: string, name: string): string[] {
    const file = this.#tree.findFile(joinPath(folder, '__mocks__', name));
    return file === undefined ? [] : [file];
  }

  #replacements(folder: string, isReplaced: (name: string, home: string) => boolean): string[] {
    const [owner] = this.#packages.around(folder);
    if (!owner) return [];
    return PLATFORM_FIELDS.flatMap((field) => Object.entries(asRecord(owner.manifest[field]))).flatMap(([name, to]) =>
      typeof to === 'string' && isReplaced(name, owner.folder)
        ? (this.#sources.firstSource([joinPath(owner.folder, to)]) ?? [])
        : [],
    );
  }
}
