// What a component is called in the label of an entry point.
import { baseName } from '../../../model/paths.ts';

const ROUTE_FILE = /(?:^|\/)(?:routes|app)\/(.+)\/\+?(?:page|layout)(?:@[^/]*)?\.\w+$/;
const GROUP = /^\(.*\)$/;

/** Where files are routes, every component is a `Page` or a `Layout`, and only its folder tells which. */
export function componentLabel(name: string, path: string): string {
  const folders = /^(?:Page|Layout|default)$/.test(name) ? ROUTE_FILE.exec(path)?.[1]?.split('/') : undefined;
  const url = folders?.filter((folder) => !GROUP.test(folder)).join('/');
  if (!url) return name;
  return `${/^\+?layout/.test(baseName(path)) ? 'Layout' : 'Page'} /${url}`;
}
