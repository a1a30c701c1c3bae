import { expect, test } from 'vitest';
import { determineRevisions, formatContextAsMarkdown, reviewChain } from '../../src/index.ts';
import { openProject } from '../support/open.ts';

const range = (length: number) => Array.from({ length }, (_, index) => index);

test('finds each kind of gap, and closes those it can', async () => {
  const map = await openProject({
    'package.json': '{}',
    'state.ts': `
      let mode = 'a';
      export function setMode(next: string) { mode = next; }
      export function currentMode() { return mode + process.env.REGION; }`,
    'main.ts': `
      import { gone } from './gone';
      import pad from 'undeclared-package';
      import { currentMode } from './state';
      function add(a: number, b: number) { return a + b; }
      export function main(callback: () => void) {
        callback();
        gone();
        pad('x');
        add(1);
        add(1, 2);
        return currentMode();
      }`,
  });
  const review = reviewChain(await map.context.gather('main'));
  expect(determineRevisions(review).map(({ action, gap }) => [gap.nodeId, gap.type, gap.severity, action])).toEqual([
    ['main.ts::main', 'missing_dependency', 'error', 'manual_review'],
    ['main.ts::main', 'contract_mismatch', 'error', 'manual_review'],
    ['main.ts::main', 'missing_do_annotation', 'warning', 'annotate'],
    ['main.ts::main', 'unresolved_call', 'warning', 'manual_review'],
    ['main.ts::main', 'missing_dependency', 'warning', 'manual_review'],
    ['main.ts::add', 'missing_do_annotation', 'warning', 'annotate'],
    ['state.ts::currentMode', 'missing_do_annotation', 'warning', 'annotate'],
    ['state.ts::currentMode', 'implicit_state', 'warning', 'expand_scope'],
    ['state.ts::currentMode', 'implicit_state', 'warning', 'manual_review'],
  ]);

  const context = await map.context.build('main');
  expect(context.isComplete).toBe(false);
  expect(context.chain.at(-1)).toMatchObject({ name: 'setMode', do: 'changes mode', doSource: 'static' });
  expect(formatContextAsMarkdown(context).split('## Gaps\n')[1]?.split('\n')).toEqual([
    '- `main`: calls gone through an import that leads nowhere (./gone) (error)',
    '- `main`: passes 1 argument at line 10 to add, which needs 2 (error)',
    '- `main`: uses undeclared-package, which is neither installed nor in a package.json',
    '- `currentMode`: depends on the environment: REGION',
    '- `main`: may run code that is not listed',
  ]);
});

test('calls that fit are not mismatches', async () => {
  const map = await openProject({
    'loose.js': 'export function loose(a, b) { return a ?? b; }',
    'main.ts': `
      import { loose } from './loose.js';
      function optional(a: number, b = 1, c?: number) {}
      function rest(...all: number[]) {}
      function pair(a: number, b: number) {}
      export function main(two: [number, number]) { optional(1); rest(); rest(1, 2, 3); pair(...two); loose(1); }
      export function surplus() { loose(1, 2, 3); }`,
  });
  expect(await map.context.build('main')).toMatchObject({ gaps: [], isComplete: true });
  expect((await map.context.build('surplus')).gaps).toEqual([
    {
      type: 'contract_mismatch',
      nodeId: 'main.ts::surplus',
      description: 'passes 3 arguments at line 7 to loose, which takes 2',
      severity: 'warning',
    },
  ]);
});

test('revision stops at each of its bounds', async () => {
  const map = await openProject({
    'relay.ts': [
      ...range(9).map((n) => `let v${n} = 0;\nexport function relay${n}() { v${n} = ${n < 8 ? `v${n + 1}` : 1}; }`),
      'export function deep() { return v0; }',
    ].join('\n'),
    'crowd.ts': [
      'let shared = 0;',
      ...range(14).map((n) => `export function set${n}() { shared = ${n}; }`),
      'export function wide() { return shared; }',
    ].join('\n'),
  });
  const added = async (task: string, options = {}) => (await map.context.build(task, options)).chain.length - 1;
  expect(await added('deep')).toBe(5);
  expect(await added('deep', { maxIterations: 20 })).toBe(9);
  expect(await added('wide')).toBe(10);
  expect(await added('wide', { maxIterations: 2 })).toBe(6);
  expect(await added('wide', { maxExpansions: 0 })).toBe(0);
  expect((await map.context.build('deep')).gaps.map(({ description }) => description)).toEqual([
    'reads v5, which is changed by relay.ts::relay5',
  ]);
});
