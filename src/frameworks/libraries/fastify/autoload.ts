// @fastify/autoload registers every file of a folder, under the names of the folders above it.
// https://github.com/fastify/fastify-autoload
import { posix } from 'node:path';
import type { FlowBuilder, FlowReader, LibraryCall, Module, Value } from '../../../flow/api.ts';
import { isDeclaration } from '../../../model/extensions.ts';
import { joinPaths } from '../../families/routing/labels.ts';
import { foldersOf } from '../../engine/folders.ts';
import type { Scopes } from './scopes.ts';

const INDEX = /^index\.\w+$/i;
const HOOKS = /^[_.]?auto_?hooks\.\w+$/i;

export function autoload(flow: FlowBuilder, scopes: Scopes, call: LibraryCall): void {
  const { read } = flow;
  for (const options of read.values(call.args.cells[1])) {
    if (options.kind !== 'object') continue;
    const file = (options.frame ?? call.site.frame).fn.unit.path;
    for (const folder of new Set(read.field(options, 'dir').flatMap((dir) => foldersOf(read, dir, file)))) {
      loadFolder(flow, scopes, call, options, folder);
    }
  }
}

function loadFolder(flow: FlowBuilder, scopes: Scopes, call: LibraryCall, options: Value, folder: string): void {
  const { read } = flow;
  const isOn = (name: string): boolean => textOf(read, [options], name) === 'true';
  const inside = folder === '.' ? '' : `${folder}/`;
  const files = read.files().filter((path) => path.startsWith(inside) && !isDeclaration(path));
  const named = (pattern: RegExp): string[] => files.filter((path) => pattern.test(posix.basename(path)));
  const indexed = new Set(named(INDEX).map((path) => posix.dirname(path)));
  const hookFiles = isOn('autoHooks') ? named(HOOKS).toSorted((a, b) => a.split('/').length - b.split('/').length) : [];
  const given = options.kind === 'object' ? flow.field(options, 'options') : undefined;
  for (const module of files.flatMap((path) => read.module(path) ?? [])) {
    const { path } = module.unit;
    const [directory, name] = [posix.dirname(path), posix.basename(path)];
    const plugins = flow.cell(module.exports);
    if (hookFiles.includes(path)) scopes.register(call, plugins, given, { prefix: '', hooks: [], hookFile: path });
    // A folder with an index file loads no other.
    const isSkipped = HOOKS.test(name) || (indexed.has(directory) && !INDEX.test(name));
    // `autoload` is only ever set to turn loading off.
    if (isSkipped || settingsOf(read, module).some((settings) => read.fieldNames(settings).includes('autoload')))
      continue;
    const reaches = (hook: string): boolean =>
      posix.dirname(hook) === directory || (isOn('cascadeHooks') && path.startsWith(`${posix.dirname(hook)}/`));
    const hooks = hookFiles.filter(reaches).slice(isOn('overwriteHooks') ? -1 : 0);
    scopes.register(call, plugins, given, {
      prefix: prefixOf(read, module, options, posix.dirname(path.slice(inside.length))),
      hooks,
    });
  }
}

function prefixOf(read: FlowReader, module: Module, options: Value, directory: string): string {
  const settings = settingsOf(read, module);
  const folders = directory === '.' || textOf(read, [options], 'dirNameRoutePrefix') === 'false' ? '' : directory;
  const configs = settings.flatMap((one) => read.field(one, 'autoConfig'));
  const base = textOf(read, read.field(options, 'options'), 'prefix') ?? textOf(read, configs, 'prefix');
  const prefix =
    textOf(read, settings, 'prefixOverride') ?? joinPaths(base ?? '', textOf(read, settings, 'autoPrefix') ?? folders);
  if (textOf(read, [options], 'routeParams') !== 'true') return prefix;
  return prefix.includes('__') ? prefix.replaceAll('__', ':') : prefix.replaceAll('/_', '/:');
}

/** A file says how it is loaded in its exports, or in fields of its plugin. */
function settingsOf(read: FlowReader, { exports }: Module): Value[] {
  return [...read.field(exports, 'default'), exports];
}

function textOf(read: FlowReader, holders: readonly Value[], name: string): string | undefined {
  return holders.flatMap((holder) => read.field(holder, name)).find((value) => value.kind === 'string')?.text;
}
