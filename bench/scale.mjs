// How the time and memory of a first `index` grow with a generated monorepo. The last size is compared with the first.
// Usage: node bench/scale.mjs [number of workspaces...] [--rounds 3]
//
// Each workspace is an Express service that calls into another, and all go through the wrappers of one shared package.
// The code is far more regular than a real project's.
import { benchmark, ROUNDS, wholeNumber } from './lib/benchmark.mjs';
import { measureFirstIndex } from './lib/first-index.mjs';
import { scratchFolder, writeFiles } from './lib/scratch.mjs';
import { monorepo } from './scale/monorepo.mjs';

await benchmark({ projects: ['10', '100'], options: ROUNDS, measure, summary: { name: 'growth', of: growth } });

async function measure(workspaces, options) {
  const files = monorepo(wholeNumber('The number of workspaces', workspaces));
  const root = scratchFolder();
  writeFiles(root, files);
  const sources = Object.values(files).filter((content) => typeof content === 'string');
  const lines = sources.reduce((sum, text) => sum + text.split('\n').length - 1, 0);
  return { lines, ...(await measureFirstIndex(root, options)) };
}

function growth(rows) {
  const ratio = (name) => rows.at(-1)[name] / rows[0][name];
  return { code: ratio('lines'), time: ratio('seconds'), memory: ratio('megabytes') };
}
