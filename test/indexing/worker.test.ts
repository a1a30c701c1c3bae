// A large project is updated in a worker thread, which only the bundle has.
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile, runCliJson } from '../support/cli.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { compilerProcesses, contentsOf, freshContents, openStore } from './support.ts';

const PARTS = 12;
const PADDING = `// ${'filler '.repeat(14)}\n`.repeat(400);
const part = (n) => `import { make as next } from './part${(n + 1) % PARTS}';
export class Part${n} { run() { return [${n}].map(String); } }
export const make = () => new Part${n}();
export const use = () => next().run();
${PADDING}`;
const FILES = Object.fromEntries(Array.from({ length: PARTS }, (_, n) => [`part${n}.ts`, part(n)]));

async function openBundled(root, db?) {
  const { ChainMap } = await import(pathToFileURL(builtFile('index.js')).href);
  const map = await ChainMap.open(root, { db });
  onTestFinished(() => map.close());
  return map;
}

test('the worker makes the same index as one thread, from nothing and after edits', async () => {
  const root = makeProject(FILES);
  runCliJson(root, ['index']);
  const store = openStore(root);
  expect(contentsOf(store)).toEqual(await freshContents(root));

  writeFiles(root, { 'part3.ts': part(3).replace('map(String)', 'length'), 'part7.ts': null });
  runCliJson(root, ['index']);
  expect(contentsOf(store)).toEqual(await freshContents(root));
});

test('a huge project, whose facts are compacted, gets the edges of a small one', () => {
  const comments = `// ${'filler '.repeat(130)}\n`.repeat(3700);
  const huge = Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, text + comments]));
  const [small, large] = [FILES, huge].map((files) => runCliJson(makeProject(files), ['export']).edges);
  expect(small.length).toBeGreaterThan(PARTS);
  expect(large).toEqual(small);
});

test('damage that the worker meets in stored facts leads to a rebuild', async () => {
  const root = makeProject(FILES);
  const map = await openBundled(root);
  await map.runtime.index();
  const store = openStore(root);
  store.index.exec("UPDATE facts SET rest = '{'");
  store.close();
  writeFiles(root, { 'extra.ts': 'export const extra = 1;' });
  expect((await map.runtime.index()).files).toEqual({ total: PARTS + 1, read: PARTS + 1, removed: 0 });
});

test.each(['Starting the compiler', 'Linking calls', 'Writing the index'])(
  'cancelling at "%s" leaves the old index, also in memory',
  async (stage) => {
    const root = makeProject(FILES);
    const map = await openBundled(root, ':memory:');
    await map.runtime.index();
    writeFiles(root, { 'extra.ts': 'export const extra = 1;' });
    const controller = new AbortController();
    const onProgress = ({ message }) => message === stage && controller.abort();
    await expect(map.runtime.index({ signal: controller.signal, onProgress })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect((await map.runtime.index()).files).toEqual({ total: PARTS + 1, read: 1, removed: 0 });
  },
);

test.skipIf(process.platform === 'win32').each([
  ['in one thread', { 'main.ts': 'export const main = () => [1].map(String);' }],
  ['in the worker', FILES],
])('a compiler killed %s gives an error that names it, and the next update succeeds', async (_, files) => {
  const map = await openBundled(makeProject(files));
  // Those of earlier tests may not have been collected yet.
  const earlier = compilerProcesses();
  const killed = new Set<number>();
  const onProgress = ({ message }) => {
    if (!message.startsWith('Reading file') || killed.size > 0) return;
    for (const pid of compilerProcesses()) if (!earlier.includes(pid)) killed.add(pid);
    for (const pid of killed) process.kill(pid, 'SIGKILL');
  };
  await expect(map.runtime.index({ onProgress })).rejects.toMatchObject({
    code: 'compiler',
    message: expect.stringContaining('The TypeScript compiler failed'),
  });
  const report = await map.runtime.index();
  expect([report.files.read, report.warnings]).toEqual([Object.keys(files).length, []]);
});
