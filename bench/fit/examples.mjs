// The ranking's own signals for tasks from a project's history. They are not public, so they are bundled from `src/`.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { cliOf, DEFAULT_BUILD, git, run } from '../lib/programs.mjs';

const MOST_FUNCTIONS = 4;
/** They are large, and the index does not read them. */
const ASSETS = ['*.ttf', '*.woff2', '*.png', '*.jpg', '*.gif', '*.mp4'];
const MODULES = [
  'store/store',
  'context/code-reader',
  'context/ranking/reading',
  'context/ranking/signals',
  'context/ranking/weights',
  'model/symbols',
];

export const internals = await bundle();

/** Indexes the project as it was at the start of the window. */
export function examplesOf(root, { base, tasks }) {
  git(root, 'sparse-checkout', 'set', '--no-cone', '/*', ...ASSETS.map((pattern) => `!${pattern}`));
  git(root, 'checkout', '--quiet', '--force', '--detach', base);
  run([...cliOf(DEFAULT_BUILD), 'index'], root);
  const store = internals.Store.open(root);
  const code = new internals.CodeReader(store, root);
  const examples = tasks.flatMap(({ text, places }) => {
    const changed = [...new Set(places.flatMap((place) => outermostAt(code, place)?.id ?? []))];
    return changed.length > 0 && changed.length <= MOST_FUNCTIONS ? [toExample(code, text, changed)] : [];
  });
  store.close();
  return examples;
}

function outermostAt(code, { file, first, last }) {
  const holds = ({ startLine, endLine }) => startLine <= first && last <= endLine;
  return code.symbolsInFile(file).find((symbol) => !symbol.isTest && holds(symbol) && isOutermost(code, symbol));
}

function isOutermost(code, symbol) {
  return [...code.outwards(symbol)].findLast(({ kind }) => internals.isFunctionKind(kind))?.id === symbol.id;
}

function toExample(code, text, changed) {
  const pool = internals.readTask(code, text).whole;
  // A function inside another is never the label, and must not be learnt as wrong for that.
  const members = pool.members.filter(({ symbol }) => isOutermost(code, code.symbol(symbol)));
  return {
    rows: members.map((member) => {
      const signals = internals.signalsOf(code, pool, member, code.symbol(member.symbol));
      return Float64Array.from(Object.keys(internals.WEIGHTS), (name) => signals[name]);
    }),
    wanted: members.map(({ symbol }) => (changed.includes(symbol) ? 1 / changed.length : 0)),
  };
}

async function bundle() {
  const repository = fileURLToPath(new URL('../..', import.meta.url));
  const outfile = path.join(repository, '.build/ranking-internals.mjs');
  const stdin = {
    contents: MODULES.map((name) => `export * from './src/${name}.ts';`).join(''),
    resolveDir: repository,
  };
  await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return import(pathToFileURL(outfile).href);
}
