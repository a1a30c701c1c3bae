// The programs that a line of shell starts.
import { kindOfTool } from './known-tools.ts';

export interface Started {
  program: string;
  args: string[];
}

/** Whether the project depends on a package that may have this program. */
export type IsDependency = (program: string) => boolean;

const TOKEN = /[0-9]?[<>]+&?\s*[^\s;&|]*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|`[^`]*`|[^\s;&|()<>"'])+|[;&|()\n]/g;
const SEPARATOR = /^[;&|()\n]$/;
const ASSIGNMENT = /^\w+=/;
const INSTALLED = /(?:^|\/)node_modules\/(?:\.bin\/)?((?:@[^/]+\/)?[^/]+)(?:.*\/([^/.]+)[^/]*)?$/;
/** Options of launchers and package managers whose value is the next word. */
const TAKES_VALUE = /^(?:-[pwFC]|--(?:package|filter|workspace|prefix|cwd|dir))$/;
const MAX_NESTING = 4;

export function programsIn(line: string, isDependency: IsDependency, depth = 0): Started[] {
  const commands: string[][] = [[]];
  for (const token of depth < MAX_NESTING ? (line.match(TOKEN) ?? []) : []) {
    if (SEPARATOR.test(token)) commands.push([]);
    else if (!/^[0-9]?[<>]/.test(token)) commands.at(-1)?.push(unquote(token));
  }
  return commands.flatMap((words) => programsOf(words, isDependency, depth));
}

function unquote(token: string): string {
  return token.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, (_, double?: string, single?: string) =>
    double === undefined ? (single ?? '') : double.replaceAll('\\"', '"'),
  );
}

function programsOf(words: string[], isDependency: IsDependency, depth: number): Started[] {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [written = '', ...args] = start < 0 ? [] : words.slice(start);
  if (/\s/.test(written) && !/^[$`]/.test(written)) return programsIn(written, isDependency, depth + 1);
  const program = programName(written);
  if (program === undefined) return [];
  const next = (rest: string[]): Started[] => programsOf(withoutOptions(rest), isDependency, depth);
  const kind = kindOfTool(program);
  if (kind === 'launcher') return next(args);
  if (kind === 'wrapper') return wrapped(args, isDependency, depth);
  if (kind === 'manager') {
    const [first = '', ...rest] = withoutOptions(args);
    if (['exec', 'dlx', 'x'].includes(first)) return next(rest);
    const command = withoutOptions(first === 'run' ? rest : [first, ...rest]);
    // Anything else is a script of the manifest, a file, or a command of the manager's own.
    return program !== 'npm' && isDependency(command[0] ?? '') ? next(command) : [];
  }
  const [script = '', ...rest] = args.filter((arg) => !arg.startsWith('-'));
  return program === 'node' && INSTALLED.test(script) ? next([script, ...rest]) : [{ program, args }];
}

/** Undefined for a variable, and for a script of the project's own, which is read for the files that it names. */
function programName(written: string): string | undefined {
  const path = written.replaceAll('\\', '/');
  const [, installed, binary = ''] = INSTALLED.exec(path) ?? [];
  if (installed !== undefined) return kindOfTool(binary) === undefined ? installed : binary;
  return /^(?:@[\w.-]+\/)?\w[\w-]*(?:@.*)?$/.test(path) ? path.replace(/(.)@.*/, '$1') : undefined;
}

function withoutOptions(words: string[]): string[] {
  const start = words.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.test(words[at - 1] ?? ''));
  return start < 0 ? [] : words.slice(start);
}

/** A bare word may be an option's value, so it counts only after `--`, or as a dependency's program. */
function wrapped(args: string[], isDependency: IsDependency, depth: number): Started[] {
  const dashes = args.indexOf('--');
  if (dashes >= 0) return programsOf(args.slice(dashes + 1), isDependency, depth);
  const start = args.findIndex((arg) => isDependency(arg) || (kindOfTool(arg) ?? 'inert') !== 'inert');
  return [
    ...args.filter((arg) => /^\w.*\s/.test(arg)).flatMap((arg) => programsIn(arg, isDependency, depth + 1)),
    ...(start < 0 ? [] : programsOf(args.slice(start), isDependency, depth)),
  ];
}
