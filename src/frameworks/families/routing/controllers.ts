// Routes that are methods of decorated classes, for the frameworks that differ only in their decorators' names.
import type { Value } from '../../../flow/core/values.ts';
import { HOLE } from '../../../flow/rules/strings.ts';
import type { Match } from '../../engine/calls.ts';
import { fieldValues } from '../../engine/objects.ts';
import { listOf } from '../../engine/paths.ts';
import type { Conditions, Recognition } from '../../engine/recognition.ts';
import { registrationOf } from './routers.ts';
import type { Router } from './routers.ts';
import { lineage } from '../../libraries/nest/values.ts';

type Paths = string | string[];
type Step = readonly Value[];

export interface ControllerStyle {
  name: string;
  packages: string[];
  /** These two take a path, then any middleware. A verb's name ends in its HTTP method. */
  controller: Paths;
  verb: Paths;
  middleware: Paths;
  /** Marks a class whose `use` runs before every route. */
  globalMiddleware?: Conditions & { call: Paths };
  guard?: Paths;
  /** Exempts a method from its class's guard. */
  unguard?: Paths;
  /** The call that serves the controllers, with the sources of their prefix and of the function that a guard runs. */
  server?: { call: Paths; prefix: string; checker?: string };
  /** A parameter is written `{id}`. */
  bracesParameters?: boolean;
}

export function addControllers(cx: Recognition, style: ControllerStyle): void {
  const find = (paths: Paths | undefined): Match[] => cx.calls(style.name, paths).filter(({ applied }) => applied);
  const [verbs, used, unguarded] = [find(style.verb), find(style.middleware), find(style.unguard)];
  const guards = addGuards(cx, style, find(style.guard));
  const root = rootRouter(cx, style);
  for (const controller of find(style.controller)) {
    const classes = cx.read.values(controller, 'decoratedClass').flatMap((value) => withAncestors(value));
    const isOwn = (match: Match): boolean => cx.read.values(match, 'decoratedClass').some((it) => classes.includes(it));
    const on = (all: Match[], member: string | undefined): Match[] =>
      all.filter((match) => match.applied?.target.member === member && isOwn(match));
    const router = cx.routers.get(controller);
    router.prefixes = pathsOf(cx, style, controller);
    router.mounts.push({ ...registrationOf(controller, ''), parent: root });
    for (const verb of verbs.filter(isOwn)) {
      const member = verb.applied?.target.member;
      const guarding = on(unguarded, member).length > 0 ? [] : [...on(guards, undefined), ...on(guards, member)];
      addRoutes(cx, style, router, verb, [
        ...stepsOf(cx, controller, 'arg1..'),
        ...[...on(used, undefined), ...on(used, member)].flatMap((match) => stepsOf(cx, match, 'arg0..')),
        ...stepsOf(cx, verb, 'arg1..'),
        ...guarding.map(({ call }) => listOf(call.result)),
      ]);
    }
  }
}

function withAncestors(value: Value): Value[] {
  return value.kind === 'class' ? lineage(value) : [];
}

function addGuards(cx: Recognition, { name, server }: ControllerStyle, guards: Match[]): Match[] {
  const checkers = cx.calls(name, server?.call).flatMap((match) => cx.read.values(match, server?.checker ?? []));
  for (const { call } of guards) {
    cx.authenticators.set(call.site, 'required');
    cx.routers.delegates.set(call, checkers);
  }
  return guards;
}

function rootRouter(cx: Recognition, style: ControllerStyle): Router {
  const { name, server, globalMiddleware } = style;
  const root = cx.routers.get(style);
  const prefixes = cx.calls(name, server?.call).flatMap((match) => cx.read.texts(match, `{${server?.prefix}}`));
  if (prefixes.length > 0) root.prefixes = [...new Set(prefixes)];
  for (const match of cx.calls(name, globalMiddleware?.call, globalMiddleware)) {
    for (const values of stepsOf(cx, match, 'decoratedClass'))
      root.uses.push({ ...registrationOf(match, ''), values, anyOrder: true });
  }
  return root;
}

function addRoutes(cx: Recognition, style: ControllerStyle, router: Router, verb: Match, before: Step[]): void {
  const handler = cx.read.values(verb, 'decorated');
  const method = verb.member?.replace(/^http/, '') ?? '';
  const rule = `${style.name}/controllers`;
  for (const path of pathsOf(cx, style, verb))
    router.routes.push({ ...registrationOf(verb, path), method, steps: [...before, handler], rule });
  // The framework sends what a handler returns, unless the handler has answered.
  for (const frame of cx.handler(handler)?.frames ?? []) {
    if (cx.effects.some(({ clone, category }) => clone === frame.id && category === 'http_response')) continue;
    const line = frame.fn.unit.facts.symbols[frame.fn.facts.symbol]?.endLine ?? verb.line;
    cx.addEffect(
      { frame, line },
      { category: 'http_response', target: '', operation: 'return', callee: 'return', rule },
    );
  }
}

function pathsOf(cx: Recognition, { bracesParameters }: ControllerStyle, match: Match): string[] {
  const paths = cx.read.texts(match, '{arg0}');
  if (paths.length === 0) return [match.call.args.cells.length > 0 ? HOLE : ''];
  return bracesParameters ? paths.map((path) => path.replaceAll(/\{(\w+)\}/g, ':$1')) : paths;
}

/** Middleware is a function, or a class with a `use` method. */
function stepsOf(cx: Recognition, match: Match, source: string): Step[] {
  const functionsOf = (value: Value): Step => {
    if (value.kind === 'class') return fieldValues(value.prototype, 'use');
    return value.kind === 'string' || value.kind === 'object' ? [] : [value];
  };
  return cx.read
    .slots(match, source)
    .map((slot) => slot.flatMap(functionsOf))
    .filter((step) => step.length > 0);
}
