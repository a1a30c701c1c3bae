// Applies the rows that describe routers: `routes`, `uses` and `auth`.
import type { Value } from '../../../flow/core/values.ts';
import type { LibraryRules, RouteRule, UseRule } from '../../../model/rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { Subject } from '../../engine/matcher.ts';
import { closuresOf } from '../../engine/objects.ts';
import { listOf, parsePath } from '../../engine/paths.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { registrationOf } from './routers.ts';
import type { Router } from './routers.ts';

/** Middleware with this many parameters takes an error first, and runs only when there is one. */
const ERROR_HANDLER_PARAMETERS = 4;

export function applyRouteRows(cx: Recognition, libraries: LibraryRules[]): void {
  const sorts = routerSorts(libraries);
  for (const { name, routes = [], uses = [], auth = [] } of libraries) {
    routes.forEach((rule, index) => {
      for (const match of cx.calls(name, rule.call, rule)) applyRoute(cx, rule, match, `${name}/routes[${index}]`);
    });
    uses.forEach((rule, index) => {
      for (const match of cx.calls(name, rule.call, rule)) applyUse(cx, rule, match, sorts, `${name}/uses[${index}]`);
    });
    for (const rule of auth)
      for (const { call } of cx.calls(name, rule.call, rule)) cx.authenticators.set(call.site, rule.authentication);
  }
}

function applyRoute(cx: Recognition, rule: RouteRule, match: Match, id: string): void {
  const steps = cx.read.slots(match, rule.handlers).filter((slot) => slot.some(mayBeFunction));
  // A route whose handler cannot be followed is still a route, and its last middleware is not its handler.
  const [, first] = /^arg(\d+)\.\.$/.exec(listOf(rule.handlers).at(-1) ?? '') ?? [];
  const { cells, spread } = match.call.args;
  if (first && !spread && cells.length > Number(first) && cx.read.values(match, 'arg-1').length === 0) steps.push([]);
  if (steps.length === 0) return;
  for (const method of cx.read.texts(match, rule.method)) {
    for (const path of cx.read.texts(match, rule.path)) {
      routerAt(cx, match).routes.push({ ...registrationOf(match, path), steps, method, rule: id });
    }
  }
}

function mayBeFunction({ kind }: Value): boolean {
  return kind === 'closure' || kind === 'native' || kind === 'library';
}

/** The sorts that routes or middleware are added to. */
function routerSorts(libraries: LibraryRules[]): string[] {
  const roots = libraries.flatMap(({ name, routes = [], uses = [] }) =>
    [...routes, ...uses].flatMap(({ call }) => listOf(call).map((path) => parsePath(name, path).root)),
  );
  return [...new Set(roots.flatMap((root) => (root.kind === 'sort' ? root.sort : [])))];
}

/** Routers that only a declared type gives are kept apart by file, so that one's middleware does not guard another's routes. */
function routerAt(cx: Recognition, { subject, frame }: Match): Router {
  return subject?.declared && !subject.rule.nested ? cx.routers.get(frame.fn.unit) : routerOf(cx, subject);
}

export function routerOf(cx: Recognition, subject: Subject | undefined): Router {
  return cx.routers.get(subject, (router) => {
    if (!subject) return;
    const prefixes = cx.read.ownNames(subject);
    if (prefixes.length > 0) router.prefixes = prefixes;
    const { call, subject: parent } = subject.hit;
    if (!subject.rule.nested || !parent || !call) return;
    const { site } = call;
    router.mounts.push({
      parent: routerOf(cx, parent),
      path: '',
      frame: site.frame,
      line: site.fact.line,
      site,
      derived: true,
    });
  });
}

function routersIn(cx: Recognition, value: Value, sorts: string[]): Subject[] {
  return value.kind === 'library' ? sorts.flatMap((sort) => cx.matcher.subjects(value, sort)) : [];
}

function applyUse(cx: Recognition, rule: UseRule, match: Match, sorts: string[], id: string): void {
  const owners = rule.on ? cx.read.values(match, rule.on).flatMap((value) => routersIn(cx, value, sorts)) : [];
  const paths = rule.path ? cx.read.texts(match, rule.path) : [];
  const slots = cx.read.slots(match, rule.values);
  // In `use(router)` the argument that could be a path is the router, whose name is its own prefix.
  const hasPath =
    rule.path?.startsWith('{arg0') !== true || cx.read.values(match, 'arg0').some(({ kind }) => kind === 'string');
  for (const parent of rule.on ? owners.map((owner) => routerOf(cx, owner)) : [routerAt(cx, match)]) {
    for (const path of hasPath && paths.length > 0 ? paths : ['']) {
      const at = registrationOf(match, path);
      for (const slot of slots) {
        const children = slot.flatMap((value) => routersIn(cx, value, sorts));
        for (const child of new Set(children)) if (!child.declared) routerOf(cx, child).mounts.push({ ...at, parent });
        const values = slot.filter((value) => mayBeFunction(value) && routersIn(cx, value, sorts).length === 0);
        if (values.length === 0 || (children.length > 0 && !cx.handler(values))) continue;
        const covers = values.some(handlesErrors) ? { covers: (): boolean => false } : {};
        parent.uses.push({ ...at, ...covers, values, anyOrder: rule.anyOrder === true, mayAnswer: id });
      }
    }
  }
}

function handlesErrors(value: Value): boolean {
  return closuresOf(value).some(({ fn }) => fn.facts.parameters === ERROR_HANDLER_PARAMETERS);
}
