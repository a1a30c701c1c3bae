// Applies seeded random refactorings to real projects, whose own type check and tests judge them.
// Exits 1 if one is wrong, or if more of a kind are refused than its limit allows.
//
//   --kind NAME      rename, move, move-file, signature, inline, extract, delete or delete-used; repeatable; default all
//   --project NAME   vue3-realworld, liquidjs or enhanced-resolve; repeatable; default all
//   --count N        operations of each kind, shared between the projects (100)
//   --seed N         (1)
//   --batch N        how many are judged together (35)
//   --explain        print each refusal with its reason, and each wrong one with its diff and the judge's output
//   --diffs FOLDER   keep each diff there
//   --no-judge       run neither the type check nor the tests
//   --build FOLDER   measure another build than dist/
//
// No draw depends on whether chain-map would accept it. Only renames are also drawn from tests.
//   rename       any named symbol
//   move         a top-level declaration, to a new file or, as often, an existing one
//   move-file    a source file or folder, to another folder
//   signature    a function with named parameters: two are swapped, one is added, or an unread one is dropped
//   inline       a function or constant with up to 15 lines of body, used on one to five lines
//   extract      one to six whole statements in a function
//   delete       a source file. If it is imported, its importers are first pointed at a copy
//   delete-used  a source file that is imported, which must be refused
//
// An operation is right if it was done, no type error is new, as many tests run and pass, and `undo` restores every
// byte. A rename must also leave the graph the same but for the name. A batch is applied in a row and judged together,
// and one that fails is bisected. `--force` is never used, and needing `--breaking` is no refusal. At most 15% of the
// renames or moves, and 35% of another kind, may be refused. The projects' dependencies are installed, and copied by
// `cp -al`, so it needs Linux or macOS.
import { parseArgs } from 'node:util';
import { DEFAULT_BUILD, libraryOf } from './lib/programs.mjs';
import { copyInstalled, INSTALLED_PROJECTS } from './lib/projects.mjs';
import { Judge } from './refactor/judge.mjs';
import { KINDS } from './refactor/kinds.mjs';
import { reportResults, summarise } from './refactor/report.mjs';
import { runTrials } from './refactor/trials.mjs';

const { values } = parseArgs({
  options: {
    kind: { type: 'string', multiple: true, default: Object.keys(KINDS) },
    project: { type: 'string', multiple: true, default: Object.keys(INSTALLED_PROJECTS) },
    count: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
    batch: { type: 'string', default: '35' },
    explain: { type: 'boolean' },
    diffs: { type: 'string' },
    'no-judge': { type: 'boolean' },
    build: { type: 'string', default: DEFAULT_BUILD },
  },
});
requireAmong(KINDS, values.kind);
requireAmong(INSTALLED_PROJECTS, values.project);
const [count, batch] = ['count', 'batch'].map(wholeNumber);
const { ChainMap } = await libraryOf(values.build);

const results = Object.fromEntries(values.kind.map((kind) => [kind, []]));
for (const [index, name] of values.project.entries()) await measure(name, values.project.length - index);
console.log();
for (const kind of values.kind) if (!summarise(kind, results[kind], values)) process.exitCode = 1;

/** A project with too few candidates leaves the rest of its share to those after it. */
async function measure(name, projectsLeft) {
  const root = copyInstalled(name);
  const judge = values['no-judge'] ? undefined : new Judge(name, root);
  // Each draw needs the graph of the tree before it, which a watched project links in a fraction of the time.
  const map = await ChainMap.open(root, { watch: true });
  try {
    for (const kind of values.kind) {
      const share = Math.ceil((count - results[kind].filter((it) => it.verdict !== 'void').length) / projectsLeft);
      const setting = { root, map, judge, project: INSTALLED_PROJECTS[name], kind: KINDS[kind] };
      const found = await runTrials({ ...setting, seed: `${values.seed} ${kind}`, count: share, batch });
      reportResults(name, kind, found, values);
      results[kind].push(...found);
    }
  } finally {
    await map.close();
  }
}

function requireAmong(table, names) {
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) throw new Error(`${unknown} is not one of ${Object.keys(table).join(', ')}.`);
}

function wholeNumber(option) {
  if (!/^[1-9]\d*$/.test(values[option])) throw new Error(`--${option} takes a whole number, 1 or more.`);
  return Number(values[option]);
}
