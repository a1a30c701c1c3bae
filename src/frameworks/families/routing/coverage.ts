// Whether a middleware runs for a route.
import { isUnder, joinPaths, plainPaths } from './labels.ts';
import { ANY_PATH } from './router-rows.ts';
import type { UseRow } from './router-rows.ts';

export interface Request {
  method: string;
  /** Relative to the middleware's router. */
  path: string;
  /** See `Registered.base`. */
  base: string | undefined;
}

export function runsFor(use: UseRow, { method, path, base }: Request): 'yes' | 'no' | 'maybe' {
  const isForMethod = use.method === undefined || use.method === method;
  if (!isForMethod && method !== 'ALL') return 'no';
  if (base === ANY_PATH) return 'maybe';
  if (!plainPaths(use.path).some((own) => covers(use, own, path))) {
    const sometimes = typeof use.covers === 'object' && 'patterns' in use.covers ? use.covers.sometimes : undefined;
    return matchesAny(sometimes ?? [], path) ? 'maybe' : 'no';
  }
  // A parameter's own pattern, as in `:id{[0-9]+}`, may rule the route out.
  if (/:\w+(?:\(|\{(?!\/))/.test(use.path)) return 'maybe';
  return isForMethod && (use.base === undefined || use.base === base) ? 'yes' : 'maybe';
}

function covers({ covers: coverage }: UseRow, own: string, path: string): boolean {
  if (coverage === 'none') return false;
  if (coverage === 'under') return isUnder(path, own);
  if (coverage === 'exact') return matchesWhole(own, path);
  if ('parameter' in coverage) return [...path.matchAll(/:(\w+)/g)].some(([, name]) => name === coverage.parameter);
  if ('expression' in coverage) return matches(coverage.expression, path);
  return matchesAny(coverage.patterns, path);
}

export function matchesAny(patterns: string[], path: string): boolean {
  return patterns.some((pattern) => matches(`/^${sourceOf(pattern)}$/`, path));
}

/** A `*` at the end of the pattern is any number of segments. Anywhere else it is one. */
export function matchesWhole(pattern: string, path: string): boolean {
  const [wanted, segments] = [joinPaths(pattern).split('/'), joinPaths(path).split('/')];
  const [, stem] = /^(.*?)(?:\*\w*|\(\.\*\))$/.exec(wanted.at(-1) ?? '') ?? [];
  if (joinPaths(pattern) === '/') return joinPaths(path) === '/';
  if (stem === undefined) return wanted.length === segments.length && isUnder(path, pattern);
  return isUnder(path, wanted.slice(0, -1).join('/')) && (segments[wanted.length - 1] ?? '').startsWith(stem);
}

/** A pattern is in the syntax of path-to-regexp 6, which may hold regular expressions. */
function sourceOf(pattern: string): string {
  return pattern
    .replace(/\/:\w+\*/g, '(?:/.*)?')
    .replace(/\/:\w+\+/g, '/.+')
    .replace(/\/:\w+\?/g, '(?:/[^/]+)?')
    .replace(/\/:\w+(?=\()/g, '/')
    .replace(/\/:\w+/g, '/[^/]+');
}

/** `literal` is written as `/source/flags`. */
export function matches(literal: string, path: string): boolean {
  const end = literal.lastIndexOf('/');
  try {
    return new RegExp(literal.slice(1, end), literal.slice(end + 1)).test(joinPaths(path));
  } catch {
    // A framework refuses to start with such a pattern.
    return false;
  }
}
