import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../../support/routes.ts';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

const START = `
  import express from 'express';
  import jwt from 'jsonwebtoken';
  export const app = express();
  const ok = (req, res) => res.json({});`;

function count(files: Record<string, string>) {
  return (
    Object.values(files)
      .join()
      .match(/app\.(?:get|post)\(/g)?.length ?? 0
  );
}

function expectVerdicts(files: Record<string, string>, more = 0) {
  return expectVerdictsOfPaths(files, count(files) + more);
}

test('follows a missing token through branches, errors, promises and helpers', async () => {
  await expectVerdicts({
    'errors.js': `
      export const DENIED = 401;
      export class Problem extends Error {
        constructor(kind) { super(kind); this.status = kind.split(':')[0] === 'stranger' ? DENIED : 200; }
        send(res) { return res.status(this.status).json({}); }
      }`,
    'app.js': `${START}
      import createError from 'http-errors';
      import { DENIED, Problem } from './errors.js';
      const bearer = (req) => req.headers.authorization?.split(' ')[1];
      const catchAsync = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);
      function claims(req) { try { return jwt.verify(bearer(req), 'k'); } catch { return null; } }
      async function demand(req) { if (!claims(req)) throw new Error('no'); }
      function result(req) { const user = claims(req); if (!user) return { ok: false }; return { ok: true, user }; }
      const requireAuth = (req, res, next) => next();
      const load = (req, res, next) => { const user = claims(req); if (user) req.viewer = user; next(); };
      app.get('/plain/none', ok);
      app.get('/made-error/required', (req, res, next) => claims(req) ? next() : next(createError(401)), ok);
      app.get('/thrown-error/required', catchAsync(async (req, res, next) => { if (!claims(req)) throw createError(401); next(); }), ok);
      app.get('/named/none', requireAuth, ok);
      app.get('/verify/required', (req, res, next) => { jwt.verify(bearer(req), 'k'); next(); }, ok);
      app.get('/if-token/optional', (req, res, next) => { if (bearer(req)) jwt.verify(bearer(req), 'k'); next(); }, ok);
      app.get('/member/required', (req, res) => res.json(req.headers.authorization.split(' ')));
      app.get('/inverted/optional', (req, res) => claims(req) ? res.sendStatus(401) : res.json({}));
      app.get('/constant/required', (req, res) => { if (!claims(req)) return res.status(DENIED).end(); res.json({}); });
      app.get('/answers-200/optional', (req, res) => { if (!claims(req)) return res.status(200).end(); res.json({}); });
      app.get('/no-return/optional', (req, res, next) => { if (!claims(req)) res.sendStatus(401); next(); }, ok);
      app.get('/awaited/required', catchAsync(async (req, res) => { await demand(req); res.json({}); }));
      app.get('/not-awaited/optional', catchAsync(async (req, res) => { demand(req); res.json({}); }));
      app.get('/then/required', (req, res, next) => { demand(req).then(() => next(), () => res.sendStatus(403)); }, ok);
      app.get('/catch/optional', (req, res, next) => { demand(req).catch(() => {}).then(() => next()); }, ok);
      app.get('/finally/optional', async (req, res, next) => { try { await demand(req); } finally { next(); } }, ok);
      app.get('/executor/required', async (req, res) => {
        await new Promise((resolve, reject) => jwt.verify(bearer(req), 'k', (error) => error ? reject(error) : resolve()));
        res.json({});
      });
      app.get('/callback/optional', (req, res, next) => jwt.verify(bearer(req), 'k', () => next()), ok);
      app.get('/result/required', (req, res) => { const { ok } = result(req); if (!ok) return res.redirect('/in'); res.json({}); });
      app.get('/field/required', load, (req, res) => { if (!req.viewer) return res.redirect('/in'); res.json({}); });
      app.get('/loaded/optional', load, ok);
      app.get('/class/required', (req, res) => claims(req) ? res.json({}) : new Problem('stranger:api').send(res));
      app.get('/other-class/optional', (req, res) => claims(req) ? res.json({}) : new Problem('guest:api').send(res));
      app.get('/variable/required', (req, res) => {
        let user = null;
        if (bearer(req)) user = jwt.verify(bearer(req), 'k');
        if (!user) return res.redirect('/in');
        res.json({});
      });
      app.get('/switch/required', (req, res, next) => {
        switch (req.method) { case 'POST': return next(); default: break; }
        for (const check of [() => true, claims]) if (!check(req)) return next(new Error('no'));
        next();
      }, ok);
      app.get('/input-first/required', (req, res) => {
        if (!req.query.page) return res.sendStatus(400);
        if (!claims(req)) return res.sendStatus(404);
        res.json({});
      });
      app.get('/by-input/optional', (req, res) => { if (req.query.all && !claims(req)) return res.sendStatus(401); res.json({}); });
      app.get('/sign-out/optional', (req, res) => { if (req.cookies.sid) res.clearCookie('sid'); res.redirect('/in'); });
      app.get('/guests/optional', (req, res) => { if (claims(req)) return res.redirect('/home'); res.redirect('/in'); });
      app.post('/password/none', (req, res) => req.body.password === req.body.hash ? res.json({}) : res.sendStatus(401));
      app.post('/reset/none', (req, res) => { jwt.verify(req.body.token, 'k'); res.json({}); });
      app.post('/either/required', (req, res) => { jwt.verify(req.query.token || req.cookies.sid, 'k'); res.json({}); });
      app.post('/csrf/none', (req, res) => req.get('x-csrf-token') ? res.json({}) : res.sendStatus(403));
      app.post('/secret/required', (req, res) => req.get('x-api-key') === process.env.KEY ? res.json({}) : res.sendStatus(403));`,
  });
});

test('knows options, lists of paths and settings, and says what it cannot see', async () => {
  await expectVerdicts(
    {
      'paths.js': `export const OPEN = [/^\\/open/, /\\/\\d+\\/optional$/]; export const STRICT = true;`,
      'app.js': `${START}
        import cors from 'cors';
        import limit from 'express-rate-limit';
        import mystery from 'mystery';
        import { OPEN, STRICT } from './paths.js';
        const auth = ({ required = true } = {}) => (req, res, next) => required && !req.session.userId ? res.sendStatus(401) : next();
        const flagged = (strict) => (req, res, next) => { if (req.session.userId || !strict) return next(); res.redirect('/in'); };
        const listed = (req, res, next) => OPEN.some((it) => it.test(req.path)) ? next() : auth()(req, res, next);
        const isOff = () => process.env.AUTH === 'off';
        app.use(cors(), limit(), express.json());
        app.use((req, res, next) => req.secure ? next() : res.redirect('https://example.test'));
        app.use((req, res, next) => { if (process.env.DEBUG) return next(); next(); });
        app.get('/default/required', auth(), ok);
        app.get('/option/none', auth({ required: false }), ok);
        app.get('/flag/required', flagged(STRICT), ok);
        app.get('/flag/optional', flagged(false), ok);
        app.get('/flag/unknown', flagged(process.env.STRICT), ok);
        app.get('/open/none', listed, ok);
        app.get('/shut/required', listed, ok);
        app.get('/shut/:id/optional', listed, ok);
        app.get('/setting/unknown', (req, res, next) => isOff() ? next() : auth()(req, res, next), ok);
        app.get('/feature/none', (req, res) => process.env.FEATURE ? res.json({}) : res.sendStatus(404));
        app.post('/given-input/none', (req, res) => mystery.render(req.body).pipe(res));
        app.post('/called-back/optional', (req, res, next) => { req.session.userId; mystery.log({ done: () => next() }); }, ok);
        app.post('/upload/optional', (req, res) => { req.session.userId; req.files = req.files.slice(1); res.json({}); });
        app.get('/package/unknown', mystery(), ok);
        app.get('/package/required', mystery(), auth(), ok);
        app.get('/given/unknown', async (req, res) => { await mystery.check(req); res.json({}); });
        const pick = (isStrict) => isStrict ? (req, res, next) => req.session.userId ? next() : res.sendStatus(401) : (req, res, next) => next();
        app.get('/picked/required', pick(true), ok);
        app.get('/picked/none', pick(false), ok);
        const demand = (req, res, next) => { jwt.verify(req.cookies.sid, 'k'); next(); };
        app.use('/forgiven', demand, (error, req, res, next) => next());
        app.get('/forgiven/optional', ok);
        app.use('/answered', demand, (error, req, res, next) => error ? res.sendStatus(401) : next());
        app.get('/answered/required', ok);
        const inner = express.Router();
        inner.use((req, res, next) => req.path === '/none' ? next() : auth()(req, res, next));
        inner.get('/none', ok).get('/required', ok);
        app.use('/inner', inner);`,
    },
    2,
  );
});

test('knows Passport, express-jwt and lookups by a token', async () => {
  await expectVerdicts({
    'app.js': `${START}
      import crypto from 'node:crypto';
      import passport from 'passport';
      import { Strategy } from 'passport-jwt';
      import { expressjwt } from 'express-jwt';
      import session from 'express-session';
      import { PrismaClient } from '@prisma/client';
      import pg from 'pg';
      const [db, pool] = [new PrismaClient(), new pg.Pool()];
      passport.use('staff', new Strategy({}, (claims, done) => done(null, claims)));
      app.use(session({}), passport.initialize(), passport.session());
      const reporting = (req, res, next) => new Promise((resolve, reject) => {
        passport.authenticate('jwt', {}, (error, user) => error || !user ? reject(new Error('no')) : resolve())(req, res, next);
      }).then(() => next()).catch(next);
      const guard = expressjwt({}).unless({ path: ['/unless/none', { url: /^\\/read/, methods: ['GET'] }] });
      const hash = (text) => crypto.createHash('sha256').update(text).digest('hex');
      const found = (find) => async (req, res) => (await find(req.cookies.sid)) ? res.json({}) : res.redirect('/in');
      app.get('/jwt/required', passport.authenticate('jwt'), ok);
      app.get('/named/required', passport.authenticate('staff'), ok);
      app.get('/own/unknown', passport.authenticate('mine'), ok);
      app.get('/anonymous/optional', passport.authenticate(['jwt', 'anonymous']), ok);
      app.post('/local/none', passport.authenticate('local'), ok);
      app.get('/reported/required', reporting, ok);
      app.get('/ignored/optional', (req, res, next) => passport.authenticate('jwt', () => next())(req, res, next), ok);
      app.get('/session/required', (req, res, next) => { if (req.isAuthenticated()) return next(); res.redirect('/in'); }, ok);
      app.get('/lenient/optional', expressjwt({ credentialsRequired: false }), ok);
      app.get('/unless/none', guard, ok);
      app.get('/unless/required', guard, ok);
      app.get('/read/none', guard, ok);
      app.post('/read/required', guard, ok);
      app.get('/hashed/required', found((token) => db.session.findUnique({ where: { id: hash(token) } })));
      app.get('/any-row/optional', found((token) => db.session.findFirst({ where: { token } })));
      app.get('/sql/required', found(async (token) => (await pool.query('SELECT * FROM s WHERE id = $1', [token])).rows[0]));
      app.get('/public/optional', found(async (token) => (await pool.query('SELECT * FROM s WHERE open OR id = $1', [token])).rows[0]));`,
  });
});

test("judges a Next.js route handler by NextAuth's session", async () => {
  const route = (check: string) => `
    import { auth } from '../../../auth';
    export async function GET() { const session = await auth(); ${check} return Response.json({}); }`;
  await expectVerdictsOfPaths(
    {
      'package.json': '{ "dependencies": { "next": "16.0.0" } }',
      'auth.ts': `import NextAuth from 'next-auth'; export const { auth } = NextAuth({ providers: [] });`,
      'app/api/required/route.ts': route('if (!session?.user) return new Response(null, { status: 401 });'),
      'app/api/optional/route.ts': route(''),
    },
    2,
  );
});

test('follows classes, CommonJS modules and the rules in the settings', async () => {
  const auth = [
    { call: '<@acme/id>.guard', authentication: 'required' },
    { call: '<@acme/id>.peek', authentication: 'optional' },
    { call: '<@acme/id>.whoIs', gives: { user: 'null' } },
    { call: '<@acme/id>.check', needs: 'arg0', authentication: 'required' },
  ];
  await expectVerdicts({
    'chain-map.config.json': JSON.stringify({ rules: [{ name: 'acme', auth }] }),
    'guards.cjs': `
      class Base {
        get name() { return 'x-api-key'; }
        allows(req) { return Boolean(req.get(this.name)); }
        handle(req, res, next) { this.allows(req) ? next() : res.sendStatus(401); }
      }
      class Strict extends Base { allows(req) { return super.allows(req) && req.secure; } }
      class Lax extends Base { allows(req) { return super.allows(req) || req.method === 'GET'; } }
      module.exports = { strict: new Strict(), lax: new Lax() };`,
    'app.js': `${START}
      import { check, guard, peek, whoIs } from '@acme/id';
      import guards from './guards.cjs';
      app.get('/class/required', (req, res, next) => guards.strict.handle(req, res, next), ok);
      app.get('/class/optional', (req, res, next) => guards.lax.handle(req, res, next), ok);
      app.post('/method/required', (req, res, next) => guards.lax.handle(req, res, next), ok);
      app.get('/row/required', guard(), ok);
      app.get('/row/optional', peek(), ok);
      app.get('/inside/required', (req, res, next) => guard()(req, res, next), ok);
      app.get('/gives/required', async (req, res) => (await whoIs(req)).user ? res.json({}) : res.redirect('/in'));
      app.get('/needs/required', (req, res) => res.json(check(req.cookies.sid)));
      app.get('/needs/none', (req, res) => res.json(check(req.params.code)));`,
  });
});

test('tells the writes that a stranger reaches from those behind a check', async () => {
  const { graph } = await routesOf({
    'db.js': DATABASE,
    'app.js': `${START}
      import { write } from './db.js';
      const withUser = (handler) => (req, res) => {
        if (!req.session.user) return res.sendStatus(401);
        return handler(req, res);
      };
      function save(user) {
        if (!user) return;
        write('drafts');
      }
      app.post('/early', async (req, res) => {
        await write('visits');
        if (!req.session.user) return res.sendStatus(401);
        await write('notes');
        res.end();
      });
      app.post('/wrapped', withUser((req, res) => res.json(write('tags'))));
      app.post('/helper', (req, res) => {
        save(req.session.user);
        try {
          JSON.parse(req.body.text);
        } catch {
          write('errors');
        }
        if (process.env.TRACK)
          write('tracks');
        res.end();
      });`,
  });
  const tableOf = (id: string) => graph.final_outcomes.find((it) => it.id === id)?.table_or_target;
  const reach = graph.pathways.flatMap(({ final_outcome, stranger }) =>
    tableOf(final_outcome) ? `${tableOf(final_outcome)} ${stranger}` : [],
  );
  expect([...new Set(reach)].sort()).toEqual([
    'drafts no',
    'errors yes',
    'notes no',
    'tags no',
    'tracks unsure',
    'visits yes',
  ]);
});
