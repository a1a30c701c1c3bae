import type { Command } from 'commander';
import { examples, SYMBOL_HELP } from '../options.ts';
import { renderImpact, renderUnused } from '../../text/analysis.ts';
import { withSession } from '../session.ts';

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
    .addHelpText(
      'after',
      examples('unused', 'unused --production', 'unused --entry src/lambda.ts::handler scripts/seed.ts'),
    )
    .action(({ entry, production }: { entry?: string[]; production?: boolean }, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        print(await map.analysis.unused({ entries: entry, production, ...run }), (answer) =>
          renderUnused(answer, flags.verbose),
        );
      }),
    );
}
