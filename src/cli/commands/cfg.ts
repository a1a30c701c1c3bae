import { type Command, Option } from 'commander';
import type { ControlFlowView, PathFilter } from '../../model/control-flow.ts';
import { ChainMapError } from '../../model/errors.ts';
import { renderControlFlow } from '../../text/control-flow.ts';
import { examples, type GlobalFlags, positiveInteger, SYMBOL_HELP } from '../options.ts';
import { type Session, withSession } from '../session.ts';

interface CfgFlags extends PathFilter {
  paths?: boolean;
  dominators?: boolean;
  loops?: boolean;
  format: 'text' | 'json' | 'dot' | 'mermaid';
}

export function addCfgCommand(program: Command): void {
  const forPaths = (flags: string, help: string): Option =>
    new Option(flags, help).implies({ paths: true }).conflicts(['dominators', 'loops']);
  program.commandsGroup('Graph:');
  program
    .command('cfg')
    .description("show a function's basic blocks, complexity and unreachable code")
    .argument('<symbol>', SYMBOL_HELP)
    .addOption(new Option('--paths', 'list the ways through it').conflicts(['dominators', 'loops']))
    .addOption(new Option('--dominators', 'show its dominator tree').conflicts('loops'))
    .option('--loops', 'list its loops and their nesting')
    .addOption(forPaths('--only <kind>', 'only paths that return, or that throw').choices(['normal', 'error']))
    .addOption(forPaths('--max-length <blocks>', 'only paths of at most this many blocks').argParser(positiveInteger))
    .addOption(forPaths('--limit <paths>', 'stop after this many paths').argParser(positiveInteger))
    .addOption(
      new Option('--format <format>', 'how to print it').choices(['text', 'json', 'dot', 'mermaid']).default('text'),
    )
    .addHelpText(
      'after',
      examples('cfg createOrder', 'cfg createOrder --paths --only error', 'cfg src/a.ts:12 --format dot'),
    )
    .action(showControlFlow);
}

async function showControlFlow(symbol: string, options: CfgFlags, command: Command): Promise<void> {
  const { format } = options;
  if (command.optsWithGlobals<GlobalFlags>().json && (format === 'dot' || format === 'mermaid')) {
    throw new ChainMapError('invalid_argument', `--json cannot be used with --format ${format}.`);
  }
  if (format === 'json') command.parent?.setOptionValue('json', true);
  await withSession(command, async (session) => {
    const view = await ask(session, symbol, options);
    if (format === 'text' || format === 'json') {
      return session.print(view, () => renderControlFlow(view, session.flags.verbose === true, options.limit));
    }
    session.print(await session.map.cfg.diagram(view, format), (diagram) => diagram);
  });
}

function ask({ map, run }: Session, symbol: string, options: CfgFlags): Promise<ControlFlowView> {
  if (options.dominators) return map.cfg.dominators(symbol, run);
  if (options.loops) return map.cfg.loops(symbol, run);
  if (!options.paths) return map.cfg.graph(symbol, run);
  const { only, maxLength = Infinity, limit = Infinity } = options;
  const query = map.cfg.paths(symbol).maxLength(maxLength).limit(limit);
  if (!only) return query.run(run);
  return (only === 'error' ? query.errorOnly() : query.normalOnly()).run(run);
}
