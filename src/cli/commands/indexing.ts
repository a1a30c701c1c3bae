import path from 'node:path';
import { type Command, Option } from 'commander';
import type { DiagramFormat, IndexReport } from '../../index.ts';
import { ChainMapError } from '../../model/errors.ts';
import { examples } from '../options.ts';
import { renderIndexReport, renderStats } from '../../text/indexing.ts';
import { limitOf, someLines } from '../../text/limits.ts';
import { type Session, withSession } from '../session.ts';
import { jsonText, oneLine } from '../../text/terminal.ts';

const WARNINGS_SHOWN = 10;

export function addIndexCommands(program: Command): void {
  program.commandsGroup('Index:');

  program
    .command('init')
    .description('create the store and build the first index (any other command does so too)')
    .addHelpText('after', examples('init', 'init --project ../api'))
    .action((_options: unknown, command: Command) =>
      withSession(command, async (session) => printReport(session, await session.map.runtime.index(session.run))),
    );

  program
    .command('index')
    .description('update the index, and report skipped files and unresolved calls')
    .option('--force', 'rebuild it from nothing')
    .addHelpText('after', examples('index', 'index --force --verbose'))
    .action(({ force }: { force?: boolean }, command: Command) =>
      withSession(command, async (session) => {
        printReport(session, await session.map.runtime.index({ ...session.run, force }));
      }),
    );

  program
    .command('stats')
    .description('count what the index holds')
    .addHelpText('after', examples('stats', 'stats --json'))
    .action((_options: unknown, command: Command) =>
      withSession(command, async (session) => {
        const stats = await session.map.runtime.stats(session.run);
        if (stats.warnings > 0) printWarnings(session, await session.map.runtime.index(session.run));
        session.print(stats, renderStats);
      }),
    );

  program
    .command('export')
    .description('print the whole graph')
    .addOption(new Option('--format <format>', 'what to print').choices(['json', 'dot', 'mermaid']).default('json'))
    .addHelpText('after', examples('export > graph.json', 'export --format dot | dot -Tsvg > graph.svg'))
    .action(({ format }: { format: DiagramFormat | 'json' }, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        if (format === 'json') return print(await map.graph.export(run), jsonText);
        if (flags.json) throw new ChainMapError('invalid_argument', `Use --json or --format ${format}, not both.`);
        print(await map.graph.diagram(format, run), (diagram) => diagram);
      }),
    );
}

function printReport(session: Session, report: IndexReport): void {
  printWarnings(session, report);
  const { map, flags } = session;
  // In a package of a workspace the whole workspace is indexed, which would otherwise come as a surprise.
  const isAbove = flags.project === undefined && path.relative(process.cwd(), map.root) !== '';
  const root = isAbove ? [`The project is ${oneLine(map.root)}; --project names another.`] : [];
  session.print(report, () => [...root, ...renderIndexReport(report, flags.verbose === true)]);
}

function printWarnings({ flags, warn }: Session, report: IndexReport): void {
  for (const warning of someLines(report.warnings, limitOf(flags.verbose, WARNINGS_SHOWN), '')) warn(warning);
}
