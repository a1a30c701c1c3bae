import { type API, ModuleResolutionKind, type ParsedCommandLine } from 'typescript/sync';
import { folderOf } from '../../model/paths.ts';
import { hasOldDefaults } from './compiler-version.ts';
import { type Packages, splitSpecifier } from './packages.ts';
import { asRecord, lookUp, targetsOf } from './patterns.ts';
import { joinPath, type SourceTree } from './source-tree.ts';

/** What matters of a tsconfig or jsconfig. Every path but `fileName` is relative to the project root. */
export interface Tsconfig {
  path: string;
  fileName: string;
  folder: string;
  files: string[];
  references: string[];
  paths: Record<string, string[]>;
  baseUrl: string | undefined;
  rootDirs: string[];
  rootDir: string | undefined;
  outDirs: string[];
  moduleSuffixes: string[] | undefined;
  types: string[] | undefined;
  strictNullChecks: boolean;
  jsxImportSource: string | undefined;
  /** The conditions that it adds to those of every import. */
  customConditions: string[];
  isForBundler: boolean;
  /** As written in it and its bases, with absolute paths. */
  options: Record<string, unknown>;
  /** Its project's TypeScript is older than 6. */
  hasOldDefaults: boolean;
  /** What `strict` comes to, stated or not. */
  strict: boolean;
  /** It builds on one that a framework generates, and that is not there yet. What that would say is known without it. */
  awaitsFramework: boolean;
  /** It is not valid JSON. */
  isBroken: boolean;
  problems: string[];
}

const BASE_NOT_FOUND = 6053;
const CANNOT_READ = 5083;
const CIRCULAR_BASE = 18000;
const BASE_PROBLEMS = [BASE_NOT_FOUND, CANNOT_READ, CIRCULAR_BASE];
const FIRST_SEMANTIC_ERROR = 2000;
const OF_A_FRAMEWORK = /(?:^|['/])(?:\.(?:nuxt|nitro|svelte-kit)|astro\/tsconfigs)\//;

/** Reading runs no code: the compiler only follows `extends` and lists the files that match. */
export function readTsconfig(api: API, tree: SourceTree, packages: Packages, path: string): Tsconfig {
  const fileName = tree.absolute(path);
  const folder = folderOf(path);
  const parsed = parseWithWorkspaceBases(api, tree, packages, path);
  const { options } = parsed;
  const relative = (value: unknown): string | undefined =>
    typeof value === 'string' ? tree.relative(value) : undefined;
  // The compiler reports these two, though its types leave them out.
  const { baseUrl, pathsBasePath } = asRecord(options);
  const pathsBase = relative(baseUrl) ?? relative(pathsBasePath) ?? folder;
  const anchor = (target: string): string =>
    /^(?:[A-Za-z]:)?\//.test(target) ? tree.relative(target) : joinPath(pathsBase, target.replaceAll('\\', '/'));
  const paths = Object.entries(options.paths ?? {}).map(([key, to]) => [key, targetsOf(to).map(anchor)] as const);
  const isOld = hasOldDefaults(tree, packages, folder);
  // A base that is not installed is nearly always a strict one.
  const strict = options.strict ?? (!isOld || lacksBase(parsed));
  const fault = syntaxFault(api, tree, fileName, parsed);
  const baseProblems = parsed.errors.filter(({ code }) => BASE_PROBLEMS.includes(code)).map(({ text }) => text);
  const problem = fault ?? baseProblems.find((text) => !OF_A_FRAMEWORK.test(text));
  const references = (parsed.projectReferences ?? [])
    .map((reference) => tree.relative(reference.path))
    .map((target) => (target.endsWith('.json') ? target : joinPath(target, 'tsconfig.json')));
  return {
    path,
    fileName,
    folder,
    files: (parsed.fileNames ?? []).map((file) => tree.relative(file)),
    references,
    paths: Object.fromEntries(paths),
    baseUrl: relative(baseUrl),
    rootDirs: (options.rootDirs ?? []).map((it) => tree.relative(it)),
    rootDir: relative(options.rootDir),
    outDirs: [options.outDir, options.declarationDir].flatMap((it) => relative(it) ?? []),
    moduleSuffixes: options.moduleSuffixes?.length ? options.moduleSuffixes : undefined,
    types: options.types,
    strictNullChecks: options.strictNullChecks ?? strict,
    jsxImportSource: options.jsxImportSource,
    customConditions: options.customConditions ?? [],
    isForBundler: options.moduleResolution === ModuleResolutionKind.Bundler,
    options: asRecord(options),
    hasOldDefaults: isOld,
    strict,
    awaitsFramework: [...baseProblems, ...references.filter((it) => tree.findOnDisk(it) === undefined)].some((it) =>
      OF_A_FRAMEWORK.test(it),
    ),
    isBroken: fault !== undefined,
    // Options that this compiler has dropped or never knew are no problem: the user's own compiler accepts them.
    problems: problem === undefined ? [] : [`${problem} What could be read of it is used.`],
  };
}

/** The compiler reads a tsconfig and its bases from the disk, so what a move rewrites in them is done here again. */
export function relocated(config: Tsconfig, tree: SourceTree): Tsconfig {
  const place = (path: string): string => tree.relocated(path);
  const path = place(config.path);
  const paths = Object.entries(config.paths).map(
    ([key, to]) => [key, to.map((it) => tree.relocated(it, !key.includes('*')))] as const,
  );
  return {
    ...config,
    path,
    fileName: tree.absolute(path),
    folder: folderOf(path),
    files: config.files.map(place),
    references: config.references.map(place),
    paths: Object.fromEntries(paths),
    baseUrl: config.baseUrl && place(config.baseUrl),
    rootDirs: config.rootDirs.map(place),
    rootDir: config.rootDir && place(config.rootDir),
    outDirs: config.outDirs.map(place),
  };
}

/** A base such as `@repo/tsconfig/base.json` lives in the workspace, but the compiler finds it only once installed. */
function parseWithWorkspaceBases(api: API, tree: SourceTree, packages: Packages, path: string): ParsedCommandLine {
  const configFileName = tree.absolute(path);
  const parsed = parseIfReadable(api, configFileName);
  if (!lacksBase(parsed)) return parsed;

  const seen = new Set<string>();
  const found = new Map<string, string>();
  function follow(file: string): void {
    if (seen.has(file)) return;
    seen.add(file);
    for (const base of targetsOf(asRecord(api.readConfigFile(tree.absolute(file)).config).extends)) {
      const isRelative = base.startsWith('.');
      const target = isRelative ? joinPath(folderOf(file), base) : findWorkspaceBase(packages, folderOf(file), base);
      if (target === undefined) continue;
      const next = target.endsWith('.json') ? target : `${target}.json`;
      follow(next);
      if (!isRelative) found.set(base, tree.absolute(next));
    }
  }
  follow(path);
  if (found.size === 0) return parsed;

  const json = asRecord(api.readConfigFile(configFileName).config);
  const own = targetsOf(json.extends);
  const inherited = [...found].filter(([name]) => !own.includes(name)).map(([, file]) => file);
  const bases = [...inherited, ...own.map((name) => found.get(name) ?? name)];
  const again = api.parseJsonConfigFileContent({ ...json, extends: bases }, { configFileName });
  const errors = again.errors.filter(({ text }) => ![...found.keys()].some((name) => text.includes(`'${name}'`)));
  return { ...again, errors };
}

/** One that has gone since the scan, as in a branch switch, counts as empty. `syntaxFault` reports it. */
function parseIfReadable(api: API, configFileName: string): ParsedCommandLine {
  try {
    return api.parseConfigFile(configFileName);
  } catch (error) {
    if (!api.readConfigFile(configFileName).error) throw error;
    return api.parseJsonConfigFileContent({}, { configFileName });
  }
}

function findWorkspaceBase(packages: Packages, folder: string, specifier: string): string | undefined {
  const { name, subpath } = splitSpecifier(specifier);
  const owner = packages.find(folder, name);
  if (!owner) return undefined;
  const exported = lookUp(asRecord(owner.manifest.exports), subpath ? `./${subpath}` : '.')?.targets[0];
  return joinPath(owner.folder, exported ?? (subpath || 'tsconfig.json'));
}

function lacksBase({ errors }: ParsedCommandLine): boolean {
  return errors.some(({ code }) => code === BASE_NOT_FOUND);
}

/** Of the tsconfig itself, or of a base. */
function syntaxFault(api: API, tree: SourceTree, fileName: string, { errors }: ParsedCommandLine): string | undefined {
  const own = api.readConfigFile(fileName).error;
  if (own) return own.text;
  const inBase = errors.find((it) => it.code < FIRST_SEMANTIC_ERROR && it.fileName && it.fileName !== fileName);
  return inBase && `In its base ${tree.relative(inBase.fileName ?? '')}: ${inBase.text}`;
}
