import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { OutcomeGraph } from '../../src/index.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { pathwaysOf, server } from './support.ts';

const SHOP = `
/** Saves an order. */
function save() { pool.query('INSERT INTO orders (n) VALUES (1)'); bus.emit('a "b" <c>|d'); }
function tally() { pool.query('UPDATE totals SET n = 1'); }
function check(req, res, next) { next(); }
function postOrder() { save(); }
function putOrder() { pool.query('SELECT n FROM orders'); tally(); }
bus.on('a "b" <c>|d', tally);
app.post('/orders', check, postOrder);
app.put('/orders/:id', putOrder);`;

test('filters accept what people would type, and suggest when nothing matches', async () => {
  const map = await openProject(server(SHOP));
  const labels = async (filter: object) => (await map.outcomes.graph(filter)).entry_points.map(({ label }) => label);
  for (const entry of [
    'PUT /orders/:id',
    'put /orders/{orderId}/',
    'PUT /orders/7',
    '/orders/:x',
    'EP-002',
    'putOrder',
  ]) {
    expect(await labels({ entry }), entry).toEqual(['PUT /orders/:id']);
  }
  expect(await labels({ target: 'Order' })).toEqual(['POST /orders', 'PUT /orders/:id']);
  expect(pathwaysOf(await map.outcomes.graph({ target: 'Order' }))).toEqual([
    'POST /orders: postOrder > save => INSERT orders',
  ]);
  expect(pathwaysOf(await map.outcomes.graph({ entry: 'PUT /orders/1', target: 'totals' }))).toEqual([
    'PUT /orders/:id: putOrder > tally => UPDATE totals',
  ]);
  expect(await labels({ category: 'cron_job' })).toEqual([]);

  await expect(labels({ entry: 'POST /ordres' })).rejects.toThrow(/Did you mean:\n {2}POST \/orders/);
  await expect(labels({ target: 'totols' })).rejects.toThrow(/Did you mean:\n {2}totals/);
  await expect(labels({ category: 'cron' })).rejects.toThrow(/Did you mean:\n {2}cron_job/);
  await expect(labels({ entry: ' ' })).rejects.toThrow('must be text');
});

test('the text answers either way round', () => {
  const root = makeProject(server(SHOP));
  expect(runCli(root, ['outcomes', '--entry', 'POST /orders']).stdout).toMatchInlineSnapshot(`
    "POST /orders  app.ts:13
      Handler         postOrder
      Middleware      check
      Authentication  none
      Passes at       app.ts:10  answers

    Writes
      INSERT orders  app.ts:7  save
      UPDATE totals  app.ts:8  save > [a "b" <c>|d] > tally
    "
  `);
  expect(runCli(root, ['outcomes', '--target', 'orders']).stdout).toMatchInlineSnapshot(`
    "INSERT orders  app.ts:7  data_mutation
      POST /orders  postOrder > save

    Read by 1 entry point
      PUT /orders/:id  app.ts:14
    "
  `);
  expect(runCli(root, ['outcomes', '--target', 'totals', '--format', 'mermaid']).stdout).toMatchInlineSnapshot(`
    "flowchart LR
      subgraph f0["Entry points"]
        n0["POST /orders"]
        n1["PUT /orders/#58;id"]
      end
      subgraph f1["Outcomes#58; data#95;mutation"]
        n2["UPDATE totals"]
      end
      subgraph f2["app.ts"]
        n3["save"]
        n4["tally"]
      end
      n0 --> n3
      n3 -.->|"a #34;b#34; #60;c#62;#124;d"| n4
      n4 --> n2
      n1 --> n4
    "
  `);
  expect(runCli(root, ['outcomes', '--format', 'dot']).stdout).toContain('[label="a \\"b\\" <c>|d", style=dashed]');
});

test('--check fails on a finding but still prints the graph, and an edit is reported', () => {
  const root = makeProject(server(SHOP));
  expect(runCli(root, ['outcomes', '--check'])).toMatchObject({ status: 0, stderr: '' });
  writeFiles(root, server(`${SHOP}\napp.get('/idle', function idle() {});`));
  const { status, stdout, stderr } = runCli(root, ['outcomes', '--check', '--json']);
  expect(status).toBe(5);
  expect((JSON.parse(stdout) as OutcomeGraph).validation.orphan_entry_points).toMatchObject([{ label: 'GET /idle' }]);
  expect(stderr).toBe('Traced 1 of 3 entry points; 1 changed since the last run.\n  added  GET /idle\n');
});

test('--out takes its format from the name, and long lists stay valid JSON', () => {
  const many = Array.from({ length: 120 }, (_, n) => `app.post('/n${n}', postOrder);`).join('\n');
  const root = makeProject(server(`${SHOP}\n${many}`));
  expect(runCli(root, ['outcomes', '--out', 'out/graph.json']).stdout).toBe('Wrote 243 pathways to out/graph.json.\n');
  const written = JSON.parse(fs.readFileSync(path.join(root, 'out/graph.json'), 'utf8')) as OutcomeGraph;
  expect(written.pathways).toHaveLength(243);
  expect(written.pathways).toEqual(runCliJson<OutcomeGraph>(root, ['outcomes']).pathways);
  expect(runCli(root, ['outcomes', '--out', 'out'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot write out'),
  });
});

test('a route starts a chain and a context, with effects in each DO', async () => {
  const map = await openProject(server(SHOP));
  const chain = await map.context.trace('POST /orders');
  expect(chain).toMatchObject({ name: 'POST /orders', route: 'POST /orders', entryPoint: 'app.ts::postOrder' });
  expect(chain.functions.map(({ id }) => id.slice(8))).toEqual(['postOrder', 'check', 'save', 'tally']);

  // The chain follows the route, not the handler that it once had.
  writeFiles(map.root, server(SHOP.replace('check, postOrder', 'save')));
  const context = await map.context.build('POST /orders');
  expect(context.chain.map((fn) => [fn.name, fn.do])).toEqual([
    ['save', 'Saves an order. Effects: writes orders (INSERT)'],
    ['tally', 'writes totals (UPDATE); calls pool.query'],
  ]);
  expect((await map.context.build('PUT /orders/7')).entryPoint?.name).toBe('putOrder');
  await expect(map.context.trace('GET /orders')).rejects.toThrow('Did you mean');
  expect(await map.runtime.stats()).toMatchObject({
    entryPoints: 2,
    outcomes: 2,
    frameworks: expect.arrayContaining(['express', 'pg']),
  });
});

test('two spellings of a table are read as one', () => {
  const root = makeProject(
    server(
      `app.get('/a', () => { pool.query('SELECT 1 FROM page_access'); pool.query('SELECT 1 FROM "pageAccess"'); });`,
    ),
  );
  expect(runCli(root, ['outcomes', '--entry', 'GET /a']).stdout).toMatch(/Reads +page_access\n/);
});

test('impact names the packages through which a function may do more', () => {
  const root = makeProject(
    server(`import { erase } from 'sidecar';\nfunction purge() { erase(); }\nfunction clean() { purge(); }`),
  );
  expect(runCli(root, ['impact', 'clean']).stdout).toContain('packages without rules\n  sidecar\n');
});

test('index names the project when it is not the working directory', () => {
  const root = makeProject({ ...server(''), 'lib/a.ts': '' });
  expect(runCli(path.join(root, 'lib'), ['index']).stdout).toMatch(/^The project is .*; --project names another/);
  expect(runCli(root, ['index']).stdout).not.toContain('The project is');
});
