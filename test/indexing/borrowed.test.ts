import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const WORKSPACE = {
  'package.json': '{ "private": true, "workspaces": ["apps/*", "packages/*"] }',
  'packages/names/package.json': '{ "name": "@farm/names", "main": "dist/index.js" }',
  'packages/names/src/index.ts': `export * from './tables.js';`,
  'packages/names/src/tables.ts': `
    export const BARNS = 'barns';
    export enum Table { Silos = 'silos' }
    export function tidy(db) { return db('sheds').del(); }`,
  'packages/store/package.json': '{ "name": "@farm/store", "exports": { ".": "./client.ts" } }',
  'packages/store/client.ts': `
    import { PrismaClient } from '@prisma/client';
    const connect = () => new PrismaClient();
    export const store = globalThis.store ?? connect();`,
  'packages/store/prisma/schema.prisma': `
    model Herd {
      cows Cow[]
    }
    model Cow {
      herd Herd @relation(fields: [herdId], references: [id])
    }`,
  'shared/fields.js': `module.exports = { FIELDS: 'fields' };`,
  'apps/api/package.json': '{ "name": "api", "dependencies": { "@farm/names": "*", "@farm/store": "workspace:*" } }',
  'apps/api/main.ts': `
    import express from 'express';
    import knex from 'knex';
    import { BARNS, Table, tidy } from '@farm/names';
    import { store } from '@farm/store';
    const { FIELDS } = require('../../shared/fields');
    const db = knex({});
    express().post('/', async () => {
      await db(BARNS).insert({});
      await db(Table.Silos).del();
      await db(FIELDS).update({});
      await store.herd.create({ data: { cows: { create: {} } } });
      await tidy(db);
    });`,
};

async function writesOf(map) {
  return (await map.outcomes.graph()).final_outcomes.map(({ label }) => label).sort();
}

test('a member of a workspace has the names, clients and schemas of the others, but not their code', async () => {
  const map = await openFolder(path.join(makeProject(WORKSPACE), 'apps/api'));
  expect(await writesOf(map)).toEqual(['DELETE silos', 'INSERT Cow', 'INSERT Herd', 'INSERT barns', 'UPDATE fields']);
  const graph = await map.outcomes.graph();
  const names = graph.unmodelled_packages.find((it) => it.package === '@farm/names');
  expect(names?.calls.map(({ callee }) => callee)).toEqual(['tidy']);
  expect((await map.runtime.index()).files.total).toBe(1);
});

test('an edit on either side is seen', async () => {
  const top = makeProject(WORKSPACE);
  const map = await openFolder(path.join(top, 'apps/api'));
  await map.runtime.index();
  writeFiles(top, { 'apps/api/main.ts': WORKSPACE['apps/api/main.ts'].replace('.insert(', '.update(') });
  expect(await writesOf(map)).toContain('UPDATE barns');
  writeFiles(top, { 'packages/names/src/tables.ts': `export const BARNS = 'stables';` });
  expect(await writesOf(map)).toContain('UPDATE stables');
});

test('the base of a diff has the same names', async () => {
  const top = makeProject(WORKSPACE);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: top });
  git('init', '-q');
  writeFiles(top, { 'apps/api/main.ts': WORKSPACE['apps/api/main.ts'].replace('tidy(db)', `db('pens').del()`) });
  writeFiles(top, { 'apps/api/old.ts': `import 'left-pad';` });
  git('add', '-A');
  git('commit', '-qm', 'start');
  writeFiles(top, { 'apps/api/main.ts': WORKSPACE['apps/api/main.ts'], 'apps/api/old.ts': null });
  const map = await openFolder(path.join(top, 'apps/api'));
  const changes = JSON.stringify(await map.outcomes.diff());
  expect(changes).toContain('pens');
  expect(changes).not.toMatch(/barns|unknown table/);
});
