// Fits the weights of src/context/ranking/weights.ts, and scores each project with weights fitted on the others.
// Usage: node bench/fit.mjs. The tasks are commits from before the pinned ones, so none is a task of context.mjs.
//
// It takes about ten minutes. The weights are a softmax regression on 1,624 commits of six projects, chosen by script.
// Each gives its subject as the task and the functions that it changed as the answer, and is ranked with the code and
// history from before it.
// At 3c7136d, the first 5, 20 and 100 of a ranking held 0.51, 0.71 and 0.86 of the changed functions.
import { examplesOf, internals } from './fit/examples.mjs';
import { fit, scoresOf } from './fit/regression.mjs';
import { windowsOf } from './fit/tasks.mjs';
import { byKey, describe, mean } from './lib/numbers.mjs';
import { copyProject } from './lib/projects.mjs';

const WINDOWS = { outline: 4, ghostfolio: 3, umami: 2, excalidraw: 2, docmost: 1, fiddle: 2 };
const NAMES = Object.keys(internals.WEIGHTS);

// Git runs thousands of times, which is far quicker while this process is still small.
const histories = Object.entries(WINDOWS).map(([name, count]) => {
  const root = copyProject(name);
  return { name, root, windows: windowsOf(root, count) };
});
const projects = histories.map(({ name, root, windows }) => ({
  name,
  examples: windows.flatMap((window) => examplesOf(root, window)),
}));
const examplesBut = (left) => projects.flatMap((project) => (project === left ? [] : project.examples));
const weights = fit(examplesBut(), Object.values(internals.WEIGHTS));

const heldOut = projects.flatMap((project) => {
  const fromOthers = fit(examplesBut(project), weights);
  const scores = project.examples.map((example) => score(example, fromOthers));
  console.log(`${project.name}: ${describe({ tasks: scores.length, ...byKey(scores, mean) })}`);
  return scores;
});
console.log(`all: ${describe({ tasks: heldOut.length, ...byKey(heldOut, mean) })}`);
console.log(NAMES.map((name, i) => `  ${name}: ${Number(weights[i].toFixed(2))},`).join('\n'));

/** The share of the changed functions that are among the first so many. */
function score({ rows, wanted }, by) {
  const scores = scoresOf(rows, by);
  const order = [...rows.keys()].toSorted((a, b) => scores[b] - scores[a]);
  const within = (count) => order.slice(0, count).reduce((sum, row) => sum + wanted[row], 0);
  return { first5: within(5), first20: within(20), first100: within(100) };
}
