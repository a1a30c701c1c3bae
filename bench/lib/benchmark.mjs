// The command line that benchmarks share. docs/benchmarks.md describes it.
import { parseArgs } from 'node:util';
import { byKey, describe, mean, sum } from './numbers.mjs';
import { DEFAULT_BUILD } from './programs.mjs';

const OPTIONS = {
  build: { type: 'string', default: DEFAULT_BUILD },
  explain: { type: 'boolean', default: false },
  min: { type: 'string', multiple: true, default: [] },
  max: { type: 'string', multiple: true, default: [] },
};

/** The option of a benchmark that gives the median of several runs. */
export const ROUNDS = { rounds: { type: 'string', default: '3' } };

const MEANS = { name: 'mean', of: (rows) => byKey(rows, mean) };
export const TOTALS = { name: 'total', of: (rows) => byKey(rows, sum) };
export const LARGEST = { name: 'largest', of: (rows) => byKey(rows, (values) => Math.max(...values)) };

/**
 * Prints the figures that `measure(project, options)` returns for each project, and then their `summary`, which is what
 * `--min` and `--max` bound. With `--explain`, it also prints the lines that were given to `options.note`.
 */
export async function benchmark({ projects, options, measure, summary = MEANS }) {
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options: { ...OPTIONS, ...options } });
    const rows = [];
    for (const project of positionals.length > 0 ? positionals : projects) {
      const notes = [];
      rows.push(await measure(project, { ...values, note: (line) => notes.push(`  ${line}`) }));
      console.log([`${project}: ${describe(rows.at(-1))}`, ...(values.explain ? notes : [])].join('\n'));
    }
    const figures = summary.of(rows);
    if (rows.length > 1) console.log(`${summary.name}: ${describe(figures)}`);
    checkBounds(figures, values);
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}

export function wholeNumber(name, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a whole number above 0, not "${text}".`);
  return Number(text);
}

function checkBounds(figures, { min, max }) {
  const missed = (flag, bounds, holds) =>
    bounds.flatMap((bound) => {
      const [name, limit] = bound.split('=');
      if (!(name in figures)) return [`${flag} ${bound} names none of ${Object.keys(figures).join(', ')}.`];
      return holds(figures[name], Number(limit))
        ? []
        : [`${flag} ${bound} is missed: ${describe({ [name]: figures[name] })}.`];
    });
  const faults = [...missed('--min', min, (a, b) => a >= b), ...missed('--max', max, (a, b) => a <= b)];
  if (faults.length > 0) throw new Error(faults.join('\n'));
}
