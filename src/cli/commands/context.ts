import { type Command, Option } from 'commander';
import type { NamedChain } from '../../index.ts';
import { ChainMapError } from '../../model/errors.ts';
import { counted } from '../../model/plain-text.ts';
import { addAnnotateCommand } from './annotate.ts';
import { addBuildContextCommand } from './build-context.ts';
import { addCwaCommand } from './cwa.ts';
import { addInvalidateCommand } from './invalidate.ts';
import { shortTable } from '../../text/layout.ts';
import { limitOf } from '../../text/limits.ts';
import { examples } from '../options.ts';
import { withSession } from '../session.ts';
import { oneLine, style } from '../../text/terminal.ts';

const FUNCTIONS_SHOWN = 40;

interface TraceFlags {
  name?: string;
  files?: string[];
  p?: string;
}

interface ChainsFlags {
  file?: string;
  symbol?: string;
  stale?: boolean;
  remove?: string;
}

export function addContextCommands(program: Command): void {
  program.commandsGroup('Context:');

  addBuildContextCommand(program);

  program
    .command('trace')
    .description('follow the calls from a function or route, and store them as a named chain')
    .usage('[options] <entry> | <file> <function> <operation>')
    .argument('<entry>', 'a symbol, a route such as "POST /api/orders", or the file that <function> is in')
    .argument('[function]', 'the function to start at')
    .argument('[operation]', 'the name of the chain')
    .option('--name <name>', "the name of the chain (default: the entry's name)")
    .option('-f, --files <glob>', 'follow calls only into these files; may be repeated', collect)
    .option('-p <dir>', 'the same as --project')
    .addHelpText(
      'after',
      examples('trace placeOrder --name checkout', 'trace src/orders.ts placeOrder checkout -f "src/**"'),
    )
    .action(
      (first: string, second: string | undefined, third: string | undefined, flags: TraceFlags, command: Command) => {
        if (third !== undefined && flags.name !== undefined) {
          throw new ChainMapError('invalid_argument', 'Name the chain with <operation> or --name, not both.');
        }
        if (flags.p !== undefined) program.setOptionValue('project', flags.p);
        // A route typed without quotes arrives as two arguments.
        const isRoute = /^[A-Z]+$/.test(first) && second?.startsWith('/') === true;
        const entry = isRoute ? `${first} ${second}` : (second ?? first);
        const spec = {
          file: second === undefined || isRoute ? undefined : first,
          name: third ?? flags.name,
          within: flags.files,
        };
        return withSession(command, async ({ map, run, flags: { verbose }, print }) =>
          print(await map.context.trace(entry, { ...run, ...spec }), (chain) => renderChain(chain, verbose === true)),
        );
      },
    );

  program
    .command('chains')
    .description('list the stored chains')
    .argument('[keyword]', "part of a chain's name, or of the id of a function in it")
    .option('--file <path>', 'only those that hold a function of this file')
    .option('--symbol <symbol>', 'only those that hold this function')
    .option('--stale', 'only those whose code has changed since they were traced')
    .addOption(new Option('--remove <name>', 'forget this chain instead').conflicts(['file', 'symbol', 'stale']))
    .addHelpText('after', examples('chains', 'chains --file src/mail.ts', 'chains order --stale'))
    .action((keyword: string | undefined, { remove, ...filter }: ChainsFlags, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        if (remove !== undefined) {
          await map.context.removeChain(remove, run);
          return print({ removed: remove }, () => `Removed the chain ${oneLine(remove)}.`);
        }
        const chains = await map.context.chains({ ...run, ...filter, keyword });
        print({ chains }, () => renderChains(chains, flags.verbose));
      }),
    );

  addAnnotateCommand(program);
  addInvalidateCommand(program);
  addCwaCommand(program);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function renderChain({ name, functions }: NamedChain, verbose: boolean): string[] {
  const files = new Set(functions.map(({ file }) => file)).size;
  const rows = functions.map(({ id, depth }) => [style.dim(String(depth)), id]);
  return [
    `Stored the chain ${style.bold(oneLine(name))}: ${counted(functions.length, 'function')} in ${counted(files, 'file')}, by distance from the entry.`,
    ...shortTable(rows, limitOf(verbose, FUNCTIONS_SHOWN)),
  ];
}

function renderChains(chains: NamedChain[], verbose: boolean | undefined): string[] {
  if (chains.length === 0) return ['No stored chain matches. `chain-map trace <entry>` stores one.'];
  return shortTable(
    chains.map(({ name, entryPoint, functions, commit, tracedAt, stale }) => [
      style.bold(name),
      entryPoint,
      counted(functions.length, 'function'),
      style.dim(commit?.slice(0, 8) ?? ''),
      style.dim(tracedAt.replace(/\.\d+Z$/, 'Z')),
      stale ? style.caution('stale') : '',
    ]),
    limitOf(verbose),
    '',
  );
}
