// The parts of an application: its routes by the start of their paths, and all else by folder.
import { compareText, groupBy, perObject } from '../../model/collections.ts';
import type { Atlas, Entry } from './atlas.ts';

/** Such a segment says nothing about what a route is for. */
const PLUMBING = /^(?:api|rest|trpc|rpc|v\d+(?:\.\d+)*|[:*].*)$/i;
/** A prefix with more than this share of the routes is looked under, if they are many. */
const DOMINANT = { share: 0.7, routes: 12 };
const FOLDERS = { most: 12, smallest: 12 };

export interface Area {
  key: string;
  kind: 'routes' | 'folder';
  label: string;
  /** The folder that its files share. */
  folder: string;
  entries: Entry[];
}

/** The largest first. */
export const areasOf = perObject(({ entries }: Atlas): Area[] => {
  const hasPath = (entry: Entry): boolean => entry.evidence !== undefined && pathOf(entry) !== undefined;
  const areas = [...routeAreas(entries.filter(hasPath)), ...folderAreas(entries.filter((entry) => !hasPath(entry)))];
  return areas.sort((a, b) => b.entries.length - a.entries.length || compareText(a.label, b.label));
});

export function areaOf(atlas: Atlas, entry: Entry): Area | undefined {
  return areasOf(atlas).find(({ entries }) => entries.includes(entry));
}

function pathOf({ label }: Entry): string | undefined {
  return /^[A-Z]+ (\/[^?]*)/.exec(label)?.[1];
}

/** A tRPC procedure such as `/trpc/post.create` belongs to its router, `post`. */
function wordsOf(route: Entry): string[] {
  const path = pathOf(route) ?? '';
  return path.split(/\/t?rpc\//i.test(path) ? /[/.]/ : '/').filter((word) => word !== '' && !PLUMBING.test(word));
}

function routeAreas(routes: Entry[]): Area[] {
  const split = (some: Entry[], depth: number): [string, Entry[]][] =>
    [...groupBy(some, (route) => wordsOf(route).slice(0, depth).join('/'))].flatMap(([name, own]) => {
      const isDominant = own.length >= DOMINANT.routes && own.length > DOMINANT.share * routes.length;
      const parts = isDominant && own.some((route) => wordsOf(route).length > depth) ? split(own, depth + 1) : [];
      // Areas of one route each are no summary.
      return parts.length > 0 && parts.length <= own.length / 2 ? parts : [[name, own]];
    });
  return split(routes, 1).map(([name, entries]) => ({
    key: `routes:${name}`,
    kind: 'routes',
    label: `/${name}`,
    folder: folderOf(entries),
    entries,
  }));
}

/** Splits the fullest folder into its subfolders, while the areas stay few. */
function folderAreas(entries: Entry[]): Area[] {
  const waiting = entries.length > 0 ? [entries] : [];
  const settled: Entry[][] = [];
  for (let fullest = waiting.pop(); fullest; fullest = waiting.sort((a, b) => a.length - b.length).pop()) {
    const depth = startOf(fullest).length;
    const parts = [...groupBy(fullest, (entry) => foldersOf(entry)[depth]).values()];
    const hasRoom =
      fullest.length >= FOLDERS.smallest && settled.length + waiting.length + parts.length <= FOLDERS.most;
    if (parts.length > 1 && (hasRoom || fullest === entries)) waiting.push(...parts);
    else settled.push(fullest);
  }
  return settled.map((own) => {
    const start = startOf(own);
    const telling = start.filter((name) => !/^(?:src|lib|libs|apps|packages)$/.test(name));
    const folder = folderOf(own);
    const label = (telling.length > 2 ? [telling[0], telling.at(-1)] : telling).join(' · ') || start.at(-1);
    return { key: `folder:${folder}`, kind: 'folder', label: label ?? 'Top folder', folder, entries: own };
  });
}

function foldersOf({ file }: Entry): string[] {
  return file.split('/').slice(0, -1);
}

function folderOf(entries: Entry[]): string {
  return `${startOf(entries).join('/') || '.'}/`;
}

/** The folders that all their files are in. */
function startOf(entries: Entry[]): string[] {
  const [first = [], ...others] = entries.map(foldersOf);
  const end = first.findIndex((part, position) => others.some((other) => other[position] !== part));
  return end < 0 ? first : first.slice(0, end);
}
