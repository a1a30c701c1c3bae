import vm from 'node:vm';
import { ChainMapError } from '../model/errors.ts';

const SECONDS_FOR_A_FILE = 2;

let sandbox: { script: vm.Script; context: vm.Context } | undefined;

export function matchingLines(pattern: RegExp, path: string, source: string): { line: number; text: string }[] {
  const found: { line: number; text: string }[] = [];
  const lines = source.split(/\r\n|[\n\r\u2028\u2029]/);
  const match = (): void => lines.forEach((text, index) => pattern.test(text) && found.push({ line: index + 1, text }));
  if (finishesWithin(SECONDS_FOR_A_FILE * 1000, match)) return found;
  throw slowPattern(`The pattern took more than ${SECONDS_FOR_A_FILE} s on ${path}.`);
}

/** A pattern can backtrack for years, deaf to Ctrl+C and to other requests. Only `vm` can interrupt that. */
export function finishesWithin(milliseconds: number, match: () => void): boolean {
  const { script, context } = (sandbox ??= { script: new vm.Script('match()'), context: vm.createContext() });
  context.match = match;
  try {
    script.runInContext(context, { timeout: milliseconds });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    context.match = undefined;
  }
}

export function slowPattern(problem: string): ChainMapError {
  return new ChainMapError('invalid_argument', `${problem} Avoid a repetition inside another, such as (a+)+.`);
}
