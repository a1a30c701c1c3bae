import type { RawCompilerOptions } from 'typescript/proto';
import { JsxEmit, ModuleKind, ModuleResolutionKind, ScriptTarget } from 'typescript/sync';
import { isDeclaration } from '../../model/extensions.ts';
import type { Configs } from './configs.ts';
import type { SourceTree } from './source-tree.ts';
import type { Tsconfig } from './tsconfig.ts';

export interface ProgramPlan {
  options: RawCompilerOptions;
  /** Its own files, and every declaration file, since any of those may declare globals. */
  files: string[];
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
export function planPrograms(tree: SourceTree, configs: Configs): Map<string, ProgramPlan> {
  const declarations = tree.paths.filter(isDeclaration);
  const unconfigured = { fileName: tree.absolute('tsconfig.json'), types: undefined };
  const plans = new Map<string, ProgramPlan>();

  function planFor(config: Tsconfig | undefined): ProgramPlan {
    const { strictNullChecks = true, jsxImportSource = 'react' } = config ?? {};
    const key = `${strictNullChecks} ${jsxImportSource}`;
    const options = { ...SHARED_OPTIONS, strictNullChecks, jsxImportSource };
    const plan = plans.get(key) ?? { options, files: [...declarations], configs: [] };
    plans.set(key, plan);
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
      const plan = (owner && byConfig.get(owner)) ?? fallback;
      if (!isDeclaration(path)) plan.files.push(path);
      return [path, plan];
    }),
  );
}
