// Checked against the types of hono 4.13.28, @hono/zod-openapi 1.6.3.
import type { Solver } from '../../flow/core/solver.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { Library } from '../engine/library.ts';
import type { Recognition } from '../engine/recognition.ts';
import { isUnder, joinPaths } from '../families/routing/labels.ts';
import { routerOf } from '../families/routing/rows.ts';
import { registrationOf } from '../families/routing/routers.ts';
import { handListedHandlers } from '../families/routing/handing.ts';
import { addWebResponses } from '../families/routing/responses.ts';
import { expectNamedFields, shareFields } from '../families/routing/shared-fields.ts';

const VERBS = '{get,post,put,patch,delete,options,all}';

export const hono: Library = {
  name: 'hono',
  packages: ['@hono/node-server', '@hono/zod-validator', '@hono/swagger-ui'],
  sorts: [
    { sort: 'factory', path: '<hono/factory>.createFactory()' },
    {
      sort: 'app',
      path: [
        ...['<hono>', '<hono/tiny>', '<hono/quick>'].map((root) => `${root}.Hono#`),
        '<@hono/zod-openapi>.OpenAPIHono#',
        '$factory.createApp()',
        `$app.${VERBS}()`,
        '$app.{on,use,route,openapi,onError,notFound,doc,doc31}()',
      ],
    },
    { sort: 'app', path: '$app.basePath()', name: '{arg0}', nested: true },
    {
      sort: 'context',
      path: [
        `$app.${VERBS}@0`,
        '$app.{on,use,openapi,notFound}@0',
        '$app.onError@1',
        '$factory.{createHandlers,createMiddleware}@0',
        '<hono/factory>.createMiddleware@0',
        '<hono>.Context#',
      ],
    },
    { sort: 'variables', path: '$context.var' },
  ],
  routes: [
    { call: `$app.${VERBS}`, method: '{member}', path: '{arg0}', handlers: 'arg1..' },
    { call: '$app.on', method: '{arg0}', path: '{arg1}', handlers: 'arg2..' },
  ],
  uses: [{ call: '$app.{use,route}', path: '{arg0}', values: 'arg0..' }],
  auth: [
    {
      call: [
        '<hono/jwt>.{jwt,verify}',
        '<hono/jwk>.jwk',
        '<hono/bearer-auth>.bearerAuth',
        '<hono/basic-auth>.basicAuth',
      ],
      authentication: 'required',
    },
  ],
  entries: [{ call: '$app.{onError,notFound}', category: 'lifecycle_hook', label: 'hono {member}', handlers: 'arg0' }],
  flows: [
    { call: ['<@hono/zod-openapi>.createRoute', '$factory.createMiddleware'], from: 'arg0', to: 'result' },
    { call: ['$factory.createHandlers', '<hono/combine>.every'], from: 'arg0..', to: 'result[]' },
  ],
  effects: [
    {
      call: '$context.{json,text,html,body,redirect,render,notFound,newResponse}',
      category: 'http_response',
      operation: '{member}',
    },
    { call: '<hono/streaming>.stream*', category: 'http_response', operation: 'stream' },
  ],
  prepare(solver, feedback) {
    feedback.onCall('hono', [`$app.${VERBS}`, '$app.{on,use}'], (_, call) => handListedHandlers(solver, call));
    shareVariables(solver, feedback);
  },
  recognise(cx) {
    addOpenApiRoutes(cx);
    addChainedRoutes(cx);
    narrowMiddleware(cx);
    addWebResponses(cx, 'hono');
  },
};

/** What `c.set('db', db)` stores, `c.get('db')` and `c.var.db` read. */
function shareVariables(s: Solver, feedback: Feedback): void {
  expectNamedFields(s, /^set$/);
  const fields = shareFields(s, feedback.matcher, ['hono:variables']);
  feedback.onCall('hono', '$context.{get,set}', ({ args: { cells }, result }, _, { member }) =>
    s.net.watch(cells[0], (key) => {
      if (key.kind !== 'string') return;
      const shared = fields.cell('hono:variables', key.text);
      if (member === 'set') s.net.connect(cells[1], shared);
      else s.net.connect(shared, result);
    }),
  );
}

function addOpenApiRoutes(cx: Recognition): void {
  for (const match of cx.calls('hono', '$app.openapi')) {
    const steps = [...cx.read.slots(match, 'arg0.middleware'), cx.read.values(match, 'arg1')];
    for (const method of cx.read.texts(match, '{arg0.method}')) {
      for (const path of cx.read.texts(match, '{arg0.path}')) {
        const at = registrationOf(match, path.replace(/\{(\w+)\}/g, ':$1'));
        routerOf(cx, match.subject).routes.push({ ...at, method, steps, rule: 'hono/openapi' });
      }
    }
  }
}

/** In `app.get('/a', show).post(save)` the second route has the path of the first. */
function addChainedRoutes(cx: Recognition): void {
  const matches = cx.calls('hono', `$app.${VERBS}`).filter((match) => cx.handler(cx.read.values(match, 'arg-1')));
  for (const match of matches.filter((one) => cx.read.texts(one, '{arg0}').length === 0)) {
    const { routes } = routerOf(cx, match.subject);
    const { site } = match.call;
    const previous = routes.filter(
      (route) => route.frame === site.frame && route.site?.fact.result === site.fact.receiver,
    );
    for (const path of new Set(previous.map((route) => route.path))) {
      const steps = cx.read.slots(match, 'arg0..');
      routes.push({ ...registrationOf(match, path), method: match.member ?? '', steps, rule: 'hono/chained' });
    }
  }
}

/** Unlike in Express, the path of a middleware is a whole pattern: `/admin` does not cover `/admin/users`. */
function narrowMiddleware(cx: Recognition): void {
  for (const { subject } of cx.calls('hono', '$app.use')) {
    for (const use of routerOf(cx, subject).uses) {
      if (use.path === '' || use.path.includes('*')) continue;
      use.covers = (path) =>
        isUnder(path, use.path) && joinPaths(path).split('/').length === joinPaths(use.path).split('/').length;
    }
  }
}
