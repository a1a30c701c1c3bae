// Turns Fastify's tree of plugins into routers, with their prefixes, hooks and routes.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { LibraryValue } from '../../../flow/core/values.ts';
import { addTo } from '../../../model/collections.ts';
import type { Match } from '../../engine/calls.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { registrationOf } from '../../families/routing/routers.ts';
import type { Router } from '../../families/routing/routers.ts';
import { addReturnedResponse } from '../../families/routing/responses.ts';
import { PHASES, VERBS } from './names.ts';
import { scopesOf } from './scopes.ts';
import type { Scope } from './scopes.ts';

/** A call, and the routers that it acts on. */
type Placed = [match: Match, router: Router];

export function addFastifyRoutes(cx: Recognition): void {
  const tree = new PluginTree(cx);
  for (const [match, router] of tree.calls('$app.addHook')) {
    for (const phase of cx.read.texts(match, '{arg0}').map((name) => PHASES.indexOf(name))) {
      if (phase >= 0)
        router.uses.push({
          ...registrationOf(match, ''),
          values: cx.read.values(match, 'arg1'),
          anyOrder: true,
          phase,
        });
    }
  }
  for (const placed of tree.calls(`$app.${VERBS}`)) addRoute(cx, placed, '{member}', '{arg0}', 'arg1');
  for (const placed of tree.calls('$app.route')) addRoute(cx, placed, '{arg0.method}', '{arg0.url|arg0.path}', 'arg0');
  tree.applyLoadedHooks();
  // Plugins that are mounted by other libraries' rules, such as tRPC's, need their parents.
  for (const [match, router] of tree.calls('$app.register')) {
    router.guests.push({
      ...registrationOf(match, cx.read.texts(match, '{arg1.prefix}')[0] ?? ''),
      values: cx.read.values(match, 'arg0'),
    });
  }
}

function addRoute(cx: Recognition, [match, router]: Placed, methods: string, paths: string, options: string): void {
  const hooks = PHASES.flatMap((name, phase) =>
    cx.read.slots(match, `${options}.${name}`).map((values) => ({ values, phase })),
  );
  const handler = cx.read
    .values(match, `${options}.handler|arg-1`)
    .filter(({ kind }) => kind !== 'object' && kind !== 'string');
  const steps = [...hooks.map(({ values }) => values), handler];
  const route = { steps, phases: hooks.map(({ phase }) => phase), rule: 'fastify/route' };
  for (const method of cx.read.texts(match, methods)) {
    for (const path of cx.read.texts(match, paths))
      router.routes.push({ ...registrationOf(match, path), ...route, method });
  }
  addReturnedResponse(cx, handler, 'fastify/return');
}

class PluginTree {
  private readonly cx: Recognition;
  private readonly scopes: Map<LibraryValue, Scope>;
  private readonly registrations = new Map<LibraryCall, Match[]>();
  private readonly routers = new Map<Scope, Router[]>();

  constructor(cx: Recognition) {
    this.cx = cx;
    this.scopes = scopesOf(cx.solver);
    for (const match of this.matches('$app.register')) addTo(this.registrations, match.call, match);
  }

  calls(path: string): Placed[] {
    return this.matches(path).flatMap((match) => this.routersAt(match).map((router): Placed => [match, router]));
  }

  /** A file of hooks adds them to every plugin that is loaded from its folder. */
  applyLoadedHooks(): void {
    const scopes = [...this.scopes.values()];
    for (const scope of scopes.filter(({ shared }) => !shared)) {
      const files = (scope.loaded?.hooks ?? []).flatMap((file) =>
        scopes.filter(({ call, loaded }) => call === scope.call && loaded?.hookFile === file),
      );
      const uses = files.flatMap((file) => this.routersOf(file)).flatMap((router) => router.uses);
      for (const router of this.routersOf(scope)) router.uses.unshift(...uses);
    }
  }

  /** Where a call is made on an instance that is known, the ones that only a type gives are left out. */
  private matches(path: string): Match[] {
    const all = this.cx.calls('fastify', path);
    const isKnown = ({ subject }: Match): boolean =>
      subject !== undefined && (!subject.declared || this.scopes.has(subject.value));
    const known = new Set(all.filter(isKnown).map(({ call }) => call));
    return all.filter((match) => isKnown(match) || !known.has(match.call));
  }

  private routersAt({ subject, frame }: Match): Router[] {
    const scope = subject && this.scopes.get(subject.value);
    // Instances that nothing is known to give are kept apart by file, so that one's hooks do not guard another's routes.
    return scope ? this.routersOf(scope) : [this.cx.routers.get(subject?.declared ? frame.fn.unit : subject)];
  }

  private routersOf(scope: Scope): Router[] {
    const known = this.routers.get(scope);
    if (known) return known;
    // A plugin may register itself.
    this.routers.set(scope, []);
    const routers = this.place(scope);
    this.routers.set(scope, routers);
    return routers;
  }

  private place(scope: Scope): Router[] {
    const { call, plugin, shared, loaded } = scope;
    if (loaded?.hookFile) return [this.cx.routers.get(scope)];
    const all = this.registrations.get(call) ?? [];
    const matches = loaded ? all : all.filter((match) => this.cx.read.values(match, 'arg0').includes(plugin));
    if (shared) return [...new Set(matches.flatMap((match) => this.routersAt(match)))];
    const router = this.cx.routers.get(scope);
    for (const match of matches) {
      const prefixes = loaded ? [loaded.prefix] : this.cx.read.texts(match, '{arg1.prefix|=}');
      for (const parent of this.routersAt(match))
        router.mounts.push(...prefixes.map((path) => ({ ...registrationOf(match, path), parent })));
    }
    return [router];
  }
}
