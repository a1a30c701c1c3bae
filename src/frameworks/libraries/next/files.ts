// What a file is to Next.js, going by its path.
import { posix } from 'node:path';
import type { FlowReader } from '../../../flow/api.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import { urlOf } from '../../families/routing/exported.ts';

type Role =
  | { kind: 'route' | 'api'; path: string }
  | { kind: 'middleware' | 'instrumentation' | 'config' | 'page' | 'other' };

const CONFIG = /(?:^|\/)next\.config\.\w+$/;
const APP_FILES =
  /^(?:page|layout|template|loading|error|global-error|not-found|global-not-found|forbidden|unauthorized|default|sitemap|robots|manifest|(?:apple-)?icon\d*|(?:opengraph|twitter)-image\d*)$/;

export interface ApplicationFile {
  root: string;
  role: Role;
}

/** Those outside tests, by path. */
export function applicationFiles(project: ProjectInfo, flow: FlowReader): Map<string, ApplicationFile> {
  const roots = applicationRoots(project, flow.files());
  const files = new Map<string, ApplicationFile>();
  for (const path of flow.files()) {
    const root = flow.unit(path)?.isTest ? undefined : roots.find((folder) => path.startsWith(folder));
    if (root !== undefined) files.set(path, { root, role: roleOf(path.slice(root.length)) });
  }
  return files;
}

/** The folders of the project's applications, each with a closing `/` unless it is the root. The deepest come first. */
function applicationRoots({ manifests }: ProjectInfo, files: Iterable<string>): string[] {
  const roots = new Set<string>();
  for (const [folder, { dependencies, devDependencies }] of manifests) {
    const usesNext = [dependencies, devDependencies].some(
      (list) => typeof list === 'object' && list !== null && 'next' in list,
    );
    if (usesNext) roots.add(folder === '' ? '' : `${folder}/`);
  }
  for (const file of files) if (CONFIG.test(file)) roots.add(file.slice(0, file.lastIndexOf('/') + 1));
  return [...roots].toSorted((a, b) => b.length - a.length);
}

/** `file` is relative to its application's root. */
function roleOf(file: string): Role {
  const [top, ...rest] = file
    .replace(/^src\//, '')
    .slice(0, -posix.extname(file).length)
    .split('/');
  const name = rest.at(-1);
  if (name === undefined) {
    if (top === 'middleware' || top === 'proxy') return { kind: 'middleware' };
    if (top === 'instrumentation' || top === 'instrumentation-client') return { kind: 'instrumentation' };
    return { kind: top === 'next.config' ? 'config' : top === 'mdx-components' ? 'page' : 'other' };
  }
  if (top === 'pages') {
    return rest[0] === 'api'
      ? { kind: 'api', path: urlOf(name === 'index' ? rest.slice(0, -1) : rest) }
      : { kind: 'page' };
  }
  const folders = rest.slice(0, -1);
  if (top !== 'app' || folders.some((folder) => folder.startsWith('_'))) return { kind: 'other' };
  if (name === 'route')
    return { kind: 'route', path: urlOf(folders.filter((folder) => !/^(?:\(.*\)|@.*)$/.test(folder))) };
  return { kind: APP_FILES.test(name) ? 'page' : 'other' };
}
