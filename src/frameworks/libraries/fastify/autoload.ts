// @fastify/autoload registers every file of a folder, under the names of the folders above it.
// https://github.com/fastify/fastify-autoload
import { posix } from 'node:path';
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { Module, Value } from '../../../flow/core/values.ts';
import { field } from '../../../flow/rules/heap.ts';
import { fieldNames, fieldValues } from '../../engine/objects.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { foldersOf } from './folders.ts';
import { register } from './scopes.ts';

const INDEX = /^index\.\w+$/i;
const HOOKS = /^[_.]?auto_?hooks\.\w+$/i;

export function autoload(s: Solver, call: LibraryCall): void {
  for (const options of call.args.cells[1]?.values ?? []) {
    if (options.kind !== 'object') continue;
    const file = (options.frame ?? call.site.frame).fn.unit.path;
    for (const folder of new Set(fieldValues(options, 'dir').flatMap((dir) => foldersOf(dir, file)))) {
      loadFolder(s, call, options, folder);
    }
  }
}

function loadFolder(s: Solver, call: LibraryCall, options: Value, folder: string): void {
  const isOn = (name: string): boolean => textOf([options], name) === 'true';
  const inside = folder === '.' ? '' : `${folder}/`;
  const files = [...s.modules].filter(([path]) => path.startsWith(inside) && !/\.d\.\w+$/.test(path));
  const named = (pattern: RegExp): string[] =>
    files.map(([path]) => path).filter((path) => pattern.test(posix.basename(path)));
  const indexed = new Set(named(INDEX).map((path) => posix.dirname(path)));
  const hookFiles = isOn('autoHooks') ? named(HOOKS).toSorted((a, b) => a.split('/').length - b.split('/').length) : [];
  const given = options.kind === 'object' ? field(s, options, 'options') : undefined;
  for (const [path, module] of files) {
    const [directory, name] = [posix.dirname(path), posix.basename(path)];
    const plugins = s.net.cell(module.exports);
    if (hookFiles.includes(path)) register(s, call, plugins, given, { prefix: '', hooks: [], hookFile: path });
    // A folder with an index file loads no other.
    const isSkipped = HOOKS.test(name) || (indexed.has(directory) && !INDEX.test(name));
    // `autoload` is only ever set to turn loading off.
    if (isSkipped || settingsOf(module).some((settings) => fieldNames(settings).includes('autoload'))) continue;
    const reaches = (hook: string): boolean =>
      posix.dirname(hook) === directory || (isOn('cascadeHooks') && path.startsWith(`${posix.dirname(hook)}/`));
    const hooks = hookFiles.filter(reaches).slice(isOn('overwriteHooks') ? -1 : 0);
    register(s, call, plugins, given, {
      prefix: prefixOf(module, options, posix.dirname(path.slice(inside.length))),
      hooks,
    });
  }
}

function prefixOf(module: Module, options: Value, directory: string): string {
  const settings = settingsOf(module);
  const folders = directory === '.' || textOf([options], 'dirNameRoutePrefix') === 'false' ? '' : directory;
  const base =
    textOf(fieldValues(options, 'options'), 'prefix') ??
    textOf(
      settings.flatMap((one) => fieldValues(one, 'autoConfig')),
      'prefix',
    );
  const prefix = textOf(settings, 'prefixOverride') ?? joinPaths(base ?? '', textOf(settings, 'autoPrefix') ?? folders);
  if (textOf([options], 'routeParams') !== 'true') return prefix;
  return prefix.includes('__') ? prefix.replaceAll('__', ':') : prefix.replaceAll('/_', '/:');
}

/** A file says how it is loaded in its exports, or in fields of its plugin. */
function settingsOf({ exports }: Module): Value[] {
  return [...fieldValues(exports, 'default'), exports];
}

function textOf(holders: readonly Value[], name: string): string | undefined {
  return holders.flatMap((holder) => fieldValues(holder, name)).find((value) => value.kind === 'string')?.text;
}
