// Finds the project's applications, and reads the configs of their tools.
import type { API } from 'typescript/sync';
import type { Apps } from '../../model/apps.ts';
import { folderOf } from '../../model/paths.ts';
import { configuredTool } from '../../workspace/config-files.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { ConfigReader } from '../configs/read.ts';
import type { Packages } from '../projects/packages.ts';
import type { SourceTree } from '../projects/source-tree.ts';
import { findNuxtApps } from './nuxt.ts';
import { findSvelteKitApps } from './sveltekit.ts';

export interface FoundApps extends Apps {
  /** The files that the configs' values came from. */
  sources: string[];
}

export function findApps(api: API, scan: WorkspaceScan, tree: SourceTree, packages: Packages): FoundApps {
  const reader = new ConfigReader(api, tree);
  // The tests of a tool may hold hundreds of configs.
  const paths = scan.configFiles
    .map(({ path }) => path)
    .filter((path) => configuredTool(path) !== undefined && !isConventionalTest(`${folderOf(path)}/_`));
  const configs = new Map(paths.map((path) => [path, reader.valueOf(path, homeOf(path, packages))]));
  return {
    nuxt: findNuxtApps(configs, packages, scan),
    svelteKit: findSvelteKitApps(configs, packages),
    configs,
    sources: [...reader.read],
  };
}

/** Where the tool of a config is started. Those of webpack are often kept in a folder of their own. */
export function homeOf(config: string, packages: Packages): string {
  const folder = folderOf(config);
  return configuredTool(config) === 'webpack' ? (packages.around(folder)[0]?.folder ?? folder) : folder;
}
