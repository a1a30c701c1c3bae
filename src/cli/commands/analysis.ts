import type { Command } from 'commander';
import { formatOption, printSarif, settleFormat } from '../formats.ts';
import { examples, SYMBOL_HELP } from '../options.ts';
import { renderImpact, renderUnused } from '../../text/analysis.ts';
import { type Session, withSession } from '../session.ts';

interface UnusedFlags {
  entry?: string[];
  production?: boolean;
  format?: 'text' | 'json' | 'sarif';
}

export function addAnalysisCommands(program: Command): void {
  program.commandsGroup('Graph:');
  program
    .command('impact')
    .description('list the callers, entry points, outcomes and tests that a change can affect')
    .argument('<symbol>', SYMBOL_HELP)
    .addHelpText('after', examples('impact UserService.create', 'impact src/pricing.ts'))
    .action((symbol: string, _options: unknown, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        print(await map.analysis.impact(symbol, run), (answer) => renderImpact(answer, flags.verbose));
      }),
    );

  program
    .command('unused')
    .description('list code that no entry point, public export or test reaches')
    .option('--entry <symbol...>', 'count these symbols or files as used too')
    .option('--production', 'also list what only tests and stories use')
    .addOption(formatOption('text', 'json', 'sarif'))
    .addHelpText(
      'after',
      examples('unused', 'unused --production', 'unused --entry src/lambda.ts::handler scripts/seed.ts'),
    )
    .action((flags: UnusedFlags, command: Command) => {
      settleFormat(program, flags.format);
      return withSession(command, (session) => runUnused(session, flags));
    });
}

async function runUnused(session: Session, { entry, production, format }: UnusedFlags): Promise<void> {
  const { map, run, flags, print } = session;
  const answer = await map.analysis.unused({ entries: entry, production, ...run });
  if (format === 'sarif') printSarif(session, answer, (await import('../../facade/sarif.ts')).formatUnusedAsSarif);
  else print(answer, () => renderUnused(answer, flags.verbose));
}
