// The conventions that turn the names of files into routes.
// Checked against @react-router/fs-routes 7.18.7, @remix-run/dev 1.19.3,
// remix-flat-routes 0.8.5 and react-router-auto-routes 0.8.4.
import { posix } from 'node:path';

export interface RouteNode {
  /** Relative to the project's root once it is part of a tree. A convention gives it as it got it. */
  file: string;
  /** The whole path, in React Router's syntax. */
  path: string;
  isIndex: boolean;
  /** A layout that adds nothing to the path is never what a request ends at. */
  isPathless: boolean;
  parent: RouteNode | undefined;
}

/** The characters that a package lets a project change. */
export interface Marks {
  parameter: string;
  /** It marks a folder of routes in remix-flat-routes, and one of other files in react-router-auto-routes. */
  folder: string;
}

interface Named {
  /** As they are written. */
  segments: string[];
  isIndex: boolean;
  /** The segments that a route nested in it starts with. Absent if it is no layout. */
  holds: string[] | undefined;
}

/** `stem` is a file's path under the folder of routes, without its extension. Undefined if it is no route. */
export type Convention = (stem: string, marks: Marks) => Named | undefined;

/** Remix 2 and `@react-router/fs-routes`: `notes.$id.tsx`, or `notes.$id/route.tsx`. */
export const flat: Convention = (stem) => {
  const [, name] = /^([^/]+)(?:\/(?:route|index))?$/.exec(stem) ?? [];
  if (name === undefined || name.startsWith('.')) return undefined;
  const segments = split(name);
  const isIndex = name.endsWith('_index');
  return { segments: isIndex ? segments.slice(0, -1) : segments, isIndex, holds: isIndex ? undefined : segments };
};

/** Remix 1: `notes/$id.tsx` is nested in `notes.tsx`, and `notes.$id.tsx` is not. Only `__` hides a segment. */
export const nested: Convention = (stem) => {
  const parts = stem.split('/').map((part) =>
    split(part)
      .map((name) => (name.startsWith('__') ? name : name.replace(/^_|_$/g, '[_]')))
      .join('/'),
  );
  const isIndex = /(?:^|\/)index$/.test(parts.at(-1) ?? '');
  if (!isIndex) return { segments: parts, isIndex, holds: parts };
  const last = parts.at(-1)?.replace(/\/?index$/, '') ?? '';
  return { segments: [...parts.slice(0, -1), ...(last === '' ? [] : [last])], isIndex, holds: undefined };
};

/** remix-flat-routes: as `flat`, and `notes+/$id.tsx` is `notes.$id.tsx`. */
export const hybrid: Convention = (stem, { folder }) => {
  const [own, holder] = [posix.basename(stem), posix.dirname(stem)];
  const isRoute = holder.endsWith(folder) || /^(?:index|route|layout|page|_.+|.+\.route)$/.test(own);
  if (holder !== '.' && (!isRoute || own.endsWith('.server'))) return undefined;
  const joined = stem.replaceAll(`${folder}/_.`, `_${folder}/`).replaceAll(`${folder}/`, '.');
  const name = joined.includes('/') && !joined.endsWith('.route') ? posix.dirname(joined) : joined;
  const segments = split(name);
  if (segments.at(-1) === 'route') segments.pop();
  if (/(?:^|\.)_?index(?:\/[^/]+)?$|\/_?index\//.test(joined))
    return { segments: segments.slice(0, -1), isIndex: true, holds: undefined };
  if (joined !== stem && segments.at(-1)?.startsWith('_')) segments.pop();
  return { segments, isIndex: false, holds: segments.length > 0 ? segments : undefined };
};

/** react-router-auto-routes: a folder is a segment, only `_layout` nests, and what starts with `+` is no route. */
export const automatic: Convention = (stem, { folder }) => {
  if (stem.endsWith('.server') || stem.split('/').some((part) => part.startsWith(folder))) return undefined;
  const segments = split(stem);
  const isIndex = /(?:^|[./])_?index(?:$|\/)/.test(stem);
  const isLayout = segments.at(-1) === '_layout';
  const special = stem.includes('/') ? /^_?route$/ : /^$/;
  while (special.test(segments.at(-1) ?? '.')) segments.pop();
  if (isIndex || isLayout) segments.pop();
  return { segments, isIndex, holds: isLayout ? segments : undefined };
};

/** The routes among `files`, with paths relative to where they are mounted. */
export function routesByName(files: string[], convention: Convention, marks: Marks): RouteNode[] {
  const found = files.flatMap((file) => {
    const named = file.endsWith('.d.ts') ? undefined : convention(file.slice(0, -posix.extname(file).length), marks);
    if (!named) return [];
    const { segments, isIndex } = named;
    const path = segments.flatMap((segment) => segment.split('/').flatMap((it) => pathOf(it, marks))).join('/');
    const isPathless = !isIndex && (segments.at(-1) ?? '_').startsWith('_');
    const node: RouteNode = { file, path, isIndex, isPathless, parent: undefined };
    return [{ ...named, node }];
  });
  const layouts = new Map(found.flatMap(({ holds, node }) => (holds ? [[JSON.stringify(holds), node] as const] : [])));
  for (const { segments, isIndex, node } of found) {
    for (let length = segments.length - (isIndex ? 0 : 1); length >= 0 && !node.parent; length--)
      node.parent = layouts.get(JSON.stringify(segments.slice(0, length)));
  }
  return found.map(({ node }) => node);
}

/** At each `.` and `/` that is not escaped by brackets. */
function split(name: string): string[] {
  return name.match(/(?:\[[^\]]*\]+|[^./])+/g) ?? [];
}

function pathOf(written: string, { parameter }: Marks): string[] {
  if (written.startsWith('_')) return [];
  const [, optional] = /^\((.*)\)_?$/.exec(written) ?? [];
  const name = optional ?? written.replace(/_$/, '');
  const marked = name === parameter ? '*' : name.startsWith(parameter) ? `:${name.slice(parameter.length)}` : name;
  return [marked.replace(/\[([^\]]*)\]/g, '$1') + (optional === undefined ? '' : '?')];
}
