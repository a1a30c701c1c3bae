// Whole-process wall times, as ratios to those of codegraph and `tsc --noEmit`, which take turns with chain-map.
// Usage: node bench/speed.mjs [project...] [--rounds 3]. `--explain` adds each tool's seconds.
//
// All get the library's src/ under one plain tsconfig. A figure is the median of the rounds, and a ratio under 1 is
// faster.
//   cold       a first `index`, against codegraph's `init`
//   oneFile    `index` after a function is added, against `sync`
//   query      `callers`, against `callers`
//   context    `build-context`, against `explore`
//   coldVsTsc  a first `index`, against `tsc --noEmit`
import fs from 'node:fs';
import path from 'node:path';
import { benchmark, ROUNDS, wholeNumber } from './lib/benchmark.mjs';
import { byKey, describe, median, timed } from './lib/numbers.mjs';
import { peer, PEER_ENV } from './lib/peers.mjs';
import { cliOf, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';

/** `added` goes at the end of `file`, and calls into the project. */
const SCENARIOS = {
  rxjs: {
    file: 'src/internal/operators/mergeInternals.ts',
    added: '(source: Observable<number>, to: Subscriber<number>) => mergeInternals(source, to, () => source, 1)',
    symbol: 'mergeInternals',
    task: 'retry a failed subscription after a delay',
  },
  zod: {
    file: 'src/v4/core/to-json-schema.ts',
    added: '(schema: schemas.$ZodType) => toJSONSchema(schema)',
    symbol: 'prettifyError',
    task: 'convert a recursive schema to JSON Schema',
  },
  effect: {
    file: 'src/internal/rateLimiter.ts',
    added: '() => withCost(2)(make({ limit: 1, interval: 1000 }))',
    symbol: 'unsafeMakeChildFiber',
    task: 'shrink a pool when its items expire',
  },
};

const OUR_COMMANDS = { index: ['index'], update: 'index', context: 'build-context' };
const THEIR_COMMANDS = { index: ['init', '-y'], update: 'sync', context: 'explore' };

await benchmark({ projects: Object.keys(SCENARIOS), options: ROUNDS, measure });

async function measure(project, { build, rounds, note }) {
  if (!SCENARIOS[project]) throw new Error(`${project} is not one of ${Object.keys(SCENARIOS).join(', ')}.`);
  const results = [];
  for (let left = wholeNumber('--rounds', rounds); left > 0; left--) results.push(await runRound(project, build));
  const { ratios, ...times } = byKey(results, (records) => byKey(records, median));
  for (const [tool, figures] of Object.entries(times)) note(`seconds for ${tool}: ${describe(figures)}`);
  return ratios;
}

async function runRound(project, build) {
  const ours = await timeSteps(copyProject(project), SCENARIOS[project], cliOf(build), OUR_COMMANDS);
  const root = copyProject(project);
  const codegraph = await timeSteps(root, SCENARIOS[project], [peer('codegraph')], THEIR_COMMANDS);
  // With no dependencies installed, tsc reports errors.
  const tsc = { cold: await seconds([peer('tsc'), '--noEmit'], root, { mayFail: true }) };
  const ratios = { ...byKey([ours, codegraph], ([a, b]) => a / b), coldVsTsc: ours.cold / tsc.cold };
  return { ratios, 'chain-map': ours, codegraph, tsc };
}

async function timeSteps(root, { file, added, symbol, task }, tool, { index, update, context }) {
  const cold = await seconds([...tool, ...index], root);
  fs.appendFileSync(path.join(root, file), `\nexport const addedLater = ${added};\n`);
  return {
    cold,
    oneFile: await seconds([...tool, update], root),
    query: await seconds([...tool, 'callers', symbol], root),
    context: await seconds([...tool, context, task], root),
  };
}

async function seconds(command, root, options) {
  return (await timed(() => run(command, root, { env: PEER_ENV, ...options }))) / 1000;
}
