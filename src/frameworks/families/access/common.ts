// What the platform provides, whatever the framework: requests, responses, URLs and the store of an asynchronous context.
import { GLOB_ROWS } from './globs.ts';
import type { Invocation } from './machine.ts';
import type { AccessRules, Does, ObjectShape, Shape } from './rules.ts';
import { computed, data, isAbsent, NOTHING, plain, textOf } from './values.ts';
import type { Val } from './values.ts';

export const COMMON = 'common';

/** The same function under each of the names, which are separated by spaces. */
export function methods(names: string, $does: Does): ObjectShape {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, { $does }]));
}

/** Its parts are read by name, or with `get`. */
function keyed($rest: ObjectShape['$rest'], name: string): ObjectShape {
  const get = (call: Invocation): Val =>
    call.m.each(call.m.shape(`$${name}.{arg0}`, call), (it) =>
      isAbsent(it) && name !== 'cookies' ? plain(null, it.cause) : it,
    );
  const has = (call: Invocation): Val => call.m.boolean(call.m.test(get(call)));
  return {
    $rest,
    get: { $does: { gives: get } },
    has: { $does: { gives: has } },
    ...methods('set append delete getAll forEach entries keys toString serialize', {}),
  };
}

function urlOf(call: Invocation): Val {
  return call.m.each(call.args[0] ?? NOTHING, (given) => {
    if (given.kind === 'object' && given.isRequest) return given;
    const text = given.kind === 'plain' && given.isRoute ? textOf(given) : undefined;
    const written = /^\/(?!\/)[^?#]*/.exec(textOf(given) ?? '')?.[0];
    if (text === undefined && written !== undefined)
      return call.m.shape({ $rest: 'data', pathname: `=${written}` }, call);
    if (text === undefined) return computed([given], { isTruthy: true });
    return call.m.shape(
      { $like: '$url', pathname: () => ({ ...given, value: text.replace(/^\w+:\/\/[^/]*/, '') }) },
      call,
    );
  });
}

function storeOf({ receiver }: Invocation): string {
  return `store ${receiver?.kind === 'unknown' ? receiver.text : ''}`;
}

const STORAGE = '<node:async_hooks>.AsyncLocalStorage#';
const answer = (status: Shape): ObjectShape => ({ $answer: status, $rest: 'data' });

export const commonRules: AccessRules = {
  objects: {
    headers: keyed('headers', 'headers'),
    cookies: keyed('cookies', 'cookies'),
    query: keyed('query', 'query'),
    body: { $rest: 'body' },
    params: { $rest: 'data' },
    locals: {},
    session: {
      $rest: 'session',
      id: 'data',
      cookie: 'data',
      get: { $does: { gives: '$session.{arg0}' } },
      has: { $does: { gives: '$session.{arg0}' } },
      set: { $does: { sets: { '$session.{arg0}': 'arg1' } } },
      ...methods('save regenerate destroy reload touch delete unset clear update flash', {
        runs: { fn: 'arg0', with: [] },
        gives: 'data',
      }),
    },
    url: {
      $rest: 'data',
      pathname: 'path',
      href: 'url',
      searchParams: '$query',
      ...methods('toString toJSON', { gives: 'url' }),
      clone: { $does: { gives: 'data' } },
    },
    webRequest: {
      url: 'url',
      method: 'method',
      headers: '$headers',
      ...methods('json formData text', { gives: 'data' }),
      clone: { $does: { gives: 'receiver' } },
    },
    nodeRequest: { url: 'path', method: 'method', headers: '$headers', cookies: '$cookies', session: '$session' },
    nodeResponse: {
      $status: 'statusCode',
      $rest: 'data',
      headersSent: false,
      writeHead: { $does: { status: 'arg0', gives: 'receiver' } },
      setHeader: { $does: { gives: 'receiver' } },
      end: { $does: { sends: true } },
    },
  },
  calls: [
    { call: ['<global>.Response', '<global>.Response.json'], gives: answer('arg1.status|200') },
    { call: '<global>.Response.redirect', gives: answer(302) },
    { call: ['<global>.URL', '<node:url>.{URL,parse}'], gives: urlOf },
    {
      call: '<global>.Headers',
      gives: ({ args: [given] }) => (given?.kind === 'object' && given.isRequest ? given : data()),
    },
    ...GLOB_ROWS,
    { call: '<cookie>.{parse,parseCookie}', needs: 'arg0', gives: '$cookies' },
    {
      call: ['<node:assert*>', '<node:assert*>.ok', '<{tiny-,}invariant>', '<@epic-web/invariant>.invariant*'],
      needs: 'arg0',
      refuses: 'throws',
    },
    {
      call: `${STORAGE}.{run,enterWith}`,
      gives: (call) => {
        const {
          m,
          args: [store = NOTHING, work, ...rest],
          site,
        } = call;
        m.objects.set(storeOf(call), store);
        return work ? m.call(work, rest, site) : NOTHING;
      },
    },
    { call: `${STORAGE}.getStore`, gives: (call) => call.m.objects.get(storeOf(call)) ?? data() },
  ],
};
