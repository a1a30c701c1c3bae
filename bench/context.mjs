// Given a later commit's subject as its task, does a context hold the functions that the commit changed?
// Usage: node bench/context.mjs [project...] [--tasks 40]. `--explain` names the functions that are not even listed.
//
// The tasks are 40 commits each of ghostfolio and outline that change one to four existing functions. A script chose
// them, and a model dropped those with a vague subject or only a refactoring. The ranking's weights were fitted on
// earlier commits. How the budget is shared between source and rows was set with these 80 in view.
import fs from 'node:fs';
import path from 'node:path';
import { keywordSearch } from './context/keywords.mjs';
import { taskOf } from './fit/tasks.mjs';
import { benchmark, wholeNumber } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { byKey, mean, share } from './lib/numbers.mjs';
import { cliOf, git, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';

const TOKENS = 8000;
const CHARACTERS = TOKENS * 4;

await benchmark({
  projects: labelledProjects('context'),
  options: { tasks: { type: 'string', default: '40' } },
  measure,
});

function measure(project, { build, tasks: count, note }) {
  const tasks = labelsOf('context', project).tasks.slice(0, wholeNumber('--tasks', count));
  const root = copyProject(project);
  const ask = (...args) => run([...cliOf(build), ...args], root);
  const linesOf = (file) => fs.readFileSync(path.join(root, file), 'utf8').split('\n');
  const search = keywordSearch(JSON.parse(ask('export', '--json')).symbols, linesOf);

  const scores = tasks.map(({ commit, changed }) => {
    const task = taskOf(git(root, 'log', '-1', '--format=%s', commit));
    const [markdown, json] = ['markdown', 'json'].map((to) =>
      ask('build-context', task, '--budget', `${TOKENS}`, '-o', to),
    );
    if (markdown.trimEnd().length > CHARACTERS) throw new Error(`The context for "${task}" is over its budget.`);
    const { isShown, isListed } = judgeOf(JSON.parse(json).chain, markdown, linesOf);
    for (const fn of changed) if (!isListed(fn)) note(`"${task}" lacks ${fn.name}`);
    const byKeywords = search(task, CHARACTERS);
    return {
      shown: share(changed, isShown),
      listed: share(changed, isListed),
      bm25: share(changed, (fn) => byKeywords.some((it) => holds(it, fn))),
    };
  });
  return byKey(scores, mean);
}

/** The JSON only says where to look. What counts is what the Markdown really holds, checked against the files. */
function judgeOf(chain, markdown, linesOf) {
  const [text, letters] = [withoutSpaces(markdown), lettersOf(markdown)];
  const isWhole = ({ source, file, startLine, endLine }) => {
    if (!source || !text.includes(withoutSpaces(source))) return false;
    const body = linesOf(file).slice(startLine, endLine - 1);
    return withoutSpaces(source).includes(withoutSpaces(body.join('')));
  };
  const hasContract = (row) =>
    [ownName(row), row.file, row.in, row.out].every((part) => letters.includes(lettersOf(part ?? '')));
  const isShown = (fn) => chain.some((row) => holds(row, fn) && isWhole(row));
  const isNamed = (fn) => chain.some((row) => holds(row, fn) && row.name.includes(ownName(fn)) && hasContract(row));
  return { isShown, isListed: (fn) => isShown(fn) || isNamed(fn) };
}

function holds(symbol, { file, line }) {
  return symbol.file === file && symbol.startLine <= line && line <= symbol.endLine;
}

function ownName({ name }) {
  return name.split('.').at(-1);
}

function withoutSpaces(text) {
  return text.replaceAll(/\s+/g, '');
}

function lettersOf(text) {
  return text.replaceAll(/\W+/g, '');
}
