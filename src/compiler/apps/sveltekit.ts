import {
  type Apps,
  configPath,
  type ConfigValue,
  type SvelteKitApp,
  valueAt,
  pluginOptions,
} from '../../model/apps.ts';
import { withoutExtension } from '../../model/extensions.ts';
import type { Packages } from '../projects/packages.ts';
import { joinPath } from '../projects/source-tree.ts';
import { configsByFolder } from './configs.ts';

const KIT = '@sveltejs/kit';

export function findSvelteKitApps(configs: Apps['configs'], packages: Packages): SvelteKitApp[] {
  const own = configsByFolder(configs, 'svelte');
  const vite = configsByFolder(configs, 'vite');
  const configured = [...own].filter(([, file]) => valueAt(configs.get(file), 'kit') !== undefined);
  const roots = new Set([...packages.dependingOn(KIT), ...configured.map(([folder]) => folder)]);
  return [...roots].sort().map((root) => {
    const configFile = own.get(root) ?? vite.get(root);
    return { root, configFile, files: filesOf(root, valueAt(kitOptions(configs, configFile), 'files')) };
  });
}

/** They are under `kit` in Svelte's config, or else given to the plugin in Vite's. */
export function kitOptions(configs: Apps['configs'], configFile: string | undefined): ConfigValue {
  const config = configs.get(configFile ?? '');
  return valueAt(config, 'kit') ?? pluginOptions(config, KIT)[0];
}

function filesOf(root: string, files: ConfigValue): SvelteKitApp['files'] {
  const src = configPath(root, valueAt(files, 'src')) ?? joinPath(root, 'src');
  const at = (usual: string, ...keys: string[]): string =>
    withoutExtension(configPath(root, valueAt(files, ...keys)) ?? joinPath(src, usual));
  return {
    lib: at('lib', 'lib'),
    routes: at('routes', 'routes'),
    params: at('params', 'params'),
    serviceWorker: at('service-worker', 'serviceWorker'),
    hooks: {
      server: at('hooks.server', 'hooks', 'server'),
      client: at('hooks.client', 'hooks', 'client'),
      universal: at('hooks', 'hooks', 'universal'),
    },
  };
}
