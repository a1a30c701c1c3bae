import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAgentCommand } from './commands/agent.ts';
import { addAnalysisCommands } from './commands/analysis.ts';
import { addCallCommands } from './commands/calls.ts';
import { addCfgCommand } from './commands/cfg.ts';
import { addContextCommands } from './commands/context.ts';
import { addDiffCommand } from './commands/diff.ts';
import { addEditCommands } from './commands/edit.ts';
import { addIndexCommands } from './commands/indexing.ts';
import { addInterviewCommand } from './commands/interview.ts';
import { addLookupCommands } from './commands/lookup.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addOutcomeCommands } from './commands/outcomes.ts';
import { addViewCommand } from './commands/view.ts';
import { addWatchCommand } from './commands/watch.ts';
import { reportFailure } from './failure.ts';
import { addHelpNotes } from './help-notes.ts';
import { examples, type GlobalFlags } from './options.ts';
import { RanInChild, superviseIfAtRisk } from './supervisor.ts';
import { endQuietlyOnClosedPipe } from '../text/terminal.ts';

/** Each adds its commands under one heading of the help. */
const COMMAND_GROUPS = [
  addContextCommands,
  addOutcomeCommands,
  addInterviewCommand,
  addDiffCommand,
  addViewCommand,
  addIndexCommands,
  addWatchCommand,
  addLookupCommands,
  addCallCommands,
  addCfgCommand,
  addAnalysisCommands,
  addEditCommands,
  addAgentCommand,
  addMcpCommand,
];

/** Runs one command line and returns its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  endQuietlyOnClosedPipe();
  const program = createProgram();
  program.hook('preAction', () => superviseIfAtRisk(args, program.opts<GlobalFlags>()));
  try {
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
    // A command that has printed its answer may still say that it failed.
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof RanInChild) return error.exitCode;
    // Read from the raw arguments, since parsing may have stopped before it reached the flag.
    const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
    const { json = flags.includes('--json'), verbose = false } = program.opts<Partial<GlobalFlags>>();
    return reportFailure(error, { json, verbose });
  }
}

export function createProgram(): Command {
  const program = new Command('chain-map')
    .description('Maps the calls in a TypeScript or JavaScript project, and picks out the code that a task needs.')
    .option('--project <dir>', 'the project folder (default: the project around the working directory)')
    .option('-d, --db <path>', 'where to keep the index (default: in .chain-map/); ":memory:" keeps nothing')
    .option('--json', 'print the answer, or the error, as JSON')
    .option('-v, --verbose', 'log each stage, and show full lists and stack traces')
    .option('-q, --quiet', 'print no progress or warnings')
    .version(manifest.version, '--version', 'print the version')
    .helpOption('-h, --help', 'show help')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: shortUsage })
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .addHelpText(
      'after',
      `\nA <symbol> is a name, Class.method, file:line or an id such as src/user.ts::UserService.create.\n` +
        examples('build-context "let users reset their password"', 'callers createOrder --depth 3', 'help show'),
    );
  for (const addCommands of COMMAND_GROUPS) addCommands(program);
  addHelpNotes(program);
  return program.commandsGroup('Help:').helpCommand('help [command]', 'show help for a command');
}

/** The name, and the required arguments or else the first. Whole usages would leave no room for descriptions in 80 columns. */
function shortUsage(command: Command): string {
  const shown = command.registeredArguments.filter(({ required }, at) => required || at === 0);
  return [command.name(), ...shown.map((it) => (it.required ? `<${it.name()}>` : `[${it.name()}]`))].join(' ');
}
