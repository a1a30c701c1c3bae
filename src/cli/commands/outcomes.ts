import path from 'node:path';
import { type Command, Option } from 'commander';
import type { DiagramFormat, OutcomeFilter, TraceReport } from '../../index.ts';
import { ChainMapError } from '../../model/errors.ts';
import { counted } from '../../model/plain-text.ts';
import { EXIT_CODES } from '../failure.ts';
import { examples } from '../options.ts';
import { renderFindings } from '../../text/findings.ts';
import { renderChanges } from '../../text/outcome-overview.ts';
import { renderOutcomes } from '../../text/outcomes.ts';
import { writeFile } from '../output-file.ts';
import { type Session, withSession } from '../session.ts';
import { jsonPieces, plainText, writeText } from '../../text/terminal.ts';

type Format = DiagramFormat | 'json' | 'text';

interface OutcomeFlags extends OutcomeFilter {
  check?: boolean;
  format?: Format;
  out?: string;
}

const FORMATS_BY_EXTENSION: Record<string, Format> = {
  '.json': 'json',
  '.dot': 'dot',
  '.gv': 'dot',
  '.mmd': 'mermaid',
};

export function addOutcomeCommands(program: Command): void {
  program.commandsGroup('Outcomes:');

  program
    .command('outcomes')
    .description('show what each entry point can do to the world, or the other way round')
    .option('--entry <label>', 'only this entry point, such as "POST /api/orders"')
    .option('--target <name>', 'only what changes or reads this table, queue or host')
    .option('--category <category>', 'only entry points or outcomes of this category, such as cron_job or notification')
    .option('--auth <verdict>', 'only routes that are required, optional, none or unknown; repeatable', addVerdicts)
    .option('--stranger', 'only what a request without credentials can reach')
    .option('--check', 'list the findings that have no answer, and exit with 5 if there are any')
    .addOption(
      new Option('--format <format>', 'what to print (default: text)').choices(['text', 'json', 'mermaid', 'dot']),
    )
    .option('--out <file>', 'write it to a file; .json, .mmd and .dot imply the format')
    .addHelpText(
      'after',
      examples(
        'outcomes --entry "POST /api/orders"',
        'outcomes --target orders',
        'outcomes --stranger --category data_mutation',
        'outcomes --check',
        'outcomes --out outcomes.json',
      ),
    )
    .allowExcessArguments()
    .action((flags: OutcomeFlags, command: Command) => {
      if (flags.format === 'json') program.setOptionValue('json', true);
      if (command.args.length > 0) throw new ChainMapError('invalid_argument', missingOption(command.args.join(' ')));
      return withSession(command, (session) => runOutcomes(session, flags));
    });
}

function missingOption(text: string): string {
  return `outcomes takes no argument. Use --entry "${text}" for an entry point, or --target "${text}" for a table, queue or host.`;
}

function addVerdicts(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((verdict) => verdict.trim())];
}

async function runOutcomes(session: Session, options: OutcomeFlags): Promise<void> {
  const { map, run, flags, print } = session;
  const { entry, target, category, auth, stranger, check, out } = options;
  const format = formatOf(options, flags.json === true);
  let report: TraceReport | undefined;
  const filter = { entry, target, category, auth, stranger };
  const graph = await map.outcomes.compactGraph({ ...run, ...filter, onTraced: (traced) => (report = traced) });

  let pieces: Iterable<string>;
  if (format === 'json') pieces = jsonPieces(graph);
  else if (format === 'text')
    pieces = [`${(check ? renderFindings : renderOutcomes)(graph, flags.verbose === true).join('\n')}\n`];
  else pieces = [await map.outcomes.diagram(graph, format)];

  if (out !== undefined) {
    writeFile(out, format === 'text' ? Array.from(pieces, plainText) : pieces);
    print(
      { file: out, statistics: graph.statistics },
      () => `Wrote ${counted(graph.pathways.length, 'pathway')} to ${out}.`,
    );
  } else if (format === 'json') await session.printPieces(pieces);
  else print([...pieces].join(''), (text) => text);

  if (report && !flags.quiet) writeText(process.stderr, renderChanges(report, flags.verbose === true));
  // The answer is still printed whole, so this is an exit code and not an error.
  if (check && graph.validation.unanswered_findings > 0) process.exitCode = EXIT_CODES.check_failed;
}

function formatOf({ format, out }: OutcomeFlags, isJson: boolean): Format {
  if (out?.trim() === '') throw new ChainMapError('invalid_argument', '--out needs the name of a file.');
  if (isJson && out === undefined && format !== undefined && format !== 'json') {
    throw new ChainMapError('invalid_argument', `Use --json or --format ${format}, not both.`);
  }
  return format ?? FORMATS_BY_EXTENSION[path.extname(out ?? '').toLowerCase()] ?? (isJson ? 'json' : 'text');
}
