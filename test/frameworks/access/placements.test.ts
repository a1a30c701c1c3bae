import { test } from 'vitest';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

test('a route that one call puts on two applications gets the verdict of the easier way', async () => {
  const dependencies = { express: '5', passport: '0.7', 'passport-cloud-id-oauth2': '1', 'passport-custom': '1' };
  await expectVerdictsOfPaths(
    {
      'package.json': JSON.stringify({ dependencies }),
      'app.js': `import express from 'express';
import passport from 'passport';
import { Strategy } from 'passport-cloud-id-oauth2';
passport.use(new Strategy({}, (token, done) => done(null, {})));
const guard = (req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401));
const peek = (req, res, next) => { if (req.headers.authorization) req.seen = true; next(); };
const answer = (req, res) => res.json({});
const [inner, outer] = [express(), express()];
inner.use('/guarded', guard);
inner.use('/peeked', peek);
inner.use('/guest', (req, res, next) => { req.user = { name: 'guest' }; next(); });
const routes = express.Router();
routes.get('/guarded/none', answer);
routes.get('/guarded/gone/none', (req, res) => res.sendStatus(410));
routes.get('/peeked/none', answer);
routes.get('/peeked/required', guard, answer);
routes.get('/peeked/optional', peek, answer);
routes.get('/guest/optional', (req, res) => (req.user ? res.json({}) : res.sendStatus(401)));
routes.get('/cloud/none', passport.authenticate('cloud'), answer);
routes.get('/moon/unknown', passport.authenticate('moon'), answer);
for (const app of [inner, outer]) app.use(routes);
inner.listen(1);
outer.listen(2);
`,
    },
    8,
  );
});
