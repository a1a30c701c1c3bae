// A tsconfig's options as the project's own `tsc` takes them, said in the terms of the compiler that is bundled.
import type { RawCompilerOptions } from 'typescript/proto';
import { ModuleKind, ModuleResolutionKind, ScriptTarget } from 'typescript/sync';
import { joinPath, type SourceTree } from './source-tree.ts';
import type { Tsconfig } from './tsconfig.ts';

/** Those that decide which code is an error, whatever the platform. */
const CHECKS = `noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply
  strictPropertyInitialization strictBuiltinIteratorReturn useUnknownInCatchVariables exactOptionalPropertyTypes
  noUncheckedIndexedAccess noImplicitReturns noImplicitOverride noFallthroughCasesInSwitch
  noPropertyAccessFromIndexSignature noUnusedLocals noUnusedParameters allowUnreachableCode allowUnusedLabels
  verbatimModuleSyntax isolatedModules erasableSyntaxOnly experimentalDecorators useDefineForClassFields
  moduleDetection`.split(/\s+/);

const PLATFORM =
  `target module lib noLib types typeRoots jsx jsxFactory jsxFragmentFactory jsxImportSource reactNamespace
  rootDirs moduleSuffixes customConditions resolveJsonModule resolvePackageJsonExports resolvePackageJsonImports
  allowImportingTsExtensions rewriteRelativeImportExtensions allowArbitraryExtensions allowUmdGlobalAccess
  noUncheckedSideEffectImports preserveSymlinks preserveConstEnums emitDecoratorMetadata isolatedDeclarations
  skipLibCheck checkJs`.split(/\s+/);

const ES5 = 1;
const NODE10 = 2;

export function checksOf(config: Tsconfig): RawCompilerOptions {
  return { strict: config.strict, ...stated(config, CHECKS) };
}

/** Resolution before Node 16's reads no `exports` and no `imports`. */
export function readsExports(config: Tsconfig): boolean {
  const { moduleResolution, module, resolvePackageJsonExports } = config.options;
  if (resolvePackageJsonExports === false) return false;
  if (typeof moduleResolution === 'number') return moduleResolution > NODE10;
  return !config.hasOldDefaults || Number(module) >= Number(ModuleKind.Node16);
}

export function ownOptions(tree: SourceTree, config: Tsconfig): RawCompilerOptions {
  const options = {
    ...(config.hasOldDefaults && oldDefaults(config)),
    ...checksOf(config),
    ...stated(config, PLATFORM),
  };
  return {
    ...options,
    ...languageOf(options),
    ...resolutionOf(config, options),
    paths: pathsOf(tree, config),
    configFilePath: config.fileName,
    declaration: config.options.declaration === true || config.options.composite === true,
    // An import of a name that a script lacks fails when it runs, even where `tsc` would not look.
    allowJs: true,
    noEmit: true,
  };
}

function stated({ options }: Tsconfig, names: string[]): RawCompilerOptions {
  return Object.fromEntries(names.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])));
}

function oldDefaults(config: Tsconfig): RawCompilerOptions {
  const { module, target = ES5 } = config.options;
  const forNode = module === ModuleKind.NodeNext ? ScriptTarget.ESNext : ScriptTarget.ES2022;
  return {
    target: isNodeFormat(module) ? forNode : (ES5 as ScriptTarget),
    module: Number(target) <= ES5 ? ModuleKind.CommonJS : ModuleKind.ES2015,
    types: ['*'],
    noUncheckedSideEffectImports: false,
  };
}

/** The bundled compiler has dropped ES5 as a target, but still has its library. */
function languageOf({ target, lib }: RawCompilerOptions): RawCompilerOptions {
  if (target === undefined || Number(target) > ES5) return {};
  return { target: ScriptTarget.ES2015, lib: lib ?? ['lib.es5.d.ts', 'lib.dom.d.ts'] };
}

/** It has dropped `node10` too, which a bundler's resolution equals once it reads no `exports`. */
function resolutionOf(config: Tsconfig, { module, resolveJsonModule }: RawCompilerOptions): RawCompilerOptions {
  if (isNodeFormat(module)) return {};
  const moduleResolution = ModuleResolutionKind.Bundler;
  if (readsExports(config) || config.isForBundler) return { moduleResolution };
  return {
    moduleResolution,
    resolvePackageJsonExports: false,
    resolvePackageJsonImports: false,
    resolveJsonModule: resolveJsonModule ?? false,
  };
}

function isNodeFormat(module: unknown): boolean {
  return Number(module) >= Number(ModuleKind.Node16) && Number(module) <= Number(ModuleKind.NodeNext);
}

/** And `baseUrl`, which is a last pattern that matches everything. */
function pathsOf(tree: SourceTree, { paths, baseUrl }: Tsconfig): Record<string, string[]> {
  const all = baseUrl === undefined ? paths : { ...paths, '*': [...(paths['*'] ?? []), joinPath(baseUrl, '*')] };
  return Object.fromEntries(Object.entries(all).map(([key, to]) => [key, to.map((it) => tree.absolute(it))]));
}
