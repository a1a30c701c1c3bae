// Holds the players' logs against the labels.
import fs from 'node:fs';
import path from 'node:path';
import { run } from '../lib/programs.mjs';
import { functionsOf } from './functions.mjs';
import { cloneOf, repositoriesOf, WORK_FOLDER } from './rounds.mjs';

/** What grep, `cat -n` and the like put before a line: nothing, a number, or a path. */
const PREFIX_END = /(^|\d[-:|│→]?|\.\w+[-:])$/;

/** A result for each task. One without an answer finds nothing. */
export function judgeArm(round, arm) {
  return repositoriesOf(round).flatMap((repository) => {
    const log = logOf(path.join(WORK_FOLDER, round, arm, repository.name, 'log.jsonl'));
    const seen = [...new Set(log.flatMap(({ output = '' }) => linesOf(output)))];
    const functionsIn = readerOf(repository);
    return repository.tasks.map((task) => judgeTask(task, log, seen, functionsIn));
  });
}

function judgeTask({ id, wide, gold }, log, seen, functionsIn) {
  const entries = log.filter(({ task }) => task === id);
  const steps = entries.filter((entry) => 'command' in entry);
  const answers = entries.findLast((entry) => entry.answers)?.answers;
  const named = new Set(answers?.map(({ file, place }) => resolve(functionsIn(file), place) ?? `${file}:${place}`));
  const wanted = gold.map(({ file, name }) => functionsIn(file).find((fn) => fn.name === name));
  const right = wanted.filter((fn) => named.has(fn));
  const found = right.filter((fn) => wasRead(fn, seen));
  const figures = {
    functions: wanted.length,
    found: found.length,
    namedOnly: right.length - found.length,
    wrong: named.size - right.length,
    commands: steps.length,
    characters: steps.reduce((sum, { output }) => sum + output.length, 0),
    goldCharacters: wanted.reduce((sum, { text }) => sum + text.length, 0),
  };
  const missed = wanted.filter((fn) => !found.includes(fn)).map((fn) => ({ ...fn, isNamed: named.has(fn) }));
  return { id, wide, isAnswered: Boolean(answers), figures, steps, missed };
}

/** A line or a name inside a function stands for that function. */
function resolve(functions, place) {
  const [, line] = /^(\d+)(-\d+)?$/.exec(place) ?? [];
  if (line) return functions.find(({ startLine, endLine }) => startLine <= Number(line) && Number(line) <= endLine);
  const parts = place.split('.');
  return (
    functions.find(({ name }) => name === place) ??
    functions.find(({ name }) => `.${name}`.endsWith(`.${place}`)) ??
    functions.find(({ name }) => name.split('.').at(-1) === parts.at(-1)) ??
    functions.find(({ name, inner }) => name === parts[0] || inner.includes(parts.at(-1)))
  );
}

/** A function's first and last lines are shared with what holds it. */
function wasRead({ text }, seen) {
  const lines = linesOf(text);
  const shows = (output, line) => output.endsWith(line) && PREFIX_END.test(output.slice(0, -line.length));
  return lines.every((line, n) =>
    seen.some((output) => (n === 0 || n === lines.length - 1 ? output.includes(line) : shows(output, line))),
  );
}

function linesOf(text) {
  return text.replaceAll(/[^\S\n]+/g, '').match(/[^\n]+/g) ?? [];
}

function logOf(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  return lines.map((line) => JSON.parse(line));
}

/** Reads from the clone, since a player can write to the checkout. */
function readerOf({ github, base }) {
  const known = new Map();
  const parse = (file) =>
    /\.[cm]?[jt]sx?$/.test(file)
      ? functionsOf(file, run(['git', 'show', `${base}:${file}`], cloneOf(github), { mayFail: true }))
      : [];
  return (file) => (known.has(file) ? known : known.set(file, parse(file))).get(file);
}
