// Finds mistakes in a library's rows before any is applied, so that a typo is an error and not a silent miss.
import type { LibraryRules } from '../../model/rules.ts';
import { invalidRule, parsePath, parseRoot, qualify } from './paths.ts';
import type { Root } from './paths.ts';
import { SOURCE, TEXT_WORD } from './sources.ts';

const PATH_KEYS = ['call', 'assign'];
const SOURCE_KEYS = ['handlers', 'values', 'on', 'payload'];
const TEXT_KEYS = ['name', 'method', 'label', 'trigger', 'target', 'operation', 'channel', 'key'];

function rowsOf({ sorts, routes, uses, auth, entries, effects, publishes, subscribes, flows }: LibraryRules): object[] {
  return [sorts, routes, uses, auth, entries, effects, publishes, subscribes, flows].flatMap(
    (rows): object[] => rows ?? [],
  );
}

function strings(row: object, keys: string[]): string[] {
  return keys.flatMap((key) => (row as Record<string, string | string[] | undefined>)[key] ?? []);
}

export function pathsOf(library: LibraryRules): string[] {
  return rowsOf(library).flatMap((row) => strings(row, 'sort' in row ? ['path'] : PATH_KEYS));
}

/** Where each of a library's paths starts. */
export function rootsOf(library: LibraryRules): Root[] {
  return pathsOf(library).map((text) => parseRoot(library.name, text));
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
    const sources = [
      ...strings(row, SOURCE_KEYS).flatMap((source) => source.split('|')),
      ...words.filter((word) => !TEXT_WORD.test(word)),
    ];
    const bad = sources.find((source) => !SOURCE.test(source));
    if (bad !== undefined) throw invalidRule(name, `"${bad}" is not a source such as arg0, arg1.name or receiver`);
    for (const [, pattern] of conditions) checkPattern(name, String(pattern));
  }
}

function checkPattern(library: string, pattern: string): void {
  try {
    RegExp(pattern);
  } catch {
    throw invalidRule(library, `"${pattern}" is not a regular expression`);
  }
}
