import type { Command } from 'commander';
import type { ChangedFunction, Invalidation } from '../../index.ts';
import { counted } from '../../model/plain-text.ts';
import { fileOfId } from '../../model/symbols.ts';
import { place, section, shortTable } from '../../text/layout.ts';
import { examples } from '../options.ts';
import { withSession } from '../session.ts';

const ROWS_SHOWN = 20;

export function addInvalidateCommand(program: Command): void {
  program
    .command('invalidate')
    .description('list the functions that changed since the last check, and the chains that this makes stale')
    .option('--since <ref>', 'compare with a git ref instead, uncommitted edits included')
    .addHelpText('after', examples('invalidate', 'invalidate --since main'))
    .action(({ since }: { since?: string }, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) =>
        print(await map.context.invalidate({ ...run, since }), (answer) =>
          render(answer, flags.verbose ? Infinity : ROWS_SHOWN),
        ),
      ),
    );
}

function render({ since, changed, added, removed, moved, staleChains }: Invalidation, limit: number): string[] {
  const total = changed.length + added.length + removed.length + moved.length;
  const row = ({ id, file, line }: ChangedFunction): string[] => [id.slice(file.length + 2), place(file, line)];
  const list = (heading: string, rows: string[][]): string[] =>
    section(`${rows.length} ${heading}`, shortTable(rows, limit));
  const chainRows = staleChains.map(({ name, because }) => [name, counted(because.length, 'function')]);
  return [
    `${total === 0 ? 'No function has' : counted(total, 'function has', 'functions have')} changed since ${since ?? 'the last check'}.`,
    ...list('changed', changed.map(row)),
    ...list('added', added.map(row)),
    ...list('removed', removed.map(row)),
    ...list(
      'moved',
      moved.map((fn) => [...row(fn), `from ${fileOfId(fn.from)}`]),
    ),
    ...section(
      `${counted(staleChains.length, 'stale chain')}, traced again when next used`,
      shortTable(chainRows, limit),
    ),
  ];
}
