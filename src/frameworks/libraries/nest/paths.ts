// A route's full path: global prefix, URI version, module, controller, method.
import { HOLE } from '../../../flow/api.ts';
import type { Value } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { fieldOf, nestExport } from './values.ts';

/** A route as its decorators declare it, without prefix or version. */
export interface Declared {
  method: string;
  path: string;
  controller: string;
}

/** A path, a `{ path, method }` or a controller. */
export interface RoutePattern {
  paths: string[];
  methods: string[];
  controller?: string | undefined;
  coversBelow: boolean;
}

export interface Addressing {
  prefix?: { text: string; excluded: RoutePattern[] } | undefined;
  /** Only where the version is part of the path. */
  versioning?: { prefix: string; defaults: string[] } | undefined;
}

const PATTERN_PARTS = /\(\.\*\)|\*\w*|:\w+|[{}]|[^\w/-]/g;

/** With `coversBelow`, a plain path covers those under it. */
export function patternsOf(file: FileScan, values: Value[], coversBelow = false): RoutePattern[] {
  const { flow } = file;
  return values.map((value) => ({
    paths: flow.texts([value, ...fieldOf(flow, [value], 'path')]),
    methods: fieldOf(flow, [value], 'method').map((each) => nestExport(each)?.replace('RequestMethod.', '') ?? ''),
    controller: value.kind === 'class' ? file.idOf(value) : undefined,
    coversBelow: coversBelow && value.kind === 'string',
  }));
}

/** The neutral version is ''. */
export function versionsIn({ flow }: FileScan, values: Value[]): string[] {
  return [...flow.texts(values), ...(values.some((value) => nestExport(value) === 'VERSION_NEUTRAL') ? [''] : [])];
}

/** One for each version. `declared` are those of the method or the controller. */
export function fullPaths(
  { prefix, versioning }: Addressing,
  route: Declared,
  declared: string[] | undefined,
): string[] {
  const start = prefix && !matchesRoute(prefix.excluded, route) ? prefix.text : '';
  const segments = versioning ? (declared ?? versioning.defaults).map((it) => it && versioning.prefix + it) : [];
  return (segments.length > 0 ? segments : ['']).map((version) => joinPaths(start, version, route.path));
}

export function matchesRoute(patterns: RoutePattern[], route: Declared): boolean {
  return patterns.some(({ paths, methods, controller, coversBelow }) => {
    if (methods.length > 0 && !methods.includes(route.method) && !methods.includes('ALL')) return false;
    return (
      controller === route.controller || paths.some((it) => toRegExp(joinPaths(it), coversBelow)?.test(route.path))
    );
  });
}

function toRegExp(pattern: string, below: boolean): RegExp | undefined {
  if (pattern.includes(HOLE) || !/^[^{}]*(?:\{[^{}]*\}[^{}]*)*$/.test(pattern)) return undefined;
  const source = pattern.replaceAll(PATTERN_PARTS, (part) => {
    if (part === '{' || part === '}') return part === '{' ? '(?:' : ')?';
    if (part.length > 1 || part === '*') return part.startsWith(':') ? '[^/]+' : '.*';
    return `\\${part}`;
  });
  return new RegExp(below ? `^${source.replace(/\/$/, '')}(?:/|$)` : `^${source}$`);
}
