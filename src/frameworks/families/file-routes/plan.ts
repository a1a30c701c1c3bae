// Gives each file of an application its role, its URL and the layouts around it.
import { addTo, compareText } from '../../../model/collections.ts';
import { joinPaths } from '../routing/labels.ts';
import { prefixOf } from './applications.ts';
import type { Application, FileRouting, Role, RouteFile } from './rows.ts';
import { bracketUrl, isWithin } from './urls.ts';

export interface PlannedFile extends RouteFile {
  site: Site;
  /** Outermost first. */
  around: RouteFile[];
}

/** One application. */
export interface Site {
  root: string;
  router: string;
  base: string;
  /** In running order. */
  middleware: RouteFile[];
  /** The files that make the page at each URL, the one with its handler last. */
  pages: Map<string, PlannedFile[]>;
}

/** What is known of a framework's applications before any file is scanned. */
export class Plan {
  readonly files = new Map<string, PlannedFile[]>();
  /** The deepest come first. */
  private readonly sites: Site[] = [];

  add(library: string, routing: FileRouting, app: Application): void {
    const { root } = app;
    const found = [...namedFiles(routing, app), ...(routing.list?.(app) ?? [])];
    const all = found.flatMap((file) => routing.revise?.(file, app, found) ?? file);
    const middleware = all.filter(({ role }) => role.middleware);
    const base = routing.base?.(app) ?? '';
    const site: Site = { root, router: `${library} ${root}`, base, middleware, pages: new Map() };
    this.sites.push(site);
    const layouts = all.filter(({ role }) => role.wraps);
    for (const file of all) {
      const isNested = file.role.answers?.some(({ nested, page }) => nested || page);
      const usual = isNested ? usualLayouts(file, layouts) : [];
      const planned = { ...file, site, around: (isNested && routing.around?.(file, usual, app, all)) || usual };
      addTo(this.files, file.path, planned);
      if (file.url !== undefined && file.role.answers?.some(({ page }) => page)) addTo(site.pages, file.url, planned);
    }
    // A parent shares its URL with its index, which is the page.
    for (const [url, files] of site.pages) {
      const depth = (file: PlannedFile): number => files.filter((it) => it !== file && isAround(it, file)).length;
      site.pages.set(
        url,
        files.toSorted((a, b) => depth(a) - depth(b)),
      );
    }
  }

  /** The router of the application that a file is in. Code in a shared package goes with the first. */
  routerOf(path: string): string | undefined {
    return this.siteOf(path)?.router;
  }

  siteOf(path: string): Site | undefined {
    return this.sites.find(({ root }) => isWithin(path, root)) ?? this.sites[0];
  }
}

function isAround(outer: RouteFile, inner: PlannedFile): boolean {
  return inner.around.some(({ path }) => path === outer.path);
}

/** By the order of roles, then of folders, then of names. */
function namedFiles(routing: FileRouting, app: Application): RouteFile[] {
  const folders = routing.folders?.(app) ?? {};
  const taken = new Set<string>();
  return routing.roles.flatMap((role) => {
    const hidden = new Set<string>();
    return (role.in === undefined ? [''] : (folders[role.in] ?? [])).flatMap((folder) => {
      const names = app.filesIn(folder).toSorted(compareText);
      return names.flatMap((name) => {
        const path = prefixOf(app.root, folder) + name;
        const stem = routing.stem ? routing.stem(name, app) : name.replace(/\.\w+$/, '');
        const found = stem === undefined || taken.has(path) ? undefined : role.name?.exec(stem);
        if (!found) return [];
        taken.add(path);
        if (hidden.has(found.input)) return { path, role: { reads: ['*'] }, place: '', url: undefined };
        if (!role.isAdditive) hidden.add(found.input);
        return routeFile(routing, role, path, found.groups);
      });
    });
  });
}

function routeFile(routing: FileRouting, role: Role, path: string, groups?: Record<string, string>): RouteFile {
  const { place = '', method } = groups ?? {};
  const url = role.answers && (routing.url ?? bracketUrl)(place);
  return {
    path,
    role,
    place,
    method,
    url: url === undefined ? url : joinPaths([role.prefix, url, role.suffix].join('')),
  };
}

function usualLayouts(file: RouteFile, layouts: RouteFile[]): RouteFile[] {
  const own = file.role.wraps ? [file] : [];
  const others = layouts.filter(({ path }) => path !== file.path);
  if (file.parents) return [...file.parents.flatMap((path) => others.find((it) => it.path === path) ?? []), ...own];
  const above = others.filter(({ role, place }) => role.in === file.role.in && isWithin(file.place, place));
  return [...above.toSorted((a, b) => a.place.length - b.place.length), ...own];
}
