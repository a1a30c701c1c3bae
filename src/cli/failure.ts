import { CommanderError } from 'commander';
import { AgentError, ChainMapError, type ErrorCode } from '../model/errors.ts';
import { errorText } from '../text/limits.ts';
import { writeJson, writeText } from '../text/terminal.ts';

export const EXIT_CODES: Record<ErrorCode | 'check_failed' | 'internal', number> = {
  invalid_argument: 1,
  invalid_settings: 1,
  unknown_symbol: 1,
  ambiguous_symbol: 1,
  no_control_flow: 1,
  path_overflow: 1,
  io: 1,
  out_of_memory: 1,
  internal: 1,
  database: 2,
  parse: 3,
  compiler: 3,
  annotation: 4,
  check_failed: 5,
  edit_conflict: 5,
  verification_failed: 5,
  policy_violation: 5,
  git: 6,
  cancelled: 130,
};

/** With the other fields of its error's class, such as `suggestions` or `problems`. */
interface Failure {
  code: keyof typeof EXIT_CODES;
  message: string;
}

/** Prints an error and returns its exit code. */
export function reportFailure(error: unknown, flags: { json: boolean; verbose: boolean }): number {
  // Commander ends `--help` and `--version` by throwing, after it has printed them.
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const failure = describeFailure(error);
  const message = error instanceof ChainMapError ? errorText(error, flags.verbose) : failure.message;
  if (flags.json) writeJson({ error: failure });
  else writeText(process.stderr, failure.code === 'cancelled' ? 'Cancelled.\n' : `error: ${message}\n`);
  if (flags.verbose) writeText(process.stderr, stackTraces(error));
  return EXIT_CODES[failure.code];
}

function describeFailure(error: unknown): Failure {
  if (error instanceof CommanderError) {
    const problem = error.code === 'commander.help' ? 'expected a command' : error.message.replace(/^error: /, '');
    return { code: 'invalid_argument', message: `${problem}\nRun with --help for usage.` };
  }
  if (!(error instanceof ChainMapError)) {
    const cause = error instanceof Error ? error.message : String(error);
    return { code: 'internal', message: `Unexpected failure: ${cause}\nRun with --verbose for a stack trace.` };
  }
  const { code, message } = error;
  const fields = Object.entries(error).filter(([name]) => name !== 'name');
  const cause = error instanceof AgentError && error.cause ? describeFailure(error.cause) : undefined;
  return Object.assign({ code, message }, cause, Object.fromEntries(fields), { message });
}

function stackTraces(error: unknown): string {
  const chain = new Set<Error>();
  for (let link = error; link instanceof Error && !chain.has(link); link = link.cause) chain.add(link);
  return [...chain].map((link) => `${link.stack ?? link.message}\n`).join('Caused by ');
}
