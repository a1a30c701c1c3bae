// What TanStack Start gives a request without credentials.
import { chainOf, givenTo } from '../../engine/call-chains.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { awaited, promising } from '../../families/access/promises.ts';
import type { AccessRules, ObjectShape } from '../../families/access/rules.ts';
import { native, NOTHING } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { actionResult, answer, isAnswer } from '../../families/file-routes/answers.ts';
import { middlewareSteps } from './chains.ts';

const merges = { $context: 'arg0.context' };
const given: ObjectShape = {
  request: '$webRequest',
  context: '$context',
  params: '$params',
  pathname: 'path',
  $rest: 'data',
};
const onServer = [{ ...given, next: { $does: { merges, passes: true } } } as const];
const inRouter = [
  { context: '$routeContext', location: '$url', params: '$params', search: '$query', $rest: 'data' } as const,
];

export const access: AccessRules = {
  objects: { context: {}, routeContext: {}, stored: { id: 'data', data: '$session', $rest: 'data' } },
  steps: {
    default: { params: onServer, passes: 'next' },
    function: { params: onServer, passes: 'next', returns: actionResult },
    validator: { params: ['data'], passes: 'always' },
    beforeLoad: { params: inRouter, passes: 'always', into: '$routeContext' },
    loader: { params: inRouter, passes: 'always' },
  },
  calls: [
    { call: ['$router.redirect', '$route().redirect'], gives: answer(307) },
    { call: '$router.redirect', when: { '{arg0.throw}': '^true$' }, throws: 307 },
    { call: '$router.isRedirect', gives: isAnswer(/^3/) },
    { call: '$router.notFound', gives: answer(404) },
    { call: '$start.json', gives: answer('arg1.status|200') },
    { call: '$start.{getRequest,getWebRequest}', gives: '$webRequest' },
    { call: '$start.{getRequestHeaders,getHeaders}', gives: '$headers' },
    { call: '$start.{getRequestHeader,getHeader}', gives: '$headers.{arg0}' },
    { call: '$start.getCookie', gives: '$cookies.{arg0}' },
    { call: '$start.{getCookies,parseCookies}', gives: '$cookies' },
    { call: '$start.{useSession,getSession}', gives: '$stored' },
    { call: '$start.setResponseStatus', status: 'arg0' },
    { call: '$function.handler', middleware: { runs: { fn: serverFunction, with: [] } } },
  ],
};

/** Calling a server function on the server runs its middleware, and then its handler. */
function serverFunction(call: Invocation): Val {
  const { m, receiver, args } = call;
  const chain = chainOf(m.flow, receiver?.kind === 'unknown' ? receiver.libraries?.[0] : undefined);
  const steps = middlewareSteps(m.flow, givenTo(chain, 'middleware')).map((slot) => m.statics.valueOf(slot));
  const argument = m.shape({ ...given, next: { $does: { merges } } }, call);
  return native(() =>
    promising(m, () => {
      for (const step of steps) awaited(m, m.call(step, [argument]));
      return m.call(args[0] ?? NOTHING, [argument]);
    }),
  );
}
