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
          if (!c.req.header('x-api-key')) return next();
          c.set('caller', {});
          await next();
        });
        app.get('/h/required', (c) => (c.get('caller') ? c.json({}) : c.json({}, 404)));
        app.get('/h/optional', (c) => (c.get('started') ? c.json({}) : c.json({}, 404)));`,
    },
    16,
  );
});

test('a guard that is among the arguments only for some settings proves nothing', async () => {
  await expectVerdictsOfPaths(
    {
      'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true, "allowJs": true } }',
      'app.js': `
        import express from 'express';
        import { expressjwt } from 'express-jwt';
        const app = express();
        const { PRIVATE } = process.env;
        const ok = (req, res) => res.json({});
        const log = (req, res, next) => next();
        const guard = (req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401));
        const other = (req, res, next) => (req.cookies.sid ? next() : res.sendStatus(401));
        const some = [log], all = [];
        if (PRIVATE) some.push(guard);
        all.push(guard);
        function pick(isOn) { if (!isOn) return []; return [guard]; }
        app.get('/spread/unknown', ...(PRIVATE ? [guard] : []), ok);
        app.get('/choice/unknown', PRIVATE ? guard : [], ok);
        app.get('/library/unknown', PRIVATE ? expressjwt({}) : [], ok);
        app.get('/filter/unknown', [PRIVATE && guard].filter(Boolean), ok);
        app.get('/picked/unknown', pick(PRIVATE), ok);
        app.get('/pushed/unknown', some, ok);
        app.get('/pushed/required', all, ok);
        app.get('/list/required', [log, guard], ok);
        app.get('/beside/required', guard, PRIVATE ? [log] : [], ok);
        app.get('/either/required', PRIVATE ? [guard] : [other], ok);`,
      'fastify.js': `
        import Fastify from 'fastify';
        const guard = async (request, reply) => { if (!request.headers.authorization) return reply.code(401).send(); };
        const app = Fastify();
        app.get('/hook/unknown', { preHandler: process.env.PRIVATE ? guard : undefined }, async () => 1);
        app.get('/hook/required', { preHandler: guard, logLevel: process.env.LOUD ? 'info' : 'warn' }, async () => 1);`,
      ...nest('unknown', 'if (process.env.PRIVATE) app.useGlobalGuards(new Guard());'),
      ...nest('required', 'app.useGlobalGuards(new Guard());'),
    },
    14,
  );
});

function nest(verdict: string, binding: string) {
  return {
    [`${verdict}.ts`]: `
      import { Controller, Get, Module } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      class Guard { canActivate(context) { return Boolean(context.switchToHttp().getRequest().headers.authorization); } }
      @Controller('nest') class Notes { @Get('${verdict}') list() { return []; } }
      @Module({ controllers: [Notes] }) class Root {}
      async function start() { const app = await NestFactory.create(Root); ${binding} await app.listen(80); }
      if (process.env.SERVE) start();`,
  };
}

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
