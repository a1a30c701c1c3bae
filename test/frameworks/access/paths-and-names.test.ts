import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.ts';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';
import { verdictsIn } from './web-support.ts';

test('a redirect that finishes signing in is no refusal, and a computed name may be a credential', async () => {
  await expectVerdictsOfPaths(
    {
      'app.js': `
        import express from 'express';
        import { serve } from 'directory-kit';
        import { enrol, link, note } from './accounts.js';
        const app = express();
        app.get('/arms/optional', async (req, res) => {
          if (req.session.user) {
            await link(req.query.code);
            res.redirect('/account');
          } else {
            const account = await enrol(req.query.code);
            if (account.isNew) res.redirect('/welcome');
            else res.redirect('/login/second-step');
          }
        });
        app.get('/early/optional', async (req, res) => {
          if (!req.session.user) {
            await enrol(req.query.code);
            return res.redirect('/');
          }
          await link(req.query.code);
          res.redirect('/account');
        });
        app.get('/noted/required', async (req, res) => {
          if (!req.session.user) {
            await note(req.ip);
            return res.redirect('/login');
          }
          await link(req.query.code);
          res.redirect('/account');
        });
        app.get('/told/required', async (req, res) => {
          if (req.session.user) {
            await link(req.query.code);
            res.redirect('/account');
          } else {
            await note('Members only');
            res.redirect('/');
          }
        });
        const limitOf = (name) => { if (name === 'guests') return null; return { most: 1 }; };
        const userOf = (req) => { if (!req.session.user) return null; return req.session.user; };
        app.get('/setting/optional', (req, res) => {
          if (req.session.user) res.json({});
          else res.json(limitOf('guests').most);
        });
        app.get('/user/required', (req, res) => {
          if (req.session.user) res.json({});
          else res.json(userOf(req).id);
        });
        app.get('/album/:id/required', (req, res) => req.cookies[\`album_\${req.params.id}_token\`] ? res.json({}) : res.sendStatus(403));
        app.get('/state/:id/none', (req, res) => req.cookies[\`auth_\${req.params.id}_state\`] ? res.json({}) : res.sendStatus(403));
        app.get('/sync/unknown', async (req, res) => res.json(await serve({ apiSecret: req.headers.authorization })));
        app.get('/count/optional', async (req, res) => res.json(await serve({ visitor: req.session.user })));
        app.get('/vote/:id/none', (req, res) => req.cookies['poll_' + req.params.id] ? res.json({}) : res.sendStatus(403));`,
      'accounts.js': `
        import pg from 'pg';
        const pool = new pg.Pool();
        export const enrol = async (code) => pool.query('INSERT INTO accounts VALUES ($1)', [code]);
        export const link = async (code) => pool.query('INSERT INTO links VALUES ($1)', [code]);
        export const note = async (text) => pool.query('INSERT INTO notes VALUES ($1)', [text]);`,
    },
    11,
  );
});

test("globs decide on the route's path", async () => {
  await expectVerdictsOfPaths(
    {
      'app.js': `
        import express from 'express';
        import micromatch from 'micromatch';
        import picomatch from 'picomatch';
        import { minimatch } from 'minimatch';
        const app = express();
        const ok = (req, res) => res.json({});
        const check = (req, res, next) => req.session.user ? next() : res.sendStatus(401);
        const OPEN = ['/docs/**', '/cards/*/optional', '/{about,help}/none', '/shop/sale/unknown', '/stem/none/**'];
        const unlessOpen = (req, res, next) => micromatch.isMatch(req.path, OPEN) ? next() : check(req, res, next);
        app.get('/docs/a/b/none', unlessOpen, ok);
        app.get('/docs/.drafts/required', unlessOpen, ok);
        app.get('/docsets/required', unlessOpen, ok);
        app.get('/cards/:id/optional', unlessOpen, ok);
        app.get('/cards/:id/more/required', unlessOpen, ok);
        app.get('/help/none', unlessOpen, ok);
        app.get('/stem/none', unlessOpen, ok);
        app.get('/shop/:name/unknown', unlessOpen, ok);
        const isStaff = picomatch('/staff/**');
        const forStaff = (req, res, next) => isStaff(req.path) ? check(req, res, next) : next();
        app.get('/staff/required', forStaff, ok);
        app.get('/staff/:id/unknown', forStaff, ok);
        app.get('/guests/none', forStaff, ok);
        app.get('/dot/:id/required', (req, res, next) => minimatch(req.path, '/dot/**', { dot: true }) ? check(req, res, next) : next(), ok);
        app.get('/stem/required', (req, res, next) => minimatch(req.path, '/stem/required/**') ? next() : check(req, res, next), ok);
        app.get('/not/unknown', (req, res, next) => micromatch.isMatch(req.path, ['!/x/**']) ? next() : check(req, res, next), ok);
        app.get('/case/unknown', (req, res, next) => micromatch.isMatch(req.path, '/CASE/*', { nocase: true }) ? next() : check(req, res, next), ok);
        app.get('/set/unknown', (req, res, next) => micromatch.isMatch(req.path, process.env.OPEN) ? next() : check(req, res, next), ok);`,
    },
    16,
  );
});

test('an action may refuse with a status in what it returns', async () => {
  const verdicts = await verdictsIn(['next'], {
    'app/actions.ts': `'use server';
      import { cookies } from 'next/headers';
      export async function ban() {
        if (!(await cookies()).get('sid')) return { status: 401, body: {} };
        return { status: 200 };
      }
      export async function peek() {
        if (!(await cookies()).get('sid')) return { status: 200, body: {} };
        return { status: 200 };
      }`,
  });
  expect(verdicts).toEqual({ ban: 'required', peek: 'optional' });
});

test('a regular expression is the path of a route, but not of a guard', async () => {
  const { routes } = await routesOf({
    'app.js': String.raw`
      import express from 'express';
      const app = express();
      const ok = (req, res) => res.json({});
      app.all(/^\/(?!open)/, (req, res, next) => req.session.user ? next() : res.sendStatus(401));
      app.get('/open', ok);
      app.get(/^\/open\/(\d+)$/, ok);
      app.put(/^\/open\/files?(?:\.zip|\.tar)/, ok);
      app.post(/^\/open\/a|^\/opener/, ok);
      app.get(/^\/(?!api)/, ok);`,
  });
  expect(routes.map((it) => it.replace(/ \[.*/, ''))).toEqual([
    'GET /* none',
    'GET /open none',
    'GET /open/:param none',
    'POST /* none',
    'PUT /open/file* none',
  ]);
});
