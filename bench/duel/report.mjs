// Prints the two arms side by side, or what one arm's players did.
import { byKey, mean } from '../lib/numbers.mjs';
import { judgeArm } from './judge.mjs';
import { seededRandom } from '../lib/random.mjs';
import { ARMS } from './rounds.mjs';

const RESAMPLES = 10_000;
const KINDS = { wide: ({ wide }) => wide, other: ({ wide }) => !wide, all: () => true };

const sum = (values) => values.reduce((total, value) => total + value, 0);
const totalsOf = (results) =>
  byKey(
    results.map(({ figures }) => figures),
    sum,
  );
const shareFound = ({ figures }) => figures.found / figures.functions;

/** Each takes pairs of one task's results: with the shell, and with chain-map. */
const COMPARISONS = {
  'share found a task, chain-map minus shell': (pairs) => mean(pairs.map(([a, b]) => shareFound(b) - shareFound(a))),
  'characters, chain-map over shell': (pairs) => ratio(pairs, 'characters'),
  'commands, chain-map over shell': (pairs) => ratio(pairs, 'commands'),
};

export function printScores(rounds) {
  const arms = ARMS.map((arm) => rounds.flatMap((round) => judgeArm(round, arm)));
  const all = arms[0].map((result, n) => [result, arms[1][n]]);
  const played = all.filter((pair) => pair.every(({ isAnswered }) => isAnswered));
  for (const [n, arm] of ARMS.entries()) {
    const open = arms[n].filter(({ isAnswered }) => !isAnswered).map(({ id }) => id);
    if (open.length > 0) console.log(`Left out of both arms, as ${arm} has no answer: ${open.join(' ')}`);
  }
  for (const [kind, isOfKind] of Object.entries(KINDS)) {
    const pairs = played.filter(([result]) => isOfKind(result));
    if (pairs.length > 0) printKind(kind, pairs);
  }
}

function printKind(kind, pairs) {
  console.log(`\n${kind}: ${pairs.length} tasks`);
  const rowOf = (results) => ({ ...totalsOf(results), shareFound: Number(mean(results.map(shareFound)).toFixed(3)) });
  console.table(Object.fromEntries(ARMS.map((arm, n) => [arm, rowOf(pairs.map((pair) => pair[n]))])));
  for (const [name, compare] of Object.entries(COMPARISONS)) {
    const [value, low, high] = [compare(pairs), ...interval(pairs, compare)].map((it) => it.toFixed(3));
    console.log(`${name}: ${value} (95%: ${low} to ${high})`);
  }
}

function ratio(pairs, figure) {
  return sum(pairs.map(([, b]) => b.figures[figure])) / sum(pairs.map(([a]) => a.figures[figure]));
}

/** A paired bootstrap over tasks. */
function interval(pairs, compare) {
  const random = seededRandom(20_250_101);
  const resample = () => pairs.map(() => pairs[Math.floor(random() * pairs.length)]);
  const values = Float64Array.from({ length: RESAMPLES }, () => compare(resample())).sort();
  return [values[RESAMPLES * 0.025], values[RESAMPLES * 0.975]];
}

export function printSteps(round, arm) {
  for (const { id, wide, figures, steps, missed } of judgeArm(round, arm).filter((it) => it.steps.length > 0)) {
    const { found, functions, wrong, characters } = figures;
    console.log(
      `\n${id}${wide ? ' (wide)' : ''}: found ${found} of ${functions}, ${wrong} wrong, ${characters} characters`,
    );
    for (const { command, output } of steps) console.log(`${String(output.length).padStart(7)}  ${command}`);
    for (const { file, name, isNamed } of missed)
      console.log(`  ${isNamed ? 'not read whole' : 'missed'}: ${file}:${name}`);
  }
}
