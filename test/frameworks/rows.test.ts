import { expect, test } from 'vitest';
import { withRowsThroughJson } from '../support/json-rows.ts';
import { openProject } from '../support/open.ts';
import { DATABASE } from '../support/routes.ts';

const FILES = {
  'package.json': '{ "name": "sample", "private": true }',
  'db.js': DATABASE,
  'app.js': `
    import express from 'express';
    import passport from 'passport';
    import { createExpressMiddleware } from '@trpc/server/adapters/express';
    import { plots } from './plots.js';
    import { root } from './rpc.js';
    const app = express();
    app.use('/rpc', createExpressMiddleware({ router: root }));
    app.use(passport.authenticate('jwt'));
    app.use('/plots', plots);`,
  'login.js': `
    import passport from 'passport';
    import { Strategy } from 'passport-jwt';
    import { write } from './db.js';
    passport.use(new Strategy({}, function verify() { write('visits'); }));`,
  'plots.js': `
    import { Router } from 'express';
    import { bus } from './bus.js';
    export const plots = Router();
    plots.route('/:id').delete((req, res) => { bus.emit('cleared'); res.end(); });`,
  'bus.js': `
    import { EventEmitter } from 'node:events';
    export const bus = new EventEmitter();`,
  'listeners.js': `
    import { bus } from './bus.js';
    import { write } from './db.js';
    bus.on('cleared', () => write('plots'));`,
  'rpc.js': `
    import { initTRPC } from '@trpc/server';
    import { write } from './db.js';
    const t = initTRPC.create();
    export const root = t.router({ seeds: t.router({ sow: t.procedure.mutation(() => write('seeds')) }) });`,
};

async function graphOf() {
  const map = await openProject(FILES, { db: ':memory:' });
  const { entry_points, final_outcomes, pathways, fan_out_points } = await map.outcomes.graph();
  return { entry_points, final_outcomes, pathways, fan_out_points };
}

// `behaviourOf` sends the rows of every other library's tests through JSON too.
test('rows that went through JSON join across files as the rows themselves do', async () => {
  const { result, kinds } = await withRowsThroughJson(graphOf);
  expect(result).toEqual(await graphOf());
  expect([...kinds]).toEqual(
    expect.arrayContaining([
      'routing/routes',
      'routing/mounts',
      'routing/delegates',
      'channels/publishers',
      'trpc/groups',
    ]),
  );
  const tableOf = (id: string) => result.final_outcomes.find((outcome) => outcome.id === id)?.table_or_target;
  const routes = result.entry_points.map(({ id, label, authentication }) => {
    const tables = result.pathways.filter((it) => it.entry_point === id).map((it) => tableOf(it.final_outcome));
    return `${label} ${authentication} ${tables.filter(Boolean).map(String).sort().join()}`;
  });
  expect(routes.sort()).toEqual(['DELETE /plots/:id required plots,visits', 'POST /rpc/seeds.sow none seeds']);
});
