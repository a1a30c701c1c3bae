import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.ts';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

test('middleware that is registered under a condition runs only where that holds', async () => {
  await expectVerdictsOfPaths(
    {
      'app.js': `
        import express from 'express';
        const app = express();
        const ok = (req, res) => res.json({});
        const byToken = (req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401));
        const byCookie = (req, res, next) => (req.cookies.sid ? next() : res.sendStatus(401));
        const pretend = (req, res, next) => { req.user = {}; next(); };
        const byUser = (req, res, next) => (req.user ? next() : res.sendStatus(401));
        const inner = express.Router().get('/required', ok);
        function lock() { app.use('/helper', byToken); }
        function lockUnlessOpen() { if (process.env.OPEN) return; app.use('/early', byToken); }
        const IS_ON = true, IS_OFF = false;

        if (process.env.PRIVATE) app.use('/if', byToken);
        process.env.PRIVATE && app.use('/and', byToken);
        if (process.env.PRIVATE) lock();
        lockUnlessOpen();
        if (process.env.TOKENS) app.use('/either', byToken); else app.use('/either', byCookie);
        switch (process.env.MODE) { case 'a': case 'b': app.use('/some', byToken); break; default: }
        switch (process.env.MODE) { case 'a': app.use('/all', byToken); break; default: app.use('/all', byCookie); }
        if (IS_ON) app.use('/on', byToken);
        if (IS_OFF) app.use('/off', byToken);
        if (process.env.NODE_ENV === 'test') app.use('/test', pretend);
        if (process.env.NODE_ENV === 'development') app.use('/development', pretend);
        if (process.env.ADMIN) {
          app.use('/together', byToken);
          app.get('/together/required', ok);
          app.use('/mounted', byToken, inner);
        }
        app.get(['/if/unknown', '/and/unknown', '/helper/unknown', '/early/unknown', '/some/unknown'], ok);
        app.get(['/either/required', '/all/required', '/on/required', '/off/none', '/together/later/unknown'], ok);
        app.get(['/test/required', '/development/unknown'], byUser, ok);`,
      'hono.js': `
        import { Hono } from 'hono';
        const app = new Hono();
        app.use('/h/*', async (c, next) => {
          c.set('started', Date.now());
          if (c.req.header('x-api-key')) c.set('caller', {});
          await next();
        });
        app.get('/h/required', (c) => (c.get('caller') ? c.json({}) : c.json({}, 404)));
        app.get('/h/optional', (c) => (c.get('started') ? c.json({}) : c.json({}, 404)));`,
    },
    16,
  );
});

test('a helper that binds the functions of an object runs none of them', async () => {
  const { graph } = await routesOf({
    'app.js': `
      import express from 'express';
      import fs from 'node:fs/promises';
      import { injectArguments } from '@corentinth/chisels';
      function save({ disk }) { return disk.writeFile('note', ''); }
      function drop({ disk }) { return disk.rm('note'); }
      const notes = () => injectArguments({ save, drop }, { disk: fs });
      express().put('/note', async () => { await notes().save({ id: 1 }); });`,
  });
  const reached = graph.final_outcomes.filter(({ id }) => graph.pathways.some((it) => it.final_outcome === id));
  expect(reached.map(({ symbol }) => symbol)).toEqual(['save']);
});
