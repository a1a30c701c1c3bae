// Gives each file of an application its role, its URL and the layouts around it.
import type { FlowBuilder, SharedList } from '../../../flow/api.ts';
import { compareText, groupBy } from '../../../model/collections.ts';
import { joinPaths } from '../routing/labels.ts';
import { prefixOf } from './applications.ts';
import type { AppFolder, Application, FileRouting, Role, RouteFile } from './rows.ts';
import { bracketUrl, isWithin } from './urls.ts';

export interface NestedFile extends RouteFile {
  /** Outermost first. */
  around: RouteFile[];
}

/** All that the scan of a file needs to know of the others, and no more, since it is redone when this changes. */
export interface PlannedFile extends NestedFile {
  site: Site;
  /** For the first file of middleware: all of them, in running order. */
  middleware: RouteFile[];
  /** For the file that has a page's handler: all that make the page, itself last. */
  page: NestedFile[];
}

/** One application. */
export interface Site {
  root: string;
  router: string;
  base: string;
}

/** What is known of a framework's applications before any file is scanned. */
export class Plan {
  private readonly flow: FlowBuilder;
  private readonly library: string;
  /** The deepest come first. */
  private readonly sites: SharedList<Site>;
  private readonly sitesWithFiles: SharedList<Site>;

  constructor(flow: FlowBuilder, library: string) {
    this.flow = flow;
    this.library = library;
    this.sites = flow.shared(this, 'sites');
    this.sitesWithFiles = flow.shared(this, 'sites with files');
  }

  get isEmpty(): boolean {
    return this.sitesWithFiles.isEmpty;
  }

  add(routing: FileRouting, app: Application): void {
    const { root } = app;
    const found = [...namedFiles(routing, app), ...(routing.list?.(app) ?? [])];
    const all = found.flatMap((file) => routing.revise?.(file, app, found) ?? file);
    const site: Site = { root, router: `${this.library} ${root}`, base: routing.base?.(app) ?? '' };
    this.sites.add(site);
    if (all.length > 0) this.sitesWithFiles.add(site);
    const layouts = all.filter(({ role }) => role.wraps);
    const nested = all.map((file): NestedFile => {
      const isNested = file.role.answers?.some((answer) => answer.nested || answer.page);
      const usual = isNested ? usualLayouts(file, layouts) : [];
      return { ...file, around: (isNested && routing.around?.(file, usual, app, all)) || usual };
    });
    const middleware = all.filter(({ role }) => role.middleware);
    const pages = pagesByHandler(nested);
    for (const file of nested) {
      const isFirst = middleware[0]?.path === file.path;
      this.filesAt(file.path).add({
        ...file,
        site,
        middleware: isFirst ? middleware : [],
        page: pages.get(file) ?? [],
      });
      this.rolesAt(file.path).add(file.role);
    }
  }

  filesAt(path: string): SharedList<PlannedFile> {
    return this.flow.shared(`${this.library}/planned`, path);
  }

  /** Apart from the rest, so that a new layout does not have the files under it solved again. */
  rolesAt(path: string): SharedList<Role> {
    return this.flow.shared(`${this.library}/roles`, path);
  }

  /** The router of the application that a file is in. Code in a shared package goes with the first. */
  routerOf(path: string): string | undefined {
    return this.siteOf(path)?.router;
  }

  siteOf(path: string): Site | undefined {
    const sites = this.sites.items;
    return sites.find(({ root }) => isWithin(path, root)) ?? sites[0];
  }
}

/** A parent shares its URL with its index, which is the page. */
function pagesByHandler(all: NestedFile[]): Map<NestedFile | undefined, NestedFile[]> {
  const answering = all.filter(({ url, role }) => url !== undefined && role.answers?.some(({ page }) => page));
  return new Map(
    Array.from(groupBy(answering, ({ url }) => url).values(), (files) => {
      const depth = (file: NestedFile): number => files.filter((it) => it !== file && isAround(it, file)).length;
      const ordered = files.toSorted((a, b) => depth(a) - depth(b));
      return [ordered.at(-1), ordered];
    }),
  );
}

function isAround(outer: RouteFile, inner: NestedFile): boolean {
  return inner.around.some(({ path }) => path === outer.path);
}

/** By the order of roles, then of folders, then of names. */
export function namedFiles(routing: FileRouting, app: AppFolder): RouteFile[] {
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
