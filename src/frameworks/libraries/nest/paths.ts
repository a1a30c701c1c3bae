// A route's full path: global prefix, URI version, module, controller, method.
import type { Value } from '../../../flow/core/values.ts';
import { HOLE } from '../../../flow/rules/strings.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { given } from './applications.ts';
import type { Application } from './applications.ts';
import { cellOf, fieldOf, nestExport, textsOf } from './values.ts';

/** A route as its decorators declare it, without prefix or version. */
export interface Declared {
  method: string;
  path: string;
}

const PATTERN_PARTS = /\(\.\*\)|\*\w*|:\w+|[{}]|[^\w/-]/g;

/** One for each version. `versions` are those that the method or the controller declares. */
export function fullPaths(application: Application, route: Declared, versions: Value[]): string[] {
  const excluded = fieldOf(given(application, 'setGlobalPrefix', 1), 'exclude');
  const isExcluded = excluded.some((pattern) => matchesRoute(pattern, route));
  const prefix = isExcluded ? '' : (textsOf(given(application, 'setGlobalPrefix', 0))[0] ?? '');
  return versionSegments(application, versions).map((version) => joinPaths(prefix, version, route.path));
}

function versionSegments(application: Application, declared: Value[]): string[] {
  if (!application.calls.has('enableVersioning')) return [''];
  const options = given(application, 'enableVersioning');
  if (fieldOf(options, 'type').some((type) => nestExport(type) !== 'VersioningType.URI')) return [''];
  // A prefix that is written but is no text is `false`.
  const prefix = options.some((each) => cellOf(each, 'prefix')) ? (textsOf(fieldOf(options, 'prefix'))[0] ?? '') : 'v';
  const versions = declared.length > 0 ? declared : fieldOf(options, 'defaultVersion');
  const segments = textsOf(versions).map((version) => prefix + version);
  const isNeutral = versions.some((version) => nestExport(version) === 'VERSION_NEUTRAL');
  return isNeutral || segments.length === 0 ? [...segments, ''] : segments;
}

/** Whether a path, or a `{ path, method }`, names the route. `below` lets a plain path cover the paths under it. */
export function matchesRoute(pattern: Value, { method, path }: Declared, below = false): boolean {
  const methods = fieldOf([pattern], 'method').map((each) => nestExport(each)?.replace('RequestMethod.', ''));
  if (methods.length > 0 && !methods.includes(method) && !methods.includes('ALL')) return false;
  return textsOf([pattern, ...fieldOf([pattern], 'path')]).some((text) =>
    toRegExp(joinPaths(text), below && pattern.kind === 'string')?.test(path),
  );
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
