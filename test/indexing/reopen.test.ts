// Changes that a kept compiler follows without starting again, and without reading every file.
import { expect, onTestFinished, test } from 'vitest';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { compilerProcesses, contentsOf, freshContents, openStore } from './support.ts';

const manifest = (fields = {}, ranges = {}) =>
  JSON.stringify({
    name: 'top',
    workspaces: ['kit'],
    dependencies: { typescript: '^5.1', kit: '1', ...ranges },
    ...fields,
  });

const FILES = {
  'package.json': manifest(),
  'tsconfig.json': '{ "include": ["src"] }',
  'tsconfig.tools.json': '{ "include": ["tools"], "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }',
  'kit/package.json': '{ "name": "kit", "main": "one.ts" }',
  'kit/one.ts': 'export const part = () => 1;',
  'kit/two.ts': `export const part = () => 'two';`,
  'src/pick/index.ts': 'export const pick = () => 1;',
  'src/main.ts': `
    import { part } from 'kit';
    import { pick } from './pick';
    export const picked = () => pick();
    export const parted = () => part();
    export const maybe = (list: string[]) => list.find(Boolean);`,
  'src/idle.ts': 'export const idle = 1;',
};

async function watched(files) {
  const root = makeProject(files);
  const [store, analyser] = [openStore(root, ':memory:'), new WarmAnalyser()];
  onTestFinished(() => analyser.close());
  const others = compilerProcesses();
  await updateIndex(store, root, { analyser });
  const [compiler] = compilerProcesses().filter((id) => !others.includes(id));
  /** How many files the edit has read, once the index is known to be right. */
  async function readAfter(edit) {
    writeFiles(root, edit);
    const { files: counts } = await updateIndex(store, root, { analyser });
    expect(contentsOf(store), Object.keys(edit).join()).toEqual(await freshContents(root));
    return counts.read;
  }
  return { readAfter, isSameCompiler: () => compilerProcesses().includes(compiler) };
}

test.skipIf(process.platform === 'win32')('files that come, move and go', async () => {
  const { readAfter, isSameCompiler } = await watched(FILES);
  const pick = `export const pick = () => 'near';`;
  expect(await readAfter({ 'src/pick.ts': pick })).toBe(2);
  expect(await readAfter({ 'tools/run.ts': `import { pick } from '~/pick';\nexport const run = () => pick();` })).toBe(
    1,
  );
  expect(await readAfter({ 'src/pick.ts': null, 'src/pick.tsx': pick })).toBe(3);
  expect(await readAfter({ 'src/idle.ts': null })).toBe(0);
  expect(await readAfter({ 'src/pick.tsx': 'export const pick = () => [true];' })).toBe(3);
  expect(isSameCompiler()).toBe(true);
});

test.skipIf(process.platform === 'win32')('a manifest, by whether the edit can change any facts', async () => {
  const { readAfter } = await watched(FILES);
  const idle = { version: '2.0.0', scripts: { start: 'node src/main.ts' } };
  expect(await readAfter({ 'package.json': manifest(idle, { typescript: '^5.9', kit: '^2' }) })).toBe(0);
  expect(await readAfter({ 'package.json': manifest({}, { typescript: '^6' }) })).toBe(5);
  expect(await readAfter({ 'kit/package.json': '{ "name": "kit", "main": "two.ts" }' })).toBe(5);
  expect(await readAfter({ 'package.json': manifest({}, { typescript: '^6', kit: 'npm:other@1' }) })).toBe(5);
});

test('an installed library with many imports of its own is still seen after edits', async () => {
  const names = Array.from({ length: 320 }, (_, at) => `part${at}`);
  const use = (name) => `import { ${name} } from 'big';\nexport const use = () => ${name}();`;
  const root = makeProject({
    'package.json': '{ "dependencies": { "big": "1" } }',
    'node_modules/big/package.json': '{ "name": "big", "types": "index.d.ts" }',
    'node_modules/big/index.d.ts': names.map((name) => `export * from './${name}';`).join('\n'),
    ...Object.fromEntries(names.map((it) => [`node_modules/big/${it}.d.ts`, `export function ${it}(): '${it}'[];`])),
    'a.ts': use('part1'),
  });
  const [store, analyser] = [openStore(root, ':memory:'), new WarmAnalyser()];
  onTestFinished(() => analyser.close());
  for (const [file, name] of [
    ['a.ts', 'part1'],
    ['b.ts', 'part2'],
    ['a.ts', 'part3'],
  ]) {
    writeFiles(root, { [file]: `import './${name}';\n${use(name)}` });
    await updateIndex(store, root, { analyser });
    expect(store.graph.symbol(`${file}::use`)?.contract?.returnType).toContain(name);
  }
});
