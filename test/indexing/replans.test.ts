import { expect, onTestFinished, test, vi } from 'vitest';
import { Planner } from '../../src/flow/specialise/planner.ts';
import { Evaluator } from '../../src/frameworks/families/requests/evaluator.ts';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { contentsOf, freshContents, openStore } from './support.ts';

const route = (path, code) => `import { app } from './app'; import { enqueue, jobs } from './queue';
  app.post('${path}', (req) => { ${code} });`;
const page = (name, path) => `import { post } from './client';
  export const ${name} = () => <button onClick={() => post('${path}')} />;`;
const baker = (condition) => `import { db } from './app'; import { enqueue } from './queue';
  export function bake(order) {
    if (${condition}) db.query('DELETE FROM rye');
    else db.query('DELETE FROM wheat');
    enqueue('cool', { tray: order.tray });
  }`;

const PROJECT = {
  'app.ts': `import express from 'express'; import { Pool } from 'pg';
    export const app = express(); export const db = new Pool();`,
  'queue.ts': `import { Queue } from 'bullmq';
    export const jobs = new Queue('oven');
    export function enqueue(name, data) { jobs.add(name, data); }`,
  'worker.ts': `import { Worker } from 'bullmq';
    import { db } from './app'; import { bake } from './baker'; import { enqueue } from './queue';
    new Worker('oven', (job) => {
      if (job.name === 'bake') bake(job.data);
      else if (job.name === 'cool') enqueue('turn', job.data);
      else if (job.name === 'turn') enqueue('cool', job.data);
      else db.query('DELETE FROM crumbs');
    });`,
  'baker.ts': baker('Math.random() > 0.5'),
  'rye.ts': route('/rye', `enqueue('bake', { flour: 'rye' });`),
  'sweep.ts': route('/sweep', `enqueue('sweep', {});`),
  'client.ts': `export function post(url) { ${'console.log();\n'.repeat(160)} return fetch(url, { method: 'POST' }); }`,
  'one.tsx': page('One', '/rye'),
  'two.tsx': page('Two', '/sweep'),
};

/** The tables that a route deletes from, over the stored clones. */
function tablesOf({ clones, behaviour }, label) {
  const lists = behaviour.flat().flatMap(([, list]) => list);
  const reached = new Set(lists.find((row) => row.label === label).handlers);
  for (const name of reached) for (const { to } of clones.find((it) => it.name === name).outgoing) reached.add(to);
  const deletes = lists.filter(({ category, clone }) => category === 'data_mutation' && reached.has(clone[0]));
  return [...new Set<string>(deletes.map(({ target }) => target))].toSorted();
}

test('an edit plans and traces again only what it reaches, and gives what a fresh index has', async () => {
  const root = makeProject(PROJECT);
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  const [drafts, traces] = [vi.spyOn(Planner.prototype, 'draft'), vi.spyOn(Evaluator.prototype, 'enter')];
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await analyser.close();
  });
  const filesOf = (frames) => [...new Set<string>(frames.map(({ fn }) => fn.unit.path))].toSorted();
  async function workAfter(edit) {
    writeFiles(root, edit);
    for (const spy of [drafts, traces]) spy.mockClear();
    await updateIndex(store, root, { analyser });
    const planned = filesOf(drafts.mock.calls.map(([run]) => run.frame));
    const traced = filesOf(traces.mock.calls.map(([, { site }]) => site.frame));
    expect(contentsOf(store)).toEqual(await freshContents(root));
    return { planned, traced };
  }
  const tables = (label) => tablesOf(contentsOf(store), label);

  expect((await workAfter({})).traced).toEqual(['one.tsx', 'two.tsx']);
  expect([tables('POST /rye'), tables('POST /sweep')]).toEqual([['rye', 'wheat'], ['crumbs']]);
  expect(await workAfter({ 'one.tsx': page('One', '/sweep') })).toEqual({ planned: [], traced: ['one.tsx'] });
  const logged = route('/sweep', `console.log(); enqueue('sweep', {});`);
  expect(await workAfter({ 'sweep.ts': logged })).toEqual({ planned: ['sweep.ts'], traced: [] });

  // Nothing branched on `flour`, so the sender did not carry it.
  await workAfter({ 'baker.ts': baker(`order.flour === 'rye'`) });
  expect(tables('POST /rye')).toEqual(['rye']);

  // A new sender enters the cycle of `cool` and `turn` at its other end, and comes first.
  await workAfter({ 'aired.ts': route('/air', `enqueue('turn', {}); enqueue('bake', { flour: req.body.flour });`) });
  expect([tables('POST /air'), tables('POST /rye')]).toEqual([['rye', 'wheat'], ['rye']]);

  const audit = `import { Worker } from 'bullmq'; import { db } from './app';
    new Worker('oven', (job) => { if (job.name === 'turn') db.query('DELETE FROM audits'); });`;
  await workAfter({ 'audit.ts': audit, 'aired.ts': null });
  expect([tables('POST /rye'), tables('POST /sweep')]).toEqual([['audits', 'rye'], ['crumbs']]);
});
