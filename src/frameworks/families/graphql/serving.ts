// The join of the GraphQL family: each root field becomes a route of the server that has it.
// The endpoint itself is no route. HTTP middleware runs first, then `context`, whose value reaches the resolvers.
// Subscriptions that come over a socket have no HTTP middleware.
import { distinct } from '../../../model/collections.ts';
import { nearestTo } from '../../../model/nearest.ts';
import { EFFECTS, LINKS } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { printable } from '../../engine/targets.ts';
import { SUBSCRIBERS } from '../channels/ends.ts';
import { RETURNS } from '../routing/responses.ts';
import { ROUTES } from '../routing/router-rows.ts';
import type { Step } from '../routing/router-rows.ts';
import { linkNestedFields } from './nested.ts';
import { FIELDS, HELD, LAYERS, Phase, SERVERS } from './rows.ts';
import type { FieldRow, LayerRow, ServerRow } from './rows.ts';
import { isRootType, labelOf } from './schema.ts';
import type { Schema } from './schema.ts';
import { graphqlFiles } from './syntax.ts';
import { TOPICS } from './topics.ts';

/** The router of the fields that no HTTP middleware is known to come before. */
const UNMOUNTED = 'graphql';
const TRIGGER = 'GraphQL';

export function serveFields(found: Join, schema: Schema): void {
  for (const [path, { error }] of found.derived(graphqlFiles))
    if (error !== undefined) found.warn(`${path} was not read as GraphQL. ${error}`);
  const held = new Set(found.rows(HELD).flat());
  const layers = found.rows(LAYERS).map((layer) => ({ ...layer, held: new Set(layer.holds) }));
  const fields = distinct(found.rows(FIELDS), identityOf).map((row) => {
    const field = { ...row, type: schema.usualName(row.type) };
    // A field that no schema is seen to be given was loaded in some other way, so it may be in any.
    const isFollowed = field.holders.some((id) => held.has(id));
    const around = layers.filter((layer) => !isFollowed || field.holders.some((id) => layer.held.has(id)));
    return field.isComplete ? field : withLayers(field, around, schema);
  });
  const servers = outermost(found.rows(SERVERS));
  for (const field of fields.filter(({ type }) => isRootType(type))) addRoutes(found, field, servers);
  linkNestedFields(found, schema, fields);
}

function identityOf({ type, name, route, holders }: FieldRow): string {
  return JSON.stringify([type, name, route.endpoint.handler?.clones, holders.at(-1)]);
}

function withLayers(field: FieldRow, layers: LayerRow[], schema: Schema): FieldRow {
  const stepsOf = ({ rules, isTypeGuard }: LayerRow): Step[] => {
    const ofType = rules.filter(({ type }) => schema.usualName(type) === field.type);
    const rule =
      ofType.find(({ name }) => name === field.name) ??
      ofType.find(({ name }) => name === '*') ??
      rules.find(({ type }) => type === '*');
    return rule && !(isTypeGuard && field.skipsTypeGuards) ? rule.steps : [];
  };
  const steps = [...layers.filter(({ needsMark }) => !needsMark).flatMap(stepsOf), ...field.route.middleware];
  const isMarked = steps.some(({ phase }) => phase === Number(Phase.Guard));
  const checks = isMarked ? layers.filter(({ needsMark }) => needsMark).flatMap(stepsOf) : [];
  return { ...field, route: { ...field.route, middleware: [...checks, ...steps] } };
}

/** An Apollo server that is given to an adapter is served by that adapter. */
function outermost(servers: readonly ServerRow[]): ServerRow[] {
  const inner = new Set(servers.flatMap(({ router, holds }) => holds.filter((id) => id !== router)));
  return servers.filter(({ router }) => !inner.has(router));
}

function serversOf(field: FieldRow, all: ServerRow[]): ServerRow[] {
  if (field.isComplete) return [];
  const holding = all.filter(({ holds }) => field.holders.some((id) => holds.includes(id)));
  const candidates = holding.length > 0 ? holding : all;
  const isSubscription = field.type === 'Subscription';
  const fitting = candidates.filter(({ carries }) => carries !== (isSubscription ? 'http' : 'socket'));
  const servers = fitting.length > 0 ? fitting : candidates;
  return holding.length > 0 || servers.length === 0 ? servers : [nearestTo(servers, field.route.file)];
}

function addRoutes(found: Join, field: FieldRow, all: ServerRow[]): void {
  const { route, type, name, topics } = field;
  const label = printable(labelOf(field));
  const isSubscription = type === 'Subscription';
  const servers = serversOf(field, all);
  if (servers.length === 0) found.emit(ROUTES, { ...route, label, trigger: TRIGGER, router: UNMOUNTED });
  servers.forEach((server, index) => {
    const router = isSubscription && server.carries === 'http' ? UNMOUNTED : server.router;
    // Each server has steps of its own, so a second one is a second entry.
    const place = index === 0 ? {} : { file: server.file, line: server.line };
    const [trigger, middleware] = [isSubscription ? TRIGGER : undefined, [...server.steps, ...route.middleware]];
    found.emit(ROUTES, { ...route, ...place, label, trigger, router, middleware });
  });
  for (const answer of field.answers) {
    if (isSubscription) found.emit(EFFECTS, { ...answer, category: 'websocket_send', target: name, operation: 'send' });
    else found.emit(RETURNS, answer);
  }
  if (topics.length > 0) listen(found, field);
}

/** A message reaches the subscription's resolver, and through it the functions that filter and shape the message. */
function listen(found: Join, { name, topics, answers: [answer], route }: FieldRow): void {
  if (!answer) return;
  const { clone, line, rule } = answer;
  const address = { kind: TOPICS.kind, names: [TOPICS.channel], holders: [], keys: topics };
  found.emit(SUBSCRIBERS, { ...address, clone, line, rule, clones: [clone] });
  const listeners = route.endpoint.handler?.clones.filter((other) => other !== clone) ?? [];
  found.emit(LINKS, { kind: TOPICS.kind, name, clone, line, rule, listeners });
}
