// Forms that a router in the browser answers itself, by running a route's action.
import { posix } from 'node:path';
import { harmlessLabel } from '../../../model/redaction.ts';
import type { Join } from '../../engine/findings.ts';
import { printable } from '../../engine/targets.ts';
import { RouteTable } from './route-table.ts';
import type { Served } from './route-table.ts';
import { urlsOf } from './routing.ts';
import { BROWSER_ROUTES, ROUTER_FORMS } from './rows.ts';
import type { BrowserRoute, RequestRow } from './rows.ts';

/** Gives the frames of the actions that a request runs. */
export function browserActions(found: Join): (row: RequestRow) => number[] {
  const entries = found
    .rows(BROWSER_ROUTES)
    .flatMap((route) => [asEntry(route, 'GET', route.shows), asEntry(route, 'POST', route.actions)]);
  const table = new RouteTable(entries, found.project.manifests.keys());
  return ({ rule, to, places }) => {
    if (!rule.startsWith(`${ROUTER_FORMS}/`)) return [];
    const writing = to.flatMap((it) => ('urls' in it && it.methods.some((method) => !/^get$/i.test(method)) ? it : []));
    return writing
      .flatMap((it) => urlsOf(table, it))
      .flatMap((url) => table.at('POST', url.replace(/\?.*/s, ''), places.at(-1)?.file ?? ''))
      .flatMap(({ handlers }) => handlers);
  };
}

/** It is placed in its folder, since the file that lists the routes is no page's module. */
function asEntry({ file, path }: BrowserRoute, method: string, clones: number[]): Served {
  const label = harmlessLabel('http_route', printable(`${method} ${path}`));
  return { label, file: `${posix.dirname(file)}/`, rule: ROUTER_FORMS, handlers: [...new Set(clones)], middleware: [] };
}
