// What Elysia and its plugins give a request without credentials. Checked against the source of elysia 1.4.29,
// @elysiajs/jwt 1.4.2 and @elysiajs/bearer 1.4.4.
// Recognised: hooks, `derive`, `resolve`, and macros by their value; its jwt and bearer plugins.
// Not recognised: cookies and headers that a schema requires; `set.redirect`.
import { flattened, partNamed, valueWith } from '../../families/access/combining.ts';
import { methods } from '../../families/access/common.ts';
import { decorated } from '../../families/access/decorations.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { record } from '../../families/access/members.ts';
import { awaited } from '../../families/access/promises.ts';
import type { AccessRules, Protocol, Shape } from '../../families/access/rules.ts';
import { isNullish, NOTHING, object } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';

/** A hook that a macro's function returns, for the value that the route's options give it. All but `name` are ids. */
export interface MacroNotes {
  macro: string[];
  options: string[];
  name: string;
  hook: string;
  index: number;
}

const STATUS: Shape = { $answer: 'arg0', isStatus: true };
const REDIRECT: Shape = { $answer: 302 };
const ANSWERING: Protocol = { params: ['$context'], passes: 'nothing', run: hook };
const ADDING: Protocol = { params: ['$context'], passes: 'always', into: '$context', run: adding };

export const ELYSIA_ACCESS: AccessRules = {
  objects: {
    jwt: { $rest: 'data', verify: { $does: { needs: 'arg0', gives: 'false' } } },
    context: decorated('elysia:context', {
      request: '$webRequest',
      path: 'path',
      route: 'path',
      headers: '$headers',
      query: '$query',
      params: '$params',
      body: '$body',
      cookie: cookies,
      bearer: '$headers.authorization',
      set: { $status: 'status', $rest: 'data' },
      ...methods('status error', { gives: STATUS }),
      redirect: { $does: { gives: REDIRECT } },
    }),
  },
  steps: {
    default: ANSWERING,
    request: ANSWERING,
    beforeHandle: ANSWERING,
    parse: { params: ['$context', 'data'], passes: 'always', run: adding },
    transform: { params: ['$context'], passes: 'always', run: adding },
    derive: ADDING,
    resolve: ADDING,
    socket: {
      params: [{ $rest: 'data', data: '$context', ...methods('close terminate', { gives: close }) }],
      passes: 'always',
    },
  },
  calls: [
    { call: '<elysia>.{status,error}', gives: STATUS },
    { call: '<elysia>.redirect', gives: REDIRECT },
  ],
};

function close({ m }: Invocation): Val {
  m.endings.refuse('closes the socket', m.cause);
  return NOTHING;
}

/** Every cookie is there, though it has no value. */
function cookies(call: Invocation): Val {
  const { m } = call;
  const cookie = (name: string): Val => {
    const own = record({ value: partNamed(m, m.shape('$cookies', call), name) });
    return Object.assign(own, { missing: () => m.shape({ $does: {} }, call) });
  };
  return object({ missing: cookie, isRequest: true });
}

function hook(call: Invocation, callee: Val): Val {
  const { m } = call;
  const notes = m.step.runs.notes as MacroNotes | undefined;
  if (!notes) return m.invoke(callee, call);
  const value = partNamed(m, valueWith(m, notes.options, notes.name), notes.name);
  const hooks = m.invoke(valueWith(m, notes.macro, notes.name), { args: [value], text: notes.name, isStep: true });
  return m.each(partNamed(m, hooks, notes.hook), (given) => {
    const own = flattened([given])[notes.index] ?? NOTHING;
    return isNullish(own) ? NOTHING : m.invoke(own, call);
  });
}

/** Only `status()` ends a request here. A `Response`, such as a redirect, does not. */
function adding(call: Invocation, callee: Val): Val {
  const { m } = call;
  return m.each(awaited(m, hook(call, callee)), (it) => {
    const isIgnored = it.kind === 'object' && (it.answer ? !it.names?.includes('isStatus') : it.isError);
    return isIgnored ? NOTHING : it;
  });
}
