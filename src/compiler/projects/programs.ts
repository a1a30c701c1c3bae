import type { RawCompilerOptions } from 'typescript/proto';
import { JsxEmit, ModuleKind, ModuleResolutionKind, ScriptTarget } from 'typescript/sync';
import { isDeclaration } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import type { AutoImports } from '../auto-imports/index.ts';
import type { Configs } from './configs.ts';
import type { SourceTree } from './source-tree.ts';
import type { Tsconfig } from './tsconfig.ts';

export interface ProgramPlan {
  options: RawCompilerOptions;
  /** Its own files, and every declaration file, since any of those may declare globals. */
  files: string[];
  /** What declares its files' automatic imports. As first roots, they win over a generated file with the same names. */
  autoImports: string[];
  /** Those whose global types it needs. */
  configs: GlobalTypesRequest[];
}

export type GlobalTypesRequest = Pick<Tsconfig, 'fileName' | 'types'>;

/** The newest language and the widest library, whatever a tsconfig targets: an old target only hides declarations. */
const SHARED_OPTIONS: RawCompilerOptions = {
  target: ScriptTarget.ESNext,
  module: ModuleKind.Preserve,
  moduleResolution: ModuleResolutionKind.Bundler,
  jsx: JsxEmit.ReactJSX,
  allowJs: true,
  allowImportingTsExtensions: true,
  experimentalDecorators: true,
  noEmit: true,
  skipLibCheck: true,
  strict: true,
  types: [],
};

/**
 * Gives each file its program. Imports are resolved outside the compiler, so tsconfigs need separate programs only
 * where they change the types that code has, and most repositories get one or two however many packages they hold.
 */
export function planPrograms(tree: SourceTree, configs: Configs, autoImports: AutoImports): Map<string, ProgramPlan> {
  const declarations = tree.paths.filter(isDeclaration);
  const unconfigured = { fileName: tree.absolute('tsconfig.json'), types: undefined };
  const plans = new Map<string, ProgramPlan>();

  function planFor(config: Tsconfig | undefined): ProgramPlan {
    const { strictNullChecks = true, jsxImportSource = 'react' } = config ?? {};
    const key = `${strictNullChecks} ${jsxImportSource}`;
    const options = { ...SHARED_OPTIONS, strictNullChecks, jsxImportSource };
    const plan = plans.get(key) ?? { options, files: [...declarations], autoImports: [], configs: [] };
    plans.set(key, plan);
    return plan;
  }

  // Each set of automatic imports is a set of globals, which a program has only one of.
  const scoped = new Map<string, ProgramPlan>();
  function scopedPlan(shared: ProgramPlan, path: string): ProgramPlan {
    const file = autoImports.declarationsFor(folderOf(path));
    if (file === undefined) return shared;
    const key = `${file} ${JSON.stringify(shared.options)}`;
    const plan = scoped.get(key) ?? { ...shared, files: [...declarations], autoImports: [tree.absolute(file)] };
    scoped.set(key, plan);
    return plan;
  }

  const byConfig = new Map(configs.all.map((config) => [config, planFor(config)]));
  for (const [config, plan] of byConfig) plan.configs.push(config);
  // Stray scripts outside every tsconfig are not worth a program of their own.
  const fallback = planFor(configs.all[0]);
  if (configs.around('').length === 0) fallback.configs.push(unconfigured);

  return new Map(
    tree.paths.map((path) => {
      const owner = configs.ownerOf(path);
      const plan = scopedPlan((owner && byConfig.get(owner)) ?? fallback, path);
      if (!isDeclaration(path)) plan.files.push(path);
      return [path, plan];
    }),
  );
}
