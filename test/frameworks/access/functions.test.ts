import { expect, test } from 'vitest';
import { verdictsOf } from '../../support/verdicts.ts';

test('bare handlers are judged for each path that they tell apart', async () => {
  const verdicts = await verdictsOf({
    'wrangler.toml': 'name = "w"\nmain = "worker.ts"\n',
    'worker.ts': `
      export default { async fetch(request, env) {
        const { pathname } = new URL(request.url);
        if (pathname === '/before') return new Response('ok');
        if (request.headers.get('Authorization') !== 'Bearer ' + env.KEY) return new Response('no', { status: 401 });
        if (pathname === '/after') return Response.json(await env.DB.prepare('DELETE FROM a').run());
        return new Response('', { status: 404 });
      } };`,
    'bun.ts': `
      Bun.serve({ routes: {
        '/fixed': new Response('ok'),
        '/cookie': { GET: (request) => new Response('', { status: request.cookies.get('session') ? 200 : 401 }) },
      } });`,
    'itty.ts': `
      import { AutoRouter, error } from 'itty-router';
      const keyed = (request) => { if (!request.headers.get('authorization')) return error(401); };
      export const router = AutoRouter().get('/itty-open', () => 1).get('/itty-keyed', keyed, () => 1);`,
    'functions/pages/_middleware.ts': `
      export const onRequest = ({ request, next }) =>
        request.method === 'GET' || request.headers.has('authorization') ? next() : new Response('', { status: 403 });`,
    'functions/pages/read.ts': `export const onRequestGet = () => new Response('');`,
    'functions/pages/write.ts': `export const onRequestPost = () => new Response('');`,
  });
  expect(verdicts.required).toBe('after cookie itty-keyed write');
  expect(verdicts.none).toBe('before fixed itty-open read');
});

test('Lambda', async () => {
  const fn = (name, more = '') =>
    `  ${name}:\n    handler: api.${name}\n    events:\n      - http: { method: get, path: ${name}${more} }\n`;
  const verdicts = await verdictsOf({
    'serverless.yml': `service: s\nprovider: { name: aws }\nfunctions:\n${[
      '  deny:\n    handler: api.deny\n  admit:\n    handler: api.admit\n  byToken:\n    handler: api.byToken\n',
      ...['open', 'inline', 'called', 'middied'].map((name) => fn(name)),
      fn('iam', ', authorizer: aws_iam'),
      fn('token', ', authorizer: byToken'),
      fn('denied', ', authorizer: { name: deny, type: request, identitySource: "", resultTtlInSeconds: 0 }'),
      fn('admitted', ', authorizer: { name: admit, type: request, identitySource: "", resultTtlInSeconds: 0 }'),
    ].join('')}`,
    'api.ts': `
      import middy from '@middy/core';
      const policy = (Effect) => ({ principalId: 'p', policyDocument: { Statement: [{ Effect }] } });
      export const deny = async (event) => policy(event.headers.Authorization ? 'Allow' : 'Deny');
      export const admit = async () => policy('Allow');
      export const byToken = async ({ authorizationToken }) => policy('Allow');
      export const open = async () => ({ statusCode: 200 });
      export const iam = async () => ({ statusCode: 200 }), token = async () => ({}), denied = async () => ({}), admitted = async () => ({});
      export const inline = async (event) => ({ statusCode: event.headers.authorization ? 200 : 401 });
      export const called = (event, context, callback) => callback(null, { statusCode: event.headers['x-api-key'] ? 200 : 403 });
      export const middied = middy(async () => ({})).use({ before: ({ event }) => { if (!event.headers.authorization) return { statusCode: 401 }; } });`,
  });
  expect(verdicts).toEqual({ required: 'called denied iam inline middied token', none: 'open', unknown: 'admitted' });
});

test('Firebase', async () => {
  const verdicts = await verdictsOf({
    'index.ts': `
      import { getAuth } from 'firebase-admin/auth';
      import * as v1 from 'firebase-functions/v1';
      import { HttpsError, isSignedIn, onCall, onRequest } from 'firebase-functions/v2/https';
      export const open = onCall(({ data }) => { if (!data.text) throw new HttpsError('invalid-argument', ''); return 1; });
      export const second = onCall((request) => { if (!request.auth) throw new HttpsError('unauthenticated', ''); return 1; });
      export const first = v1.https.onCall((data, context) => context.auth.uid);
      export const greeting = onCall((request) => request.auth?.uid ?? 'guest');
      export const policy = onCall({ authPolicy: isSignedIn() }, () => 1);
      export const verified = onRequest(async (req, res) => {
        try { res.json(await getAuth().verifyIdToken(req.headers.authorization?.slice(7))); } catch { res.status(403).send(); }
      });`,
  });
  expect(verdicts).toEqual({ required: 'first policy second verified', optional: 'greeting', none: 'open' });
});
