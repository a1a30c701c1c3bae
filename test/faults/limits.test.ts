// docs/limits.md states these limits.
import { describe, expect, test } from 'vitest';
import type { IndexReport } from '../../src/index.ts';
import { readSource } from '../../src/workspace/read.ts';
import { builtFile, runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { makeProject } from '../support/project.ts';
import { calling, runLimited } from './support.ts';

const times = (count: number, text: (n: number) => string) => Array.from({ length: count }, (_, n) => text(n)).join('');
const inFunction = (body: string) => `export function f(a) {\n${body}\n}\n`;

const NESTS = {
  'parentheses.ts': (n: number) => inFunction(`return ${'('.repeat(n)}a${')'.repeat(n)};`),
  'objects.ts': (n: number) => inFunction(`return ${'{ a:\n'.repeat(n)}a${'}'.repeat(n)};`),
  'arguments.ts': (n: number) => inFunction(`return ${'a(\n'.repeat(n)}${')'.repeat(n)};`),
  'blocks.ts': (n: number) => inFunction(`${'if (a) {\n'.repeat(n)}a();${'}'.repeat(n)}`),
  'types.ts': (n: number) => inFunction(`let b: ${'Array<\n'.repeat(n)}1${'>'.repeat(n)};`),
  'elements.tsx': (n: number) => inFunction(`return ${'<a>'.repeat(n)}${'</a>'.repeat(n)};`),
};
const CHAINS = {
  'sum.ts': (n: number) => inFunction(`return a${' + a\n'.repeat(n)};`),
  'conjunction.ts': (n: number) => inFunction(`return a${' && a.b\n'.repeat(n)};`),
  'calls.ts': (n: number) => inFunction(`return a${'.b()\n'.repeat(n)};`),
  'prefixes.ts': (n: number) => inFunction(`return ${'typeof '.repeat(n)}a;`),
  'choices.ts': (n: number) => inFunction(`return ${'a ? 1 :\n'.repeat(n)}0;`),
};
const callbacks = (n: number) => `${'setTimeout(() => {\n'.repeat(n)}${'});\n'.repeat(n)}`;
const elseIfs = (n: number) => inFunction(`${'if (a) a();\nelse '.repeat(n)}a();`);

const filesOf = (shapes: Record<string, (n: number) => string>, size: number) =>
  Object.fromEntries(Object.entries(shapes).map(([name, make]) => [name, make(size)]));

// Only Linux enforces a cap on memory.
describe.runIf(process.platform === 'linux')('with 1.5 GB of memory and 30 s of processor time', () => {
  function runCapped(root: string, args: string[]) {
    const run = runLimited(root, ['-d 1500000', '-t 30'], [builtFile('cli.js'), ...args, '--json']);
    expect(run).toMatchObject({ status: 0 });
    return JSON.parse(run.stdout);
  }
  const index = (files: Record<string, string>): IndexReport =>
    runCapped(makeProject({ ...calling('east'), ...files }), ['index']);

  test('code at the limits is analysed', () => {
    const report = index({
      ...filesOf(NESTS, 250),
      ...filesOf({ ...CHAINS, 'else.ts': elseIfs }, 500),
      'callbacks.ts': callbacks(63),
    });
    expect([report.skipped, report.warnings]).toEqual([[], []]);
  });

  test('code too deep to walk gets a warning, and the rest is indexed', () => {
    const deep = { ...filesOf({ ...NESTS, ...CHAINS, 'else.ts': elseIfs }, 5000), 'callbacks.ts': callbacks(64) };
    const root = makeProject({ ...calling('east'), ...deep });
    const { skipped, warnings }: IndexReport = runCapped(root, ['index']);
    expect(skipped).toEqual([]);
    expect(warnings).toContain('callbacks.ts: line 1: not analysed: functions are nested more than 63 deep');
    expect(warnings).toContain('blocks.ts: line 1: not analysed: the code is nested too deeply');
    expect(warnings.filter((warning) => !/^\w+\.tsx?: line 1: not analysed: .* nested /.test(warning))).toEqual([]);
    expect(JSON.stringify(runCapped(root, ['callers', 'east']))).toContain('main.ts::main');
  });

  test('a file that would overwhelm the compiler is skipped, even where another imports it', () => {
    const files = { ...filesOf({ ...NESTS, ...CHAINS }, 350_000), 'unclosed.ts': '['.repeat(4_000_000) };
    const root = makeProject({
      ...calling('east'),
      ...files,
      'large.ts': '// filler\n'.repeat(420_000),
      'user.ts': `import './unclosed';\nimport './large';\n`,
    });
    const { skipped }: IndexReport = runCapped(root, ['index']);
    expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
      ...Object.fromEntries(Object.keys(files).map((name) => [name, 'nested more than 10000 levels deep'])),
      'large.ts': 'larger than 4 MB',
    });
    expect(runCapped(root, ['rename', 'east', 'north']).diff).toContain('+function north');
  });

  test('a manifest or a tsconfig that is too deep is ignored with a warning', () => {
    const deep = `{ "exports": ${'['.repeat(200_000)}${']'.repeat(200_000)} }`;
    expect(index({ 'package.json': deep, 'tsconfig.json': deep })).toMatchObject({
      files: { total: 1 },
      warnings: ['package', 'tsconfig'].map((name) => expect.stringMatching(`^${name}.json is ignored.* 100 levels`)),
    });
  });

  test('huge literals are analysed', () => {
    const report = index({
      'list.ts': `export const list = [${times(50_000, (n) => `${n},\n`)}];`,
      'table.ts': `export const table = {${times(20_000, (n) => `k${n}: { id: 'v${n}' },\n`)}};`,
      'text.ts': `export const text = '${'(a + \\n'.repeat(500_000)}';`,
    });
    expect([report.skipped, report.warnings, report.symbols]).toEqual([[], [], 10]);
  });
});

test.each([
  ['a union of strings', `type Icon =\n${times(30_000, (n) => `  | 'icon-${n}'\n`)}`],
  ['statements without semicolons', times(30_000, (n) => `exports.a${n} = b.c(${n})\r\n`)],
  ['members without semicolons', `interface A {\n${times(30_000, (n) => `  a${n}?: Set<b.C>\n`)}}`],
  ['a drawing', `export const A = <svg>\n${'<path d="M0" id={a.b} />\n<g>-</g>\n'.repeat(30_000)}</svg>`],
  ['brackets in strings and comments', `'(', "[", \`{\`, /* ( */ // [\n`.repeat(30_000)],
])('%s is long but flat, and is not taken for deep nesting', (_, text) => {
  expect(readSource(makeProject({ 'a.tsx': text }), 'a.tsx')).toHaveProperty('text');
});

test('text up to its limit is answered, and longer text is refused before anything is indexed', async () => {
  const map = await openProject(calling('east'));
  const onProgress = () => expect.unreachable();
  const asks = [
    (text: string, options?) => map.search.symbols(text, options),
    (text: string, options?) => map.agent.plan(text, options),
  ];
  const longest = `east ${times(5000, (n) => `word${n} `)}`.slice(0, 20_000);
  for (const ask of [...asks, (text: string, options) => map.graph.callers(text, options)]) {
    await expect(ask(`${longest}x`, { onProgress })).rejects.toThrow('has 20001 characters, and the most is 20000');
  }
  await expect(map.context.build(`${longest.repeat(10)}x`, { onProgress })).rejects.toThrow('the most is 200000');
  for (const ask of asks) expect(JSON.stringify(await ask(longest))).toContain('main.ts::east');
  const report = `east\n${times(30_000, (n) => `word${n} `)}`.slice(0, 200_000);
  expect(JSON.stringify(await map.context.build(report))).toContain('main.ts::east');
});

test('a pattern that would backtrack for years is stopped, and the next search is answered', async () => {
  const map = await openProject({ 'a.ts': `export const ${'a'.repeat(60)} = 1;` });
  await expect(map.search.symbols('(a+)+$', { pattern: true })).rejects.toThrow('took more than 2 s on a.ts');
  expect((await map.search.symbols('a+ = 1', { pattern: true })).hits).toHaveLength(1);
});

test('a project that does not fit in memory gets an error that says what to do', () => {
  const calls = Array.from({ length: 20_000 }, (_, n) => `export const v${n} = () => ({ a: [${n}].map(String) });`);
  const root = makeProject({ 'a.ts': calls.join('\n') });
  // With a large young generation, one collection can overshoot the limit so far that Node aborts the process.
  const NODE_OPTIONS = '--max-old-space-size=40 --max-semi-space-size=1';
  const { status, stderr } = runCli(root, ['index'], { NODE_OPTIONS });
  expect(stderr).toMatch(/^error: Indexing ran out of memory.*"exclude"/);
  expect(status).toBe(1);
});

test('a query that fills the heap gets that error too, where Node would abort', () => {
  const routes = Array.from(
    { length: 4000 },
    (_, n) => `app.post('/${n}', () => { fetch('https://h${n}.example'); });`,
  );
  const root = makeProject({ 'a.ts': `import express from 'express'; const app = express();\n${routes.join('\n')}` });
  expect(runCli(root, ['index']).status).toBe(0);
  const { status, stdout, stderr } = runCli(root, ['outcomes', '--json'], { NODE_OPTIONS: '--max-old-space-size=16' });
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'out_of_memory',
    message: expect.stringMatching(/^chain-map/),
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});

test('with a small heap, a command that fits gives its usual answer and exit code', () => {
  const root = makeProject(calling('east'));
  for (const args of [
    ['callers', 'east'],
    ['show', 'nowhere'],
  ]) {
    const usual = runCli(root, [...args, '--quiet']);
    expect(runCli(root, [...args, '--quiet'], { NODE_OPTIONS: '--max-old-space-size=200' })).toEqual(usual);
  }
});
