// The join of the requests family: links each request to the routes that answer it.
import type { FlowReader } from '../../../flow/api.ts';
import { REQUEST_LINK } from '../../../model/behaviour.ts';
import type { Entry, Request } from '../../../model/behaviour.ts';
import { addTo, distinct, groupBy } from '../../../model/collections.ts';
import type { Clone, LinkedGraph } from '../../../model/edges.ts';
import { harmlessLabel, harmlessTarget } from '../../../model/redaction.ts';
import { addLinks } from '../../engine/behaviour.ts';
import { EFFECTS, ENTRIES } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { idleTest } from '../../engine/idle-frames.ts';
import { printable, tidyTargets } from '../../engine/targets.ts';
import { withoutSettings } from './addresses.ts';
import { markDeferred, servedBy } from './pages.ts';
import { RequestRouter } from './routing.ts';
import type { Routed } from './routing.ts';
import { REQUESTS } from './rows.ts';
import type { RequestPlace, RequestRow } from './rows.ts';

export interface RoutedRequest extends Routed {
  row: RequestRow;
  /** The innermost call that always leads to these routes. */
  from: RequestPlace;
}

const READS = /^(?:GET|HEAD|GRAPHQL (?:Query|Subscription))\b/;

/** It runs before edges are read off, since it may find that a function is only registered. */
export function routeRequests(found: Join, flow: FlowReader): RoutedRequest[] {
  const entries = found.rows(ENTRIES);
  const routes = entries.filter(({ category }) => category === 'http_route' || category === 'webhook_receiver');
  const router = new RequestRouter(found, routes, servedBy(flow, routes));
  const isIdle = idleTest(found, flow);
  const all = found.rows(REQUESTS).map((row) => ({ row, ...router.route(row) }));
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
  const writing = routed.filter(
    ({ row, routes: reached }) => !row.form && reached.some(({ label }) => !READS.test(label)),
  );
  const actions = routes.filter(({ label }) => label.startsWith('ACTION ')).flatMap(({ handlers }) => handlers);
  markDeferred(flow, entries, [...writing.map(({ from }) => from.clone), ...actions]);
  return routed;
}

/** The same for all clones, so that a link is where a person would look for it. */
function keyOf(places: RequestPlace[]): string {
  return places.map(({ file, line, call }) => `${file}:${line}:${call}`).join();
}

/** `group` has the rows of one sending call. Callers that differ only in an id share one link. */
function placeLinks(group: (Routed & { row: RequestRow })[]): RoutedRequest[] {
  const answers = new Map<string, Set<string>>();
  const prefixes = ({ places }: RequestRow): string[] => places.map((_, index) => keyOf(places.slice(0, index + 1)));
  for (const { row, routes } of group) {
    const answer = routes.map(({ label, file }) => `${label} ${file}`).join();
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

export function linkRequests(found: Join, routed: RoutedRequest[], graph: Omit<LinkedGraph, 'behaviour'>): Request[] {
  const requests = recordRequests(found, routed, graph.clones);
  addLinks(
    graph,
    requests.map((it) => ({ ...it, kind: REQUEST_LINK, listeners: [...it.middleware, ...it.handlers] })),
  );
  return requests;
}

/** A form gets a clone of its function that does nothing else, so that rendering the form does not send it. */
function recordRequests(found: Join, routed: RoutedRequest[], clones: Clone[]): Request[] {
  const formClones = new Map<string, number>();
  const formClone = ({ row, from: { file, line, call, clone } }: RoutedRequest): number => {
    const symbol = clones[clone]?.symbol ?? '';
    const known = formClones.get(`${symbol} ${call}`);
    if (known !== undefined) return known;
    const added = clones.push({ symbol }) - 1;
    formClones.set(`${symbol} ${call}`, added);
    const handler = { symbol, clones: [added] };
    found.addEntry({
      category: 'ui_event',
      label: row.form ?? '',
      trigger: 'submit',
      file,
      line,
      handler,
      rule: row.rule,
    });
    return added;
  };
  const requests = routed.flatMap((each): Request[] => {
    const { row, from, routes, isSuspect } = each;
    const asks = each.asks && harmlessLabel('http_route', printable(each.asks));
    if (routes.length === 0) {
      const { clone, line } = row.places.at(-1) ?? from;
      return asks ? [{ clone, line, asks, handlers: [], middleware: [], ...(isSuspect && { isSuspect }) }] : [];
    }
    const clone = row.form ? formClone(each) : from.clone;
    return routes.map((route) => ({ clone, line: from.line, ...(asks && { asks }), ...reaching(route) }));
  });
  return distinct(requests, JSON.stringify);
}

function reaching({ label, handlers, middleware }: Entry): Pick<Request, 'route' | 'handlers' | 'middleware'> {
  return { route: label, handlers, middleware: middleware.flatMap(({ clones }) => clones) };
}
