// How many of validation's findings are true and worth acting on, in a seeded, model-labelled sample.
// Usage: node bench/findings.mjs [project...] [--seed 2] [--size 40]. `--explain` lists those that are not, or have no label.
import { benchmark, TOTALS, wholeNumber } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { cliOf, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';
import { choices } from './lib/random.mjs';

await benchmark({
  projects: labelledProjects('findings'),
  options: { seed: { type: 'string', default: '2' }, size: { type: 'string', default: '40' } },
  measure,
  summary: TOTALS,
});

function measure(project, { build, seed, size, note }) {
  const { findings: labels } = labelsOf('findings', project);
  const { validation } = JSON.parse(run([...cliOf(build), 'outcomes', '--json'], copyProject(project)));
  const keys = [...new Set(validation.groups.flatMap((group) => group.keys))].sort((a, b) => (a < b ? -1 : 1));
  const sample = draw(keys, wholeNumber('--size', size), seed);
  for (const key of sample) if (!labels[key]?.worthActingOn) note(`${key}: ${labels[key]?.why ?? 'no label'}`);
  return {
    findings: keys.length,
    sampled: sample.length,
    worthActingOn: sample.filter((key) => labels[key]?.worthActingOn).length,
    unlabelled: sample.filter((key) => !labels[key]).length,
  };
}

function draw(items, size, seed) {
  if (items.length <= size) return items;
  const { pick } = choices(seed);
  const drawn = new Set();
  while (drawn.size < size) drawn.add(pick(items));
  return [...drawn];
}
