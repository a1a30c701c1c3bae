import { type Apps, type ConfigValue, listAt, valueAt } from '../../model/apps.ts';
import { folderOf } from '../../model/paths.ts';
import { configuredTool } from '../../workspace/config-files.ts';

/** A tool's config in each folder that has one. Of several, the one with the plainest name. */
export function configsByFolder(configs: Apps['configs'], tool: string): Map<string, string> {
  const paths = [...configs.keys()].filter((path) => configuredTool(path) === tool);
  return new Map(paths.sort((a, b) => b.length - a.length).map((path) => [folderOf(path), path]));
}

/** The options of each use of a package's plugin. */
export function pluginOptions(config: ConfigValue, packageName: string): ConfigValue[] {
  const holders = [config, valueAt(config, 'vite'), valueAt(config, 'configureWebpack')];
  return holders
    .flatMap((holder) => listAt(holder, 'plugins'))
    .filter((plugin) => {
      const specifier = valueAt(plugin, '$call');
      return typeof specifier === 'string' && `${specifier}/`.startsWith(`${packageName}/`);
    })
    .map((plugin) => listAt(plugin, '$args')[0] ?? {});
}
