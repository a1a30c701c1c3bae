// All that is known of a project before it has a program: its packages, its configs, and where imports lead.
import { hash } from 'node:crypto';
import type { API } from 'typescript/sync';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { Aliases } from '../apps/aliases.ts';
import { findApps, type FoundApps } from '../apps/index.ts';
import { AutoImports } from '../auto-imports/index.ts';
import { importScopes } from '../auto-imports/scopes.ts';
import { Configs } from './configs.ts';
import { ImportMaps } from './deno.ts';
import type { Libraries } from './libraries.ts';
import { Packages } from './packages.ts';
import { ImportResolver } from './resolver.ts';
import type { SourceTree } from './source-tree.ts';

export interface ProjectParts {
  packages: Packages;
  configs: Configs;
  libraries: Libraries;
  resolver: ImportResolver;
  apps: FoundApps;
  autoImports: AutoImports;
  /** Of the configs that could not be read in full. */
  warnings: string[];
}

export function readProject(api: API, scan: WorkspaceScan, tree: SourceTree, libraries: Libraries): ProjectParts {
  const warnings: string[] = [];
  const configFiles = scan.configFiles.map((file) => file.path);
  const packages = new Packages(tree, configFiles, warnings);
  const configs = new Configs(api, tree, packages, configFiles, warnings);
  const apps = findApps(api, scan, tree, packages);
  const importMaps = new ImportMaps(tree, configFiles, warnings);
  const hubOf = (folder: string): string | undefined => autoImports.declarationsFor(folder);
  const resolver = new ImportResolver({ tree, configs, packages, libraries, apps, importMaps, hubOf });
  const autoImports: AutoImports = new AutoImports({ api, tree, packages, resolver, apps });
  return { packages, configs, libraries, resolver, apps, autoImports, warnings };
}

/**
 * Tools' configs reach the facts only as the applications' folders, as aliases and as automatic imports. The version
 * that a manifest asks for reaches them as Nuxt's folders, and as TypeScript's defaults.
 */
export function resolutionDigest({ apps, packages, configs }: ProjectParts): string {
  const parts = [apps.nuxt, apps.svelteKit, new Aliases(apps, packages).tables, importScopes(apps, packages)];
  const defaults = configs.all.map(({ hasOldDefaults }) => hasOldDefaults);
  return hash('sha1', JSON.stringify([parts, packages.essentials, defaults]), 'base64');
}
