// Compares the verdicts on authentication with the answers of generated Express, Fastify and Hono applications.
// Usage: node bench/access.mjs [first seed-last seed...] [--keep folder]
//
// Each seed gives a small application with sound and faulty guards, mounts, exemptions, early returns and writes. It
// runs on loopback, and each route is called without credentials, with every mix of the inputs and the setting that the
// application reads. A hundred applications share one project. The generator is model-written. The figures in the docs
// are for seeds 20001-21000; the rules were mended on others.
import fs from 'node:fs';
import { compare, FAULTS, observe, projectOf } from './access/compare.mjs';
import { benchmark, TOTALS, wholeNumber } from './lib/benchmark.mjs';
import { libraryOf } from './lib/programs.mjs';
import { scratchFolder, writeFiles } from './lib/scratch.mjs';

const EXPLAINED = [...FAULTS, 'unknownWithoutSetting', 'refusedButRan', 'reachedButNotWritten'];
const RANGES = Array.from({ length: 10 }, (_, index) => `${20_001 + index * 100}-${20_100 + index * 100}`);

await benchmark({ projects: RANGES, options: { keep: { type: 'string' } }, measure, summary: TOTALS });

/** Each range is one project. */
async function measure(range, { build, keep, note }) {
  const [first, last = first] = range.split('-').map((text) => wholeNumber('A seed', text));
  const { apps, files } = projectOf(Array.from({ length: last - first + 1 }, (_, index) => first + index));
  const root = scratchFolder();
  writeFiles(root, files);
  if (keep) fs.cpSync(root, keep, { recursive: true });

  const { ChainMap } = await libraryOf(build);
  const map = await ChainMap.open(root, { db: ':memory:' });
  const graph = await map.outcomes.graph().finally(() => map.close());
  const found = compare(apps, graph, observe(root, apps));

  for (const name of EXPLAINED) for (const line of found[name]) note([name, line].join(': '));
  const counts = Object.entries(found).map(([name, lines]) => [name, lines.length]);
  return { ...Object.fromEntries(counts), faults: FAULTS.flatMap((name) => found[name]).length };
}
