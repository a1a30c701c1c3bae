import path from 'node:path';
import type { Command } from 'commander';
import { outputFolder } from '../../facade/output-folder.ts';
import { type CWASyncReport, fileCWAStore } from '../../index.ts';
import { examples, positiveInteger } from '../options.ts';
import { withSession } from '../session.ts';

export function addCwaCommand(program: Command): void {
  program
    .command('sync-cwa')
    .description('export the stored chains for a CWA context store')
    .option('--out <file>', 'the file to keep up to date (default: .chain-map/cwa.json)')
    .option('--budget <tokens>', "the most for each chain's context (default: 8000)", positiveInteger)
    .addHelpText('after', examples('sync-cwa', 'sync-cwa --out contexts.json'))
    .action(({ out, budget }: { out?: string; budget?: number }, command: Command) =>
      withSession(command, async ({ map, run, print, warn }) => {
        const file = path.resolve(out ?? path.join(outputFolder(map.root), 'cwa.json'));
        const report = await map.context.cwa(fileCWAStore(file)).sync({ ...run, budget });
        for (const name of report.broken) warn(`The chain "${name}" starts at a function that no longer exists.`);
        print({ file, ...report }, () => render(file, report));
      }),
    );
}

function render(file: string, report: CWASyncReport): string {
  const kinds = ['added', 'replaced', 'unchanged', 'removed'] as const;
  const counts = kinds.filter((kind) => report[kind].length > 0).map((kind) => `${report[kind].length} ${kind}`);
  if (counts.length === 0) return 'There is no stored chain to export. `chain-map trace <entry>` stores one.';
  return `${file}: ${counts.join(', ')}.`;
}
