import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

const emitsTo = (outDir: string, rest = {}) => JSON.stringify({ ...rest, compilerOptions: { outDir } });
const SHARED = emitsTo('${configDir}/made');

test.each<[string, Record<string, string>, string[]]>([
  ['its own', { 'app/tsconfig.json': SHARED }, ['app/made/']],
  [
    'two bases up',
    { 'app/tsconfig.json': '{ "extends": "../a" }', 'a.json': '{ "extends": ["./b.json"] }', 'b.json': SHARED },
    ['app/made/'],
  ],
  [
    'an installed base',
    { 'app/tsconfig.json': '{ "extends": "@org/ts/node" }', 'node_modules/@org/ts/node.json': SHARED },
    ['app/made/'],
  ],
  [
    'a base in the workspace',
    {
      'app/tsconfig.json': '{ "extends": "shared" }',
      'ts/package.json': '{ "name": "shared" }',
      'ts/tsconfig.json': SHARED,
    },
    ['app/made/'],
  ],
  ['overridden', { 'app/tsconfig.json': emitsTo('other', { extends: '../a.json' }), 'a.json': SHARED }, []],
])('${configDir} in outDir is the folder of the config that is compiled: %s', async (_, configs, output) => {
  const code = 'export function run() {}';
  const map = await openProject({ ...configs, 'app/a.ts': code, 'app/made/a.js': code, 'made/b.js': code });
  expect((await map.runtime.index()).skipped.map((it) => it.path)).toEqual(output);
});

const packageAt = (folder: string, version: string, type: string) => ({
  [`${folder}/package.json`]: JSON.stringify({ version, types: 'index.d.ts' }),
  [`${folder}/index.d.ts`]: `export declare function size(): ${type};`,
});

test.each([
  ['no record of the install', 'ruler', {}],
  ['a scoped package', '@org/ruler', {}],
  ['a record that npm left behind', 'ruler', { 'node_modules/.package-lock.json': '{}' }],
  ['a record that stays the same', 'ruler', { 'node_modules/.modules.yaml': 'layoutVersion: 5' }],
])('an upgrade that changes only node_modules is seen, with %s', async (_, name, records) => {
  const folder = `node_modules/${name}`;
  const map = await openProject({
    'a.ts': `import { size } from '${name}';\nexport function measure() { return size(); }`,
    ...records,
    ...packageAt(folder, '1.0.0', 'number'),
  });
  const returned = async () => (await map.graph.show('measure')).contract?.returnType;
  expect(await returned()).toBe('number');
  writeFiles(map.root, { 'node_modules/.cache/tool': '' });
  expect((await map.runtime.index()).updated).toBe(false);
  fs.rmSync(path.join(map.root, folder), { recursive: true });
  writeFiles(map.root, packageAt(folder, '1.1.0', 'string'));
  expect(await returned()).toBe('string');
});
