import type { Command } from 'commander';
import type { FindQuery, SearchOptions } from '../../index.ts';
import { examples, positiveInteger, SYMBOL_HELP } from '../options.ts';
import { HOW_TO_SEE_ALL } from '../../text/limits.ts';
import { renderDetails, renderFound, renderHits } from '../../text/symbols.ts';
import { withSession } from '../session.ts';

export function addLookupCommands(program: Command): void {
  program.commandsGroup('Graph:');

  program
    .command('find')
    .description("look symbols up by exact name, or list a file's symbols")
    .argument('[name]', 'a name, or the end of a qualified name')
    .option('--kind <kind>', 'only this kind: function, method, class, interface, type, variable, …')
    .option('--file <path>', 'only in this file or folder')
    .addHelpText('after', examples('find create', 'find --file src/user.ts', 'find --kind class --file src/orders'))
    .action((name: string | undefined, { kind, file }: FindQuery, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        print(await map.graph.find({ name, kind, file }, run), (found) => renderFound(found, flags.verbose));
      }),
    );

  program
    .command('search')
    .description('rank symbols by words in their names, paths and bodies')
    .argument('<words...>', 'what to look for')
    .option('--pattern', 'read it as a regular expression, matched against each line of source')
    .option('--limit <n>', 'how many symbols to list', positiveInteger, 20)
    .addHelpText('after', examples('search password reset', 'search --pattern "process[.]env" --limit 100'))
    .action((words: string[], options: SearchOptions, command: Command) =>
      withSession(command, async ({ map, run, flags, print, warn }) => {
        const isDefault = command.getOptionValueSource('limit') === 'default' && !flags.json;
        const limit = isDefault && flags.verbose ? Infinity : options.limit;
        const results = await map.search.symbols(words.join(' '), { ...options, ...run, limit });
        print(results, renderHits);
        if (results.hasMore) warn(`Stopped at --limit; more match${isDefault ? HOW_TO_SEE_ALL : '.'}`);
      }),
    );

  program
    .command('show')
    .description("show a symbol's IN, DO and OUT, its source, callers and callees")
    .argument('<symbol>', SYMBOL_HELP)
    .addHelpText('after', examples('show UserService.create', 'show src/user.ts:42'))
    .action((symbol: string, _options: unknown, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        print(await map.graph.show(symbol, run), (details) => renderDetails(details, flags.verbose));
      }),
    );
}
