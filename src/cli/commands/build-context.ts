import { type Command, Option } from 'commander';
import { formatCandidates, formatContextAsMarkdown, type ProgressEvent } from '../../index.ts';
import { oneLine } from '../../text/terminal.ts';
import { examples, positiveInteger } from '../options.ts';
import { type Session, withSession } from '../session.ts';

interface Flags {
  term?: string[];
  candidates?: boolean;
  pick?: string[];
  provider?: 'anthropic';
  budget?: number;
  output: string;
}

const STEPS = `
Two calls take the place of grep, and of sed or cat:
  1. "<task>" --candidates --term <what you would grep for>
     The matching functions by name, ranked, with their hits. A few hundred tokens.
  2. "<task>" --pick <name, file:name, file:line or file>...
     Each from its first line to its last, so there is no range to guess and no second
     read. Then about 1,000 characters of pointers to what you have not looked at, but
     may have to change too: call sites, twins, implementations, types, the test.
Go straight to 2 if you can guess the names. It never pads to the budget.
With neither, it chooses for you.
`;

export function addBuildContextCommand(program: Command): void {
  program
    .command('build-context')
    .description('find and print the code that a task needs; start here')
    .argument('[task...]', 'words, a bug report, the name of a chain, a route or a symbol')
    .option('--term <text...>', 'guesses to search all files for: identifiers, literal text or /patterns/')
    .addOption(
      new Option('--candidates', 'list the likeliest functions to pick from, with no source').conflicts([
        'pick',
        'provider',
      ]),
    )
    .option('--pick <symbol...>', 'print these whole, and what must change with them')
    .addOption(
      new Option(
        '--provider <name>',
        "have a model guess and pick; this sends the task and the candidates' rows to its API",
      ).choices(['anthropic']),
    )
    .option(
      '--budget <tokens>',
      'the most to print, at four characters a token (default: 8000, or 1500 with --candidates)',
      positiveInteger,
    )
    .addOption(new Option('-o, --output <format>', 'what to print').choices(['markdown', 'json']).default('markdown'))
    .addHelpText(
      'after',
      STEPS +
        examples(
          'build-context "links never expire" --candidates --term resetToken "/expir/"',
          'build-context "links never expire" --pick requestReset auth/routes.ts:postReset',
          'build-context placeOrder --budget 2000 -o json',
        ),
    )
    .action((words: string[], flags: Flags, command: Command) => {
      if (flags.output === 'json') program.setOptionValue('json', true);
      return withSession(command, (session) => (flags.candidates ? offer : build)(session, words.join(' '), flags));
    });
}

async function offer({ map, run, print }: Session, task: string, { term: terms, budget }: Flags): Promise<void> {
  print(await map.context.candidates(task, { ...run, terms, budget }), formatCandidates);
}

async function build({ map, run, flags, print, tell, warn }: Session, task: string, given: Flags): Promise<void> {
  const { term: terms, pick, provider, budget } = given;
  const onProgress = (event: ProgressEvent): void => {
    if (event.stage !== 'choose') run.onProgress?.(event);
    else if (event.status === 'started') tell(oneLine(event.message));
  };
  const context = await map.context.build(task, { ...run, onProgress, terms, pick, provider, budget });
  if (context.choice?.warning) warn(oneLine(context.choice.warning));
  if (flags.json && context.chain.length + context.cut.count === 0) warn('No function matches this task.');
  print(context, formatContextAsMarkdown);
}
