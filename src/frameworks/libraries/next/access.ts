// What Next.js gives a request without credentials, and how each kind of file answers it.
import type { Invocation } from '../../families/access/machine.ts';
import { equals } from '../../families/access/operators.ts';
import { PASSES } from '../../families/access/rows.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import type { Val } from '../../families/access/values.ts';
import { actionResult, answer, isAnswer, statusByField } from '../../families/file-routes/answers.ts';

const RESPONSE = '<next/server*>.NextResponse';
const props = { params: '$params', searchParams: '$query', $rest: 'data' } as const;

export const access: AccessRules = {
  objects: {
    request: { $like: '$webRequest', cookies: '$cookies', nextUrl: '$nextUrl' },
    // Its path has no `basePath`.
    nextUrl: { $like: '$url', pathname: 'pathBelow', clone: { $does: { gives: { $like: '$nextUrl' } } } },
    apiRequest: { $like: '$nodeRequest', query: '$query', body: '$body' },
    apiResponse: {
      $like: '$nodeResponse',
      status: { $does: { status: 'arg0', gives: 'receiver' } },
      json: { $does: { sends: true } },
      send: { $does: { sends: true } },
      redirect: { $does: { sends: 307 } },
    },
    context: { req: '$apiRequest', res: '$nodeResponse', query: '$query', params: '$params', resolvedUrl: 'path' },
  },
  steps: {
    default: { params: ['$request', { params: '$params', $rest: 'data' }], passes: 'nothing' },
    api: { params: ['$apiRequest', '$apiResponse'], passes: 'nothing' },
    render: { params: [props], passes: 'always' },
    // In the pages router a component can neither redirect nor set a status.
    view: { params: [], passes: 'always', isInert: true },
    data: { params: ['$context'], passes: 'always', returns: statusByField({ redirect: 307, notFound: 404 }) },
    action: { params: ['data', 'data', 'data', 'data'], passes: 'always', returns: actionResult },
  },
  calls: [
    { call: [RESPONSE, `${RESPONSE}.json`], gives: answer('arg1.status|200') },
    { call: `${RESPONSE}.redirect`, gives: answer(307) },
    { call: `${RESPONSE}.error`, gives: answer(500) },
    { call: `${RESPONSE}.next`, gives: { $passes: true, $rest: 'data' } },
    { call: `${RESPONSE}.rewrite`, gives: rewrite },
    { call: '<next/navigation>.{redirect,permanentRedirect}', throws: 307 },
    { call: '<next/navigation>.notFound', throws: 404 },
    { call: '<next/navigation>.unauthorized', throws: 401 },
    { call: '<next/navigation>.forbidden', throws: 403 },
    { call: '<next/dist/*>.isRedirectError', gives: isAnswer(/^3/) },
    { call: '<next/navigation>.unstable_rethrow', gives: rethrow },
    { call: '<next/headers>.cookies', gives: '$cookies' },
    { call: '<next/headers>.headers', gives: '$headers' },
    { call: '<next-intl/middleware>', middleware: {} },
  ],
};

function rethrow(call: Invocation): Val {
  const { m } = call;
  return m.branch(m.test(isAnswer(/./)(call)), () => m.raise(m.shape('arg0', call)));
}

/** Showing another page to a client without credentials refuses it this one. Other rewrites pick a locale or a tenant. */
function rewrite(call: Invocation): Val {
  const { m } = call;
  if (m.firmCause === undefined) return PASSES;
  const target = m.narrow(m.shape('arg0.pathname|arg0', call));
  const isHere =
    target.kind === 'plain'
      ? m.test(equals(m, target, m.shape('pathBelow', call))).yes
      : m.doubt('the target of a rewrite is not known');
  return m.branch(
    { yes: isHere },
    () => PASSES,
    () => m.shape(answer(307), call),
  );
}
