// The join of the requests family: links each request to the routes that answer it.
import type { CloneGraph, FlowReader } from '../../../flow/api.ts';
import { REQUEST_LINK } from '../../../model/behaviour.ts';
import type { Entry, Request } from '../../../model/behaviour.ts';
import { addTo, distinct, groupBy } from '../../../model/collections.ts';
import { harmlessLabel, harmlessTarget } from '../../../model/redaction.ts';
import { EFFECTS, ENTRIES, LINKS } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { idleTest } from '../../engine/idle-frames.ts';
import { printable, tidyTargets } from '../../engine/targets.ts';
import { withoutSettings } from './addresses.ts';
import { browserActions } from './browser-routes.ts';
import { OwnEntries } from './own-entries.ts';
import { RequestRouter } from './routing.ts';
import type { Routed } from './routing.ts';
import { QUERIES, REQUESTS } from './rows.ts';
import type { RequestPlace, RequestRow } from './rows.ts';
import { servedBy } from './serving.ts';

export interface RoutedRequest extends Routed {
  row: RequestRow;
  /** What a router in the browser runs for it, instead of a route. */
  actions: number[];
  /** The innermost call that always leads to these routes. */
  from: RequestPlace;
}

export function routeRequests(found: Join, flow: FlowReader): RoutedRequest[] {
  const entries = found.rows(ENTRIES);
  const routes = entries.filter(({ category }) => category === 'http_route' || category === 'webhook_receiver');
  const router = new RequestRouter(found, routes, servedBy(flow, routes));
  const isIdle = idleTest(found, flow);
  const actionsOf = browserActions(found);
  const all = found.rows(REQUESTS).map((row) => {
    const actions = actionsOf(row);
    return { row, actions, ...(actions.length > 0 ? { routes: [] } : router.route(row)) };
  });
  const isSpare = ({ row, routes: reached }: (typeof all)[number]): boolean =>
    reached.length === 0 && (!!row.isSpare || isIdle(flow.frame(row.places.at(-1)?.clone ?? -1)));
  const routed = [
    ...groupBy(
      all.filter((it) => !isSpare(it)),
      ({ row }) => keyOf(row.places.slice(0, 1)),
    ).values(),
  ].flatMap(placeLinks);
  replaceEffects(
    found,
    routed,
    all.filter(isSpare).map(({ row }) => row),
  );
  return routed;
}

/** The same for all clones, so that a link is where a person would look for it. */
function keyOf(places: RequestPlace[]): string {
  return places.map(({ file, line, call }) => `${file}:${line}:${call}`).join();
}

/** `group` has the rows of one sending call. Callers that differ only in an id share one link. */
function placeLinks(group: Omit<RoutedRequest, 'from'>[]): RoutedRequest[] {
  const answers = new Map<string, Set<string>>();
  const prefixes = ({ places }: RequestRow): string[] => places.map((_, index) => keyOf(places.slice(0, index + 1)));
  for (const { row, routes, actions } of group) {
    const answer = [...routes.map(({ label, file }) => `${label} ${file}`), ...actions].join();
    for (const prefix of prefixes(row)) answers.set(prefix, (answers.get(prefix) ?? new Set<string>()).add(answer));
  }
  return group.flatMap((each) => {
    const { places, form } = each.row;
    const from = places.at(form ? -1 : prefixes(each.row).findIndex((prefix) => answers.get(prefix)?.size === 1));
    return from ? { ...each, from } : [];
  });
}

/**
 * A linked request is no call to the outside. Where a wrapper sends both kinds, the others become its callers' own. So do
 * those of a wrapper whose callers choose different methods or hosts, or each caller would be said to send them all.
 */
function replaceEffects(found: Join, routed: RoutedRequest[], spare: RequestRow[]): void {
  const sendersOf = new Map<string, RoutedRequest[]>();
  const at = ({ clone, line, callee }: { clone: number; line: number; callee: string }): string =>
    `${clone} ${line} ${callee}`;
  const written = ({ file, line, callee }: RequestPlace): string => `${file} ${line} ${callee}`;
  const linked = new Set<string>();
  for (const each of routed) {
    const [sender] = each.row.places;
    if (sender) addTo(sendersOf, `${at(sender)} ${sender.call}`, each);
    if (sender && each.routes.length > 0) linked.add(written(sender));
  }
  const calls = groupBy(
    found.rows(EFFECTS).filter(({ category }) => category === 'external_call'),
    (effect) => `${at(effect)} ${effect.call}`,
  );
  const isMixed = (key: string, senders: RoutedRequest[]): boolean =>
    new Set(calls.get(key)?.map(({ operation, target }) => `${operation} ${target}`)).size > 1 &&
    senders.every(({ row }) => row.places.length > 1);
  const dropped = new Set(
    spare.flatMap(({ places: [sender] }) => (sender && linked.has(written(sender)) ? at(sender) : [])),
  );
  const moved: EffectRow[] = [];
  found.remove(EFFECTS, (effect) => {
    if (effect.category !== 'external_call') return false;
    const key = `${at(effect)} ${effect.call}`;
    const senders = sendersOf.get(key);
    if (!senders) return dropped.has(at(effect));
    if (senders.every(({ routes }) => routes.length === 0) && !isMixed(key, senders)) return false;
    moved.push(...senders.filter(({ routes }) => routes.length === 0).map((sender) => movedEffect(effect, sender)));
    return true;
  });
  for (const effect of distinct(moved, JSON.stringify)) found.emit(EFFECTS, effect);
}

function movedEffect({ category, rule }: EffectRow, { row, from }: RoutedRequest): EffectRow {
  const sent = row.to.flatMap((to) => ('urls' in to ? to : []));
  const [method = '', other] = new Set(sent.flatMap(({ methods }) => methods));
  const operation = other === undefined && /^[a-z]+$/i.test(method) ? method.toUpperCase() : '';
  const [target = ''] = tidyTargets(
    category,
    sent.flatMap(({ urls }) => urls.map(withoutSettings)),
  );
  const { clone, line, call, callee } = row.places.at(-1) ?? from;
  return {
    category,
    target: harmlessTarget(category, operation, printable(target)),
    operation,
    clone,
    line,
    call,
    callee,
    rule,
  };
}

export function linkRequests(found: Join, flow: FlowReader, routed: RoutedRequest[], graph: CloneGraph): Request[] {
  const requests = recordRequests(found, routed, new OwnEntries(found, flow, graph));
  graph.addLinks(requests.map((it) => ({ ...it, kind: REQUEST_LINK, listeners: [...it.middleware, ...it.handlers] })));
  return requests;
}

function recordRequests(found: Join, routed: RoutedRequest[], own: OwnEntries): Request[] {
  const link = (kind: string, clone: number, line: number, listeners: number[], rule: string): void =>
    found.emit(LINKS, { kind, name: '', clone, line, listeners, rule });
  const queries = found.rows(QUERIES);
  for (const { place, fetchers, rule } of queries.filter((it) => it.fetchers.length > 0))
    link('query', own.query(place, rule), place.line, fetchers, rule);
  const siteOf = ({ clone, call }: RequestPlace): string => `${clone} ${call}`;
  const hooks = new Set(queries.map(({ place }) => siteOf(place)));
  const senderOf = ({ row: { form, places, rule }, from }: RoutedRequest): number => {
    if (form) return own.form(from, form, rule);
    const isQuery = places.slice(0, places.indexOf(from) + 1).some((place) => hooks.has(siteOf(place)));
    return isQuery ? own.query(from, rule) : from.clone;
  };
  for (const each of routed.filter(({ actions }) => actions.length > 0))
    link('action', senderOf(each), each.from.line, each.actions, each.row.rule);
  const requests = routed.flatMap((each): Request[] => {
    const { row, from, routes, isSuspect } = each;
    const asks = each.asks && harmlessLabel('http_route', printable(each.asks));
    if (routes.length === 0) {
      const { clone, line } = row.places.at(-1) ?? from;
      return asks ? [{ clone, line, asks, handlers: [], middleware: [], ...(isSuspect && { isSuspect }) }] : [];
    }
    const clone = senderOf(each);
    return routes.map((route) => ({ clone, line: from.line, ...(asks && { asks }), ...reaching(route) }));
  });
  return distinct(requests, JSON.stringify);
}

function reaching({ label, handlers, middleware }: Entry): Pick<Request, 'route' | 'handlers' | 'middleware'> {
  return { route: label, handlers, middleware: middleware.flatMap(({ clones }) => clones) };
}
