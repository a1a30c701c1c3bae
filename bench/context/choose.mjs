// Prints the labels of a project for bench/context.mjs, by a fixed rule that never runs chain-map.
// Usage: node bench/context/choose.mjs <owner/name> <base commit> <last commit>
import { tasksAfter } from '../duel/choose.mjs';

const TASKS = 30;
const MOST_FUNCTIONS = 4;

const [github, base, head] = process.argv.slice(2);
if (!head) throw new Error('Usage: node bench/context/choose.mjs <owner/name> <base commit> <last commit>');

const tasks = new Map();
for (const { commit, subject, gold } of tasksAfter(github, base, head)) {
  if (gold.length > MOST_FUNCTIONS || tasks.has(subject)) continue;
  tasks.set(subject, { commit, changed: gold.map(({ file, name, endLine }) => ({ file, name, line: endLine })) });
  if (tasks.size === TASKS) break;
}
const method =
  `By \`node bench/context/choose.mjs ${github} ${base} ${head}\`: up to ${TASKS} commits, nearest the base first, that change ` +
  `1 to ${MOST_FUNCTIONS} named functions which the base has. Subjects were filtered by pattern alone, so vague ones and ` +
  `refactorings stay. line is a function's last at the base.`;
const rows = [...tasks.values()].map((task) => `  ${JSON.stringify(task)}`);
console.log(`{\n "method": ${JSON.stringify(method)},\n "tasks": [\n${rows.join(',\n')}\n ]\n}`);
