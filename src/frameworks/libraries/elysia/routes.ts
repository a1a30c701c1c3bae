// Turns Elysia's chains into routers. A hook runs for the routes that come after it, as far out as its scope says.
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Subject } from '../../engine/matcher.ts';
import { addDecorations, DECORATIONS } from '../../families/access/decorations.ts';
import type { Runs } from '../../families/access/task.ts';
import { isUnseenCheck } from '../../families/routing/checks.ts';
import { RETURNS, returnsOf } from '../../families/routing/responses.ts';
import { PROMOTIONS, WEBSOCKET } from '../../families/routing/router-rows.ts';
import type { Reach } from '../../families/routing/router-rows.ts';
import { addMount, addRoute, addUse, registered, registrationOf } from '../../families/routing/routers.ts';
import { routerAt, routerOf, routeRow } from '../../families/routing/routers.ts';
import { mayBeFunction, routersIn } from '../../families/routing/uses.ts';
import { addEarlyMacros, addMacros, GUARDS, hooksIn, OPTIONED_ROUTES, optionsIn } from './macros.ts';
import { hookName, HOOKS, PHASES, SOCKET_EVENTS, VERBS } from './names.ts';

const REACHES = new Map<string | undefined, Reach>([
  ['scoped', 'parent'],
  ['plugin', 'parent'],
  ['global', 'all'],
]);

type Add = (file: FileScan, match: Match, router: string) => void;

const CALLS: [methods: string, add: Add][] = [
  [VERBS, routesOf('{member}', '{arg0}', 'arg1', 'arg2')],
  ['route', routesOf('{arg0}', '{arg1}', 'arg2', 'arg3')],
  [
    'ws',
    routesOf(
      WEBSOCKET,
      '{arg0}',
      SOCKET_EVENTS.map((event) => `arg1.${event}`),
      'arg1',
    ),
  ],
  [HOOKS, addHooks],
  ['{group,guard}', addGroup],
  ['use', addPlugins],
  ['mount', addForeign],
  ['as', addPromotion],
  ['macro', addMacros],
];

export function scanElysia(file: FileScan): void {
  for (const [methods, add] of CALLS) {
    for (const match of file.calls('elysia', `$app.${methods}`))
      for (const router of routersAt(file, match)) add(file, match, router);
  }
  addEarlyMacros(file);
  const object = 'elysia:context';
  for (const match of file.calls('elysia', '$app.decorate')) addDecorations(file, match, object);
  for (const match of file.calls('elysia', ['<@{elysia,elysiajs}/jwt>', '<@{elysia,elysiajs}/jwt>.jwt'])) {
    for (const name of file.read.texts(match, '{arg0.name|=jwt}'))
      file.emit(DECORATIONS, { object, name, values: [], like: '$jwt' });
  }
}

/** A function that is used as a plugin is one router, however many use it. */
function routersAt(file: FileScan, match: Match): string[] {
  const { subject, frame } = match;
  const { call, member } = subject?.hit ?? {};
  if (!subject?.rule.nested || !call) return [routerAt(file, match)];
  if (member !== 'use') return [file.idOf(call)];
  const plugins = pluginsOf(file, subject.hit).filter((plugin) => plugin.kind === 'closure');
  const own = plugins.filter(({ fn }) => fn === frame.fn);
  return (own.length > 0 ? own : plugins).map((plugin) => file.idOf(plugin));
}

function routesOf(methods: string, paths: string, handlers: string | string[], given: string): Add {
  return (file, match, router) => {
    const { read } = file;
    const options = read.values(match, given);
    const hooks = hooksIn(file, options);
    const handler = read.values(match, handlers).filter(mayBeFunction);
    const steps = [...hooks.map(({ values }) => values), handler];
    const runs = methods === WEBSOCKET ? opening(file, match) : answering(file, match, handlers);
    const common = { steps, phases: hooks.map(({ phase }) => phase), conditions: hooks, runs, rule: 'elysia/route' };
    for (const method of read.texts(match, methods)) {
      for (const path of read.texts(match, paths)) {
        const route = routeRow(file, router, { ...registrationOf(match, path), ...common, method });
        file.emit(OPTIONED_ROUTES, { route, options: optionsIn(file, options) });
      }
    }
    if (methods !== WEBSOCKET)
      for (const effect of returnsOf(file, handler, 'elysia/return')) file.emit(RETURNS, effect);
  };
}

/** In place of a function, a route may have its answer. */
function answering({ read }: FileScan, match: Match, source: string | string[]): Partial<Runs> {
  const values = read.values(match, source);
  const isFixed = (value: Value): boolean =>
    value.kind === 'library' ? value.source === 'host' || value.package === 'elysia' : !mayBeFunction(value);
  return values.length > 0 && values.every(isFixed) ? { says: 'none' } : {};
}

/** Only `open` can turn a socket away before it is heard. */
function opening(file: FileScan, match: Match): Partial<Runs> {
  const values = file.read.values(match, 'arg1.open').map((value) => file.idOf(value));
  return values.length > 0 ? { values, protocol: 'socket' } : { says: 'none' };
}

function addHooks(file: FileScan, match: Match, router: string): void {
  const { read } = file;
  const [name = ''] = match.member === 'on' ? read.texts(match, '{arg-2}') : [hookName(match.member ?? '')];
  const phase = PHASES.get(name);
  if (phase === undefined) return;
  // `onRequest` runs before a route is chosen, so for the whole application.
  const anyOrder = name === 'request';
  const reach = anyOrder ? 'all' : REACHES.get(read.texts(match, '{arg0.as}')[0]);
  for (const values of read.slots(match, 'arg-1'))
    addUse(file, router, {
      ...registrationOf(match, ''),
      values,
      phase,
      anyOrder,
      reach,
      runs: { protocol: `elysia:${name}` },
    });
}

/** With a function, the options hold for what that registers. Without one, they hold for later routes. */
function addGroup(file: FileScan, match: Match, router: string): void {
  const { read } = file;
  const options = read.values(match, 'arg0..').filter(({ kind }) => kind === 'object');
  const hasRoutes = read.values(match, 'arg-1').some(({ kind }) => kind === 'closure');
  const owner = hasRoutes ? file.idOf(match.call) : router;
  const reach = hasRoutes ? undefined : REACHES.get(read.texts(match, '{arg0.as}')[0]);
  const at = registrationOf(match, '');
  for (const hook of hooksIn(file, options)) addUse(file, owner, { ...at, ...hook, anyOrder: false, reach });
  file.emit(GUARDS, { at: registered(file, owner, at), reach, options: optionsIn(file, options) });
  const prefixes = match.member === 'group' ? read.texts(match, '{arg0|=}') : [''];
  for (const path of hasRoutes ? prefixes : []) addMount(file, router, owner, { ...at, path, scope: 'sealed' });
}

function addPlugins(file: FileScan, match: Match, router: string): void {
  const at = registrationOf(match, '');
  for (const plugin of pluginsOf(file, match)) {
    if (isUnseenCheck(file, plugin))
      addUse(file, router, { ...at, values: [plugin], anyOrder: false, runs: { says: 'unknown' } });
    if (plugin.kind === 'closure') addMount(file, router, file.idOf(plugin), { ...at, scope: 'shared' });
    for (const child of instancesOf(file, plugin)) addMount(file, router, routerOf(file, child), at);
  }
}

function pluginsOf({ flow, read }: FileScan, at: Subject['hit']): Value[] {
  return read.values(at, 'arg0').flatMap((value) => (value.kind === 'object' ? flow.field(value, 'default') : value));
}

/** A function may return an instance of its own, in place of the one that it is given. */
function instancesOf(file: FileScan, plugin: Value): Subject[] {
  const values = plugin.kind === 'closure' ? file.flow.results(plugin) : [plugin];
  return values.flatMap((value) => routersIn(file, value)).filter(({ declared, rule }) => !declared && !rule.nested);
}

/** `mount` serves another framework's application, or any function from a request to a response. */
function addForeign(file: FileScan, match: Match, router: string): void {
  const { read } = file;
  const values = read.values(match, 'arg0..1').filter(mayBeFunction);
  const children = values.flatMap((value) =>
    routersIn(file, value.kind === 'library' && value.path.kind === 'member' ? value.path.of : value),
  );
  const [path = ''] = file.flow.texts(read.values(match, 'arg0'));
  for (const child of children)
    addMount(file, router, routerOf(file, child), { ...registrationOf(match, path), scope: 'sealed' });
  const route = {
    ...registrationOf(match, `${path}/*`),
    method: 'ALL',
    steps: [values],
    runs: { params: ['$webRequest'] },
    rule: 'elysia/mount',
  };
  if (children.length === 0) addRoute(file, router, route);
}

function addPromotion(file: FileScan, match: Match, router: string): void {
  const reach = REACHES.get(file.read.texts(match, '{arg0}')[0]);
  const { position } = registered(file, router, registrationOf(match, ''));
  if (reach) file.emit(PROMOTIONS, { router, position, reach });
}
