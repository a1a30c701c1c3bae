// Files that are not indexed, and that change the answers by being there.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { contentsOf, freshContents, openStore } from './support.ts';

/** Each step must change the index, to what a fresh one holds, and leave nothing for the next update. */
async function expectEachSeen(files, steps, folder = '') {
  const top = makeProject(files);
  const root = join(top, folder);
  const store = openStore(root, ':memory:');
  await updateIndex(store, root);
  for (const step of steps) {
    const before = contentsOf(store);
    writeFiles(top, step);
    await updateIndex(store, root);
    const fresh = await freshContents(root);
    expect(fresh, Object.keys(step).join()).not.toEqual(before);
    expect(contentsOf(store)).toEqual(fresh);
    expect((await updateIndex(store, root)).updated).toBe(false);
  }
  return { root, store };
}

test('a stylesheet that makes a folder the home of a Nuxt application', async () => {
  const files = {
    'package.json': '{ "private": true, "dependencies": { "nuxt": "4" } }',
    'nuxt.config.ts': 'export default {};',
    'pages/about.vue': '<template><h1>About</h1></template>',
  };
  const { root, store } = await expectEachSeen(files, [{ 'app/look.css': 'a {}' }, { 'app/look.css': null }]);
  writeFiles(root, { 'notes.css': 'a {}' });
  expect((await updateIndex(store, root)).files.read).toBe(0);
});

test('an ignored file that an import names', async () => {
  const files = {
    '.gitignore': 'made/\n',
    'main.ts': `import { client } from './made/client';\nclient.start();`,
    'other.ts': 'export const a = 1;',
  };
  const { root, store } = await expectEachSeen(files, [
    { 'other.ts': 'export const b = 1;' },
    { 'made/client/index.js': 'exports.client = {};' },
    { 'made/client/index.js': null },
  ]);
  writeFiles(root, { 'made/log.txt': '' });
  expect((await updateIndex(store, root)).updated).toBe(false);
});

test("a neighbour's first schema, wherever in its package or above it", async () => {
  const files = {
    'package.json': '{ "private": true, "workspaces": ["*"] }',
    'names/package.json': '{ "name": "names" }',
    'names/src/tables.ts': `export const TABLE = 'barns';`,
    'api/package.json': '{ "name": "api" }',
    'api/main.ts': `import knex from 'knex';\nimport { TABLE } from '../names/src/tables';\nknex({})(TABLE).del();`,
  };
  const trigger = (name) => `CREATE TRIGGER ${name} AFTER DELETE ON barns BEGIN DELETE FROM ${name}; END;`;
  const steps = [{ 'names/db/changes/1/up.sql': trigger('stalls') }, { 'all.sql': trigger('lofts') }];
  const { root, store } = await expectEachSeen(files, steps, 'api');
  writeFiles(root, { '../names/db/changes/1/notes.md': '' });
  expect((await updateIndex(store, root)).updated).toBe(false);
});

test('a new file in the workspace around the project', async () => {
  const files = {
    'package.json': '{ "private": true, "workspaces": ["*"] }',
    'names/package.json': '{ "name": "names" }',
    'names/sql/1/up.sql': 'CREATE TABLE barns (id int PRIMARY KEY);',
    'api/package.json': '{ "name": "api" }',
    'api/main.ts': `import knex from 'knex';\nimport { TABLE } from '../names/all';\nknex({})(TABLE).del();`,
  };
  const steps = [
    { 'names/all.ts': `export * from './tables';` },
    { 'names/tables.ts': `export const TABLE = 'barns';` },
    { 'names/sql/2/up.sql': 'CREATE TRIGGER tidy AFTER DELETE ON barns BEGIN DELETE FROM stalls; END;' },
  ];
  await expectEachSeen(files, steps, 'api');
});
