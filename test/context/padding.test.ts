import { expect, test } from 'vitest';
import { formatContextAsMarkdown } from '../../src/index.ts';
import { openProject } from '../support/open.ts';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const filler = (count: number, name = 'step') => range(count).map((n) => `  const ${name}${n} = Math.random() * ${n};`);
const times = (text: string, part: string) => text.split(part).length - 1;

test('a task that names its subject starts there and leaves most of the budget', async () => {
  const stages = range(30).map((n) => [`function stage${n}() {`, ...filler(25), '}'].join('\n'));
  const map = await openProject({
    'brew.ts': [
      `export function brewBatch() {\n${range(30)
        .map((n) => `  stage${n}();`)
        .join('\n')}\n}`,
      ...stages,
    ].join('\n'),
    'a-caller.ts': "import { brewBatch } from './brew';\nexport function morning() { brewBatch(); }",
  });
  for (const task of ['brewBatch', 'log each stage of brewBatch']) {
    const context = await map.context.build(task);
    expect(context.contextSize).toBeLessThan(10_000);
    expect(formatContextAsMarkdown(context)).toMatch(/Start at `brewBatch`.*\n\n## `brew.ts`\n1-32 `brewBatch`/);
    expect((await map.context.build(task, { budget: 20_000 })).contextSize).toBeGreaterThan(context.contextSize);
  }
});

test('the first function has code from its body at any budget, however many its parameters', async () => {
  const map = await openProject({
    'kiln.ts': [
      'export function fire({',
      ...range(30).map((n) => `  glazeColour${n},`),
      '}: Record<string, number>): void {',
      ...filler(600),
      "  console.log('the glaze has cracked');",
      ...filler(600, 'cool'),
      '}',
    ].join('\n'),
  });
  for (const budget of [200, 1000, 8000]) {
    const [byWords] = (await map.context.build('cracked glaze colour', { budget })).chain;
    expect(byWords?.excerpt).toContain('the glaze has cracked');
    expect(byWords?.excerpt).not.toContain('glazeColour');
    const [byName] = (await map.context.build('fire', { budget })).chain;
    expect(byName?.excerpt).toContain('// … line 33:\n  const step0');
  }
  const [fire] = (await map.context.build('cracked glaze')).chain;
  expect(fire?.excerpt?.length).toBeGreaterThan(1800);
  expect(fire?.excerpt?.length).toBeLessThan(2100);
});

test('no line of code, path or class name is printed twice', async () => {
  const map = await openProject({
    'harbour.ts': [
      'export function harbour() {',
      ...filler(600),
      '  const moorFerry = () => {',
      "    console.log('ferry moored at the pier');",
      '  };',
      '  moorFerry();',
      ...filler(600, 'tide'),
      '}',
    ].join('\n'),
    'dock.ts': [
      'interface Pier { ferry: string }',
      'export class Quay {',
      '  ferryAt(pier: Pier) { return pier.ferry; }',
      "  moorFerryAt(pier: Pier) { pier.ferry = 'moored'; }",
      '}',
    ].join('\n'),
  });
  for (const task of ['harbour ferry moored at pier', 'moor the ferry at the pier']) {
    const markdown = formatContextAsMarkdown(await map.context.build(task));
    for (const part of ["console.log('ferry moored", 'harbour.ts', 'dock.ts', '`Quay', 'interface Pier']) {
      expect([part, times(markdown, part)]).toEqual([part, 1]);
    }
  }
});

test('only gaps in the code that is shown are printed', async () => {
  const map = await openProject({
    'package.json': '{}',
    'page.ts': [
      "import logo from './logo.png';",
      "import { footer } from './footer';",
      'function frame() { footer(); }',
      'export function page() { frame(); return logo + process.env.THEME; }',
    ].join('\n'),
    'footer.ts': [
      "import badge from 'site-badges';",
      'export function footer() {',
      '  badge(process.env.YEAR);',
      ...filler(900),
      '}',
    ].join('\n'),
  });
  const context = await map.context.build('page');
  expect(formatContextAsMarkdown(context).split('## Gaps\n')[1]).toBe('- `page`: depends on the environment: THEME');
  expect(context.gaps.filter(({ nodeId }) => nodeId === 'footer.ts::footer')).toHaveLength(2);
});

test('what may run the shown code from out of sight takes one line', async () => {
  const map = await openProject({
    'package.json': '{ "dependencies": { "belfry": "1.0.0" } }',
    'chime.ts': "import { hourly } from 'belfry';\nfunction ringBell() {}\nhourly(ringBell);",
    'toll.ts': "import { daily } from 'belfry';\nfunction tollBell() {}\ndaily(tollBell);",
    'plain.ts': 'function sweep() {}\nsweep();',
  });
  const context = await map.context.build('ringBell and tollBell');
  expect(context.outOfSight).toHaveLength(2);
  expect(formatContextAsMarkdown(context).match(/.*belfry, which.*/g)).toEqual([
    expect.stringMatching(
      /^- `\w+Bell` may be run from out of sight \(\w+\.ts:3: this hands .*\)\. So may `\w+Bell`\.$/,
    ),
  ]);
  expect((await map.context.build('sweep')).outOfSight).toBeUndefined();
});

test('gaps leave the smallest budget to the code', async () => {
  const map = await openProject({
    'package.json': '{ "dependencies": { "belfry": "1.0.0" } }',
    'peal.ts': [
      `import { hourly } from 'belfry';`,
      `import { rope } from './${'far/'.repeat(40)}rope';`,
      'function ringPeal(ringer: () => void) {',
      '  rope(ringer());',
      ...filler(100),
      '}',
      'hourly(ringPeal);',
    ].join('\n'),
  });
  const markdown = formatContextAsMarkdown(await map.context.build(`${'slowly '.repeat(15)}ringPeal`, { budget: 200 }));
  expect(markdown).toContain('rope(ringer());');
  expect(markdown).toMatch(/\n- 2 gaps in the JSON output$/);
});
