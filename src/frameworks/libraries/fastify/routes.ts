// Turns Fastify's tree of plugins into routers, with their prefixes, hooks and routes.
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { listOf } from '../../engine/paths.ts';
import { addDecorations } from '../../families/access/decorations.ts';
import { isUnseenCheck } from '../../families/routing/checks.ts';
import { RETURNS, returnsOf } from '../../families/routing/responses.ts';
import { BORROWED } from '../../families/routing/router-rows.ts';
import { addGuest, addMount, addRoute, addUse, registrationOf, routerAt } from '../../families/routing/routers.ts';
import type { Conditional } from '../../families/routing/routers.ts';
import { runBy } from '../../families/routing/uses.ts';
import { BEARER, DEFAULT_RELATIONS, PHASES, VERBS } from './names.ts';
import { isShared } from './scopes.ts';
import type { Scope, Scopes } from './scopes.ts';

const REGISTER = '$app.register';

export function scanFastify(file: FileScan, scopes: Scopes): void {
  const registered = new Map(scopes.byCall.in(file));
  const tree = new PluginTree(file, scopes);
  const { read } = file;
  for (const [match, router] of tree.calls('$app.addHook')) {
    const use = { ...registrationOf(match, ''), anyOrder: true, isAppended: true, library: 'fastify' };
    for (const phase of read.texts(match, '{arg0}').flatMap((name) => PHASES.get(name) ?? []))
      for (const hook of hooksAt(file, match, 'arg1')) addUse(file, router, { ...use, ...hook, phase });
  }
  for (const placed of tree.calls(`$app.${VERBS}`)) addRoutes(file, placed, '{member}', '{arg0}', 'arg1');
  for (const placed of tree.calls('$app.route'))
    addRoutes(file, placed, '{arg0.method}', '{arg0.url|arg0.path}', 'arg0');
  for (const [match, router] of tree.calls(REGISTER)) {
    const prefixes = read.texts(match, '{arg1.prefix|=}');
    addGuest(file, router, match.call, registrationOf(match, prefixes[0] ?? ''));
    for (const { call } of file.matchesAt(match.call, 'fastify', REGISTER, BEARER))
      addUse(file, router, {
        ...registrationOf(match, ''),
        values: listOf(call.result),
        anyOrder: true,
        isAppended: true,
        runs: { says: 'required' },
      });
    // Fastify's own add no check by themselves, but for the one above.
    const values = read.values(match, 'arg0').filter((it) => isUnseenCheck(file, it) && !isOfficial(it));
    if (values.length > 0)
      addUse(file, router, { ...registrationOf(match, ''), values, anyOrder: true, runs: { says: 'unknown' } });
    for (const relation of read.texts(match, '{arg1.defaultRelation}')) file.emit(DEFAULT_RELATIONS, relation);
    for (const scope of registered.get(match.call) ?? []) {
      if (isShared(file.flow, scope) || scope.loaded?.hookFile || !tree.starts(match, scope)) continue;
      for (const path of scope.loaded ? [scope.loaded.prefix] : prefixes)
        addMount(file, router, file.idOf(scope.instance), registrationOf(match, path));
    }
  }
  for (const match of file.calls('fastify', '$app.decorateRequest')) addDecorations(file, match, 'fastify:request');
  for (const match of file.calls('fastify', '$app.decorateReply')) addDecorations(file, match, 'fastify:reply');
  for (const ofCall of registered.values()) borrowLoadedHooks(file, ofCall);
}

function isOfficial(value: Value): boolean {
  return (
    value.kind === 'library' && /^(?:@fastify\/|fastify-(?:auth|basic-auth|(?:secure-)?session)$)/.test(value.package)
  );
}

function addRoutes(file: FileScan, [match, router]: Placed, methods: string, paths: string, options: string): void {
  const { read } = file;
  const hooks = [...PHASES].flatMap(([name, phase]) =>
    hooksAt(file, match, `${options}.${name}`).map((hook) => ({ ...hook, phase })),
  );
  const handler = read
    .values(match, `${options}.handler|arg-1`)
    .filter(({ kind }) => kind !== 'object' && kind !== 'string');
  const steps = [...hooks.map(({ values }) => values), handler];
  const notes = read.values(match, `${options}.config`).map((value) => file.idOf(value));
  const route = { steps, phases: hooks.map(({ phase }) => phase), conditions: hooks, notes, rule: 'fastify/route' };
  for (const method of read.texts(match, methods))
    for (const path of read.texts(match, paths))
      addRoute(file, router, { ...registrationOf(match, path), ...route, method });
  for (const effect of returnsOf(file, handler, 'fastify/return')) file.emit(RETURNS, effect);
}

/** The checks that `auth([…])` is given are hooks too, of which it decides which have to pass. */
function hooksAt(file: FileScan, match: Match, source: string): Conditional[] {
  return file.read.slots(match, source).flatMap((values) => {
    const [combining] = values.flatMap((value) => file.matchesAt(makerOf(value), 'fastify', '$app.auth'));
    if (!combining) return { values };
    const checks = hooksAt(file, combining, 'arg0');
    return runBy(file, listOf(combining.call.result), checks.length > 0 ? checks : [{ values }]);
  });
}

/** A file of hooks adds them to every plugin that is loaded from its folder. */
function borrowLoadedHooks(file: FileScan, scopes: Scope[]): void {
  for (const scope of scopes) {
    const { instance, loaded } = scope;
    const files = (loaded?.hooks ?? []).flatMap((path) => scopes.filter((other) => other.loaded?.hookFile === path));
    const from = files.map((other) => file.idOf(other.instance));
    if (!isShared(file.flow, scope) && from.length > 0) file.emit(BORROWED, { router: file.idOf(instance), from });
  }
}

/** A call, and a router that it acts on. */
type Placed = [match: Match, router: string];

class PluginTree {
  private readonly file: FileScan;
  private readonly scopes: Scopes;
  private readonly parents = new Map<Scope, string[]>();

  constructor(file: FileScan, scopes: Scopes) {
    this.file = file;
    this.scopes = scopes;
  }

  calls(path: string): Placed[] {
    const matches = this.best(this.file.calls('fastify', path));
    return matches.flatMap((match) => this.routersAt(match).map((router): Placed => [match, router]));
  }

  /** A `register` in a loop is read once for each plugin. */
  starts(match: Match, { loaded, plugin }: Scope): boolean {
    return loaded !== undefined || this.file.read.values(match, 'arg0').includes(plugin);
  }

  /** Where a call is made on an instance that is known, the ones that only a type gives are left out. */
  private best(matches: Match[]): Match[] {
    const isKnown = ({ subject }: Match): boolean =>
      subject !== undefined && (!subject.declared || this.scopes.of(subject.value) !== undefined);
    const known = new Set(matches.filter(isKnown).map(({ call }) => call));
    return matches.filter((match) => isKnown(match) || !known.has(match.call));
  }

  private routersAt(match: Match): string[] {
    const scope = match.subject && this.scopes.of(match.subject.value);
    if (!scope) return [routerAt(this.file, match)];
    if (!isShared(this.file.flow, scope) || scope.loaded?.hookFile) return [this.file.idOf(scope.instance)];
    if (!this.parents.has(scope)) {
      // A plugin may register itself.
      this.parents.set(scope, []);
      const matches = this.best(this.file.matchesAt(scope.call, 'fastify', REGISTER));
      const routers = matches.flatMap((it) => (this.starts(it, scope) ? this.routersAt(it) : []));
      this.parents.set(scope, [...new Set(routers)]);
    }
    return this.parents.get(scope) ?? [];
  }
}
