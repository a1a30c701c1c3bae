// What the checker says of a file must not depend on which files it was asked about before.
import { expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { contentsOf, freshContents, openStore } from './support.ts';

const returnTypeOf = (store, id) => store.graph.allSymbols().find((it) => it.id === id)?.contract?.returnType;

test('a file analysed alone has the inferred types that it has among all files', async () => {
  const files = {
    'a.ts': `import { pong } from './b';
      export const first = (n: number) => (n ? ('z' as const) : n > 1 ? ('y' as const) : 3);
      export const shape = (n: number) => (n ? { b: 1 } : { a: '' });
      export function ping(n: number) { return n ? pong(n - 1) : 'done'; }
      export const bounce = () => ping(1);`,
    'b.ts': `import { first, ping, shape } from './a';
      export const second = (n: number) => (n ? ('y' as const) : first(n));
      export const spread = () => ({ c: true, ...shape(1) });
      export function pong(n: number) { return n ? ping(n - 1) : 0; }
      export const rebound = () => pong(1);`,
  };
  const root = makeProject(files);
  const store = openStore(root);
  await updateIndex(store, root);
  expect(returnTypeOf(store, 'b.ts::second')).toBe('"y" | "z" | 3');
  for (const [path, text] of Object.entries(files)) {
    writeFiles(root, { [path]: `${text}\n// edited` });
    expect((await updateIndex(store, root)).files.read).toBe(1);
    expect(contentsOf(store)).toEqual(await freshContents(root));
  }
});

test('a type that reaches a file only through the declarations beside a script is kept up to date', async () => {
  const root = makeProject({
    'value.ts': 'export type Value = string[];',
    'lib.js': 'export function load() {}',
    'lib.d.ts': `import type { Value } from './value'; export declare function load(): Value;`,
    'main.ts': `import { load } from './lib'; export const main = () => load()[0];`,
    'apart.ts': 'export const apart = 1;',
  });
  const store = openStore(root);
  await updateIndex(store, root);
  writeFiles(root, { 'value.ts': 'export type Value = number[];' });
  expect((await updateIndex(store, root)).files.read).toBe(2);
  expect(returnTypeOf(store, 'main.ts::main')).toBe('number');
});

test.each([
  ['beside a script', 'lib.d.ts', 'export declare function load(): TYPE;', `import { load } from './lib';`],
  ['of globals', 'globals.d.ts', 'declare function load(): TYPE;', ''],
  ['of a package', 'pkg.d.ts', `declare module 'pkg' { export function load(): TYPE; }`, `import { load } from 'pkg';`],
])('an edited declaration file %s reaches the code that uses it', async (_, path, declaration, imports) => {
  const root = makeProject({
    'lib.js': 'export function load() { return JSON.parse(""); }',
    'main.ts': `${imports}\nexport const main = () => load();`,
    [path]: declaration.replace('TYPE', 'string'),
  });
  const store = openStore(root);
  await updateIndex(store, root);
  expect(returnTypeOf(store, 'main.ts::main')).toBe('string');

  writeFiles(root, { [path]: declaration.replace('TYPE', 'Date') });
  await updateIndex(store, root);
  expect(returnTypeOf(store, 'main.ts::main')).toBe('Date');
  expect(contentsOf(store)).toEqual(await freshContents(root));

  writeFiles(root, { [path]: null });
  await updateIndex(store, root);
  expect(contentsOf(store)).toEqual(await freshContents(root));
});
