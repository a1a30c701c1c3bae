// What Nest gives a request without credentials. Checked against the source of @nestjs/passport 12.0.2.
// Recognised: middleware, guards, interceptors, parameter decorators and `REQUEST`; `Reflector` by the value of a mark;
// `AuthGuard` and its subclasses.
// Not recognised: a package's guard, or a custom strategy, gives `unknown`.
import {
  argumentsOfMark,
  callsWith,
  flattened,
  injecting,
  partNamed,
  partOf,
} from '../../families/access/combining.ts';
import { methods } from '../../families/access/common.ts';
import { isAboutSigningIn } from '../../families/access/harmless.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { copyFields, itemsOf } from '../../families/access/members.ts';
import { equals } from '../../families/access/operators.ts';
import { PASSES } from '../../families/access/rows.ts';
import type { AccessRules, ObjectShape, Shape } from '../../families/access/rules.ts';
import { failure, isNullish, list, NOTHING, object, textOf, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { EXPRESS_ACCESS } from '../express.ts';
import { FASTIFY_REPLY } from '../fastify/access.ts';
import type { Metadata } from './guards.ts';
import { activate, runGuard } from './passport.ts';
import { NAME, NEST } from './values.ts';

const AUTH_GUARD = '<@nestjs/passport>.AuthGuard';
const REFLECTOR = `${NEST}.Reflector#`;
const { request, response } = EXPRESS_ACCESS.objects as Record<string, ObjectShape>;
const giving = (gives: Shape): Shape => ({ $does: { gives } });
const byType =
  (http: Shape, graphql: Shape): Shape =>
  (call) =>
    call.m.shape(call.m.task.library === NAME ? http : graphql, call);
const ARGUMENTS = byType(['$request', '$response', 'data'], ['data', '$params', '$graphql:ctx', 'data']);

export const NEST_ACCESS: AccessRules = {
  objects: {
    // It runs on Express or on Fastify.
    request: { ...request, raw: '$nodeRequest' },
    response: { ...FASTIFY_REPLY, ...response },
    handler: { $rest: 'data', marks: '=member' },
    class: { $rest: 'data', marks: '=owner' },
    context: {
      $rest: 'data',
      ...methods('switchToHttp', { gives: 'receiver' }),
      getRequest: giving(byType('$request', 'data')),
      getResponse: giving('$response'),
      getHandler: giving('$handler'),
      getClass: giving('$class'),
      getType: giving(byType('=http', '=graphql')),
      getArgs: giving(ARGUMENTS),
      getArgByIndex: giving((call) =>
        call.m.shape('result.{arg0}', { ...call, result: call.m.shape(ARGUMENTS, call) }),
      ),
    },
    graphql: { $like: '$context', getContext: giving(byType('data', '$graphql:ctx')), getArgs: giving('$params') },
  },
  steps: {
    use: { params: ['$request', '$response', { $does: { passes: true, fails: 'arg0' } }], passes: 'next' },
    canActivate: { params: ['$context'], passes: 'true', run: runGuard },
    intercept: {
      params: ['$context', methods('handle', { passes: true, gives: { $passes: true, $rest: 'data' } })],
      passes: 'next',
      run: intercept,
    },
    // A pipe sees no request.
    transform: { params: [], passes: 'always', run: () => NOTHING },
    handler: { params: [], passes: 'always', run: injecting },
  },
  calls: [
    { call: `${NEST}.{Req,Request}`, gives: '$nestjs:request' },
    { call: `${NEST}.{Res,Response}`, gives: '$response' },
    { read: `${NEST}.REQUEST`, gives: '$nestjs:request' },
    { call: `${NEST}.Session`, gives: '$session' },
    { call: `${NEST}.Headers`, gives: partOf('$headers') },
    { call: '<@nestjs/common>.Query', gives: partOf('$query') },
    { call: `${NEST}.Context`, gives: partOf('$graphql:ctx') },
    { call: `${NEST}.createParamDecorator()`, runs: { fn: 'made0', with: ['arg0', '$nestjs:context'] } },
    { call: `${NEST}.GqlExecutionContext.create`, gives: '$graphql' },
    { call: '<@nestjs/common>.*Exception', gives: () => failure(undefined) },
    { call: '<@nestjs/common>.UnauthorizedException', gives: { $answer: 401, $rest: 'data' } },
    { call: '<@nestjs/common>.ForbiddenException', gives: { $answer: 403, $rest: 'data' } },
    { call: `${REFLECTOR}.get`, gives: (call) => metadata(call, call.args[1] ?? NOTHING) },
    { call: `${REFLECTOR}.getAll`, gives: (call) => list(allMetadata(call)) },
    {
      call: `${REFLECTOR}.getAllAndOverride`,
      gives: (call) => allMetadata(call).find((it) => !isNullish(it)) ?? NOTHING,
    },
    { call: `${REFLECTOR}.getAllAndMerge`, gives: merged },
    {
      call: '<global>.Reflect.getMetadata',
      when: { '{arg1.marks}': '^(?:member|owner)$' },
      gives: (call) => metadata(call, call.args[1] ?? NOTHING),
    },
    { call: [AUTH_GUARD, `${AUTH_GUARD}()`], gives: 'data' },
    { call: `${AUTH_GUARD}()#.canActivate`, gives: activate },
    { call: `${AUTH_GUARD}()#.handleRequest`, needs: 'arg1', refuses: 'throws' },
    { call: `${AUTH_GUARD}()#.getRequest`, gives: '$request' },
    { call: `${AUTH_GUARD}()#.{getResponse,getAuthenticateOptions,logIn}` },
  ],
};

/** A package's interceptor shapes, caches or measures the answer, unless the package is about signing in. */
function intercept(call: Invocation, callee: Val): Val {
  const libraries = (callee.kind === 'unknown' && callee.libraries) || [];
  return libraries.length > 0 && !libraries.some(isAboutSigningIn) ? PASSES : call.m.invoke(callee, call);
}

/** What is stored under the call's first argument for the route's handler or class. */
function metadata(call: Invocation, target: Val): Val {
  const {
    m,
    args: [key = NOTHING],
  } = call;
  const owner = textOf(partNamed(m, target, 'marks'));
  if (owner !== 'member' && owner !== 'owner') return unknown('unseen', 'metadata');
  const marks = (m.task.notes as Metadata)[owner].map((mark): Val[] => {
    const given = argumentsOfMark(m, mark);
    const [callee] = callsWith(m, [mark[0]]).flatMap((it) => m.flow.callees(it));
    // What `createDecorator` made is its own key.
    return callee?.path.kind === 'result' ? [m.statics.valueOf([callee]), given[0] ?? object()] : given;
  });
  return marks.reduceRight(
    (later: Val, [own = NOTHING, value = NOTHING]) => m.either(m.test(isSameKey(call, key, own)).yes, value, later),
    NOTHING,
  );
}

function isSameKey(call: Invocation, a: Val, b: Val): Val {
  const [first, second] = [a, b].map((it) => (it.kind === 'unknown' ? it.libraries?.[0] : undefined));
  return (first ?? second) ? call.m.shape(first === second, call) : equals(call.m, a, b);
}

function allMetadata(call: Invocation): Val[] {
  return flattened(call.args.slice(1, 2)).map((target) => metadata(call, target));
}

function merged(call: Invocation): Val {
  const found = allMetadata(call).filter((it) => !isNullish(it));
  if (found.length === 0 || !found.every((it) => it.kind === 'object' && !itemsOf(it))) return list(flattened(found));
  const all = object();
  for (const part of found) copyFields(call.m, all, part, true);
  return all;
}
