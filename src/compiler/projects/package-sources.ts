import { conventionalSources, sourceStems } from '../../model/built-paths.ts';
import { isAsset, isDeclaration } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import type { Configs } from './configs.ts';
import type { Package, Packages } from './packages.ts';
import { asRecord, lookUp, type Offer, targetsOf } from './patterns.ts';
import { below, joinPath, type SourceTree } from './source-tree.ts';

const ENTRY_FIELDS = ['source', 'main', 'module', 'types', 'typings'];
/** Each names another entry, or maps files and packages to their replacements. */
export const PLATFORM_FIELDS = ['browser', 'react-native'];

/** Finds the source behind a path that a package publishes, whether or not it has been built. */
export class PackageSources {
  readonly #tree: SourceTree;
  readonly #configs: Configs;
  readonly #packages: Packages;

  constructor(tree: SourceTree, configs: Configs, packages: Packages) {
    this.#tree = tree;
    this.#configs = configs;
    this.#packages = packages;
  }

  /** Where an import of `owner` may lead, best first. `subpath` is empty for the package itself. */
  candidates(owner: Package, subpath: string, conditions: ReadonlySet<string>): string[] {
    const { folder, manifest } = owner;
    const targets = exportOf(owner, subpath, conditions)?.targets ?? [];
    const declared = subpath ? targets : [...targets, ...ENTRY_FIELDS.flatMap((field) => targetsOf(manifest[field]))];
    // A stylesheet or a JSON file has no source, and a script of the same name is not it.
    const isOnlyAssets = declared.length > 0 && declared.every(isAsset);
    const guesses = subpath ? [subpath, `src/${subpath}`] : ['index', 'src/index', 'src/main', 'source/index'];
    return [...declared, ...(isOnlyAssets ? [] : guesses)].map((path) => joinPath(folder, path));
  }

  /** The sources of all that `owner` declares for `subpath`, under any condition and for any platform. */
  variants(owner: Package, subpath: string): string[] {
    const { folder, manifest } = owner;
    const exported = exportOf(owner, subpath)?.targets ?? [];
    const fields = subpath ? [] : [...(exported.length > 0 ? [] : ENTRY_FIELDS), ...PLATFORM_FIELDS];
    const entries = fields.map((field) => manifest[field]).filter((it) => typeof it === 'string');
    return [...exported, ...entries].flatMap((path) => this.firstSource([joinPath(folder, path)]) ?? []);
  }

  /** Code is preferred to declarations, wherever among the candidates it comes. */
  firstSource(candidates: string[]): string | undefined {
    const found = candidates.flatMap((path) => this.#tree.findFileOrIndex(path) ?? this.sourceOfOutput(path) ?? []);
    return found.find((file) => !isDeclaration(file)) ?? found[0];
  }

  /** Through a tsconfig's `outDir`, else by the convention that `dist/esm/a.js` comes from `src/a.ts`. */
  sourceOfOutput(output: string): string | undefined {
    if (isAsset(output)) return undefined;
    const folder = this.#packages.around(folderOf(output)).find((it) => it.name !== undefined)?.folder ?? '';
    const conventional = conventionalSources(below(folder, output) ?? '').map((stem) => joinPath(folder, stem));
    const stems = [...this.#configs.sourcesOf(output).flatMap(sourceStems), ...conventional];
    return stems.map((stem) => this.#tree.findFileOrIndex(stem)).find((found) => found !== undefined);
  }
}

/** What a package's `exports` offer for `subpath`. */
export function exportOf({ manifest }: Package, subpath: string, conditions?: ReadonlySet<string>): Offer | undefined {
  const table = asRecord(manifest.exports);
  const hasSubpaths = Object.keys(table).some((key) => key.startsWith('.'));
  return lookUp(hasSubpaths ? table : { '.': manifest.exports }, subpath ? `./${subpath}` : '.', conditions);
}
