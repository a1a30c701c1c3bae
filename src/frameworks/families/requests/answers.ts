// What answers each request. One is routed again only if its own row, or the routes, have changed.
import { Input, Memo } from '../../../flow/api.ts';
import type { FlowReader } from '../../../flow/api.ts';
import type { Join } from '../../engine/findings.ts';
import { browserActions } from './browser-routes.ts';
import { RequestRouter, serversOf } from './routing.ts';
import type { Routed, Servers } from './routing.ts';
import { REQUESTS } from './rows.ts';
import type { RequestRow } from './rows.ts';
import { servedBy } from './serving.ts';

export interface Answer extends Routed {
  row: RequestRow;
  /** What a router in the browser runs for it, instead of a route. */
  actions: number[];
}

export class Answers {
  private readonly servers = new Input<Servers>({ routes: [], elsewhere: [] });
  private readonly byRow = new WeakMap<RequestRow, Memo<Answer>>();
  private router: Memo<(row: RequestRow) => Answer> | undefined = undefined;

  /** Always within the same step. */
  all(found: Join, flow: FlowReader): Answer[] {
    const rows = found.rows(REQUESTS);
    if (rows.length === 0) return [];
    this.servers.set(serversOf(found));
    const router = (this.router ??= new Memo(() => routerOf(found, flow, this.servers.value)));
    return rows.map((row) => {
      const memo = this.byRow.get(row) ?? new Memo(() => router.value(row));
      this.byRow.set(row, memo);
      return memo.value;
    });
  }
}

function routerOf(found: Join, flow: FlowReader, servers: Servers): (row: RequestRow) => Answer {
  const router = new RequestRouter(found, servers, servedBy(flow, servers.routes));
  const actionsOf = browserActions(found);
  return (row) => {
    const actions = actionsOf(row);
    return { row, actions, ...(actions.length > 0 ? { routes: [] } : router.route(row)) };
  };
}
