// How the path in an import ends: with which extension, and whether with `index`.
import { posix } from 'node:path';
import { ModuleKind, ModuleResolutionKind } from 'typescript/sync';
import {
  ADDED_ASSET_EXTENSIONS,
  emittedAs,
  fixedFormatOf,
  isComponent,
  isDeclaration,
  isJavaScript,
  isNodeModule,
  isTypeScript,
  withoutExtension,
} from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import type { Package } from '../../projects/packages.ts';
import type { Layout } from '../layout.ts';
import { type Ending, endingOf, isIndex, isRelative, type Sample, showsEnding, vote } from './path-habits.ts';

const NODE_RESOLUTIONS: unknown[] = [ModuleResolutionKind.Node16, ModuleResolutionKind.NodeNext];
const NODE_MODULES: unknown[] = [ModuleKind.Node16, ModuleKind.Node18, ModuleKind.Node20, ModuleKind.NodeNext];

export class Endings {
  readonly #layout: Layout;
  readonly #habits: Sample[][];
  readonly #importer: string;
  readonly #target: string;
  readonly #like: string | undefined;
  readonly #home: Package | undefined;

  /** `habits` are the imports of the importer, of the files like it, and of all its package. */
  constructor(layout: Layout, habits: Sample[][], importer: string, target: string, like: string | undefined) {
    this.#layout = layout;
    this.#habits = habits;
    this.#importer = importer;
    this.#target = target;
    this.#like = like;
    this.#home = layout.packageOf(importer);
  }

  /** The target's path as an import may end it, best first. */
  forms(isRelativePath: boolean, usual?: Ending): string[] {
    const target = this.#target;
    if (!isJavaScript(target) && !isTypeScript(target)) {
      const extension = posix.extname(target);
      const isLeftOut =
        this.#like !== undefined &&
        ADDED_ASSET_EXTENSIONS.includes(extension) &&
        !namesAsset(this.#like) &&
        endingOf(this.#like) === 'none';
      const stem = target.slice(0, -extension.length);
      return isLeftOut && this.#like?.includes('/') ? [stem.replace(/\/index$/, ''), stem, target] : [target];
    }
    const stem = withoutExtension(target);
    const emitted = emittedAs(target);
    const ending = this.#ending(isRelativePath, usual);
    if (ending === 'own' && !isDeclaration(target)) return [target, emitted];
    // Neither Node nor the compiler adds `.mjs` or `.cjs`.
    if (ending !== 'none' || fixedFormatOf(target)) return [emitted, target];
    return [...(isIndex(target) && !this.#writesIndex() ? [folderOf(target)] : []), stem, emitted];
  }

  #ending(isRelativePath: boolean, usual: Ending | undefined): Ending {
    const like = this.#like;
    const isTelling = like !== undefined && (endingOf(like) !== 'none' || (isRelative(like) && isRelativePath));
    if (isTelling && !namesAsset(like)) return endingOf(like);
    const ask = (it: Sample): Ending | undefined => (showsEnding(it) ? endingOf(it.specifier) : undefined);
    const isSameKind = (it: Sample): boolean => isTypeScript(it.file) === isTypeScript(this.#target);
    const isSameRoute = (it: Sample): boolean => isRelative(it.specifier) === isRelativePath;
    const among = (groups: Sample[][], ...tests: ((it: Sample) => boolean)[]): Ending | undefined =>
      vote(groups, (it) => (tests.every((test) => test(it)) ? ask(it) : undefined));
    const near = this.#habits.slice(0, 2);
    return (
      among(near, isSameRoute, isSameKind) ??
      among(near, isSameRoute) ??
      usual ??
      among(near) ??
      this.#neededEnding() ??
      among(this.#habits) ??
      (isNodeModule(this.#importer, this.#home?.manifest.type) ? 'emitted' : 'none')
    );
  }

  /** What Node or the compiler insists on. */
  #neededEnding(): Ending | undefined {
    const options = this.#layout.configs.ownerOf(this.#importer)?.options;
    const isModule = (fixedFormatOf(this.#importer) ?? this.#home?.manifest.type) === 'module';
    if (!isModule || isComponent(this.#importer)) return undefined;
    // With no tsconfig, TypeScript is run as it is.
    if (!options) return 'own';
    const followsNode = NODE_RESOLUTIONS.includes(options.moduleResolution) || NODE_MODULES.includes(options.module);
    if (!followsNode) return isJavaScript(this.#importer) ? 'emitted' : undefined;
    return options.allowImportingTsExtensions || options.rewriteRelativeImportExtensions ? 'own' : 'emitted';
  }

  #writesIndex(): boolean {
    if (this.#like !== undefined && baseName(this.#like) === 'index') return true;
    const ask = (it: Sample): boolean | undefined =>
      isIndex(it.file) && showsEnding(it) ? isIndex(it.specifier) : undefined;
    return vote(this.#habits, ask) ?? false;
  }
}

function namesAsset(specifier: string): boolean {
  return ADDED_ASSET_EXTENSIONS.includes(posix.extname(specifier));
}
