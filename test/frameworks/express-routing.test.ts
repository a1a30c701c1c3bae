import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

test('paths add up over mounts, loops and tables, and other `get`s are no routes', async () => {
  const { labels } = await routesOf({
    'app.js': `
      const express = require('express');
      const app = express();
      const make = () => express.Router();
      const [cats, dogs, fish, owls] = [make(), make(), make(), make()];
      cats.route('/:id(\\\\d+)').get((req, res) => res.end()).put((req, res) => res.end());
      dogs.get('/:breed?', (req, res) => res.end());
      fish.get('/files/*rest', (req, res) => res.end());
      owls.post(['/a', '/b'], container.resolve('owls'));
      for (const [path, router] of Object.entries({ '/cats': cats, '/dogs': dogs })) app.use(path, router);
      const others = { fish, owls };
      for (const name in others) app.use('/' + name, others[name]);
      app.use('/health', (req, res) => res.send('up'));
      app.use((req, res) => res.sendStatus(404));
      app.get('env');
      new Map().get('/no', () => {});`,
  });
  expect(labels).toEqual([
    'ALL /health',
    'GET /cats/:id',
    'GET /dogs',
    'GET /dogs/:breed',
    'GET /fish/files/*',
    'POST /owls/a',
    'POST /owls/b',
    'PUT /cats/:id',
  ]);
});

test('middleware is in the order in which it runs, across functions', async () => {
  const { routes, entries } = await routesOf({
    'app.ts': `
      import express from 'express';
      function first(req, res, next) { next(); }
      function admin(req, res, next) { next(); }
      function late(req, res, next) { next(); }
      function load(req, res, next, id) { next(); }
      function failed(error, req, res, next) { res.status(500).end(); }
      class Server {
        app = express();
        constructor() { this.before(); this.routes(); this.after(); }
        after() { this.app.use(late); this.app.use(failed); }
        routes() {
          this.app.param('id', load);
          this.app.get('/admin/:id', (req, res) => res.end());
          this.app.get('/administer', (req, res) => res.end());
        }
        before() { this.app.use(first).use('/admin', admin); }
      }
      new Server();`,
  });
  expect(routes).toEqual(['GET /admin/:id none [first, admin, load]', 'GET /administer none [first]']);
  expect(entries.filter((entry) => entry.startsWith('lifecycle_hook'))).toEqual([
    'lifecycle_hook middleware failed',
    'lifecycle_hook middleware late',
  ]);
});

test('authentication follows from what the middleware does', async () => {
  const { routes, entries } = await routesOf({
    'app.ts': `
      import express from 'express';
      import jwt from 'jsonwebtoken';
      import { expressjwt } from 'express-jwt';
      const app = express();
      const ok = (req, res) => res.end();
      function strict(req, res, next) { try { jwt.verify(req.token); next(); } catch { res.sendStatus(401); } }
      function lenient(req, res, next) { try { req.user = jwt.verify(req.token); } catch {} next(); }
      const check = (options) => (req, res, next) => { jwt.verify(req.token, options); next(); };
      function requireLogin(req, res, next) { if (req.session.user) next(); else res.redirect('/login'); }
      function quota(req, res, next) { if (req.user.over) throw new Error('over'); next(); }
      app.get('/a', strict, ok);
      app.get('/b', lenient, ok);
      app.get('/c', check({ optional: true }), ok);
      app.get('/d', expressjwt({ credentialsRequired: false }), ok);
      app.get('/e', requireLogin, ok);
      app.get('/f', quota, ok);
      app.post('/webhooks/stripe', ok);
      app.post('/webhooks/test', strict, ok);`,
  });
  expect(routes).toEqual([
    'GET /a required [strict]',
    'GET /b optional [lenient]',
    'GET /c required [check]',
    'GET /d optional [expressjwt]',
    'GET /e required [requireLogin]',
    'GET /f required [quota]',
    'POST /webhooks/stripe none []',
    'POST /webhooks/test required [strict]',
  ]);
  expect(entries.filter((entry) => entry.startsWith('webhook'))).toEqual(['webhook_receiver POST /webhooks/stripe']);
});

test('handlers listed in another file respond, and see what middleware stored on the request', async () => {
  const { leads } = await routesOf({
    'db.js': DATABASE,
    'handlers.js': `export const remove = [(req, res) => { req.store.query('DELETE FROM notes'); res.status(204).end(); }];`,
    'app.js': `
      import express from 'express';
      import { pool } from './db.js';
      import { remove } from './handlers.js';
      express().use((req, res, next) => { req.store = pool; next(); }).delete('/notes', remove);`,
  });
  expect(leads).toEqual({ 'DELETE /notes': ['data_mutation notes DELETE', 'http_response end'] });
});

test('a passport strategy runs for the routes that name it', async () => {
  const { leads, routes } = await routesOf({
    'db.js': DATABASE,
    'app.js': `
      import express from 'express';
      import passport from 'passport';
      import { Strategy as Jwt } from 'passport-jwt';
      import Local from 'passport-local';
      import { write } from './db.js';
      passport.use(new Jwt({}, () => write('tokens')));
      passport.use('password', new Local(() => write('attempts')));
      const app = express();
      const member = (req, res, next) => passport.authenticate('jwt')(req, res, next);
      app.post('/login', passport.authenticate('password'), () => {});
      app.get('/me', member, () => {});
      app.get('/open', () => {});`,
  });
  expect(routes).toEqual([
    'GET /me required [member]',
    'GET /open none []',
    'POST /login none [passport.authenticate]',
  ]);
  expect(leads).toEqual({
    'GET /me': ['data_mutation tokens DELETE'],
    'GET /open': [],
    'POST /login': ['data_mutation attempts DELETE'],
  });
});
