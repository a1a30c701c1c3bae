// Parses the access paths of rules. The language is described in model/rules.ts.
import { cached } from '../../model/collections.ts';
import { ChainMapError } from '../../model/errors.ts';
import { escapeRegExp } from '../../model/plain-text.ts';

export type Pattern = Pick<RegExp, 'test'>;

export type Step =
  | { kind: 'member'; pattern: Pattern; names: string[] | undefined }
  | { kind: 'result' }
  | { kind: 'instance' }
  | { kind: 'parameter'; property: string | undefined; position: number };

export type Root = { kind: 'import'; specifier: string; pattern: Pattern } | { kind: 'sort'; sort: string };

export interface ParsedPath {
  root: Root;
  steps: Step[];
}

const ROOT = /^(?:<([^<>\s]+)>|\$((?:@?[\w/-]+:)?[\w-]+))/;
const WILDCARD = /[*{]/;
const STEP = /\.\{([^{}]+)\}|\.([^.(){}#@\s]+)|(\(\))|(#)|@(?:([\w$]+):)?(\d+)/y;

/** A sort's full name is `library:sort`. */
export function qualify(library: string, sort: string): string {
  return sort.includes(':') ? sort : `${library}:${sort}`;
}

export function parseRoot(library: string, text: string): Root {
  const [start, specifier, sort = ''] = ROOT.exec(text) ?? [];
  if (!start) throw invalidRule(library, `the path "${text}" must start with <package> or $sort`);
  return specifier
    ? { kind: 'import', specifier, pattern: globPattern([specifier]) }
    : { kind: 'sort', sort: qualify(library, sort) };
}

/** By library and text. Several parts of the engine read each path, some of them for every file. */
const parsedPaths = new Map<string, Map<string, ParsedPath>>();

export function parsePath(library: string, text: string): ParsedPath {
  const known = parsedPaths.get(library)?.get(text);
  if (known) return known;
  const path = readPath(library, text);
  cached(parsedPaths, library, () => new Map()).set(text, path);
  return path;
}

function readPath(library: string, text: string): ParsedPath {
  const root = parseRoot(library, text);
  const steps: Step[] = [];
  for (let at = ROOT.exec(text)?.[0].length ?? 0; at < text.length; at = STEP.lastIndex) {
    STEP.lastIndex = at;
    const found = STEP.exec(text);
    if (!found) throw invalidRule(library, `the path "${text}" cannot be read from "${text.slice(at)}" on`);
    const step = toStep(found);
    if (step.kind === 'member' && step.names?.includes('')) {
      throw invalidRule(library, `the path "${text}" lacks a name in "${found[0]}"`);
    }
    steps.push(step);
  }
  return { root, steps };
}

function toStep([, list, name, call, instance, property, position]: RegExpExecArray): Step {
  if (call) return { kind: 'result' };
  if (instance) return { kind: 'instance' };
  if (position) return { kind: 'parameter', property, position: Number(position) };
  const names = (list ?? name ?? '').split(',').map((part) => part.trim());
  return { kind: 'member', pattern: globPattern(names), names: names.some((n) => n.includes('*')) ? undefined : names };
}

/** Matches any of `globs` whole, where `*` is any text and `{a,b}` is `a` or `b`. */
export function globPattern(globs: string[]): Pattern {
  const [only = ''] = globs;
  if (globs.length === 1 && !WILDCARD.test(only)) return { test: (text) => text === only };
  // There are thousands of rules, and compiling an expression for each would cost more than matching them.
  const plain = new Set(globs.filter((glob) => !WILDCARD.test(glob)));
  const wild = globs.filter((glob) => !plain.has(glob));
  let expression: RegExp | undefined;
  return { test: (text) => plain.has(text) || (wild.length > 0 && (expression ??= toRegExp(wild)).test(text)) };
}

function toRegExp(globs: string[]): RegExp {
  const escaped = globs.map((glob) => escapeRegExp(glob).replace(/(?:\\\*)+/g, '.*'));
  const pattern = escaped
    .join('|')
    .replace(/\\\{([^{}]*,[^{}]*)\\\}/g, (_, list: string) => `(?:${list.replaceAll(',', '|')})`);
  return new RegExp(`^(?:${pattern})$`, 's');
}

export function invalidRule(library: string, problem: string): ChainMapError {
  return new ChainMapError('invalid_settings', `In the rules for "${library}", ${problem}.`);
}

export function listOf<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}
