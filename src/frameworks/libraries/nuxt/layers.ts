// The layers of a Nuxt or Nitro application, and what their configs say.
import { posix } from 'node:path';
import { valueAt } from '../../../model/apps.ts';
import type { ConfigValue, NuxtApp, NuxtLayer } from '../../../model/apps.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import type { AppFolder } from '../../families/file-routes/rows.ts';

export function rootsOfKind(kind: NuxtApp['kind']): (project: ProjectInfo) => string[] {
  return ({ apps }) => apps.nuxt.filter((app) => app.kind === kind).map(({ root }) => root);
}

/** Highest priority first. */
export function layersOf({ project, root }: AppFolder): NuxtLayer[] {
  return project.apps.nuxt.find((app) => app.root === root)?.layers ?? [];
}

/** A folder of each layer, relative to the application's root. */
export function inLayers(app: AppFolder, folder: (layer: NuxtLayer) => string): string[] {
  return layersOf(app).map((layer) => posix.relative(`/${app.root}`, `/${folder(layer)}`));
}

export function configOf({ project }: AppFolder, { configFile }: NuxtLayer): ConfigValue {
  return project.apps.configs.get(configFile ?? '');
}

/** What the first layer that has the setting says. */
export function settingOf(app: AppFolder, ...keys: string[]): ConfigValue {
  return layersOf(app)
    .map((layer) => valueAt(configOf(app, layer), ...keys))
    .find((value) => value !== undefined);
}

export function textOf(value: ConfigValue): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
