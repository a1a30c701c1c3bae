// What the frameworks of decorated controllers give a request without credentials. Each runs on Express or Koa.
// Recognised: `authorizationChecker`, `@CurrentUser`, `expressAuthentication`. Where none is found, the mark gives
// `required`.
import {
  argumentsOfMark,
  demand,
  firstToPass,
  flattened,
  injecting,
  partNamed,
  partOf,
  valueWith,
} from '../../families/access/combining.ts';
import type { Mark } from '../../families/access/combining.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { awaited } from '../../families/access/promises.ts';
import { PASSES, refuse } from '../../families/access/rows.ts';
import type { AccessRules, CallRow, Shape } from '../../families/access/rules.ts';
import { list, NOTHING, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { CHECKERS } from '../../families/routing/controllers.ts';
import { EXPRESS_ACCESS } from '../express.ts';

const ROUTING = '<routing-controllers>';
const TSOA = '<{tsoa,@tsoa/runtime}>';
const INVERSIFY = '<inversify-express-utils>';
const ACTION: Shape = { $rest: 'data', request: '$request', response: '$response' };

function accessOf(guard: (call: Invocation, checker: Val) => Val, calls: CallRow[]): AccessRules {
  const run = (call: Invocation): Val => {
    const checker = functionFor(call, 'guard');
    return checker ? guard(call, checker) : refuse('throws', call);
  };
  return {
    objects: EXPRESS_ACCESS.objects ?? {},
    steps: {
      ...EXPRESS_ACCESS.steps,
      guard: { params: [], passes: 'true', run },
      handler: { params: ['$request', '$response'], passes: 'always', run: injecting },
    },
    calls,
  };
}

export const CONTROLLER_ACCESS: Record<string, AccessRules> = {
  'routing-controllers': accessOf(
    (call, checker) => {
      const roles = list(flattened(marksOf(call).flat()));
      return call.m.invoke(checker, { ...call, args: [call.m.shape(ACTION, call), roles] });
    },
    [
      { call: `${ROUTING}.Req`, gives: '$request' },
      { call: `${ROUTING}.Res`, gives: '$response' },
      { call: `${ROUTING}.{Session,SessionParam}`, gives: partOf('$session') },
      { call: `${ROUTING}.{HeaderParam,HeaderParams}`, gives: partOf('$headers') },
      { call: `${ROUTING}.{CookieParam,CookieParams}`, gives: partOf('$cookies') },
      { call: `${ROUTING}.CurrentUser`, gives: currentUser },
      { call: `${ROUTING}.UnauthorizedError`, gives: { $answer: 401, $rest: 'data' } },
    ],
  ),
  'inversify-express-utils': accessOf(
    () => PASSES,
    [
      { call: `${INVERSIFY}.request`, gives: '$request' },
      { call: `${INVERSIFY}.response`, gives: '$response' },
      { call: `${INVERSIFY}.requestHeaders`, gives: partOf('$headers') },
      { call: `${INVERSIFY}.cookies`, gives: partOf('$cookies') },
      { call: `${INVERSIFY}.principal`, gives: () => unknown('unseen', 'the principal') },
      {
        read: `${INVERSIFY}.BaseHttpController#.httpContext`,
        gives: { request: '$request', response: '$response', user: () => unknown('unseen', 'the principal') },
      },
    ],
  ),
  tsoa: accessOf(
    // Of several marks one is enough, and whatever the function resolves to is the user.
    (call, checker) => {
      const { m } = call;
      firstToPass(m, marksOf(call), ([name = NOTHING, scopes = list([])]) =>
        m.invoke(checker, { ...call, args: [m.shape('$request', call), name, scopes] }),
      );
      return PASSES;
    },
    [
      { call: `${TSOA}.Request`, gives: '$request' },
      { call: `${TSOA}.Header`, gives: partOf('$headers') },
      { call: `${TSOA}.Controller#.setStatus`, status: 'arg0' },
    ],
  ),
};

function functionFor({ m }: Invocation, role: 'guard' | 'user'): Val | undefined {
  const rows = m.world.found.rows(CHECKERS).filter((it) => it.library === m.library && it.role === role);
  return rows.length > 0
    ? valueWith(
        m,
        rows.flatMap(({ values }) => values),
        'the checker',
      )
    : undefined;
}

/** The arguments of each decorator that guards the route. */
function marksOf({ m }: Invocation): Val[][] {
  return (m.step.runs.notes as Mark[]).map((mark) => argumentsOfMark(m, mark));
}

function currentUser(call: Invocation): Val {
  const {
    m,
    args: [options = NOTHING],
  } = call;
  const checker = functionFor(call, 'user');
  const args = [m.shape(ACTION, { ...call, text: '' })];
  const user = checker
    ? awaited(m, m.invoke(checker, { args, text: call.text, isStep: true }))
    : m.shape('absent', call);
  return m.branch(
    m.test(partNamed(m, options, 'required')),
    () => demand(m, user),
    () => user,
  );
}
