import { expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { callsIn, contentsOf, freshContents, openStore } from './support.ts';

const config = (port, folder) =>
  `export default { server: { port: ${port} }, resolve: { alias: { '#': '/${folder}' } } };`;

test("a bundler's config makes other files be read again only if its aliases change", async () => {
  const root = makeProject({
    'vite.config.ts': config(1, 'old'),
    'old/mail.ts': 'export function send() {}',
    'new/mail.ts': 'export function send() {}',
    'main.ts': `import { send } from '#/mail'; export function order() { send(); }`,
  });
  const store = openStore(root);
  await updateIndex(store, root);

  writeFiles(root, { 'vite.config.ts': config(20, 'old') });
  expect((await updateIndex(store, root)).files.read).toBe(1);
  expect(contentsOf(store)).toEqual(await freshContents(root));

  writeFiles(root, { 'vite.config.ts': config(20, 'new') });
  await updateIndex(store, root);
  expect(callsIn(store)).toEqual([expect.stringMatching(/order -> new\/mail/)]);
});
