// The join of the requests family: links each request to the routes that answer it.
// It runs last, when the routes are finished, and links from the innermost call that decides the route.
import { Input, Memo } from '../../../flow/api.ts';
import type { CloneGraph, FlowReader } from '../../../flow/api.ts';
import { REQUEST_LINK } from '../../../model/behaviour.ts';
import type { Connection, Request } from '../../../model/behaviour.ts';
import { addTo, cached, distinct, groupBy, perObject } from '../../../model/collections.ts';
import { harmlessLabel, harmlessTarget } from '../../../model/redaction.ts';
import { EFFECTS, LINKS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { idleTest } from '../../engine/idle-frames.ts';
import { printable, tidyTargets } from '../../engine/targets.ts';
import { withoutSettings } from './addresses.ts';
import { Answers } from './answers.ts';
import type { Answer } from './answers.ts';
import { Narrowing } from './narrowing.ts';
import { OWN_CLONES, OwnEntries } from './own-entries.ts';
import { QUERIES } from './rows.ts';
import type { RequestPlace, RequestRow } from './rows.ts';

export const REQUEST_LINKS = rowKind<Pick<Connection, 'kind' | 'clone' | 'line' | 'listeners'>>('requests/links');

interface RoutedRequest extends Answer {
  /** The innermost call that always leads to these routes. */
  from: RequestPlace;
}

/** What each step of the join leaves for the next. Those run again only if it differs. */
class Passed {
  readonly answers = new Answers();
  readonly sent = new Input<Answer[]>([]);
  readonly spare = new Input<RequestRow[]>([]);
  readonly routed = new Input<RoutedRequest[]>([]);
  /** The effects that are calls to the outside. Most edits change only others. */
  readonly calls = new Input<EffectRow[]>([]);
  readonly replacement = new Memo(() => replacementOf(this.calls.value, this.routed.value, this.spare.value));
}

function newPassed(): Passed {
  return new Passed();
}

/** Comes after the marks, and before any frame is copied. */
export function linkRequests(found: Join, flow: FlowReader): Request[] {
  const passed = found.kept(newPassed);
  const { answers, sent, spare, routed } = passed;
  found.step(Answers, () => {
    const all = answers.all(found, flow);
    const isSpare = spareTest(found, flow);
    sent.set(all.filter((answer) => !isSpare(answer)));
    spare.set(all.filter(isSpare).map(({ row }) => row));
  });
  found.step(placeLinks, () =>
    routed.set([...groupBy(sent.value, ({ row }) => prefixesOf(row)[0]).values()].flatMap(placeLinks)),
  );
  found.step(replaceEffects, () => replaceEffects(found, passed));
  return found.step(recordRequests, () => recordRequests(found, flow, routed.value));
}

/** Comes once the copies of the routes' handlers are in the graph. */
export function addRequestLinks(found: Join, graph: CloneGraph): void {
  for (const clone of found.rows(OWN_CLONES)) graph.put(clone);
  graph.addLinks(found.rows(REQUEST_LINKS));
}

function spareTest(found: Join, flow: FlowReader): (answer: Answer) => boolean {
  let isIdle: ReturnType<typeof idleTest> | undefined;
  return ({ row: { isSpare, places }, routes }) =>
    routes.length === 0 && (!!isSpare || (isIdle ??= idleTest(found, flow))(flow.frame(places.at(-1)?.clone ?? -1)));
}

/** A text for each start of its chain of calls. It is the same for all clones, so that a link is where a person would look. */
const prefixesOf = perObject(({ places }: RequestRow) => {
  let prefix = '';
  return places.map(({ file, line, call }) => (prefix += `${file}:${line}:${call},`));
});

/** `group` has the rows of one sending call. Callers that differ only in an id share one link. */
function placeLinks(group: Answer[]): RoutedRequest[] {
  const answers = new Map<string, Set<string>>();
  const prefixes = group.map(({ row }) => prefixesOf(row));
  group.forEach(({ routes, actions }, index) => {
    const answer = [...routes.map(({ label, file }) => `${label} ${file}`), ...actions].join();
    for (const prefix of prefixes[index] ?? []) cached(answers, prefix, () => new Set()).add(answer);
  });
  return group.flatMap((each, index) => {
    const { places, form } = each.row;
    const from = places.at(form ? -1 : (prefixes[index] ?? []).findIndex((it) => answers.get(it)?.size === 1));
    return from ? { ...each, from } : [];
  });
}

function replaceEffects(found: Join, passed: Passed): void {
  if (passed.routed.value.length === 0) return;
  const calls = found.rows(EFFECTS).filter(({ category }) => category === 'external_call');
  passed.calls.set(calls);
  const { isReplaced, moved } = passed.replacement.value;
  const replaced = new Set(calls.filter((_, index) => isReplaced[index]));
  found.remove(EFFECTS, (effect) => replaced.has(effect));
  for (const effect of moved) found.emit(EFFECTS, effect);
}

interface Replacement {
  /** For each call. */
  isReplaced: boolean[];
  moved: EffectRow[];
}

/**
 * A linked request is no call to the outside. Where a wrapper sends both kinds, the others become its callers' own. So do
 * those of a wrapper whose callers choose different methods or hosts, or each caller would be said to send them all.
 */
function replacementOf(effects: EffectRow[], routed: RoutedRequest[], spare: RequestRow[]): Replacement {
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
  const calls = groupBy(effects, (effect) => `${at(effect)} ${effect.call}`);
  const isMixed = (key: string, senders: RoutedRequest[]): boolean =>
    new Set(calls.get(key)?.map(({ operation, target }) => `${operation} ${target}`)).size > 1 &&
    senders.every(({ row }) => row.places.length > 1);
  const dropped = new Set(
    spare.flatMap(({ places: [sender] }) => (sender && linked.has(written(sender)) ? at(sender) : [])),
  );
  const moved: EffectRow[] = [];
  const seen = new Set<string>();
  const isReplaced = effects.map((effect) => {
    const key = `${at(effect)} ${effect.call}`;
    const senders = sendersOf.get(key);
    if (!senders) return dropped.has(at(effect));
    if (senders.every(({ routes }) => routes.length === 0) && !isMixed(key, senders)) return false;
    // A call has an effect for each of its targets, and all of them move alike.
    if (seen.size === seen.add(`${key} ${effect.rule}`).size) return true;
    for (const sender of senders) if (sender.routes.length === 0) moved.push(movedEffect(effect, sender));
    return true;
  });
  return { isReplaced, moved: distinct(moved, JSON.stringify) };
}

function movedEffect({ category, rule }: EffectRow, { row, from }: RoutedRequest): EffectRow {
  const { target, operation } = shownAs(row);
  const { clone, line, call, callee } = row.places.at(-1) ?? from;
  return { category, target, operation, clone, line, call, callee, rule };
}

const shownAs = perObject(({ to }: RequestRow) => {
  const sent = to.flatMap((each) => ('urls' in each ? each : []));
  const [method = '', other] = new Set(sent.flatMap(({ methods }) => methods));
  const operation = other === undefined && /^[a-z]+$/i.test(method) ? method.toUpperCase() : '';
  const urls = sent.flatMap((each) => each.urls.map(withoutSettings));
  const [target = ''] = tidyTargets('external_call', urls);
  return { target: harmlessTarget('external_call', operation, printable(target)), operation };
});

function recordRequests(found: Join, flow: FlowReader, routed: RoutedRequest[]): Request[] {
  const [own, narrowing] = [new OwnEntries(found, flow), new Narrowing(found, flow)];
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
    const sent = { clone, line: from.line, ...(asks && { asks }) };
    return routes.map((route) => {
      const handlers = narrowing.handlersOf(route, each.asked);
      return { ...sent, route: route.label, handlers, middleware: route.middleware };
    });
  });
  const unique = distinct(requests, JSON.stringify);
  for (const { clone, line, middleware, handlers } of unique)
    found.emit(REQUEST_LINKS, { kind: REQUEST_LINK, clone, line, listeners: [...middleware, ...handlers] });
  return unique;
}
