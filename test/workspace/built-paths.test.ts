import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

test('an import of a package and its entry points agree on the source behind each built file', async () => {
  const map = await openProject({
    'package.json': JSON.stringify({ private: true, workspaces: ['kit'] }),
    'kit/package.json': JSON.stringify({
      name: 'kit',
      exports: { './cart': './dist/cart.module.js', './tax': './dist/esm/tax.esm.js', './pay': './build/pay.umd.js' },
    }),
    'kit/src/cart.module.ts': 'export function wire() {}',
    'kit/src/cart.ts': 'export function hidden() {}',
    'kit/src/tax.ts': 'export function tax() {}',
    'kit/src/pay/index.ts': 'export function pay() {}',
    'main.ts': `import { wire } from 'kit/cart'; import { tax } from 'kit/tax'; import { pay } from 'kit/pay';
      export function main() { wire(); tax(); pay(); }`,
  });
  const expected = ['kit/src/cart.module.ts::wire', 'kit/src/pay/index.ts::pay', 'kit/src/tax.ts::tax'];
  const { callees } = await map.graph.callees('main.ts::main');
  const { entry_points: entries } = await map.outcomes.graph();
  expect(callees.map(({ id }) => id).toSorted()).toEqual(expected);
  expect(entries.map((entry) => entry.index_symbol_id).toSorted()).toEqual(expected);
});
