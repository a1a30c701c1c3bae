import { expect, test } from 'vitest';
import { checkedLinker, extractVersions } from './links.ts';
import { PATHS, randomNumbers, randomVersions } from './random-programs.ts';

const SEEDS = (process.env.REPLAY_SEEDS ?? '1').split(',').map(Number);
const EDITS = Number(process.env.REPLAY_EDITS ?? 20);
const VERSIONS = 4;

test.each(SEEDS)(
  'after any edits a kept linker finds what a cold one does (seed %i)',
  { timeout: 600_000 },
  async (seed) => {
    const versions = await extractVersions(randomVersions(seed, VERSIONS));
    const below = randomNumbers(seed);
    const { kept, link } = checkedLinker();
    const files = new Map(versions[0]);
    link(files.values());
    const replayed: number[] = [];
    for (let edit = 0; edit < EDITS; edit++) {
      const paths = Array.from({ length: below(4) ? 1 : 3 }, () => PATHS[below(PATHS.length)]);
      for (const path of paths) {
        if (below(8) === 0) files.delete(path);
        else files.set(path, structuredClone(versions[below(VERSIONS)].get(path)));
      }
      link(files.values(), `edit ${edit}, of ${paths.join(', ')}`);
      replayed.push(kept.replayed.length);
    }
    // Where every task is replayed, nothing is put to the test.
    expect(Math.min(...replayed)).toBeLessThan(PATHS.length / 2);
  },
);
