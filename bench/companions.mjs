// With one function of a commit picked, how many of the others that it changed do the companions name, and at what cost?
// Usage: node bench/companions.mjs [project...]. `--fit` prints weights fitted to the commits before the labelled ones.
//
// The commits are the 38 of context.mjs that change several functions. Each such function is picked in turn, with the
// subject as the task, and each commit counts once. The weights are a logistic regression on 290 earlier commits of the
// same projects, each judged with the code and history from before it. The caps were set on those commits too.
import { examplesOf, internals, openTrials, score } from './context/companions.mjs';
import { fit } from './fit/regression.mjs';
import { taskOf, windowsOf } from './fit/tasks.mjs';
import { benchmark } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { cliOf, git, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';

const WINDOWS = { ghostfolio: 2, outline: 1 };
const examples = [];

await benchmark({
  projects: labelledProjects('context'),
  options: { fit: { type: 'boolean', default: false } },
  measure,
});

if (examples.length > 0) {
  const weights = fit(examples, Object.values(internals.WEIGHTS));
  Object.keys(internals.WEIGHTS).forEach((name, at) => console.log(`  ${name}: ${weights[at].toFixed(2)},`));
}

async function measure(project, { build, fit: isFitting }) {
  const root = copyProject(project);
  const withTrials = async (tasks, use) => {
    run([...cliOf(build), 'index'], root);
    const opened = await openTrials(root, tasks);
    const result = await use(opened);
    opened.code.store.close();
    return result;
  };
  const labelled = labelsOf('context', project).tasks.map(({ commit, changed }) => ({
    text: taskOf(git(root, 'log', '-1', '--format=%s', commit)),
    places: changed.map(({ file, line }) => ({ file, first: line, last: line })),
  }));
  const figures = await withTrials(labelled, score);
  for (const { base, tasks } of windowsOf(root, isFitting ? WINDOWS[project] : 0)) {
    git(root, 'checkout', '--quiet', '--force', '--detach', base);
    for (const example of await withTrials(tasks, examplesOf)) examples.push(example);
  }
  return figures;
}
