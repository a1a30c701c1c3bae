import type { Apps } from '../../model/apps.ts';
import { folderOf } from '../../model/paths.ts';
import { configuredTool } from '../../workspace/config-files.ts';

/** A tool's config in each folder that has one. Of several, the one with the plainest name. */
export function configsByFolder(configs: Apps['configs'], tool: string): Map<string, string> {
  const paths = [...configs.keys()].filter((path) => configuredTool(path) === tool);
  return new Map(paths.sort((a, b) => b.length - a.length).map((path) => [folderOf(path), path]));
}
