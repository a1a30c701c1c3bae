// Decides which routes a request reaches, and whether one that reaches none is a mistake.
import { posix } from 'node:path';
import { HOLE } from '../../../flow/api.ts';
import { cached, gather } from '../../../model/collections.ts';
import { ENTRIES } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { isUnder } from '../routing/labels.ts';
import { USES } from '../routing/router-rows.ts';
import { addressOf, ownWords } from './addresses.ts';
import type { Address } from './addresses.ts';
import { API_PREFIX, isFile, isVague, RouteTable, segmentsOf } from './route-table.ts';
import type { Served } from './route-table.ts';
import { BASES, PROXIED, ROUTER_FORMS, SHOWN } from './rows.ts';
import type { Destination, Holder, RequestRow, UrlDestination } from './rows.ts';

export interface Asked {
  method: string;
  /** It may have holes. */
  path: string;
}

export interface Routed {
  routes: Served[];
  /** What it asks them for, if its method is known. */
  asked?: Asked | undefined;
  /** `POST /api/x`, if it surely goes to the project's own origin. */
  asks?: string;
  /** No route answers it, though one should. */
  isSuspect?: boolean;
}

/** The routes whose server code runs a frame. */
export type ServedBy = (clone: number) => Served[];

/** What answers requests. Most edits leave it equal. */
export interface Servers {
  routes: Served[];
  /** Paths under which something answers that is not the project's code. */
  elsewhere: string[];
}

export function serversOf(found: Join): Servers {
  const routes = found
    .rows(ENTRIES)
    .filter(({ category }) => category === 'http_route' || category === 'webhook_receiver')
    .map(({ label, file, rule, handlers, middleware }) => {
      return { label, file, rule, handlers, middleware: gather(middleware, ({ clones }) => clones) };
    });
  const mounted = found
    .rows(USES)
    .filter(({ step, path }) => !step.handler && segmentsOf(path).some((it) => !it.includes('*')));
  return { routes, elsewhere: [...found.rows(PROXIED), ...mounted.map(({ path }) => path)] };
}

export class RequestRouter {
  private readonly table: RouteTable<Served>;
  private readonly words: Set<string>;
  private readonly servedBy: ServedBy;
  private readonly shown: Holder[];
  private readonly bases: Map<string, string>;
  private readonly elsewhere: string[];
  private readonly addresses = new Map<string, Address>();

  constructor(found: Join, { routes, elsewhere }: Servers, servedBy: ServedBy) {
    this.table = new RouteTable(routes, found.project.manifests.keys());
    this.words = ownWords(found.project);
    this.servedBy = servedBy;
    this.shown = found.rows(SHOWN).map((row) => ({ ...row, isOutermost: true }));
    this.bases = new Map(found.rows(BASES).map(({ file, base }) => [file, base]));
    this.elsewhere = elsewhere;
  }

  route({ to, places, rule }: RequestRow): Routed {
    const { file = '', clone = 0 } = places.at(-1) ?? {};
    const base = rule.startsWith(`${ROUTER_FORMS}/`) ? this.bases.get(file) : undefined;
    const each = to.map((destination) => this.routeOne(below(base, destination), file, clone));
    const routes = [...new Set(each.flatMap((it) => it.routes))];
    const asked = each.length === 1 ? each[0]?.asked : undefined;
    return { ...each[0], routes, asked, isSuspect: each.length > 0 && each.every(({ isSuspect }) => isSuspect) };
  }

  private routeOne(to: Destination, file: string, clone: number): Routed {
    if ('label' in to) {
      const routes = this.table.labelled(to.label, file);
      return to.isOwn ? { routes, asks: to.label, isSuspect: routes.length === 0 } : { routes };
    }
    if ('procedure' in to) return { routes: this.table.procedure(to.procedure, file) };
    const methods = to.methods.map((method) => (/^[a-z]+$/i.test(method) ? method.toUpperCase() : HOLE));
    const all = urlsOf(this.table, to, this.shown).map((url) =>
      cached(this.addresses, url, () => addressOf(url, this.words)),
    );
    // In `process.env.API ?? 'https://example.com'`, the default tells whose address the setting is.
    const isForeign = all.some(({ origin }) => origin === 'other');
    const addresses = all.filter(
      (it) => (it.origin === 'own' || !isForeign) && !all.some((other) => addsBase(other, it)),
    );
    const routes = addresses.flatMap((address) =>
      methods.flatMap((method) => this.find(method, address, to, file, clone)),
    );
    const [first] = addresses;
    const isPlain = ({ origin, path }: Address): boolean => origin === 'own' && !segmentsOf(path).some(isPartlyKnown);
    const isSure = !isForeign && addresses.every(isPlain) && !methods.includes(HOLE) && !to.holders;
    const asked = routes.length > 0 ? askedOf(methods, addresses) : undefined;
    if (!first || !isSure) return { routes, asked };
    if (routes.length === 0 && addresses.some(({ path }) => this.isElsewhere(path))) return { routes };
    const isSuspect = routes.length === 0 && addresses.every(({ path }) => this.shouldBeServed(path));
    return { routes, asked, asks: `${methods[0]} ${first.path}`, isSuspect };
  }

  private find(method: string, { origin, path }: Address, to: UrlDestination, file: string, clone: number): Served[] {
    const { table } = this;
    const exact = table.at(method, path, file);
    const [first, ...rest] = segmentsOf(path);
    if (origin === 'own') {
      if (exact.length > 0 || table.startsWith(first)) return exact;
      // A development server or a gateway takes the prefix off.
      if (first === 'api' && rest.length > 0) return table.at(method, `/${rest.join('/')}`, file);
      return to.mayHaveBase ? table.at(method, path, file, true) : [];
    }
    if (first === undefined) return [];
    const fitting = exact.length > 0 ? exact : table.at(method, path, file, true);
    const serving = fitting.length > 0 ? this.servedBy(clone) : [];
    if (serving.length === 0) return fitting;
    // A server's base is mostly another service's, whose paths the route may well mirror.
    return origin === 'setting' && !exact.some((route) => serving.includes(route)) ? exact : [];
  }

  private isElsewhere(path: string): boolean {
    return isFile(path) || this.table.hasUnplaced() || this.elsewhere.some((prefix) => isUnder(path, prefix));
  }

  private shouldBeServed(path: string): boolean {
    const segments = segmentsOf(path.split('?')[0] ?? '');
    return segments.length > 0 && !isVague(segments) && this.table.startsWith(segments[0]);
  }
}

function askedOf(methods: string[], addresses: Address[]): Asked | undefined {
  const [method = HOLE, otherMethod] = new Set(methods);
  const [path = HOLE, otherPath] = new Set(addresses.map((it) => it.path));
  if (method === HOLE || otherMethod !== undefined) return undefined;
  return { method, path: otherPath === undefined ? path : HOLE };
}

function below(base: string | undefined, to: Destination): Destination {
  if (base === undefined || !('urls' in to)) return to;
  return { ...to, urls: to.urls.map((url) => (url.startsWith('/') ? posix.join('/', base, url) : url)) };
}

/** One that is empty or relative starts at each page that shows its sender. */
export function urlsOf(table: RouteTable, { urls, holders }: UrlDestination, components: Holder[] = []): string[] {
  const shown = components.filter(({ clone }) => holders?.some((it) => it.clone === clone));
  const pages = holders && table.pagesOf([...holders, ...shown]);
  return urls.flatMap((url) => {
    if (!pages || !/^(?:$|[?.]|[\w-]+(?:$|[/?]))/.test(url)) return url;
    const [path = '', query] = url.split('?');
    return pages.map((page) => posix.join(page, path) + (query === undefined ? '' : `?${query}`));
  });
}

/** In `isAbsolute(path) ? path : BASE + path`, a relative path is sent only with its base. */
function addsBase({ path: long }: Address, { path: short }: Address): boolean {
  const added = long.endsWith(short) ? segmentsOf(long.slice(0, -short.length)) : [];
  return added.length > 0 && added.every((segment) => API_PREFIX.test(segment));
}

function isPartlyKnown(segment: string): boolean {
  return segment !== HOLE && segment.includes(HOLE);
}
