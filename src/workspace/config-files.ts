import path from 'node:path';
import { SOURCE_EXTENSION } from '../model/extensions.ts';
import { folderOf } from '../model/paths.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import { isDocument } from './file-kinds.ts';
import { installStamps } from './installs.ts';
import { isDenoConfig, isManifest } from './manifests.ts';
import { readOnce } from './readings.ts';
import { enclosingFolders, isRepositoryTop, readOptional } from './repository.ts';
import { TsconfigTexts } from './tsconfig-texts.ts';
import type { Listing } from './walk.ts';

export interface ConfigFiles {
  /** Some may not exist, and some lie above the root. */
  paths: string[];
  /** Folders that a tsconfig emits to. */
  outputFolders: string[];
}

const TSCONFIG = /(?:^|\/)[jt]sconfig[^/]*\.json$/;
const WORKSPACE_FILE = /(?:^|\/)(?:pnpm-workspace\.yaml|lerna\.json|import_map\.json)$/;
const TOOLS = 'nuxt nitro svelte vite vitest astro next react-router remix rspack rsbuild vue craco metro babel';
const WEBPACK_ENDING = String.raw`(?:\.[\w-]+)?\.(?:config|conf|common|base|dev|prod)(?:\.[\w-]+){0,3}`;
const TOOL_CONFIG = new RegExp(
  String.raw`(?:^|/)(?:(?:(?:electron\.)?(${TOOLS.replaceAll(' ', '|')})(?:\.[\w-]+)?\.config(?:\.[\w-]+)?|(webpack)${WEBPACK_ENDING}|\.(babel)rc)${SOURCE_EXTENSION}|\.(babel)rc(?:\.json)?|(babel)\.config\.json)$`,
);

/** The framework or bundler whose config a file is, among those that are read. */
export function configuredTool(file: string): string | undefined {
  return TOOL_CONFIG.exec(file)?.slice(1).find(Boolean);
}

/** The file that a Deno config takes its imports from. */
export function importMapsNamedBy(root: string, config: string): string[] {
  const [, named] =
    /^(?!\s*\/\/).*"importMap"\s*:\s*"([^":]+)"/m.exec(readOptional(path.join(root, config)) ?? '') ?? [];
  return named === undefined ? [] : [path.posix.join(folderOf(config), named)];
}

/**
 * Everything that can change how imports resolve, types check or rules match. This runs before every query, so a tsconfig is
 * searched and not parsed: watching one file too many does no harm.
 */
export function findConfigFiles(root: string, { files, installs }: Listing, read = readOnce): ConfigFiles {
  const jsonFiles = files.filter((file) => file.endsWith('.json'));
  const tsconfigs = new Set(jsonFiles.filter((file) => TSCONFIG.test(file)));
  const above = read(() => foldersAbove(root));
  if (!tsconfigs.has('tsconfig.json') && !tsconfigs.has('jsconfig.json')) {
    for (const folder of above) tsconfigs.add(`${folder}/tsconfig.json`).add(`${folder}/jsconfig.json`);
  }

  const reader = new TsconfigTexts(root, jsonFiles, read);
  // A set's iterator also visits what the loop adds, so chains of `extends` are followed to their end.
  for (const tsconfig of tsconfigs) for (const other of reader.filesNamedBy(tsconfig)) tsconfigs.add(other);
  const outputFolders = reader.outputFolders([...tsconfigs]);

  const manifests = [
    ...files.filter((file) => isManifest(file) || WORKSPACE_FILE.test(file) || TOOL_CONFIG.test(file)),
    ...files.filter(isDenoConfig).flatMap((file) => read(() => importMapsNamedBy(root, file), `${root}/${file}`)),
    ...above.map((it) => `${it}/package.json`),
  ];
  const stamps = [...installs, ...above.map((it) => `${it}/node_modules`)].flatMap((it) =>
    read(() => installStamps(root, it), `${root}/${it}`),
  );
  const paths = new Set([SETTINGS_FILE, ...tsconfigs, ...manifests, ...stamps, ...files.filter(isDocument)]);
  return { paths: [...paths].sort(), outputFolders };
}

/** `..`, `../..` and so on, up to the top of the repository if there is one. */
function foldersAbove(root: string): string[] {
  const folders = enclosingFolders(root);
  if (!folders.some(isRepositoryTop)) return [];
  return folders.slice(1).map((folder) => path.relative(root, folder).replaceAll(path.sep, '/'));
}
