import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';
import { repeat } from './support.ts';

/** Each of `calls` calls may run any of `functions` functions, and gives each of them thirty arguments. */
function tangle(functions: number, calls: number) {
  const thirty = (name: (n: number) => string) => repeat(30, name).replaceAll('\n', ', ');
  return `let any;
const x = {};
${repeat(functions, (n) => `any = function f${n}(${thirty((p) => `p${p}`)}) {};`)}
${repeat(calls, () => `any(${thirty(() => 'x')});`)}`;
}

const PLAIN = 'function leaf() {}\nconst run = (fn) => fn();\nexport function start() { run(leaf); }\n';

test('past its budget the analysis is coarser, says so, and still follows ordinary code', async () => {
  const map = await openProject({ 'plain.js': PLAIN, 'tangle.js': tangle(60, 1500) }, { db: ':memory:' });
  expect((await map.runtime.index()).warnings).toEqual([
    'Some files are so large, or pass functions around so much, that they are followed less closely. Some paths may be false.',
  ]);
  expect((await map.graph.reach('start')).callees.map(({ name }) => name)).toEqual(['run', 'leaf']);

  writeFiles(map.root, { 'tangle.js': tangle(60, 10) });
  expect((await map.runtime.index()).warnings).toEqual([]);
});

test('where values are dropped, an updated index drops the same ones as a fresh index', async () => {
  const suppliers = (from: number) =>
    `import { offer } from './hub.js';\n${repeat(40, (n) => `offer(function f${from + n}() {});`)}`;
  const hub = 'let chosen;\nexport function offer(fn) { chosen = fn; }\nexport function run() { chosen(); }\n';
  const updated = await openProject({ 'z.js': suppliers(40), 'hub.js': hub });
  await updated.runtime.index();
  writeFiles(updated.root, { 'a.js': suppliers(0) });
  const fresh = await openProject({ 'a.js': suppliers(0), 'hub.js': hub, 'z.js': suppliers(40) });

  const graph = await fresh.graph.export();
  expect(graph.edges.filter(({ saturated }) => saturated)).toHaveLength(63);
  expect(await updated.graph.export()).toEqual(graph);
});
