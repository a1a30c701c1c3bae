// Finds a framework's applications in a project, and reads their settings.
import { posix } from 'node:path';
import type { FlowBuilder, Unit } from '../../../flow/api.ts';
import { type ConfigValue, listAt, valueAt } from '../../../model/apps.ts';
import { isDeclaration, withoutExtension } from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import type { AppFolder, Application, FileRouting, Summary } from './rows.ts';

/** The deepest come first. */
export function rootsOf(routing: FileRouting, project: ProjectInfo, paths: readonly string[]): string[] {
  const depending = [...project.manifests].filter(([, manifest]) => dependsOn(manifest, routing.packages));
  const roots = routing.roots?.(project) ?? [
    ...depending.map(([folder]) => folder),
    ...paths.filter((path) => isConfig(routing, path)).map(folderOf),
  ];
  return [...new Set(roots)].toSorted((a, b) => b.length - a.length);
}

export function applicationAt(
  root: string,
  routing: FileRouting,
  project: ProjectInfo,
  builder: FlowBuilder,
): Application {
  const flow = builder.read;
  const paths = flow.files().filter((path) => !flow.unit(path)?.isTest && !isDeclaration(path));
  return {
    ...folderAt(root, routing, project, paths),
    flow,
    summaryOf: <Data>(summary: Summary<Data>, path: string) => builder.shared<Data>(summary, path).items[0],
  };
}

export function folderAt(root: string, routing: FileRouting, project: ProjectInfo, paths: string[]): AppFolder {
  const configs = [...project.apps.configs].filter(([path]) => isConfig(routing, path) && folderOf(path) === root);
  const setting = (name: string): ConfigValue[] => configs.flatMap(([, config]) => settingIn(config, name.split('.')));
  return {
    root,
    project,
    setting,
    text: (name) => setting(name).find((value) => typeof value === 'string'),
    filesIn(folder) {
      const prefix = prefixOf(root, folder);
      return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    },
  };
}

export function summarise(flow: FlowBuilder, unit: Unit, summary: Summary<unknown>): void {
  if (summary.concerns?.(unit) === false) return;
  flow.whenSettled(() => {
    const data = summary.of(flow.read, unit.path);
    if (data !== undefined) flow.shared(summary, unit.path).add(data);
  });
}

/** What the paths of the files under a folder start with. */
export function prefixOf(root: string, folder: string): string {
  const prefix = posix.join('.', root, folder, '/');
  return prefix === './' ? '' : prefix;
}

function dependsOn({ dependencies, devDependencies }: Record<string, unknown>, packages: string[]): boolean {
  return [dependencies, devDependencies].some(
    (list) => typeof list === 'object' && list !== null && packages.some((name) => name in list),
  );
}

function isConfig({ config }: FileRouting, path: string): boolean {
  return config?.test(withoutExtension(baseName(path))) ?? false;
}

/** A plugin's wrapper is taken to pass on the settings that it is given. */
function settingIn(config: ConfigValue, keys: string[]): ConfigValue[] {
  if (valueAt(config, '$call') === undefined) return listAt(config, ...keys);
  return listAt(config, '$args').flatMap((given) => settingIn(given, keys));
}
