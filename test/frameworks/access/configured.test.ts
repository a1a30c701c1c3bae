import { test } from 'vitest';
import { expectVerdictsOfPaths } from '../../support/verdicts.ts';

const START = `
  import express from 'express';
  export const app = express();
  const ok = (req, res) => res.json({});`;

test('reads what a guard was constructed with, unless other code may change it', async () => {
  const guard = (name: string, field: string, more: string) => `
    class ${name} {
      ${more}
      check(req, res, next) { if (this.${field} && !req.headers.authorization) return res.sendStatus(401); next(); }
    }`;
  await expectVerdictsOfPaths(
    {
      'app.ts': `${START}
        ${guard('Door', 'locked', 'constructor(private locked: boolean) {}')}
        ${guard('Hatch', 'shut', 'constructor({ shut = true }) { this.shut = shut; }')}
        ${guard('Gate', 'barred', 'constructor(barred) { this.barred = barred; } lift() { this.barred = false; }')}
        ${guard('Lid', 'tight', 'constructor(options) { this.tight = true; Object.assign(this, options); }')}
        const [front, back, hatch] = [new Door(true), new Door(false), new Hatch({})];
        const [gate, lid] = [new Gate(true), new Lid({ tight: false })];
        app.get('/front/required', (req, res, next) => front.check(req, res, next), ok);
        app.get('/back/none', (req, res, next) => back.check(req, res, next), ok);
        app.get('/default/required', (req, res, next) => hatch.check(req, res, next), ok);
        app.get('/changed/unknown', (req, res, next) => gate.check(req, res, next), ok);
        app.get('/overwritten/unknown', (req, res, next) => lid.check(req, res, next), ok);`,
    },
    5,
  );
});

test("keeps a path given to route() in the request's path, and leaves a mount's out", async () => {
  await expectVerdictsOfPaths(
    {
      'app.js': `${START}
        const unlessAt = (path) => (req, res, next) =>
          req.path === path || req.headers.authorization ? next() : res.sendStatus(401);
        app.route('/whole/none').get(unlessAt('/whole/none'), ok);
        app.route('/slash/required').get(unlessAt('/'), ok);
        app.route('/all/none').all(unlessAt('/all/none')).get(ok);
        app.route('/handler/required').get((req, res) => req.path === '/' || req.cookies.sid ? res.json({}) : res.sendStatus(401));
        const inner = express.Router();
        inner.route('/below/none').get(unlessAt('/below/none'), ok);
        inner.route('/above/required').get(unlessAt('/inner/above/required'), ok);
        app.use('/inner', inner);`,
    },
    6,
  );
});
