import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanWorkingTree } from '../../src/indexing/changes.ts';
import { patched, patchOf } from '../../src/indexing/thread/patch.ts';
import { Scanner } from '../../src/indexing/watch/scanner.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const FILES = {
  '.git/info/exclude': '',
  '.gitignore': '',
  'tsconfig.json': '{}',
  'deno.json': '{}',
  'chain-map.config.json': '{}',
  'node_modules/one/index.js': '',
  'src/deep/a.ts': 'export {};',
  'src/b.ts': 'export {};',
  'src/card.ts': `import { Component } from '@angular/core';`,
  'src/card.html': '<p></p>',
  'src/c.ts': 'export {};',
  'made/a.js': '',
  'map.json': '{}',
};

const STEPS = [
  { 'src/deep/a.ts': 'export { };' },
  { 'src/deep/new.ts': '' },
  { 'src/deep/new.ts': null },
  { '.gitignore': 'deep' },
  { '.git/info/exclude': 'b.ts' },
  { 'tsconfig.json': '{ "compilerOptions": { "outDir": "made" } }' },
  { 'deno.json': '{ "importMap": "map.json" }' },
  { 'src/card.ts': `${FILES['src/card.ts']} Component({ templateUrl: './card.html' });` },
  { 'node_modules/@scope/two/index.js': '' },
  { 'chain-map.config.json': '{ "exclude": ["src/c.ts"] }' },
];

const timeless = (tree) => ({ ...tree, scannedAt: 0 });

/** Once the files are old enough for their times to be trusted. */
async function settled(scanner) {
  await sleep(70);
  return timeless(await scanner.scan());
}

test('a kept scan sees each thing that a new one does', async () => {
  const root = makeProject(FILES);
  const scanner = new Scanner(root);
  for (const step of STEPS) {
    const before = await settled(scanner);
    writeFiles(root, step);
    const fresh = timeless(await scanWorkingTree(root));
    expect(fresh, Object.keys(step).join()).not.toEqual(before);
    expect(timeless(await scanner.scan()), Object.keys(step).join()).toEqual(fresh);
  }
});

test('saving a file by renaming another onto it renews only that file', async () => {
  const root = makeProject(FILES);
  const scanner = new Scanner(root);
  const [before, plan] = [await settled(scanner), scanner.plan];
  writeFiles(root, { 'src/b.tmp': 'export const b = 1;' });
  fs.renameSync(join(root, 'src/b.tmp'), join(root, 'src/b.ts'));
  const { files } = await scanner.scan();
  expect(scanner.plan).toBe(plan);
  expect(files.filter((file) => !before.files.includes(file)).map(({ path }) => path)).toEqual(['src/b.ts']);
});

test("a patch turns another thread's copy of one value into the other", () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'a', null, undefined),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
      fc.array(fc.tuple(key, tie('value'))).map((entries) => new Map(entries)),
    ),
  }));
  const isRestored = (old, now) =>
    void expect(patched(structuredClone(old), structuredClone(patchOf(old, now)))).toStrictEqual(now);
  fc.assert(fc.property(value, value, isRestored), { seed: 1, numRuns: 500 });
});
