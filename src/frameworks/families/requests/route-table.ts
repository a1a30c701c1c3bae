// Finds the routes that answer a request, as their servers would.
import { posix } from 'node:path';
import { HOLE } from '../../../flow/api.ts';
import { cached, groupBy } from '../../../model/collections.ts';
import type { Holder } from './rows.ts';

/** All that requests need of a route's entry point. It has no line, so moving a route routes no request again. */
export interface Served {
  label: string;
  file: string;
  rule: string;
  handlers: number[];
  middleware: number[];
}

type Routable = Omit<Served, 'middleware'>;

interface Route<Entry> {
  entry: Entry;
  method: string;
  path: string;
  segments: string[];
  /** The name of a form action. */
  action: string;
}

export const API_PREFIX = /^(?:api|v\d+)$/;
// How well a segment of a route fits, worst first.
const [ANY, PARAMETER, EXACT] = ['1', '2', '3'];

export class RouteTable<Entry extends Routable = Routable> {
  private readonly routes: Route<Entry>[];
  private readonly byLabel: Map<string, Entry[]>;
  private readonly packages: string[];
  private readonly answers = new Map<string, Entry[]>();

  /** `packages` are folders. */
  constructor(entries: readonly Entry[], packages: Iterable<string>) {
    this.byLabel = groupBy(entries, ({ label }) => label);
    this.packages = [...packages].toSorted((a, b) => b.length - a.length);
    this.routes = entries.flatMap((entry) => {
      const [, method, path = '', action = ''] = /^([A-Z]+) (\/[^?]*)(?:\?(.*))?$/.exec(entry.label) ?? [];
      return method ? { entry, method, path, segments: segmentsOf(path), action } : [];
    });
  }

  labelled(label: string, from: string): Entry[] {
    return this.nearest(this.byLabel.get(label) ?? [], from, (entry) => entry);
  }

  procedure(name: string, from: string): Entry[] {
    const found = this.routes.filter(
      ({ entry, segments }) => entry.rule.startsWith('trpc/') && segments.at(-1) === name,
    );
    return this.nearest(found, from, ({ entry }) => entry).map(({ entry }) => entry);
  }

  /** With `skipsPrefix`, the route may have a prefix such as `/api/v1` that the path lacks. */
  at(method: string, url: string, from: string, skipsPrefix = false): Entry[] {
    const key = JSON.stringify([method, url, this.packageOf(from), skipsPrefix]);
    return cached(this.answers, key, () => this.search(method, url, from, skipsPrefix));
  }

  private search(method: string, url: string, from: string, skipsPrefix: boolean): Entry[] {
    const [path = '', action = ''] = url.split('?');
    const segments = segmentsOf(path);
    const fitting = this.routes.flatMap((route) => {
      if (route.action !== action || !allows(route.method, method)) return [];
      const fit = fitOf(skipsPrefix ? withoutPrefix(route.segments, segments[0]) : route.segments, segments);
      // A route that takes everything, or holes that would fit anything, say nothing of where a request is meant to go.
      const isTelling =
        fit !== undefined &&
        (fit.includes(EXACT) || (!fit.includes(ANY) && !path.includes(HOLE) && !skipsPrefix && !isFile(path)));
      return isTelling && !(route.segments.at(-1) === '*' && isVague(segments))
        ? { route, fit: `${fit}${route.method === 'ALL' ? ANY : PARAMETER}` }
        : [];
    });
    const own = fitting.filter(({ route }) => this.packageOf(route.entry.file) === this.packageOf(from));
    const candidates = own.length > 0 ? own : fitting;
    const best = candidates.reduce((most, { fit }) => (fit > most ? fit : most), '');
    const chosen = this.nearest(
      candidates.filter(({ fit }) => fit === best),
      from,
      ({ route }) => route.entry,
    );
    const isAmbiguous = method.includes(HOLE) && new Set(chosen.map(({ route }) => route.method)).size > 1;
    return isAmbiguous ? [] : chosen.map(({ route }) => route.entry);
  }

  /** Whether some route's path starts with this segment. */
  startsWith(segment: string | undefined): boolean {
    return this.routes.some(({ segments }) => segments[0] === segment);
  }

  /** Whether a route has a part that is not known before its end, so that it may be anywhere. */
  hasUnplaced(): boolean {
    return this.routes.some(({ segments }) => segments.length > 1 && segments[0] === '*');
  }

  /** The paths of the pages that show a form, with a hole for each parameter. */
  pagesOf(holders: Holder[]): string[] {
    const clones = new Set(holders.map(({ clone }) => clone));
    const shown = this.routes.filter(({ entry }) => entry.handlers.some((clone) => clones.has(clone)));
    const shownBy = new Set(shown.flatMap(({ entry }) => entry.handlers));
    const modules = holders
      .filter(({ clone, isOutermost }) => isOutermost && !shownBy.has(clone))
      .map(({ file }) => moduleOf(file));
    const held = [...new Set(modules)].flatMap((module) => {
      const routes = this.routes.filter(({ entry }) => moduleOf(entry.file) === module);
      // A file that registers many routes is no route's module. An optional segment makes two paths.
      return new Set(routes.map(({ path }) => path)).size <= 2 ? routes : [];
    });
    return [...new Set([...shown, ...held].map(({ path }) => path.replace(/:\w+|\*/g, HOLE)))];
  }

  /** Those in the client's own package, or else those that share most of their folders with it. */
  private nearest<T>(found: T[], from: string, entryOf: (item: T) => Entry): T[] {
    const own = this.packageOf(from).split('/');
    const closeness = (item: T): number => {
      const other = this.packageOf(entryOf(item).file).split('/');
      const shared = own.findIndex((folder, index) => folder !== other[index]);
      return shared >= 0 ? shared : own.length + Number(own.length === other.length);
    };
    const most = Math.max(...found.map(closeness));
    return found.filter((item) => closeness(item) === most);
  }

  private packageOf(file: string): string {
    return this.packages.find((folder) => file.startsWith(`${folder}/`)) ?? '';
  }
}

export function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

export function isFile(path: string): boolean {
  return /\.(?:json|xml|txt|md|html?|css|[mc]?js|map|wasm|svg|png|jpe?g|gif|webp|ico|pdf|csv|mp[34]|wav|woff2?|ttf|ya?ml|webmanifest|glb|bin|zip)$/i.test(
    path,
  );
}

/** Whether nothing is known of it but a prefix such as `/api`. */
export function isVague(segments: string[]): boolean {
  return segments.find((segment) => !API_PREFIX.test(segment))?.includes(HOLE) === true;
}

/** SvelteKit keeps a page and its actions in two files. */
function moduleOf(file: string): string {
  return posix.basename(file).startsWith('+page') ? posix.dirname(file) : file;
}

function allows(served: string, asked: string): boolean {
  return served === 'ALL' || served === asked || asked.includes(HOLE) || (asked === 'HEAD' && served === 'GET');
}

function withoutPrefix(segments: string[], first: string | undefined): string[] {
  const start = segments.findIndex((segment) => segment === first || !API_PREFIX.test(segment));
  return start < 0 ? segments : segments.slice(start);
}

/** A mark for each segment, so that the more specific of two routes has the greater text. Undefined if it does not fit. */
function fitOf(route: string[], asked: string[]): string | undefined {
  let fit = '';
  for (const [index, wanted] of route.entries()) {
    if (wanted === '*' && index === route.length - 1) return fit + ANY.repeat(Math.max(1, asked.length - index)) + '0';
    const given = asked[index];
    if (given === undefined) return undefined;
    if (wanted === '*') {
      const after = route.slice(index + 1);
      const rest = asked.length - after.length > index ? fitOf(after, asked.slice(-after.length)) : undefined;
      return rest === undefined ? undefined : fit + ANY + rest;
    }
    // What follows the last segment at run time is mostly a query.
    const known = index === asked.length - 1 && given.endsWith(HOLE) ? given.split(HOLE)[0] : given;
    if (wanted.toLowerCase() === known?.toLowerCase()) fit += EXACT;
    else if (fitsPattern(wanted, given)) fit += PARAMETER;
    else return undefined;
  }
  return route.length === asked.length ? fit : undefined;
}

/** A segment may mix text and parameters, as `:id.pdf` does. */
function fitsPattern(wanted: string, given: string): boolean {
  const parts = wanted.split(/:\w+|\*/);
  return parts.length > 1 && given.startsWith(parts[0] ?? '') && given.endsWith(parts.at(-1) ?? '');
}
