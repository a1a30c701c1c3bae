// Tells the compiler where imports lead. It asks about all of a program's again whenever one file's imports change.
import type { ModuleResolutionEntry, ResolutionMode, StaticModuleResolution } from 'typescript/proto';
import type { API, ModuleResolver } from 'typescript/sync';
import { mayHoldJsx } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import type { ProgramPlan } from './programs.ts';
import { isOutsideProject } from './resolver.ts';
import type { SourceTree } from './source-tree.ts';

export type Ask = [directory: string, specifier: string, mode?: ResolutionMode];

type Answer = (ask: Ask) => StaticModuleResolution | undefined;

/** With this many, as installed libraries bring, making a program twice costs less than asking after every edit. */
export const MANY_ROUND_TRIPS = 300;
const IMPORT = /(?:from |import[ (]|require\()['"]([\w@.~#][\w@./~#:-]{0,200})['"]/g;

export function likelySpecifiers(text: string): string[] {
  return Array.from(text.matchAll(IMPORT), ([, found = '']) => found);
}

/** Each answer that the compiler is not given ahead costs a round trip. */
export class Bridge {
  readonly #api: API;
  readonly #tree: SourceTree;
  readonly #answer: Answer;
  /** What it has had to ask. */
  readonly asked: Map<string, Ask>;

  constructor(api: API, tree: SourceTree, answer: Answer, asked = new Map<string, Ask>()) {
    this.#api = api;
    this.#tree = tree;
    this.#answer = answer;
    this.asked = asked;
  }

  /** `likelyImports` is a guess at each file's specifiers. */
  resolverFor(plan: ProgramPlan, likelyImports: (file: string) => string[] | undefined): ModuleResolver {
    const entries = new Map<string, ModuleResolutionEntry>();
    const add = (ask: Ask): void => {
      const [containingDirectory, moduleName, resolutionMode] = ask;
      const key = keyOf(ask);
      if (entries.has(key)) return;
      entries.set(key, { moduleName, containingDirectory, resolutionMode, result: this.#answer(ask) ?? {} });
    };
    const runtime = `${plan.options.jsxImportSource}/jsx-runtime`;
    for (const file of plan.files) {
      const specifiers = likelyImports(file);
      if (!specifiers || isOutsideProject(file)) continue;
      const directory = this.#tree.absolute(folderOf(file));
      for (const specifier of specifiers) add([directory, specifier]);
      // The compiler adds this import by itself.
      if (mayHoldJsx(file)) add([directory, runtime]);
    }
    for (const ask of this.asked.values()) add(ask);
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
    if (isOwn || mode) this.asked.set(keyOf(ask), ask);
  }
}

function keyOf([directory, specifier, mode]: Ask): string {
  return `${directory}\0${specifier}\0${mode}`;
}
