// Finds mistakes in a library's rows before any is applied, so that a typo is an error and not a silent miss.
import type { FlowRule, LibraryRules } from '../../model/rules.ts';
import type { Library } from './library.ts';
import { globPattern, invalidRule, listOf, parsePath, parseRoot, qualify } from './paths.ts';
import type { Pattern, Root } from './paths.ts';
import { parseSource, withKeys } from './source-syntax.ts';
import type { Alternatives, ParsedSource, SourceStep } from './source-syntax.ts';
import { TEXT_WORD } from './sources.ts';

const PATH_KEYS = ['call', 'assign', 'read'];
const SOURCE_KEYS = ['handlers', 'values', 'on', 'payload', 'carries', 'needs'];
const CONVERSIONS = { returned: 'returned', instance: 'instance', element: 'elements' } as const;
const TEXT_KEYS = ['name', 'method', 'label', 'trigger', 'target', 'operation', 'channel', 'key'];

function rowsOf({ sorts, routes, uses, auth, entries, effects, publishes, subscribes, flows }: LibraryRules): object[] {
  return [sorts, routes, uses, auth, entries, effects, publishes, subscribes, flows].flatMap(
    (rows): object[] => rows ?? [],
  );
}

function strings(row: object, keys: string[]): string[] {
  return keys.flatMap((key) => (row as Record<string, string | string[] | undefined>)[key] ?? []);
}

export function pathsOf(library: Library | LibraryRules): string[] {
  const rows = [...rowsOf(library), ...(('access' in library && library.access?.calls) || [])];
  return rows.flatMap((row) => strings(row, 'sort' in row ? ['path'] : PATH_KEYS));
}

/** Where each of a library's paths starts. */
export function rootsOf(library: LibraryRules): Root[] {
  return pathsOf(library).map((text) => parseRoot(library.name, text));
}

/** Matches the packages and specifiers that a library covers. */
export function packagesOf(library: LibraryRules): Pattern {
  const roots = rootsOf(library).flatMap((root) => (root.kind === 'import' ? root.specifier : []));
  return globPattern([...roots, ...(library.packages ?? [])]);
}

export function checkRules(library: LibraryRules, all: LibraryRules[]): void {
  const { name } = library;
  const sorts = new Set(all.flatMap((other) => (other.sorts ?? []).map(({ sort }) => qualify(other.name, sort))));
  for (const { root } of [...pathsOf(library), ...(library.harmless ?? [])].map((text) => parsePath(name, text))) {
    if (root.kind === 'sort' && !sorts.has(root.sort)) throw invalidRule(name, `no sort is called "${root.sort}"`);
  }
  for (const row of rowsOf(library)) {
    const conditions = ['when', 'unless'].flatMap((key) =>
      Object.entries((row as Record<string, object | undefined>)[key] ?? {}),
    );
    const texts = [
      ...strings(row, 'sort' in row ? TEXT_KEYS : [...TEXT_KEYS, 'path']),
      ...conditions.map(([text]) => text),
    ];
    const words = texts.flatMap((text) =>
      [...text.matchAll(/\{([^{}]*)\}/g)].flatMap(([, inner = '']) => inner.split('|')),
    );
    const sources = [...strings(row, SOURCE_KEYS), ...words.filter((word) => !TEXT_WORD.test(word))];
    const bad = sources.find((source) => !parseSource(source)?.every(isSolvedSource));
    if (bad !== undefined) throw invalidRule(name, `"${bad}" is not a source such as arg0, arg1.name or receiver`);
    for (const [, pattern] of conditions) checkPattern(name, String(pattern));
  }
}

/** Whether it can be read after solving. The other forms belong to flows. */
function isSolvedSource({ start, steps }: ParsedSource): boolean {
  return start.kind !== 'slot' && start.kind !== 'each' && !steps.some(({ kind }) => /parameter|repeated/.test(kind));
}

export function parseFlow(
  library: string,
  rule: FlowRule,
): { each: Alternatives | undefined; from: Alternatives[]; to: ParsedSource } {
  const isReadable = ({ start, steps }: ParsedSource): boolean =>
    (start.kind !== 'each' || rule.each !== undefined) && !steps.some(({ kind }) => kind === 'parameter');
  const parse = (text: string, more: SourceStep[] = []): Alternatives => {
    const sources = parseSource(text);
    if (!sources || !withKeys(sources).every(isReadable))
      throw invalidRule(library, `a flow cannot come from "${text}"`);
    return sources.map(({ start, steps }) => ({ start, steps: [...steps, ...more] }));
  };
  const [to, other] = parseSource(rule.to) ?? [];
  const isKnown = to && withKeys([{ ...to, steps: to.steps.slice(0, -1) }]).every(isReadable);
  if (!isKnown || other || !isWritable(to)) throw invalidRule(library, `a flow cannot go to "${rule.to}"`);
  const conversion = rule.as ? [{ kind: CONVERSIONS[rule.as] }] : [];
  const each = rule.each === undefined ? undefined : parse(rule.each);
  return { each, from: listOf(rule.from).map((text) => parse(text, conversion)), to };
}

function isWritable({ start, steps }: ParsedSource): boolean {
  const last = steps.findLast(({ kind }) => kind !== 'elements');
  return last ? last.kind === 'field' || last.kind === 'parameter' : /^(?:result|slot|decorated)$/.test(start.kind);
}

function checkPattern(library: string, pattern: string): void {
  try {
    RegExp(pattern);
  } catch {
    throw invalidRule(library, `"${pattern}" is not a regular expression`);
  }
}
