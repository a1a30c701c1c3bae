import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cyclicGroups } from '../../src/model/strongly-connected.ts';
import { openProject } from '../support/open.ts';

test('recursion groups and circular imports', async () => {
  const { graph } = await openProject({
    'a.ts': "import { odd } from './b';\nexport function even(n: number): boolean { return odd(n - 1); }\n",
    'b.ts': "import { even } from './a';\nexport function odd(n: number): boolean { return even(n - 1); }\n",
    'c.ts': "import { load } from './d';\nexport type Id = string;\nexport function loop() { loop(); load(); }\n",
    'd.ts': "import type { Id } from './c';\nexport function load(id?: Id) {}\n",
    'e.ts': "import './f';\n",
    'f.ts': "export const later = () => import('./e');\n",
  });
  const sitesOf = async (imports: boolean) =>
    (await graph.cycles({ imports })).cycles.map(({ sites }) => sites.map((s) => `${s.file}:${s.line} ${s.to}`));
  expect(await sitesOf(false)).toEqual([['a.ts:2 b.ts::odd', 'b.ts:2 a.ts::even'], ['c.ts:3 c.ts::loop']]);
  expect(await sitesOf(true)).toEqual([['a.ts:1 b.ts::<module>', 'b.ts:1 a.ts::<module>']]);
});

test('groups equal mutual reachability on random graphs', () => {
  const node = fc.nat(7);
  const property = fc.property(fc.array(fc.tuple(node, node), { maxLength: 16 }), (edges) => {
    const nodes = [0, 1, 2, 3, 4, 5, 6, 7];
    const successors = (from: number) => edges.filter((edge) => edge[0] === from).map((edge) => edge[1]);
    const reaches = (from: number, to: number) => {
      const seen = new Set(successors(from));
      for (const next of seen) for (const after of successors(next)) seen.add(after);
      return seen.has(to);
    };
    const expected = nodes.map((a) => nodes.filter((b) => reaches(a, b) && reaches(b, a)).join()).filter(Boolean);
    const found = cyclicGroups(nodes, successors).map((group) => group.sort((a, b) => a - b).join());
    expect(found.sort()).toEqual([...new Set(expected)].sort());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a ring deeper than the call stack is one group', () => {
  const size = 100_000;
  expect(cyclicGroups([0], (node) => [(node + 1) % size]).map((group) => group.length)).toEqual([size]);
});
