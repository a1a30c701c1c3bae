import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flow, Input, Memo, Memos, reuseEqual } from '../../src/flow/api.ts';
import { MemoMap } from '../../src/flow/replay/memo.ts';
import { libraryNames } from '../../src/frameworks/selection.ts';

const flow = new Flow({ isKept: true, libraryNames: libraryNames(), readJson: () => undefined });
const recording = (work: () => void) => flow.during(work);

test('a reader runs again only if a compared memo comes out different', () =>
  recording(() => {
    const count = new Input(1);
    const parity = new Memo(() => ({ isOdd: count.value % 2 === 1 }), { reuse: reuseEqual });
    let runs = 0;
    const word = new Memo(() => `${parity.value.isOdd ? 'odd' : 'even'} ${++runs}`);
    const line = new Memo(() => `${word.value}!`);
    expect(line.value).toBe('odd 1!');
    count.set(3);
    expect(line.value).toBe('odd 1!');
    count.set(4);
    expect(line.value).toBe('even 2!');
  }));

test('a sweep drops only the memos that no other depends on', () =>
  recording(() => {
    const wanted = new Input('a');
    const lengths = new Memos<string, number>(reuseEqual);
    const total = new Memo(() => lengths.get(wanted.value, () => 1) + lengths.get('always', () => 6));
    expect([total.value, lengths.sweep()]).toEqual([7, false]);
    wanted.set('b');
    expect([total.value, lengths.sweep(), lengths.keys]).toEqual([7, true, ['always', 'b']]);
  }));

test('any graph of memos, asked in any order, gives what its inputs now say', () => {
  const INPUTS = 4;
  const kinds = fc.constantFrom('plain', 'compared', 'keyed', 'keyed and compared', 'map');
  const nodes = fc.array(fc.tuple(kinds, fc.nat(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 14, size: 'max' });
  const edits = fc.array(fc.tuple(fc.nat(INPUTS - 1), fc.nat(2), fc.nat()), { maxLength: 30, size: 'max' });
  const property = fc.property(nodes, edits, (graph, steps) =>
    recording(() => {
      const inputs = Array.from({ length: INPUTS }, () => new Input(0));
      const direct = inputs.map((input) => () => input.value);
      const kept = [...direct];
      const [keyed, compared] = [new Memos<number, number>(), new Memos<number, number>(reuseEqual)];
      for (const [kind, ...reads] of graph) {
        const at = kept.length;
        // What it reads depends on what it has read.
        const over = (earlier) => () => {
          const [first, ifZero, otherwise] = reads.map((index) => earlier[index % at]);
          return first() === 0 ? (ifZero() + 1) % 3 : otherwise() % 2;
        };
        const compute = over(kept);
        const memo = new Memo(compute, { reuse: kind === 'compared' ? reuseEqual : undefined });
        const map = new MemoMap(() => new Map([[at, compute()]]));
        direct.push(over(direct));
        if (kind === 'map') kept.push(() => map.get(at) as number);
        else if (kind.startsWith('keyed')) kept.push(() => (kind === 'keyed' ? keyed : compared).get(at, compute));
        else kept.push(() => memo.value);
      }
      for (const [input, value, asked] of steps) {
        inputs[input].set(value);
        expect(kept[asked % kept.length]()).toBe(direct[asked % kept.length]());
      }
      expect(kept.toReversed().map((read) => read())).toEqual(direct.toReversed().map((read) => read()));
    }),
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
