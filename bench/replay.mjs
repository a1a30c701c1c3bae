// Replays an application's commits into one watched index, and compares its answers with a fresh index's after each.
// Usage: node bench/replay.mjs [project...] [--commits 100]. `--explain` names the commits and answers that differ.
//
// Symbols, edges, outcomes with their verdicts and findings, unused code and warnings must be equal. Two seeded tests
// make random edits as well: test/indexing/exact.test.ts (`EXACT_EDITS`, `EXACT_SEED`) and
// test/flow/replay-random.test.ts (`REPLAY_EDITS`, `REPLAY_SEEDS`). All three set `CHAIN_MAP_STRICT_REPLAY`, under
// which a replay that does not repeat itself is an error. Otherwise the link starts anew.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { benchmark, LARGEST, wholeNumber } from './lib/benchmark.mjs';
import { median, percentile, sum } from './lib/numbers.mjs';
import { git, libraryOf } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';
import { scratchFolder } from './lib/scratch.mjs';

/** Where an application is not at the top of its repository. */
const ROOTS = { 'wg-easy': 'src' };
const COUNTS = ['commits', 'equal', 'stale'];

await benchmark({
  projects: ['wg-easy', 'ai-chatbot'],
  options: { commits: { type: 'string', default: '100' } },
  measure,
  summary: {
    name: 'all',
    of: (rows) => ({
      ...LARGEST.of(rows),
      ...Object.fromEntries(COUNTS.map((name) => [name, sum(rows.map((row) => row[name]))])),
    }),
  },
});

async function measure(project, { build, commits: count, note }) {
  const { ChainMap } = await libraryOf(build);
  const repository = copyProject(project);
  const folder = ROOTS[project] ?? '.';
  const [first, ...commits] = lastCommits(repository, folder, wholeNumber('--commits', count) + 1);
  if (commits.length === 0) throw new Error(`${project} has no history to replay.`);
  const checkOut = (commit) => git(repository, 'checkout', '--quiet', '--force', '--detach', commit);
  const open = (options) => ChainMap.open(path.join(repository, folder), options);
  // A replay that does not repeat itself would otherwise start the link anew, and go unnoticed.
  process.env.CHAIN_MAP_STRICT_REPLAY = '1';

  checkOut(first);
  const kept = await open({ db: path.join(scratchFolder(), 'index.db'), watch: true });
  const updates = [];
  try {
    await answersOf(kept);
    for (const commit of commits) {
      checkOut(commit);
      const { answers, ...cost } = await answersOf(kept);
      const map = await open({ db: ':memory:' });
      const { answers: fresh } = await answersOf(map).finally(() => map.close());
      const stale = Object.keys(fresh).filter((name) => !isDeepStrictEqual(answers[name], fresh[name]));
      if (stale.length > 0) note(`${commit}: ${stale.join(', ')}`);
      updates.push({ ...cost, isEqual: stale.length === 0 });
    }
  } finally {
    await kept.close();
  }
  return figuresOf(updates);
}

/** Oldest first, and only those that change something in `folder`. */
function lastCommits(repository, folder, count) {
  return git(repository, 'rev-list', '--first-parent', '--reverse', `--max-count=${count}`, 'HEAD', '--', folder).split(
    '\n',
  );
}

async function answersOf(map) {
  const { files, linked, durationMs, warnings, skipped, calls } = await map.runtime.index();
  // With a listener the traces are stored, as the command does, so the next commit's answer may reuse them.
  const { generated_at: _time, ...outcomes } = await map.outcomes.graph({ onTraced() {} });
  const { symbols, edges } = await map.graph.export();
  const unused = await map.analysis.unused();
  const answers = { symbols, edges, outcomes, unused, warnings, skipped, calls };
  return { ms: durationMs, files: files.read, linked, answers };
}

function figuresOf(updates) {
  const equal = updates.filter(({ isEqual }) => isEqual).length;
  const [times, files, linked] = ['ms', 'files', 'linked'].map((name) => updates.map((update) => update[name]));
  return {
    commits: updates.length,
    equal,
    stale: updates.length - equal,
    medianMs: median(times),
    p90Ms: percentile(times, 90),
    medianFiles: median(files),
    p90Files: percentile(files, 90),
    medianLinked: median(linked),
  };
}
