// What GraphQL servers give a request without credentials. Checked against the source of graphql-shield 7.6.5 and
// @pothos/plugin-scope-auth 4.2.1.
// Recognised: the context, graphql-shield, graphql-middleware, `authChecker`, Nexus's `authorize`, Pothos's scopes.
// Not recognised: directives; a socket's `onConnect`; Pothos's `defaultStrategy`.
import {
  argumentsOfMark,
  flattened,
  holdsFor,
  injecting,
  partNamed,
  partOf,
  recovering,
  valueWith,
} from '../../families/access/combining.ts';
import type { Mark } from '../../families/access/combining.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { opposite } from '../../families/access/members.ts';
import { awaited } from '../../families/access/promises.ts';
import { refuse } from '../../families/access/rows.ts';
import type { AccessRules, Protocol, Shape } from '../../families/access/rules.ts';
import { failure, isCallable, list, NOTHING, plain, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { EXPRESS_ACCESS } from '../express.ts';
import { hostRequest } from '../access/hosts.ts';

const SHIELD = '<graphql-shield>';
const RESOLVER: Shape[] = ['data', '$params', '$ctx', 'data'];
const NEXT: Shape = { $does: { passes: true } };
const CONTEXT: Protocol = { params: ['$given', '$response'], passes: 'always', into: '$ctx' };
const logic =
  (how: 'all' | 'any'): Shape =>
  (call) =>
    holdsFor(call.m, how, call.args, (it) => allows(call, it));

export const GRAPHQL_ACCESS: AccessRules = {
  objects: {
    request: hostRequest('$own'),
    own: EXPRESS_ACCESS.objects?.['request'] ?? {},
    response: { $rest: 'data' },
    // Some servers give the request itself.
    given: {
      $like: '$request',
      req: '$request',
      request: '$request',
      ctx: '$koa:ctx',
      connection: 'undefined',
      connectionParams: '$headers',
      event: '$request',
    },
    ctx: { req: '$request', request: '$request' },
    data: {
      $rest: 'data',
      context: '$ctx',
      contextValue: '$ctx',
      args: { $rest: 'data', contextValue: '$ctx' },
      request: { $like: '$request', http: '$request' },
    },
  },
  steps: {
    default: { params: RESOLVER, passes: 'nothing', run: injecting },
    root: { params: RESOLVER.slice(1), passes: 'nothing' },
    query: { params: ['data', ...RESOLVER], passes: 'nothing' },
    context: CONTEXT,
    options: { ...CONTEXT, returns: 'result.context' },
    plugin: {
      params: ['$data'],
      passes: 'always',
      returns: 'undefined',
      run: (call) => inTurn(call, (it) => call.m.invoke(it, call)),
    },
    middleware: { params: [NEXT, ...RESOLVER], passes: 'next' },
    rule: { params: [], passes: 'true', run: allows },
    // Nexus's.
    authorize: { params: RESOLVER, passes: 'true' },
    // TypeGraphQL's.
    decorator: { params: ['$data', NEXT], passes: 'next' },
    parameter: { params: ['$data'], passes: 'always' },
    checker: { params: ['$data', roles], passes: 'true' },
    mark: {
      params: [],
      passes: 'always',
      run: (call) =>
        call.m.task.steps.some(({ runs }) => runs.protocol === 'graphql:checker') ? NOTHING : refuse('throws', call),
    },
    // Pothos's.
    loader: { params: ['$ctx'], passes: 'always', run: load },
    scopes: { params: RESOLVER, passes: 'true', run: (call) => inTurn(call, (it) => inScope(call, it, 'any'), true) },
  },
  calls: [
    { call: `${SHIELD}.rule()`, middleware: { runs: { fn: 'arg0', with: RESOLVER } } },
    { call: `${SHIELD}.{and,chain}`, middleware: { gives: logic('all') } },
    { call: `${SHIELD}.{or,race}`, middleware: { gives: logic('any') } },
    {
      call: `${SHIELD}.not`,
      middleware: {
        gives: (call) => call.m.boolean(opposite(call.m, call.m.test(allows(call, call.args[0] ?? NOTHING)))),
      },
    },
    { call: `${SHIELD}.inputRule()`, middleware: { gives: 'data' } },
    { call: `${SHIELD}.allow`, gives: true },
    { call: `${SHIELD}.deny`, refuses: 'throws' },
    {
      call: '<{graphql-subscriptions,apollo-server*,mercurius}>.withFilter',
      middleware: { runs: { fn: 'arg0', with: RESOLVER } },
    },
    { read: '<graphql-resolvers>.skip', gives: 'undefined' },
    {
      call: '<{graphql,apollo-server*,@apollo/server*,graphql-yoga,mercurius}>.{*Error,ErrorWithProps}',
      gives: () => failure(undefined),
    },
    { call: '<type-graphql>.Ctx', gives: partOf('$ctx') },
    { call: '<type-graphql>.createParam*Decorator', runs: { fn: 'arg0', with: ['$data'] } },
  ],
};

/** A rule of graphql-shield has to give exactly true. */
function allows({ m, text }: Invocation, rule: Val): Val {
  const run = (): Val => m.invoke(rule, { args: [], text, isStep: true });
  return m.each(
    recovering(m, run, (cause) => plain(false, cause)),
    (it) => {
      if (it.kind === 'unknown') return it;
      return plain(it.kind === 'plain' ? it.value === true : it.kind === 'object' && it.passes === true, it.cause);
    },
  );
}

/** Goes through all values of the step, where the solver would have one of them run. */
function inTurn({ m, text }: Invocation, work: (value: Val) => Val, isTest = false): Val {
  const values = m.step.runs.values.map((id) => valueWith(m, [id], text));
  if (isTest) return holdsFor(m, 'all', values, work);
  for (const value of values) awaited(m, work(value));
  return NOTHING;
}

/** The notes of a field's mark are its `@Authorized`. */
function roles({ m }: Invocation): Val {
  const marks = m.task.steps.flatMap(({ runs }) => (runs.protocol === 'graphql:mark' ? (runs.notes as Mark[]) : []));
  return list(marks.flatMap((mark) => flattened(argumentsOfMark(m, mark))));
}

function load(call: Invocation, loader: Val): Val {
  call.m.objects.set('pothos scopes', awaited(call.m, call.m.invoke(loader, call)));
  return NOTHING;
}

/** `needed` is a map of scopes, a boolean, or a function that gives either. */
function inScope(call: Invocation, needed: Val, how: 'all' | 'any'): Val {
  const { m } = call;
  const scopes = m.objects.get('pothos scopes') ?? unknown('unseen', 'authScopes');
  return m.each(isCallable(needed) ? awaited(m, m.invoke(needed, call)) : needed, (map) => {
    if (map.kind !== 'object') return map;
    return holdsFor(m, how, [...map.fields.keys()], (name) => {
      const given = partNamed(m, map, name);
      if (name === '$all' || name === '$any') return inScope(call, given, name === '$all' ? 'all' : 'any');
      if (name === '$granted') return unknown('unseen', 'a granted scope');
      return m.each(partNamed(m, scopes, name), (it) =>
        isCallable(it) ? m.invoke(it, { args: [given], text: name, isStep: true }) : it,
      );
    });
  });
}
