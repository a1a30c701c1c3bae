import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';

const FILES = {
  'src/app.ts': `import express from 'express';
import { Pool } from 'pg';
const pool = new Pool();
/** Books a berth. */
export function moor(ship: string) {
  return pool.query('INSERT INTO moorings VALUES ($1)', [ship]);
}
export function list() {
  return pool.query('SELECT * FROM moorings');
}
export function arrive() {
  return moor('Ada');
}
express()
  .post('/ships/:id', arrive)
  .get('/ships', list);
`,
  'src/crew.ts': `export class Crew {
  list() {}
  getUser2FA() {}
}
export function user() {}
/** Lists a list of lists, as a list. */
export function listList() {}
`,
};

test('a symbol is found from any way in which an answer prints it', async () => {
  const map = await openProject(FILES);
  const spellings = {
    arrive: [
      'POST /ships/:id',
      '`POST /ships/:id`',
      'POST /ships/7',
      'EP-001',
      'POST /ships/:id  http_route  src/app.ts:15',
    ],
    moor: [
      '`moor`',
      'moor()',
      '`src/app.ts:5-7`',
      'app.ts:4-7',
      'src/app.ts:6-6',
      'src/app.ts#L5-L7',
      '`src/app.ts::moor`,',
      'FO-001',
      'INSERT moorings',
      'moor  function  src/app.ts:5',
      'moor  src/app.ts:12',
      'src/app.ts moor // Books a berth',
      " moor 6| return pool.query('INSERT INTO moorings VALUES ($1)', [ship]);",
      '- 5 `moor(ship: string): Promise` — called by arrive',
    ],
    'Crew.list': [
      'list:2',
      '- 2 `.list(): void`',
      'src/crew.ts crew.ts:2 <user list>',
      'crew.ts (Crew) list',
      'list  src/app.ts:12  defined at src/crew.ts:2',
    ],
  };
  for (const [name, texts] of Object.entries(spellings)) {
    for (const text of texts) {
      expect((await map.graph.show(text)).symbol.name, text).toBe(name);
      expect((await map.analysis.impact(text)).symbol.name, text).toBe(name);
      expect(
        (await map.context.build('', { pick: [text] })).chain.map((fn) => fn.name),
        text,
      ).toEqual([name]);
    }
  }
  for (const text of ['please moor the ship', 'src/app.ts nothing', 'src/app.ts:90-95', 'PUT /ships']) {
    await expect(map.graph.show(text), text).rejects.toMatchObject({ code: 'unknown_symbol' });
  }
  await expect(map.graph.show('src/app.ts:5-10')).rejects.toMatchObject({
    candidates: ['src/app.ts::moor', 'src/app.ts::list'],
  });
  expect(await map.context.trace('`POST /ships/:id`')).toMatchObject({ route: 'POST /ships/:id' });
  expect(await map.context.trace('src/app.ts:5-7')).toMatchObject({ entryPoint: 'src/app.ts::moor' });
  expect(runCli(map.root, ['callees', 'POST /ships/:id']).stdout).toContain('moor');
});

test('a table stands for the functions that use it', async () => {
  const map = await openProject(FILES);
  const { symbol, references } = await map.graph.refs('`moorings`');
  expect(symbol).toMatchObject({ name: 'moorings', kind: 'table' });
  expect(references.map(({ name, sites }) => `${name} ${sites[0].via}`)).toEqual(['moor write', 'list read']);
  const { callers } = await map.graph.callers('public.moorings', { depth: 2 });
  expect(callers.map(({ name, depth }) => `${depth} ${name}`)).toEqual(['1 moor', '1 list', '2 arrive']);
  const { entryPoints } = await map.analysis.impact('moorings');
  expect(entryPoints.map(({ label }) => label).sort()).toEqual(['GET /ships', 'POST /ships/:id']);
  const { chain } = await map.context.build('', { pick: ['moorings'] });
  expect(chain.map(({ name }) => name)).toEqual(['moor', 'list']);
});

test('outcomes are narrowed by a place, an id or a label', async () => {
  const map = await openProject(FILES);
  const labels = async (filter) => (await map.outcomes.graph(filter)).entry_points.map(({ label }) => label);
  for (const entry of ['`POST /ships/:id`', 'src/app.ts:11-13', 'src/app.ts:12', 'arrive  function  src/app.ts:11']) {
    expect(await labels({ entry }), entry).toEqual(['POST /ships/:id']);
  }
  for (const target of ['FO-001', 'INSERT moorings', 'src/app.ts:6', '`moor`']) {
    expect(await labels({ target }), target).toEqual(['POST /ships/:id']);
  }
});

test('search reads a digit as part of either word, and puts an exact name first', async () => {
  const map = await openProject(FILES);
  const names = async (query) => (await map.search.symbols(query)).hits.map(({ name }) => name);
  for (const query of ['user 2fa', '2fa', 'getuser2fa']) expect((await names(query))[0], query).toBe('Crew.getUser2FA');
  expect((await names('list')).slice(0, 3)).toEqual([
    expect.stringMatching(/list$/),
    expect.stringMatching(/list$/),
    'listList',
  ]);
  expect((await names('user'))[0]).toBe('user');
});
