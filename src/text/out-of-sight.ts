import type { OutOfSight } from '../index.ts';
import { grouped } from '../model/plain-text.ts';
import { place, section } from './layout.ts';
import { oneLine, style } from './terminal.ts';

/** One line for the first of them, or with `verbose` a line for each. */
export function renderOutOfSight(found: OutOfSight[], verbose: boolean | undefined): string[] {
  const [first] = found;
  if (!first) return [];
  if (verbose && found.length > 1)
    return section(
      'Out of sight',
      found.map((it) => `  ${sentence(it)}`),
    );
  const rest = found.length > 1 ? style.dim(` ${grouped(found.length - 1)} more with --verbose.`) : '';
  return ['', `${style.caution('Out of sight:')} ${sentence(first)}${rest}`];
}

function sentence({ file, line, reason, fix }: OutOfSight): string {
  return `${place(file, line)}: ${oneLine(reason)}.${fix === undefined ? '' : ` ${oneLine(fix)}`}`;
}
