// Picks each function of a commit in turn, and sees which of the others the answer names.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { mean } from '../lib/numbers.mjs';

const MOST_FUNCTIONS = 8;
const MODULES = [
  'store/store',
  'usage/index',
  'model/symbols',
  'context/code-reader',
  'context/companions/index',
  'context/companions/markdown',
  'context/companions/weigh',
];

export const internals = await bundle();

/** `root` is indexed. A task is `{ text, places }`. Each trial weighs so that a commit counts once. */
export async function openTrials(root, tasks, db) {
  const store = internals.Store.open(root, db);
  const code = new internals.CodeReader(store, root);
  const trials = tasks.flatMap(({ text, places }) => {
    const changed = [...new Set(places.flatMap((place) => outermostAt(code, place) ?? []))];
    if (changed.length < 2 || changed.length > MOST_FUNCTIONS) return [];
    return changed.map((pick) => ({
      text,
      pick,
      others: changed.filter((it) => it !== pick),
      weight: 1 / changed.length,
    }));
  });
  return { code, usage: await internals.openUsage(store, root), trials };
}

function outermostAt(code, { file, first, last }) {
  const holds = ({ startLine, endLine }) => startLine <= first && last <= endLine;
  return code.symbolsInFile(file).find((it) => !it.isTest && internals.isFunctionKind(it.kind) && holds(it));
}

export function isAt({ file, startLine, endLine }, place) {
  return place.file === file && startLine <= place.line && place.line <= endLine;
}

/** `found` is the share of the other functions named, and `characters` is the length of the list that names them. */
export async function score({ code, usage, trials }) {
  const judging = trials.map(async ({ text, pick, others, weight }) => {
    const context = await internals.pickContext(code, usage, { task: text, pick: [pick.id], budget: 100_000 });
    const lengthWith = (companions) =>
      internals.formatPicked({ ...context, picked: { ...context.picked, companions } }).length;
    const judge = (companions) => [
      mean(others.map((other) => Number(companions.some((it) => isAt(other, it))))),
      lengthWith(companions) - lengthWith([]),
    ];
    const [found, characters] = judge(context.picked.companions);
    const [callersFound, callersCharacters] = judge(everyCaller(code, pick, text));
    const beyondSource = context.contextSize - context.chain[0].source.length;
    return { weight, figures: { found, characters, callersFound, callersCharacters, beyondSource } };
  });
  const rows = await Promise.all(judging);
  const commits = rows.reduce((sum, { weight }) => sum + weight, 0);
  const meanOf = (name) => rows.reduce((sum, { weight, figures }) => sum + weight * figures[name], 0) / commits;
  const names = Object.keys(rows[0].figures);
  return { commits: Math.round(commits), ...Object.fromEntries(names.map((name) => [name, meanOf(name)])) };
}

function everyCaller(code, pick, text) {
  const callers = internals.weighLeads(code, pick, text).all.filter(({ relation }) => relation === 'caller');
  return callers.map(({ symbol: { name, file }, lines: [line] }) => {
    const use = code.linesOf(file, line, line).join().trim().slice(0, 80);
    return { relation: 'caller', of: pick.id, name, file, line, text: use };
  });
}

/** For softmax regression. Each lead is set against a row of zeros, which makes that logistic. */
export function examplesOf({ code, trials }) {
  return trials.flatMap(({ text, pick, others, weight }) =>
    internals.weighLeads(code, pick, text).leads.map(({ symbol, signals }) => {
      const row = Object.keys(internals.WEIGHTS).map((name) => signals[name]);
      const isChanged = others.some(({ id }) => id === symbol.id);
      return { rows: [row, row.map(() => 0)], wanted: isChanged ? [weight, 0] : [0, weight] };
    }),
  );
}

async function bundle() {
  const repository = fileURLToPath(new URL('../..', import.meta.url));
  const outfile = path.join(repository, '.build/companion-internals.mjs');
  const contents = MODULES.map((name) => `export * from './src/${name}.ts';`).join('');
  const stdin = { contents, resolveDir: repository };
  await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return import(pathToFileURL(outfile).href);
}
