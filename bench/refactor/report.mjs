import { median } from '../lib/numbers.mjs';
import { writeFiles } from '../lib/scratch.mjs';
import { KINDS } from './kinds.mjs';

const having = (verdict, trials) => trials.filter((it) => it.verdict === verdict);
const indented = (lines) => lines.join('\n').replace(/^/gm, '    ');

/** What one project gave for one kind. */
export function reportResults(project, kind, trials, options) {
  for (const [index, { verdict, operation, reason, faults, applied }] of trials.entries()) {
    const title = `${verdict}: ${project} ${kind} ${index + 1} ${JSON.stringify(operation)}`;
    if (options.diffs && applied) {
      const file = `${kind}-${project}-${String(index + 1).padStart(3, '0')}.diff`;
      writeFiles(options.diffs, { [file]: `# ${title}\n${applied.diff}` });
    }
    if (verdict === 'refused' && options.explain) console.log(`${title}\n${indented([reason])}`);
    if (faults.length === 0) continue;
    const lines = options.explain ? [...faults.slice(0, 8), applied?.diff ?? ''] : [faults[0].split('\n')[0]];
    console.log(`${title}\n${indented(lines)}`);
  }
  console.log(`${project} ${kind}: ${tally(trials, options)}`);
}

/** Prints a kind's totals, and returns whether they pass. */
export function summarise(kind, trials, options) {
  const counted = trials.filter(({ verdict }) => verdict !== 'void');
  const { limit } = KINDS[kind];
  const isOver = having('refused', counted).length > counted.length * limit;
  console.log(`${kind}: ${tally(trials, options)}${isOver ? `; more than ${Math.round(limit * 100)}% refused` : ''}`);
  for (const variant of [...new Set(counted.map((it) => it.variant))].sort((a, b) => (a < b ? -1 : 1))) {
    const alike = counted.filter((it) => it.variant === variant);
    console.log(`  ${variant}: ${tally(alike, options)}`);
  }
  return counted.length > 0 && !isOver && having('wrong', counted).length === 0;
}

function tally(trials, options) {
  const [right, refused, wrong, spoilt] = ['right', 'refused', 'wrong', 'void'].map((it) => having(it, trials).length);
  const breaking = trials.filter(({ applied, operation }) => applied && operation.breaking).length;
  const seconds = median(trials.flatMap((it) => it.seconds ?? []));
  return [
    `${right} ${options['no-judge'] ? 'applied but not judged' : 'right'}, ${refused} refused, ${wrong} wrong`,
    breaking > 0 && `${breaking} needed --breaking`,
    spoilt > 0 && `${spoilt} void`,
    seconds !== undefined && `median ${seconds.toFixed(1)} s`,
  ]
    .filter(Boolean)
    .join('; ');
}
