import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';
import { pathwaysOf, server } from './support.ts';

test('a pathway names its steps, its fan-out and the helpers of each step', async () => {
  const map = await openProject(
    server(`
function trim(text) { return text.trim(); }
function clean(text) { return trim(text); }
function join(name) { bus.emit('joined', clean(name)); }
function greet() { pool.query('INSERT INTO greetings (n) VALUES (1)'); }
function count() {}
function post(req) { join(req.body); }
bus.on('joined', greet);
bus.on('joined', count);
app.post('/members', post);`),
  );
  const graph = await map.outcomes.graph();
  const file = 'app.ts';
  expect(graph.pathways).toEqual([
    {
      id: 'PW-001',
      entry_point: 'EP-001',
      final_outcome: 'FO-001',
      steps: [
        { symbol: 'post', file, line: 14, type: 'entry_point' },
        { symbol: 'join', file, line: 8, type: 'fan_out', event: 'joined' },
        { symbol: 'greet', file, line: 9, type: 'listener', event: 'joined' },
        { symbol: 'greet', file, line: 9, type: 'final_outcome' },
      ],
      fan_outs: [{ event: 'joined', at_step: 1, branch_count: 2, this_branch: 1 }],
      source_maps: [
        { step: 0, index_ref: 'app.ts::post', helpers: [] },
        { step: 1, index_ref: 'app.ts::join', helpers: ['app.ts::clean', 'app.ts::count'] },
        { step: 2, index_ref: 'app.ts::greet', helpers: [] },
        { step: 3, index_ref: 'app.ts::greet', helpers: [] },
      ],
      marks: [],
      stranger: 'yes',
    },
  ]);
  expect(graph.fan_out_points).toMatchObject([
    { event: 'joined', location: { file, line: 8 }, branch_count: 2, pathway_ids: ['PW-001'] },
  ]);
  expect(graph.infrastructure.map((it) => [it.symbol, it.classification, it.caller_count, it.on_pathways])).toEqual([
    ['trim', 'internal_helper', 1, []],
    ['clean', 'utility', 1, ['PW-001']],
    ['count', 'utility', 2, ['PW-001']],
  ]);
  expect(graph.validation.incomplete_fan_outs).toMatchObject([{ symbol: 'count', event: 'joined', branch: 2 }]);
  expect((await map.outcomes.graph({ entry: 'POST /members' })).infrastructure).toEqual(graph.infrastructure);
});

test('one shortest pathway for each outcome and branch, and cycles end', async () => {
  const map = await openProject(
    server(`
function save() { pool.query('UPDATE orders SET n = 1'); again(); }
function again() { save(); }
function detour() { again(); }
function first() { save(); bus.emit('saved'); }
function second() { again(); }
function post() { detour(); save(); bus.emit('saved'); }
bus.on('saved', first);
bus.on('saved', second);
app.post('/orders', post);`),
  );
  expect(pathwaysOf(await map.outcomes.graph())).toEqual([
    'POST /orders: post > save => UPDATE orders',
    'POST /orders: post > fan_out post > listener first > save => UPDATE orders',
    'POST /orders: post > fan_out post > listener second > again > save => UPDATE orders',
  ]);
});

test('wrappers keep routes apart, and a sure path from the handler beats middleware and wide calls', async () => {
  const many = Array.from({ length: 9 }, (_, n) => `k${n}() {}`).join(', ');
  const map = await openProject(
    server(`
const safe = (fn) => (req, res, next) => fn(req, res).catch(next);
function audit() { pool.query('INSERT INTO audits (n) VALUES (1)'); }
function purge() { pool.query('DELETE FROM drafts'); }
const table = { audit, purge, ${many} };
function log(req, res, next) { audit(); next(); }
function far() { farther(); }
function farther() { audit(); }
async function a(req) { table[req.query.op](); far(); }
async function b() { pool.query('UPDATE bees SET n = 1'); }
app.post('/a', log, safe(a));
app.post('/b', log, safe(b));`),
  );
  expect(pathwaysOf(await map.outcomes.graph())).toEqual([
    'POST /a: a > far > farther > audit => INSERT audits',
    'POST /a: a > purge => DELETE drafts [wide]',
    'POST /b: b > b => UPDATE bees',
    'POST /b: b > middleware log > audit => INSERT audits [middleware]',
  ]);
});

test('an entry point says what it reads and what it cannot see into, and does not run what it only registers', async () => {
  const map = await openProject(
    server(`
import sidecar from 'sidecar';
import { gone } from './gone';
function later() { pool.query('DELETE FROM never'); }
function list() { pool.query('SELECT * FROM orders'); sidecar.notify(); gone(); bus.on('later', later); }
app.get('/orders', list);`),
  );
  const graph = await map.outcomes.graph();
  const unresolved = [{ file: 'app.ts', line: 9, callee: 'gone', reason: 'missing_import' }];
  expect(graph.entry_points.filter(({ category }) => category === 'http_route')).toMatchObject([
    {
      tables_read: ['orders'],
      unmodelled_packages: ['sidecar'],
      unresolved_calls: unresolved,
      unresolved_call_count: 1,
    },
  ]);
  expect(graph.unmodelled_packages).toEqual([
    {
      package: 'sidecar',
      entry_point_count: 1,
      call_count: 1,
      calls: [{ file: 'app.ts', line: 9, callee: 'sidecar.notify' }],
    },
  ]);
  expect(graph.unresolved_calls).toEqual(unresolved);
  expect(pathwaysOf(graph)).toEqual([]);
});

test('each rule of validation finds its own case, and coverage adds up', async () => {
  const chain = Array.from({ length: 30 }, (_, n) => `function f${n}() { f${n + 1}(); }`).join(' ');
  const map = await openProject({
    ...server(`
${chain} function f30() { pool.query('DELETE FROM deep'); }
function idle() {}
function forgotten() { onlyForgotten(); }
function onlyForgotten() { pool.query('DELETE FROM lost'); }
export function onlyTested() {}
function spare() { f30(); }
app.post('/deep', f0);
app.post('/just-short', f1);
app.get('/idle', idle);`),
    'app.test.ts': `import { onlyTested } from './app'; onlyTested();`,
  });
  const { validation, infrastructure, statistics } = await map.outcomes.graph();
  const keys = (findings: { key: string }[]) => findings.map(({ key }) => key);
  expect(keys(validation.orphan_entry_points)).toEqual(['orphan:http_route:GET /idle']);
  expect(keys(validation.unreachable_outcomes)).toEqual([
    'unreachable:data_mutation:lost:DELETE@app.ts::onlyForgotten',
  ]);
  expect(validation.graph_gaps).toMatchObject([{ key: 'gap:app.ts::spare', origin: 'app.ts::spare' }]);
  expect(validation.long_pathways).toMatchObject([{ id: 'PW-001', step_count: 31 }]);
  expect(validation.unanswered_findings).toBe(4);
  expect(infrastructure.map(({ symbol, classification }) => [symbol, classification])).toEqual([
    ['forgotten', 'dead_code'],
    ['spare', 'dead_code'],
  ]);
  expect(validation.coverage).toEqual({
    symbols_on_pathways: 32,
    symbols_as_infrastructure: 2,
    symbols_unclassified: 2,
    index_coverage_pct: 94.4,
  });
  expect(statistics).toMatchObject({
    pathways: 2,
    avg_pathway_length: 30.5,
    max_pathway_length: 31,
    dead_code_symbols: 2,
  });
});

test('a click does not lead into what it renders', async () => {
  const map = await openProject({
    'package.json': JSON.stringify({ dependencies: { react: '18' } }),
    'page.tsx': `
function Dialog() { fetch('https://ads.example/seen', { method: 'POST' }); return <p />; }
function open() { fetch('https://api.example/open', { method: 'POST' }); return <Dialog />; }
export function Page() { return <button onClick={open} />; }`,
  });
  const graph = await map.outcomes.graph({ category: 'ui_event' });
  expect(graph.final_outcomes.map(({ symbol }) => symbol)).toEqual(['open']);
});

test('branches are merged only where they would repeat outcomes too often', async () => {
  const times = (amount: number, line: (n: number) => string) =>
    Array.from({ length: amount }, (_, n) => line(n)).join('\n');
  const map = await openProject(
    server(`
function writeAll() { ${times(20, (n) => `pool.query('DELETE FROM t${n}');`)} }
${times(6, () => "bus.on('some', () => writeAll());")}
${times(7, () => "bus.on('many', () => writeAll());")}
app.post('/some', () => bus.emit('some'));
app.post('/many', () => bus.emit('many'));`),
  );
  const { entry_points, pathways, validation } = await map.outcomes.graph({ category: 'http_route' });
  const summary = entry_points.map(({ id, branches_merged }) => [
    branches_merged,
    pathways.filter(({ entry_point }) => entry_point === id).length,
  ]);
  expect(summary).toEqual([
    [false, 120],
    [true, 20],
  ]);
  expect(validation.incomplete_fan_outs).toEqual([]);
});
