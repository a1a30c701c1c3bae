import { type Command, Option } from 'commander';
import { type AnnotationReport, anthropicProvider, staticProvider } from '../../index.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import { EXIT_CODES } from '../failure.ts';
import { examples, positiveInteger } from '../options.ts';
import { withSession } from '../session.ts';
import { limitOf, someLines } from '../../text/limits.ts';
import { oneLine, style } from '../../text/terminal.ts';

const FAILURES_SHOWN = 3;

interface AnnotateFlags {
  provider: 'anthropic' | 'static';
  model?: string;
  parallel?: number;
  timeout?: number;
  chain?: string;
  path?: string;
  dryRun?: boolean;
}

export function addAnnotateCommand(program: Command): void {
  program
    .command('annotate')
    .description("have a model describe what each function does; this sends the functions' source to its API")
    .addOption(
      new Option('--provider <name>', 'who describes them').choices(['anthropic', 'static']).default('anthropic'),
    )
    .option('--model <id>', 'the model to ask (default: CHAIN_MAP_MODEL, else Claude Haiku)')
    .option('-p, --parallel <n>', 'how many requests are under way at once (default: 10)', positiveInteger)
    .option('--timeout <seconds>', 'how long to wait for one answer (default: 30)', positiveInteger)
    .option('--chain <name>', 'only the functions of this stored chain')
    .option('--path <path>', 'only the functions in this file or folder')
    .option('--dry-run', 'count the requests and estimate their tokens, and send nothing')
    .addHelpText(
      'after',
      examples('annotate --dry-run', 'annotate --path src/orders -p 4', 'annotate --chain checkout'),
    )
    .action(({ provider: name, model, timeout, ...flags }: AnnotateFlags, command: Command) =>
      withSession(command, async ({ map, run, print, flags: { verbose } }) => {
        const provider = name === 'static' ? staticProvider : anthropicProvider({ model });
        const report = await map.context.annotate({ ...run, ...flags, provider, timeoutMs: timeout && timeout * 1000 });
        print(report, () => [...renderReport(report), ...renderFailures(report, verbose === true)]);
        if (report.failures.length > 0) process.exitCode = EXIT_CODES.annotation;
      }),
    );
}

function renderReport({ dryRun, functions, cached, requests, annotated, usage }: AnnotationReport): string[] {
  const tokens = `${counted(usage.inputTokens, 'input token')} and ${counted(usage.outputTokens, 'output token')}`;
  const scope = `${counted(functions, 'function')}, ${grouped(cached)} annotated already.`;
  if (dryRun) return [scope, `Would make ${counted(requests, 'request')}, of about ${tokens}. Nothing was sent.`];
  const used = usage.inputTokens + usage.outputTokens > 0 ? `, using ${tokens}` : '';
  return [scope, `Stored ${grouped(annotated)} of ${counted(requests, 'new annotation')}${used}.`];
}

function renderFailures({ failures, stopped }: AnnotationReport, verbose: boolean): string[] {
  const reasons = [...new Set(failures.map(({ reason }) => reason))].toSorted();
  const groups = reasons.flatMap((reason) => {
    const group = failures.filter((failure) => failure.reason === reason);
    const lines = group.map(({ id, message }) => `  ${id}  ${oneLine(message)}`);
    const heading = style.caution(`${group.length} failed: ${reason.replace('_', ' ')}`);
    return ['', heading, ...someLines(lines, limitOf(verbose, FAILURES_SHOWN))];
  });
  if (stopped !== null) return [...groups, '', `Stopped early. ${oneLine(stopped)}`];
  return groups.length > 0 ? [...groups, '', 'Run it again to ask only about these.'] : [];
}
