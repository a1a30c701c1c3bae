import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const DB = `import { Pool } from 'pg'; export const db = new Pool();`;

function routes({ graph }: Awaited<ReturnType<typeof behaviourOf>>) {
  return graph.entry_points.map((e) => [e.label, e.authentication, ...e.middleware].join(' | ')).sort();
}

test('routing-controllers: prefix, inherited routes, middleware and guards', async () => {
  const found = await behaviourOf({
    'db.ts': DB,
    'app.ts': `
      import { Authorized, createExpressServer, Delete, Get, JsonController, Middleware, Post, UseBefore } from 'routing-controllers';
      import { Get as Cached } from 'other';
      import { db } from './db';
      @Middleware({ type: 'before' }) export class Log { use(req, res, next) { next(); } }
      @Middleware({ type: 'after' }) export class Late { use(req, res, next) { next(); } }
      function count(req, res, next) { db.query('INSERT INTO hits VALUES (1)'); next(); }
      class Base { @Get('/ping') ping() { return 1; } }
      @JsonController('/pets')
      export class Pets extends Base {
        @Post() @UseBefore(count) create() { return db.query('INSERT INTO pets VALUES (1)'); }
        @Authorized() @Delete('/:id') remove() { return db.query('DELETE FROM pets'); }
        @Cached('/twin') twin() {}
      }
      createExpressServer({ routePrefix: '/api', authorizationChecker: ({ request }) => request.user && db.query('UPDATE sessions SET seen = 1') });`,
  });
  expect(routes(found)).toEqual([
    'DELETE /api/pets/:id | required | Log.use | Authorized',
    'GET /api/pets/ping | none | Log.use',
    'POST /api/pets | none | Log.use | count',
  ]);
  expect(found.leads).toEqual({
    'DELETE /api/pets/:id': ['data_mutation pets DELETE', 'data_mutation sessions UPDATE', 'http_response return'],
    'GET /api/pets/ping': ['http_response return'],
    'POST /api/pets': ['data_mutation hits INSERT', 'data_mutation pets INSERT', 'http_response return'],
  });
});

test("a project's own decorators stand for the library's that they apply", async () => {
  const found = await behaviourOf({
    'decorators.ts': `
      import { Authorized, Get, JsonController, Post } from 'routing-controllers';
      export const Api = (path) => JsonController('/api' + path);
      export function Read(path?) { return (target, key, descriptor) => { Get(path)(target, key, descriptor); }; }
      const all = (...decorators) => (...given) => decorators.forEach((decorator) => decorator(...given));
      export const Write = (path) => all(Authorized(), Post(path));
      export const Unused = (path) => (target) => { Get(path); };`,
    'app.ts': `
      import { Api, Read, Unused, Write } from './decorators';
      @Api('/pets') export class Pets {
        @Read() list() {}
        @Read('/:id') one() {}
        @Write('/adopt') adopt() {}
        @Unused('/twin') twin() {}
      }`,
  });
  expect(routes(found)).toEqual([
    'GET /api/pets | none',
    'GET /api/pets/:id | none',
    'POST /api/pets/adopt | required | Authorized',
  ]);
});

test('tsoa and inversify-express-utils', async () => {
  const found = await behaviourOf({
    'tsoa.ts': `
      import { Get, NoSecurity, Put, Route, Security } from 'tsoa';
      @Route('users') @Security('jwt')
      export class Users {
        @Put('{userId}/name') rename() {}
        @NoSecurity() @Get() list() {}
      }`,
    'inversify.ts': `
      import { controller, httpPost, InversifyExpressServer } from 'inversify-express-utils';
      const first = (req, res, next) => next();
      const second = (req, res, next) => next();
      @controller('/orders', first)
      export class Orders { @httpPost('/:id', second) place() {} }
      new InversifyExpressServer(container, null, { rootPath: '/v1' });`,
  });
  expect(routes(found)).toEqual([
    'GET /users | none',
    'POST /v1/orders/:id | none | first | second',
    'PUT /users/:userId/name | required | Security',
  ]);
});

test('guards that are told to be lenient, exempt some paths, or leave the check to a helper', async () => {
  const found = await behaviourOf({
    'express.js': `
      const app = require('express')();
      const passport = require('passport');
      const wrap = (fn) => (req, res, next) => fn(req, res, next);
      function authenticate(type, isStrict) {
        return (req, res, next) => passport.authenticate(type, (error, user) => next(isStrict && !user))(req, res, next);
      }
      const strict = authenticate('jwt', true);
      const loose = authenticate('jwt', false);
      function validateSession(req, res) { return req.cookies.sid || res.status(401).send('no'); }
      function validateBody(req, res) { return req.body.token || res.status(400).send('no'); }
      const checkSession = (req, res, next) => validateSession(req, res) && next();
      const checkBody = (req, res, next) => validateBody(req, res) && next();
      app.get('/strict', wrap(strict), (req, res) => res.end());
      app.get('/loose', wrap(loose), (req, res) => res.end());
      app.get('/helper', checkSession, (req, res) => res.end());
      app.get('/twin', checkBody, (req, res) => res.end());
      app.get('/inline', (req, res) => validateSession(req, res));`,
    'koa.ts': `
      import Koa from 'koa';
      import jwt from 'koa-jwt';
      import { SwaggerRouter } from 'koa-swagger-decorator';
      const router = new SwaggerRouter();
      router.get('/koa', (ctx) => { ctx.body = 1; });
      new Koa().use(jwt({ secret: 's' }).unless({ path: [/^\\/docs/] })).use(router.routes());`,
  });
  expect(Object.fromEntries(found.graph.entry_points.map((e) => [e.label, e.authentication]))).toEqual({
    'GET /strict': 'required',
    'GET /loose': 'optional',
    // `send` gives the response, so the handler runs all the same.
    'GET /helper': 'optional',
    'GET /twin': 'none',
    'GET /inline': 'required',
    'GET /koa': 'required',
  });
});
