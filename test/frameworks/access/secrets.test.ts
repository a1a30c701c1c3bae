import { test } from 'vitest';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

test('input that has to equal a secret from the settings is a credential, unless it is a password', async () => {
  const app = `
    import crypto from 'node:crypto';
    import express from 'express';
    const app = express();
    const only = (test) => (req, res) => (test(req) ? res.json({}) : res.sendStatus(401));
    function same(a, b) {
      if (!a || !b || a.length !== b.length) return false;
      return crypto.timingSafeEqual(Buffer.from(a), Buffer.from(b));
    }
    app.post('/equal/required', only((req) => req.body.code === process.env.JOBS_SECRET));
    app.post('/safely/required', only((req) => same(process.env.JOBS_TOKEN, req.query.pass)));
    app.post('/password/none', only((req) => req.body.password === process.env.JOBS_SECRET));
    app.post('/region/none', only((req) => req.body.region === process.env.REGION));`;
  await expectVerdictsOfPaths({ 'app.js': app }, 4);
});
