import { expect, test } from 'vitest';
import { complexitiesOf } from '../../src/compiler/control-flow/complexity.ts';
import { NoControlFlowError, PathOverflowError } from '../../src/index.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const SUM = `export function sum(rows) {
  if (!rows) throw new Error('none');
  for (const row of rows) add(row);
  return total;
  reset();
}
`;

test('paths are filtered by a query that can be reused', async () => {
  const map = await openProject({ 'a.ts': SUM });
  const query = map.cfg.paths('sum');
  const routes = async (narrowed: typeof query) => {
    const { paths, truncated } = await narrowed.run();
    return [...paths.map(({ kind, blocks }) => `${kind} ${blocks.join(' ')}`), truncated];
  };
  const [thrown, once, skipped] = ['error 0 1 2 9', 'normal 0 1 3 4 5 4 6 8', 'normal 0 1 3 4 6 8'];
  expect(await routes(query.errorOnly())).toEqual([thrown, false]);
  expect(await routes(query.normalOnly().maxLength(6))).toEqual([skipped, false]);
  expect(await routes(query.limit(2))).toEqual([thrown, once, true]);
  expect(await routes(query.limit(3))).toEqual([thrown, once, skipped, false]);
  await expect(query.limit(0).run()).rejects.toMatchObject({ code: 'invalid_argument' });
});

test('a path keeps its id until one of its own tests changes', async () => {
  const map = await openProject({ 'a.ts': SUM });
  const ids = async () => (await map.cfg.paths('sum').run()).paths.map(({ id }) => id);
  const before = await ids();
  expect(before).toEqual(Array.from({ length: 3 }, () => expect.stringMatching(/^[0-9a-f]{32}$/)));
  writeFiles(map.root, {
    'a.ts': `\ufeff// moved\n${SUM.replace('return', 'log();\n  return')}`.replaceAll('\n', '\r\n'),
  });
  expect(await ids()).toEqual(before);
  writeFiles(map.root, { 'a.ts': SUM.replace('of rows', 'of rows.all') });
  expect((await ids()).map((id) => before.includes(id))).toEqual([true, false, false]);
});

test('too many paths are an error, unless the query is narrowed', async () => {
  const map = await openProject({
    'a.js': `function wide(a) { if (a.bad) throw a; ${'if (a.x) a.y();\n'.repeat(60)} }`,
  });
  const query = map.cfg.paths('wide');
  const error: unknown = await query.run().catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(PathOverflowError);
  expect(error).toMatchObject({ code: 'path_overflow', symbol: 'a.js::wide', maxPaths: 10_000 });
  expect((await query.errorOnly().run()).paths).toHaveLength(1);
  expect((await query.normalOnly().maxLength(64).run()).paths).toHaveLength(61);
  expect(await query.limit(5).run()).toMatchObject({ paths: { length: 5 }, truncated: true });
});

test('functions and files have control flow, and other symbols say why they have none', async () => {
  const map = await openProject({ 'a.ts': 'class A { constructor(x = 1) {} }\ninterface I {}\nif (debug) start();\n' });
  expect(await map.cfg.graph('a.ts')).toMatchObject({ symbol: { kind: 'module' }, complexity: 2 });
  await expect(map.cfg.graph('I')).rejects.toBeInstanceOf(NoControlFlowError);
  await expect(map.cfg.loops('A')).rejects.toThrow(
    'it is a class, not a function. Its constructor is a.ts::A.constructor.',
  );
});

test('finally blocks nested until their copies explode are refused', async () => {
  const nested = `${'try { if (a) return; } finally {\n'.repeat(20)}${'}'.repeat(20)}`;
  const map = await openProject({ 'a.js': `function f(a) { ${nested} }` });
  await expect(map.cfg.graph('f')).rejects.toThrow('too large or too deeply nested');
});

test('diagrams hold source text as text', async () => {
  const map = await openProject({ 'a.ts': 'const f = () => g("<b>\\l&", `%%{x}`);' });
  const flow = await map.cfg.graph('f');
  expect(await map.cfg.diagram(flow, 'dot')).toBe(String.raw`digraph cfg {
  node [shape=box];
  b0 [label="entry", shape=oval];
  b1 [label="B1\l1: g(\"<b>\\l&amp;\", ${'`%%{x}`'})\l"];
  b2 [label="exit", shape=oval];
  b0 -> b1;
  b1 -> b2;
}
`);
  expect(await map.cfg.diagram(flow, 'mermaid')).toBe(`flowchart TD
  b0(["entry"])
  b1["B1<br>1#58; g#40;#34;#60;b#62;#92;l#38;#34;#44; #96;#37;#37;#123;x#125;#96;#41;"]
  b2(["exit"])
  b0 --> b1
  b1 --> b2
`);
});

test('the command prints each view', () => {
  const root = makeProject({ 'a.ts': SUM });
  const lines = (...flags: string[]) =>
    runCli(root, ['cfg', 'sum', ...flags])
      .stdout.trimEnd()
      .split('\n');
  expect(lines().filter((line) => /unreachable|reset|iterate/.test(line))).toEqual([
    'Complexity 3, 7 blocks, 1 unreachable',
    '     iterate → B5, done → B6',
    'B7  unreachable',
    '  5  reset()',
  ]);
  expect(lines('--loops').slice(3)).toEqual([
    '1 loop',
    '  B4  line 3  const row of rows ?',
    '    blocks B4, B5; leaves to B6',
  ]);
  expect(lines('--only', 'error').slice(5)).toEqual([
    '    entry → B1 → B2 → error exit',
    '    line 2: !rows ? true',
    "    line 2: throw new Error('none')",
  ]);
  expect(lines('--dominators', '--format', 'mermaid').filter((line) => line.includes('-->'))).toEqual(
    ['0 1', '1 2', '1 3', '3 4', '4 5', '4 6', '6 8', '2 9'].map((pair) => `  b${pair.replace(' ', ' --> b')}`),
  );
  expect(runCliJson(root, ['cfg', 'sum'])).toMatchObject({ complexity: 3, unreachable: [7] });
  expect(runCli(root, ['cfg', 'sum', '--loops', '--limit', '2'])).toMatchObject({ status: 1, stdout: '' });
});

test('complexities are counted for each function on its own', () => {
  const files = [
    { path: 'a.ts', text: SUM },
    { path: 'b.jsx', text: '\nconst B = ({ a }) => <p>{a?.map((x) => x.b || x.c || x.d)}</p>;' },
  ];
  expect(complexitiesOf(makeProject({}), files)).toEqual([
    { id: 'a.ts::sum', line: 1, complexity: 3 },
    { id: 'b.jsx::B', line: 2, complexity: 2 },
    { id: expect.stringMatching(/^b\.jsx::B\./), line: 2, complexity: 3 },
  ]);
});

test('a JavaScript function with a type comment keeps its blocks', async () => {
  const map = await openProject({ 'plain.js': SUM, 'typed.js': `/** @type {(rows: number[]) => number} */\n${SUM}` });
  const count = async (file: string) => (await map.cfg.paths(`${file}::sum`).run()).paths.length;
  expect([await count('plain.js'), await count('typed.js')]).toEqual([3, 3]);
});
