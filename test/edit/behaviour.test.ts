import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { EditOperation, EditPreview } from '../../src/index.ts';
import { compilerProcesses, contentsOf, freshContents, openStore } from '../indexing/support.ts';
import { builtFile, runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { rename } from './operations-support.ts';

const SHOP = {
  'package.json': '{ "private": true, "type": "module", "dependencies": { "express": "5", "pg": "8" } }',
  'db.js': `import pg from 'pg';
const pool = new pg.Pool();
export function saveOrder() {
  return pool.query('INSERT INTO orders VALUES (1)');
}
export function wipe() {
  return pool.query('DELETE FROM orders');
}
`,
  'guard.js': `export function guard(req, res, next) {
  if (!req.session.user) return res.sendStatus(401);
  next();
}
`,
  'app.js': `import express from 'express';
import { saveOrder, wipe } from './db.js';
import { guard } from './guard.js';
const app = express();
app.post('/orders', guard, async (req, res) => {
  await saveOrder(); // order
  res.end();
});
app.get('/health', (req, res) => res.end());
`,
};

const replace = (file: string, find: string, text: string) => ({ op: 'replace' as const, file, find, text });
const WIPES = replace('app.js', '// order', 'await wipe();');
const UNGUARDS = replace('guard.js', 'if (!req.session.user) return res.sendStatus(401);', '');

function changesIn({ behaviour }: EditPreview) {
  return behaviour?.changes.map((it) =>
    [it.kind, 'entry' in it && it.entry.label, 'outcome' in it && it.outcome.label].filter(Boolean).join(' '),
  );
}

describe.each([
  ['a project that is watched', { watch: true }],
  ['one that is only kept open', {}],
])('the behaviour in the previews of %s', (_name, options) => {
  it('follows each edit, and none leaves a trace in the next or in the index', async () => {
    const map = await openProject(SHOP, options);
    const changes = async (edit: EditOperation | EditOperation[]) => changesIn(await map.edit.preview(edit));
    await map.runtime.index();
    const store = openStore(map.root);
    const indexed = contentsOf(store);

    expect(await changes(WIPES)).toEqual(['outcome_gained POST /orders DELETE orders']);
    expect(await changes([rename('saveOrder', 'keepOrder'), rename('guard.js::guard', 'check')])).toEqual([]);
    expect(await changes(UNGUARDS)).toContain('authentication_dropped POST /orders');
    expect(await changes(replace('app.js', '// order', '// an order\n'))).toEqual([]);
    expect(await changes(replace('app.js', "'/health'", "'/ping'"))).toEqual([
      'entry_added GET /ping',
      'entry_removed GET /health',
    ]);
    const audit = "import { wipe } from '../db.js';\nexport const audit = () => wipe();\n";
    expect(
      await changes([
        { op: 'create', file: 'lib/audit.js', text: audit },
        replace('app.js', 'const app', "import { audit } from './lib/audit.js';\nconst app"),
        replace('app.js', 'res) => res.end()', 'res) => res.end(audit())'),
      ]),
    ).toEqual(['outcome_gained GET /health DELETE orders']);
    expect(await changes({ op: 'move', file: 'db.js', to: 'lib/store.js' })).toEqual([]);
    expect(await changes(replace('db.js', 'INTO orders', 'INTO carts'))).toEqual([
      'outcome_gained POST /orders INSERT carts',
      'outcome_lost POST /orders INSERT orders',
    ]);
    expect(contentsOf(store)).toEqual(indexed);

    writeFiles(map.root, { 'db.js': SHOP['db.js'].replace('FROM orders', 'FROM users') });
    expect(await changes(WIPES)).toEqual(['outcome_gained POST /orders DELETE users']);
    expect(contentsOf(store)).toEqual(await freshContents(map.root));
    await map.edit.apply(WIPES);
    await map.runtime.index();
    expect(contentsOf(store)).toEqual(await freshContents(map.root));

    const running = compilerProcesses().length;
    await map.close();
    expect(compilerProcesses().length).toBeLessThan(running);
  });
});

describe('the behaviour in a preview', () => {
  it('follows an edit to data that the code imports, and is worked out only when asked for', async () => {
    const map = await openProject({
      ...SHOP,
      'paths.json': '{ "health": "/health" }',
      'app.js': SHOP['app.js']
        .replace("'/health'", 'paths.health')
        .replace('const app', "import paths from './paths.json' with { type: 'json' };\nconst app"),
    });
    const edit = replace('paths.json', '/health', '/up');
    const preview = await map.edit.preview(edit);
    expect(changesIn(preview)).toEqual(['entry_added GET /up', 'entry_removed GET /health']);
    expect(await map.edit.preview(edit, { behaviour: false })).not.toHaveProperty('behaviour');

    const stages = new Set();
    const applied = await map.edit.apply(preview, { onProgress: ({ stage }) => stages.add(stage) });
    expect(applied.behaviour).toEqual(preview.behaviour);
    expect(stages).not.toContain('diff');
  });

  it('follows edits to the components and the file routes of a SvelteKit project', async () => {
    const route = 'src/routes/api/orders/+server.js';
    const page = 'src/routes/+page.svelte';
    const map = await openProject(
      {
        'package.json': '{ "private": true, "dependencies": { "@sveltejs/kit": "2", "svelte": "5", "pg": "8" } }',
        'svelte.config.js': 'export default { kit: {} };\n',
        'src/lib/db.js': SHOP['db.js'],
        [route]: `import { saveOrder, wipe } from '$lib/db.js';
export const POST = () => saveOrder();
export const DELETE = () => wipe();
`,
        [page]: `<script>
  function order() {
    return fetch('/api/orders', { method: 'POST' });
  }
</script>

<button onclick={order}>Order</button>
`,
      },
      { watch: true },
    );
    const changes = async (edit: EditOperation) => changesIn(await map.edit.preview(edit));
    const ofClicks = (await changes(replace(page, 'POST', 'DELETE')))?.filter((it) => it.includes('click'));
    expect(ofClicks).toContainEqual(expect.stringMatching(/^outcome_gained .* DELETE orders$/));
    expect(ofClicks).toContainEqual(expect.stringMatching(/^outcome_lost .* INSERT orders$/));
    expect(await changes(rename(`${page}::order`, 'buy'))).toEqual([]);
    const created = await changes({
      op: 'create',
      file: 'src/routes/api/reset/+server.js',
      text: "import { wipe } from '$lib/db.js';\nexport const POST = () => wipe();\n",
    });
    expect(created).toContain('entry_added POST /api/reset');
    expect(await changes({ op: 'move', file: 'src/lib/db.js', to: 'src/lib/data/db.js' })).toEqual([]);
  });

  it('is printed after the diff, which git still applies', () => {
    const root = makeProject(SHOP);
    const { stdout } = runCli(root, ['rename', 'saveOrder', 'keepOrder']);
    expect(stdout).toMatch(/\nNo entry point's outcomes or authentication change \(\d compared\)\.\n$/);
    execFileSync('git', ['apply'], { cwd: root, input: stdout });
    expect(fs.readFileSync(path.join(root, 'db.js'), 'utf8')).toContain('keepOrder');
    const quick = runCli(root, ['rename', 'keepOrder', 'saveOrder', '--no-behaviour']);
    expect(quick.stdout).not.toContain('entry point');
  });
});

describe('a server', () => {
  it('takes each preview back in its own thread, and goes on to index real edits', async () => {
    const { ChainMap } = await import(pathToFileURL(builtFile('index.js')).href);
    const map = await ChainMap.open(makeProject(SHOP), { watch: true });
    onTestFinished(() => map.close());
    const changes = async (edit: EditOperation) => changesIn(await map.edit.preview(edit));
    expect(await changes(UNGUARDS)).toContain('authentication_dropped POST /orders');
    expect(await changes({ op: 'move', file: 'guard.js', to: 'lib/guard.js' })).toEqual([]);
    expect(await changes(WIPES)).toEqual(['outcome_gained POST /orders DELETE orders']);
    await expect(changes(replace('app.js', '// order', 'await missing(;'))).rejects.toThrow('would add errors');
    await map.edit.apply(UNGUARDS, { behaviour: false });
    expect(await changes(rename('wipe', 'clear'))).toEqual([]);
    expect(contentsOf(openStore(map.root))).toEqual(await freshContents(map.root));
  });
});
