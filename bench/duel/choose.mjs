// Chooses a repository's ten tasks by a fixed rule, which never runs chain-map.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { git } from '../lib/programs.mjs';
import { functionsOf } from './functions.mjs';
import { messageOf } from './message.mjs';
import { cloneOf } from './rounds.mjs';

const SEED = 'duel';
/** The checkout is about this many commits before the head: the first of these that gives ten tasks. */
const DISTANCES = [400, 300, 200, 500, 600, 100];
const [FEWEST_SOURCES, MOST_SOURCES] = [150, 700];
/** Commits are read in steps from the checkout on, until there are enough. The nearer, the better a task fits it. */
const STEP = 100;
const EACH_KIND = 5;
const MOST_FUNCTIONS = 10;
const MOST_FILES = 12;
/** Reading a longer function whole would outweigh the search for it, in either arm. */
const MOST_LINES = 300;
const MOST_MESSAGE_CHARACTERS = 1500;
const FEWEST_WORDS = 5;
/** The share of a function's lines that the checkout must already have. */
const LEAST_KEPT = 2 / 3;

const SOURCE = /(?<!\.d|\.gen|\.min)\.[cm]?[jt]sx?$/;
const NOT_PRODUCT =
  /(^|\/)(tests?|__\w+__|e2e|fixtures|generated|api-client)\/|[.-](test|spec|stories|mock)\.|test-?(utils|helpers?)/i;
const NO_TASK =
  /^(chore|build|ci|docs?|style|tests?|revert|release|wip|merge)\b|\b(bump|upgrade|lint\w*|prettier|biome|(re)?format(ting)?|typos?|deps|dependencies|feedbacks?|review|findings|comments|suggestions|misc|minor|various|(type|build|typescript|ts) (errors?|issues?))\b/i;

export function chooseTasks(github) {
  const clone = cloneOf(github);
  const head = git(clone, 'rev-parse', 'HEAD');
  const name = path.posix.basename(github).toLowerCase().replace(/\..*/, '');
  const read = readerOf(clone);
  for (const distance of DISTANCES) {
    const base = baseOf(clone, head, distance);
    const atBase = sourcesAt(clone, base);
    if (atBase.size < FEWEST_SOURCES || atBase.size > MOST_SOURCES) continue;
    const drawn = drawTasks(commitsBetween(clone, base, head), (commit) => taskOf(clone, commit, atBase, read));
    const tasks = drawn && shuffled(drawn, 'order').map((task, n) => ({ id: `${name}-${n + 1}`, ...task }));
    if (tasks) return { name, github, head, base, sourceFiles: atBase.size, tasks };
  }
  throw new Error(`${github} has the wrong size, or too few commits that make a task.`);
}

/** Every task after `base`, oldest first, with the functions that it changed as `gold`. */
export function* tasksAfter(github, base, head) {
  const clone = cloneOf(github);
  const [atBase, read] = [sourcesAt(clone, base), readerOf(clone)];
  for (const commit of commitsBetween(clone, base, head)) {
    const task = taskOf(clone, commit, atBase, read);
    if (task) yield { ...task, subject: commit.subject };
  }
}

function drawTasks(commits, toTask) {
  const pool = new Map();
  const draw = (wide) => shuffled([...pool.values()].filter((task) => task.wide === wide)).slice(0, EACH_KIND);
  while (draw(true).length < EACH_KIND || draw(false).length < EACH_KIND) {
    if (commits.length === 0) return undefined;
    for (const commit of commits.splice(0, STEP)) {
      const task = !pool.has(commit.subject) && toTask(commit);
      if (task) pool.set(commit.subject, task);
    }
  }
  return [...draw(true), ...draw(false)];
}

function shuffled(tasks, salt = 'draw') {
  const key = ({ commit }) => createHash('sha256').update(`${SEED} ${salt} ${commit}`).digest('hex');
  return tasks.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}

function baseOf(clone, head, distance) {
  const line = git(clone, 'rev-list', '--first-parent', `--max-count=${distance + 1}`, head).split('\n');
  const commitsAfter = (commit) => Number(git(clone, 'rev-list', '--count', '--no-merges', `${commit}..${head}`));
  return line.find((commit, n) => n % 10 === 0 && commitsAfter(commit) >= distance) ?? line.at(-1);
}

const isProduct = (file) => SOURCE.test(file) && !NOT_PRODUCT.test(file);

/** The blob of each source file. */
function sourcesAt(clone, commit) {
  const entries = git(clone, 'ls-tree', '-r', commit).matchAll(/blob (\w+)\t(.*)/g);
  return new Map(Array.from(entries, ([, blob, file]) => [file, blob]).filter(([file]) => isProduct(file)));
}

/** Oldest first. */
function commitsBetween(clone, base, head) {
  const flags = ['--no-merges', '--reverse', '--raw', '--no-abbrev', '--format=%x00%H %s'];
  const entries = git(clone, 'log', ...flags, `${base}..${head}`).split('\0');
  return entries.slice(1).map((entry) => {
    const [, commit, subject] = /^(\w+) (.*)/.exec(entry);
    const rows = entry.matchAll(/^:\d+ \d+ (\w+) (\w+) \w+\t([^\t\n]+)/gm);
    const changes = Array.from(rows, ([, before, after, file]) => ({ file, before, after }));
    return { commit, subject, changes: changes.filter(({ file }) => isProduct(file)) };
  });
}

/** Gives the functions of a blob, or undefined if it does not parse. */
function readerOf(clone) {
  const known = new Map([['0'.repeat(40), []]]);
  const parse = (file, blob) => {
    const source = execFileSync('git', ['cat-file', 'blob', blob], {
      cwd: clone,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
    try {
      return functionsOf(file, source);
    } catch {
      return undefined;
    }
  };
  return (file, blob) => (known.has(blob) ? known : known.set(blob, parse(file, blob))).get(blob);
}

function taskOf(clone, { commit, subject, changes }, atBase, read) {
  const words = subject.replace(/^(\w+(\([^)]*\))?!?:|\w+-[\d.]+ -)|\(#\d+\)/g, '').match(/\S+/g) ?? [];
  if (NO_TASK.test(subject) || words.length < FEWEST_WORDS || changes.length > MOST_FILES) return undefined;
  const gold = [];
  for (const { file, before, after } of changes.filter((change) => !/^0+$/.test(change.before))) {
    const [old, now] = [read(file, before), read(file, after)];
    if (!old || !now) return undefined;
    for (const fn of old.filter((it) => !now.some((other) => isSame(it, other)))) {
      const there = fn.name && atBase.has(file) && read(file, atBase.get(file))?.find(({ name }) => name === fn.name);
      if (!there || there.endLine - there.startLine >= MOST_LINES || keptShare(fn, there) < LEAST_KEPT)
        return undefined;
      gold.push({ file, name: there.name, startLine: there.startLine, endLine: there.endLine });
    }
  }
  const wide = gold.length >= 3;
  if (gold.length === 0 || gold.length > MOST_FUNCTIONS) return undefined;
  if (wide && gold.every(({ file }) => file === gold[0].file)) return undefined;
  return messageOf(clone, commit).length > MOST_MESSAGE_CHARACTERS ? undefined : { commit, wide, gold };
}

/** Lines of comment, and what a formatter changes, do not count. */
function isSame(a, b) {
  const essence = ({ text }) => text.replaceAll(/^\s*(\/\/|\/?\*).*/gm, '').replaceAll(/[\s'",;()]/g, '');
  return a.name === b.name && (a.text === b.text || essence(a) === essence(b));
}

function keptShare(fn, atBase) {
  const linesOf = ({ text }) => text.match(/\w.*\w/g) ?? [''];
  const kept = new Set(linesOf(atBase));
  return linesOf(fn).filter((line) => kept.has(line)).length / linesOf(fn).length;
}
