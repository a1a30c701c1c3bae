// The folders that a written path may start from.
import { baseName, folderOf } from '../../../model/paths.ts';
import { joinPath } from '../../projects/source-tree.ts';
import type { Layout } from '../layout.ts';
import { type Base, fixedBase, ownBase } from './references.ts';

const ROOT_VARIABLE = /^(?:<rootDir>|\$\{(?:configDir|workspaceFolder|workspaceRoot)\}|\{projectRoot\}|\$PWD)\//;

const TOOL_CONFIG = /[.-](?:config|conf|workspace)\.(?:[\w-]+\.)?\w+$|^\.\w+rc\.|^(?:gulp|knex|grunt)file\./i;

export function isToolConfig(file: string): boolean {
  return TOOL_CONFIG.test(baseName(file)) || /(?:^|\/)\.storybook\//.test(file);
}

export function homeOf(layout: Layout, file: string): string {
  return layout.packageOf(file)?.folder ?? '';
}

/** As a bundler or a browser reads a URL or a glob. */
export function urlBases(layout: Layout, file: string, text: string): Base[] {
  const [folder, home] = [folderOf(file), homeOf(layout, file)];
  if (text.startsWith('/')) {
    const roots = [home, folder, joinPath(home, 'public'), joinPath(home, 'static')];
    return roots.map((root) => fixedBase(root, '/'));
  }
  // To webpack's loaders, `~` says that an alias follows.
  const aliases = [...layout.resolver.aliasesIn(folder), ['@/*', joinPath(home, 'src/*')]]
    .filter(([pattern = '', place = '']) => pattern.endsWith('/*') && place.endsWith('*'))
    .flatMap(([pattern = '', place = '']) =>
      ['', '~'].map((mark) => fixedBase(joinPath(place.slice(0, -1)), mark + pattern.slice(0, -1))),
    )
    .filter(({ prefix }) => text.startsWith(prefix));
  return aliases.length > 0 ? aliases : [ownBase(folder)];
}

/** As a tool reads it: from the file that has it, or from where the tool is started. */
export function toolBases(layout: Layout, file: string, text: string): Base[] {
  const prefix = ROOT_VARIABLE.exec(text)?.[0] ?? (text.startsWith('/') ? '/' : '');
  const folder = folderOf(file);
  const others = [...new Set([homeOf(layout, file), ''])].filter((it) => it !== folder);
  return [ownBase(folder, prefix), ...others.map((it) => fixedBase(it, prefix))];
}
