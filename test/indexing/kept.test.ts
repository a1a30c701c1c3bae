import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LinkInputs } from '../../src/indexing/link-inputs.ts';
import { OrderedFiles } from '../../src/indexing/ordered-files.ts';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { openStore } from './support.ts';

const WORKSPACE = {
  'package.json': '{ "private": true, "workspaces": ["*"] }',
  'names/package.json': '{ "name": "names", "main": "index.ts" }',
  'names/index.ts': `export const DOOR = '/door';`,
  'api/package.json': '{ "name": "api", "dependencies": { "names": "*" } }',
  'api/tables.sql': 'CREATE TABLE keys (id int);',
  'api/other.ts': 'export function other() {}',
  'api/main.ts': `
    import express from 'express';
    import { DOOR } from 'names';
    express().use((req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401))).get(DOOR, () => {});`,
};

test('linking is given the same objects again for all that an edit left equal', async () => {
  const outer = makeProject(WORKSPACE);
  const root = path.join(outer, 'api');
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  const [inputs, codes] = [vi.spyOn(LinkInputs.prototype, 'read'), vi.spyOn(OrderedFiles.prototype, 'read')];
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await analyser.close();
  });
  let last = new Map();
  async function renewedBy(edit) {
    writeFiles(outer, edit);
    codes.mockClear();
    await updateIndex(store, root, { analyser });
    const { files, project } = await inputs.mock.results[inputs.mock.results.length - 1].value;
    const before = last;
    last = new Map([
      ...files.map((file) => [file.path, file]),
      ...codes.mock.calls.map(([file], at) => [`code of ${file}`, codes.mock.results[at].value]),
      ...Object.entries({ project, ...project }),
    ]);
    return [...last.keys()].filter((name) => last.get(name) !== before.get(name));
  }

  expect(await renewedBy({})).toEqual(expect.arrayContaining(['../names/index.ts', 'main.ts', 'code of main.ts']));
  expect(await renewedBy({ 'api/other.ts': 'export function other() { other(); }' })).toEqual(['other.ts']);
  expect(await renewedBy({ 'api/tsconfig.json': '{}' })).toEqual([]);
  expect(await renewedBy({ 'api/tables.sql': 'CREATE TABLE locks (id int);' })).toEqual(['project', 'documents']);
  expect(await renewedBy({ 'names/index.ts': `export const DOOR = '/gate';` })).toEqual(['../names/index.ts']);
});
