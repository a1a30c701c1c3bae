// `--format`, for the commands whose answers go into a pull request.
import { type Command, Option } from 'commander';
import { ChainMapError } from '../model/errors.ts';
import type { GlobalFlags } from './options.ts';
import type { Session } from './session.ts';

export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'what to print (default: text)').choices(formats);
}

/** `--format json` is `--json`, which goes with no other format. */
export function settleFormat(program: Command, format: string | undefined): void {
  if (format === 'json') program.setOptionValue('json', true);
  else if (format !== undefined && program.opts<GlobalFlags>().json) {
    throw new ChainMapError('invalid_argument', `Use --json or --format ${format}, not both.`);
  }
}

export function printSarif<Answer>(
  { map, configProblems, print }: Session,
  answer: Answer,
  format: (answer: Answer, root: string, warnings: string[]) => string,
): void {
  print(answer, () => format(answer, map.root, [...configProblems]));
}
