// Tells the compiler where imports lead. It asks about all of a program's again whenever one file's imports change.
import type { ModuleResolutionEntry, ResolutionMode, StaticModuleResolution } from 'typescript/proto';
import type { API, ModuleResolver } from 'typescript/sync';
import { mayHoldJsx } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { isTranslated } from '../components/translate.ts';
import type { ProgramPlan } from './programs.ts';
import { type ImportResolver, isOutsideProject } from './resolver.ts';
import type { SourceTree } from './source-tree.ts';

type Ask = [directory: string, specifier: string, mode?: ResolutionMode];

/** Each answer that the compiler is not given ahead costs a round trip. */
export class Bridge {
  readonly #api: API;
  readonly #tree: SourceTree;
  readonly #resolver: ImportResolver;
  /** What it has had to ask. */
  readonly #asked: Map<string, Ask>;

  constructor(api: API, tree: SourceTree, resolver: ImportResolver, earlier?: Bridge) {
    this.#api = api;
    this.#tree = tree;
    this.#resolver = resolver;
    this.#asked = earlier ? earlier.#asked : new Map<string, Ask>();
  }

  get roundTrips(): number {
    return this.#asked.size;
  }

  /** `likelyImports` is a guess at each file's specifiers. */
  resolverFor(plan: ProgramPlan, likelyImports: Map<string, string[]> | undefined): ModuleResolver {
    const entries = new Map<string, ModuleResolutionEntry>();
    const add = (ask: Ask): void => {
      const [containingDirectory, moduleName, resolutionMode] = ask;
      const key = keyOf(ask);
      if (entries.has(key)) return;
      entries.set(key, { moduleName, containingDirectory, resolutionMode, result: this.#answer(ask) ?? {} });
    };
    const runtime = `${plan.options.jsxImportSource}/jsx-runtime`;
    for (const file of plan.files) {
      const specifiers = likelyImports?.get(file);
      if (!specifiers || isOutsideProject(file)) continue;
      const directory = this.#tree.absolute(folderOf(file));
      for (const specifier of specifiers) add([directory, specifier]);
      // The compiler adds this import by itself.
      if (mayHoldJsx(file)) add([directory, runtime]);
    }
    for (const ask of this.#asked.values()) add(ask);
    return this.#api.createModuleResolver(plan.options, {
      moduleResolutions: { entries: [...entries.values()], fallback: 'resolve' },
      resolveModuleName: (specifier, directory, mode) => {
        this.#note([directory, specifier, mode]);
        return this.#answer([directory, specifier, mode]);
      },
    });
  }

  /** An entry without a mode answers for all modes, which is right only in the project's own folders. */
  #note([directory, specifier, mode]: Ask): void {
    const isOwn = !isOutsideProject(this.#tree.relative(directory));
    const ask: Ask = isOwn ? [directory, specifier] : [directory, specifier, mode];
    if (isOwn || mode) this.#asked.set(keyOf(ask), ask);
  }

  #answer(ask: Ask): StaticModuleResolution | undefined {
    const resolution = this.#resolver.resolveForChecker(...ask);
    const file = resolution?.resolvedFileName;
    return typeof file === 'string' && isTranslated(file) ? undefined : resolution;
  }
}

function keyOf([directory, specifier, mode]: Ask): string {
  return `${directory}\0${specifier}\0${mode}`;
}
