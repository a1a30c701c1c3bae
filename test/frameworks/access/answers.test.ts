import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.ts';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

test('middleware may refuse with an error in the body of a 200', async () => {
  await expectVerdictsOfPaths(
    {
      'app.js': `
        import express from 'express';
        const app = express();
        const ok = (req, res) => res.json({});
        const gate = (answer) => (req, res, next) => { if (!req.headers.token) return answer(res); next(); };
        app.get('/flag/required', gate((res) => res.json({ success: false, message: 'Sign in again' })), ok);
        app.get('/error/required', gate((res) => res.status(200).json({ error: 'No token' })), ok);
        app.get('/text/required', gate((res) => res.send('NOT_AUTHENTICATED')), ok);
        app.get('/preview/optional', gate((res) => res.json({ success: true, error: null, items: [] })), ok);
        app.get('/landing/optional', gate((res) => res.render('landing')), ok);
        app.get('/input/none', (req, res, next) => req.query.page ? next() : res.json({ success: false }), ok);
        app.get('/handler/optional', (req, res) => res.json(req.headers.token ? {} : { success: false }));`,
    },
    7,
  );
});

test('a handler that passes some requests on is a route, and a guard is not', async () => {
  const { graph } = await routesOf({
    'app.js': `
      import express from 'express';
      const app = express();
      app.get('/staff/*', (req, res, next) => {
        if (req.session.user) return next();
        res.redirect('/login');
      });
      app.get('/owners/*', (req, res, next) => {
        if (!req.session.user) return res.sendStatus(401);
        if (req.session.user.owns) return next();
        res.status(403).json({});
      });
      app.get('/drafts/:id', (req, res, next) => {
        if (!req.session.user) return res.sendStatus(401);
        if (req.params.id === 'new') return next();
        res.json({});
      });
      const caught = (fn) => (...args) => Promise.resolve(fn(...args)).catch(args[2]);
      app.get('/:slug', caught((req, res, next) => {
        if (req.params.slug === 'about') return next();
        res.json({ isMine: Boolean(req.session.user) });
      }));
      app.get('/staff/list', (req, res) => res.json([]));
      app.get('/owners/list', (req, res) => res.json([]));
      app.get('*', (req, res) => res.send('home'));`,
  });
  expect(graph.entry_points.map(({ label }) => label).toSorted()).toEqual([
    'GET /*',
    'GET /:slug',
    'GET /drafts/:id',
    'GET /owners/list',
    'GET /staff/list',
  ]);
});
