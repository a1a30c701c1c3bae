import type { Command } from 'commander';
import type { CallOptions } from '../../index.ts';
import { examples, positiveInteger, SYMBOL_HELP } from '../options.ts';
import { headline, renderCallees, renderCallers, renderCycles, renderReferences } from '../../text/calls.ts';
import { withSession } from '../session.ts';

const ABOUT_FILES = 'For a file, `refs` lists what imports it, and `impact` what calls its functions.';
const WIDE_HELP = 'list and follow calls that have very many possible targets';

export function addCallCommands(program: Command): void {
  program.commandsGroup('Graph:');
  const aboutSymbol = (name: string, description: string, defaultDepth: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<symbol>', SYMBOL_HELP)
      .option('--depth <n>', `how many steps to follow (default: ${defaultDepth})`, positiveInteger);

  aboutSymbol('callers', 'list what calls a symbol', '1')
    .option('--wide', WIDE_HELP)
    .addHelpText('after', examples('callers sendMail', 'callers UserService.create --depth 3'))
    .action((symbol: string, options: CallOptions, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        const answer = await map.graph.callers(symbol, { ...options, ...run });
        const hint = answer.symbol.kind === 'module' ? ['', ABOUT_FILES] : [];
        print(answer, () => [headline(answer.symbol), ...renderCallers(answer, flags.verbose), ...hint]);
      }),
    );

  const forwards = [
    ['callees', 'list what a symbol calls', '1'],
    ['reach', 'list everything that can run when a symbol does', 'all'],
  ] as const;
  for (const [name, description, defaultDepth] of forwards) {
    aboutSymbol(name, description, defaultDepth)
      .option('--wide', WIDE_HELP)
      .addHelpText('after', examples(`${name} placeOrder`, `${name} src/orders.ts:12 --depth 2`))
      .action((symbol: string, options: CallOptions, command: Command) =>
        withSession(command, async ({ map, run, flags, print }) => {
          const answer = await map.graph[name](symbol, { ...options, ...run });
          print(answer, () => [headline(answer.symbol), ...renderCallees(answer, flags.verbose)]);
        }),
      );
  }

  aboutSymbol('refs', 'list every use of a symbol: calls, reads, writes, types and imports', '1')
    .addHelpText('after', examples('refs Order', 'refs src/db.ts::pool --depth 2'))
    .action((symbol: string, { depth }: CallOptions, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        const answer = await map.graph.refs(symbol, { depth, ...run });
        print(answer, () => [headline(answer.symbol), ...renderReferences(answer, flags.verbose)]);
      }),
    );

  program
    .command('cycles')
    .description('list groups of functions that call each other')
    .option('--imports', 'list files that import each other instead')
    .addHelpText('after', examples('cycles', 'cycles --imports'))
    .action(({ imports }: { imports?: boolean }, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        const answer = await map.graph.cycles({ imports, ...run });
        print(answer, () => renderCycles(answer, imports ? 'file' : 'function', flags.verbose));
      }),
    );
}
