// Whether `diff --check` fails when a check of a real application is broken, and passes on commits that touch none.
// Usage: node bench/alarms.mjs [application...] [--seed 1] [--checks 20] [--commits 10]
//
// A seed draws the checks, and each is removed, caught or inverted by itself. A check that another backs up changes
// nothing for a stranger, and is counted apart (model-labelled). Then come the latest commits that change code and no
// line with a check. It needs clones of epicweb-dev/epic-stack, wg-easy/wg-easy and hoppscotch/hoppscotch.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { APPLICATIONS } from './alarms/checks.mjs';
import { benchmark, TOTALS } from './lib/benchmark.mjs';
import { git, libraryOf } from './lib/programs.mjs';
import { copyProject, TEST_FILE } from './lib/projects.mjs';
import { choices } from './lib/random.mjs';

const CODE = ['*.ts', '*.tsx', '*.vue'];
const ABOUT_ACCESS = new Set(['authentication_dropped', 'outcome_exposed', 'not_judged']);

await benchmark({
  projects: Object.keys(APPLICATIONS),
  options: {
    seed: { type: 'string', default: '1' },
    checks: { type: 'string', default: '20' },
    commits: { type: 'string', default: '10' },
  },
  measure,
  summary: TOTALS,
});

async function measure(name, options) {
  const application = APPLICATIONS[name];
  if (!application) throw new Error(`${name} is not one of ${Object.keys(APPLICATIONS).join(', ')}.`);
  const { ChainMap } = await libraryOf(options.build);
  const map = await ChainMap.open(path.join(copyProject(name), application.root));
  try {
    return { ...(await breakChecks(map, application, options)), ...(await replay(map, application, options)) };
  } finally {
    await map.close();
  }
}

/** Draws until it has enough checks that nothing backs up. Up to a third as many others are tried, and counted apart. */
async function breakChecks(map, application, { seed, checks, note }) {
  const all = checksIn(map.root, application, seed);
  const counts = { checksFound: all.length, broken: 0, caught: 0, backedUp: 0, backedUpAlarms: 0 };
  for (const { place, file, broken, isBackedUp } of all) {
    if (counts.broken >= Number(checks)) break;
    if (isBackedUp && counts.backedUp >= Number(checks) / 3) continue;
    const original = fs.readFileSync(file);
    fs.writeFileSync(file, broken);
    const failures = await failuresAgainst(map, 'HEAD');
    fs.writeFileSync(file, original);
    counts[isBackedUp ? 'backedUp' : 'broken']++;
    if (failures.some(({ kind }) => ABOUT_ACCESS.has(kind))) counts[isBackedUp ? 'backedUpAlarms' : 'caught']++;
    note(`${place}${isBackedUp ? ' (backed up)' : ''}: ${describe(failures)}`);
  }
  return counts;
}

function checksIn(root, { checks }, seed) {
  const files = codeAmong(git(root, 'ls-files', '-z', '--', ...CODE));
  const rank = ({ place }) => createHash('sha1').update(`${seed} ${place}`).digest('hex');
  return checks
    .flatMap((check) => files.filter((it) => check.file.test(it)).flatMap((it) => matchesOf(check, root, it, seed)))
    .toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

function matchesOf({ finds, becomes, backedUp = false }, root, name, seed) {
  const file = path.join(root, name);
  const text = fs.readFileSync(file, 'utf8');
  return [...text.matchAll(finds)].map(({ index }) => {
    const place = `${name}:${text.slice(0, index).split('\n').length}`;
    const thisOne = Object.assign(new RegExp(finds, 'y'), { lastIndex: index });
    const broken = text.replace(thisOne, choices(`${seed} ${place}`).pick(becomes));
    return { place, file, broken, isBackedUp: Array.isArray(backedUp) ? backedUp.includes(place) : backedUp };
  });
}

async function replay(map, application, { commits, note }) {
  const counts = { commits: 0, falseAlarms: 0, otherFailures: 0 };
  for (const commit of harmlessCommits(map.root, application, Number(commits)).toReversed()) {
    git(map.root, 'checkout', '--quiet', '--detach', commit);
    const failures = await failuresAgainst(map, 'HEAD~1');
    counts.commits++;
    if (failures.some(({ kind }) => ABOUT_ACCESS.has(kind))) counts.falseAlarms++;
    else if (failures.length > 0) counts.otherFailures++;
    note(`${commit.slice(0, 9)}: ${describe(failures)}`);
  }
  return counts;
}

/** The latest commits that change code other than tests, and no line with one of the application's `words` for checks. */
function harmlessCommits(root, { words }, count) {
  const commits = [];
  for (const commit of git(root, 'log', '--first-parent', '--format=%H', '--', ...CODE).split('\n')) {
    if (commits.length >= count) break;
    const diff = (...args) => git(root, 'diff', '--relative', `${commit}~1`, commit, ...args);
    const files = codeAmong(diff('--name-only', '-z', '--', ...CODE));
    if (files.length === 0) continue;
    const lines = diff('--unified=0', '--', ...files.map((file) => `:(literal)${file}`)).split('\n');
    if (!lines.some((line) => /^[+-]/.test(line) && words.test(line))) commits.push(commit);
  }
  return commits;
}

function codeAmong(listing) {
  return listing.split('\0').filter((file) => file && !TEST_FILE.test(file));
}

async function failuresAgainst(map, ref) {
  const { changes, check } = await map.outcomes.diff({ ref, check: true });
  return check.failures.map((index) => changes[index]);
}

function describe(failures) {
  const shown = failures.slice(0, 3).map(({ kind, entry, symbol }) => `${kind} ${entry?.label ?? symbol.name}`);
  return failures.length === 0 ? 'passes' : `fails with ${failures.length}: ${shown.join(', ')}`;
}
