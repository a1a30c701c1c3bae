// Under watch: seconds from a real edit to an up-to-date index. Each edit takes one file back to before its latest commit.
// Usage: node bench/edits.mjs [project...] [--edits 30]. `--explain` lists the edits.
//
// Memory is resident at the end, with the compiler's.
import fs from 'node:fs';
import path from 'node:path';
import { benchmark, LARGEST, wholeNumber } from './lib/benchmark.mjs';
import { describe, median, percentile } from './lib/numbers.mjs';
import { git, libraryOf } from './lib/programs.mjs';
import { copyProject, TEST_FILE } from './lib/projects.mjs';
import { residentMegabytes } from './lib/resident.mjs';

await benchmark({
  projects: ['ghostfolio', 'outline'],
  options: { edits: { type: 'string', default: '30' } },
  measure,
  summary: LARGEST,
});

async function measure(project, { build, edits: count, note }) {
  const { ChainMap } = await libraryOf(build);
  const root = copyProject(project);
  const edits = latestEdits(root, wholeNumber('--edits', count));
  const map = await ChainMap.open(root, { watch: true });
  try {
    const first = await map.runtime.index();
    const updates = [];
    for (const [file, commit] of edits) {
      fs.writeFileSync(path.join(root, file), `${git(root, 'show', `${commit}~:${file}`)}\n`);
      const { durationMs, files, linked } = await map.runtime.index();
      updates.push({ seconds: durationMs / 1000, read: files.read, linked });
      note(`${file}: ${describe(updates.at(-1))}`);
    }
    const [seconds, linked] = ['seconds', 'linked'].map((name) => updates.map((update) => update[name]));
    return {
      firstSeconds: first.durationMs / 1000,
      medianSeconds: median(seconds),
      p90Seconds: percentile(seconds, 90),
      medianLinked: median(linked),
      p90Linked: percentile(linked, 90),
      megabytes: residentMegabytes(process.pid),
    };
  } finally {
    await map.close();
  }
}

/** One source file from each of the latest commits, which no later commit touches. */
function latestEdits(root, count) {
  const edits = new Map();
  const touched = new Set();
  for (const commit of git(root, 'rev-list', '--no-merges', '--max-count=300', 'HEAD').split('\n')) {
    if (edits.size === count) break;
    const named = (filter) => git(root, 'show', '--format=', '--name-only', '--no-renames', filter, commit).split('\n');
    const isSource = (file) => /(?<!\.d|\.config)\.tsx?$/.test(file) && !TEST_FILE.test(file);
    const file = named('--diff-filter=M').find((each) => isSource(each) && !touched.has(each));
    if (file) edits.set(file, commit);
    for (const each of named('--diff-filter=AMD')) touched.add(each);
  }
  return edits;
}
