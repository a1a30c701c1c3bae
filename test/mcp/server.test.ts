import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { builtFile, runCliJson } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const APP = {
  'package.json': '{ "name": "app", "private": true, "dependencies": { "express": "4", "pg": "8" } }',
  'store.ts': `import { Pool } from 'pg';
const pool = new Pool();
export function addBoat(name: string) { return pool.query('INSERT INTO boats (name) VALUES ($1)', [name]); }
function forgotten() { return pool.query('DELETE FROM docks'); }`,
  'server.ts': `import express from 'express';
import { addBoat } from './store';
async function postBoat(request, response) { response.json(await addBoat(request.body.name)); }
express().post('/boats', postBoat).listen(3000);`,
};

test('every reading tool answers with files and lines, and sees an edit at once', async () => {
  const root = makeProject(APP);
  const { client, call } = await connectMcp(root);
  expect(JSON.stringify((await client.listTools()).tools).length).toBeLessThan(8000);

  expect(await call('build_context', { task: 'add a boat' })).toContain('`store.ts`\n3 `addBoat`');
  expect(await call('find_code', { name: 'addBoat' })).toContain('store.ts');
  expect(await call('find_code', { pattern: 'DELETE FROM' })).toContain('store.ts:4');
  expect(await call('show_symbol', { symbol: 'store.ts:3' })).toContain('INSERT INTO boats');
  expect(await call('list_calls', { symbol: 'addBoat', direction: 'callers' })).toContain('postBoat  server.ts:3');
  expect(await call('outcomes', { entry: 'POST /boats' })).toContain('INSERT boats');
  expect(await call('outcomes', { target: 'boats' })).toContain('POST /boats');
  expect(await call('impact', { symbol: 'addBoat' })).toContain('POST /boats');
  expect(await call('unused_code')).toContain('forgotten');

  writeFiles(root, { 'seed.ts': "import { addBoat } from './store';\nexport function seed() { addBoat('a'); }" });
  expect(await call('list_calls', { symbol: 'addBoat', direction: 'callers' })).toContain('seed  seed.ts:2');
  expect(await call('show_symbol', { symbol: 'addBoot' })).toMatch(
    /^ERROR No symbol matches "addBoot".*store\.ts::addBoat/s,
  );
});

test('a long answer comes in pages that add up to the whole', async () => {
  const names = Array.from({ length: 700 }, (_, i) => `caller${i}`);
  const { call } = await connectMcp(
    makeProject({
      'a.ts': `export function hub() {}\n${names.map((name) => `export function ${name}() { hub(); }`).join('\n')}`,
    }),
  );
  const ask = (page: number) => call('list_calls', { symbol: 'hub', direction: 'callers', verbose: true, page });
  const pages = [await ask(1), await ask(2)];
  expect(pages[0]).toMatch(/\[Page 1 of 2\. \d+ more lines: call again with page=2/);
  expect(pages[0].length).toBeLessThan(12_200);
  expect(
    pages
      .join('\n')
      .match(/caller\d+/g)
      ?.toSorted(),
  ).toEqual(names.toSorted());
  expect(await ask(3)).toBe('ERROR The answer ends at page 2.');
});

test('the interview is answered through its tool, which a read-only server does not offer', async () => {
  const root = makeProject(APP);
  const { call } = await connectMcp(root);
  const [, key] = /^key (.*docks.*)$/m.exec(await call('interview')) ?? [];
  expect(await call('interview', { answers: [{ key, answer: 'dead_code' }] })).toMatch(/^Saved 1\./);
  expect(fs.readFileSync(path.join(root, 'chain-map.answers.json'), 'utf8')).toContain('dead_code');

  const { tools } = await (await connectMcp(root, '--read-only')).client.listTools();
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);
  expect(tools.map(({ name }) => name)).toContain('build_context');
});

test('the handshake does not wait for the index', async () => {
  const root = makeProject(APP);
  runCliJson(root, ['index']);
  writeFiles(root, { 'later.ts': 'export function later() {}' });
  const blocker = new DatabaseSync(path.join(root, '.chain-map/index.db'));
  blocker.exec('BEGIN IMMEDIATE');
  const { client, call } = await connectMcp(root);
  expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  blocker.exec('ROLLBACK');
  blocker.close();
  expect(await call('find_code', { name: 'later' })).toContain('later.ts');
});

test('the server exits when its client does, even in the middle of indexing', async () => {
  const child = spawn(process.execPath, [builtFile('cli.js'), 'mcp'], { cwd: makeProject(APP) });
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('tools say that they stay in the project, and that a whole context may be long', async () => {
  const { client } = await connectMcp(makeProject(APP));
  const { tools } = await client.listTools();
  expect(new Set(tools.map(({ annotations }) => annotations?.openWorldHint))).toEqual(new Set([false]));
  expect(tools.find(({ name }) => name === 'build_context')).toMatchObject({
    _meta: { 'anthropic/maxResultSizeChars': 500_000 },
  });
});

test('a call that asks for progress hears of the indexing that it waits for', async () => {
  const root = makeProject(APP);
  const { client, call } = await connectMcp(root);
  await call('unused_code');
  writeFiles(root, { 'more.ts': 'export function more() {}' });
  const heard: number[] = [];
  await client.callTool({ name: 'unused_code', arguments: {} }, { onprogress: ({ progress }) => heard.push(progress) });
  expect(heard.length).toBeGreaterThan(0);
  expect(heard).toEqual(heard.map((_, index) => index + 1));
});
