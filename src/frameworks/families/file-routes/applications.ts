// Finds a framework's applications in a project, and reads their settings.
import { posix } from 'node:path';
import type { FlowReader, Value } from '../../../flow/api.ts';
import { HOLE } from '../../../flow/api.ts';
import { isDeclaration, withoutExtension } from '../../../model/extensions.ts';
import { ObjectLiteral, OP } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Application, FileRouting } from './rows.ts';

/** The deepest come first. */
export function rootsOf(routing: FileRouting, project: ProjectInfo, paths: readonly string[]): string[] {
  const depending = [...project.manifests].filter(([, manifest]) => dependsOn(manifest, routing.packages));
  const roots = routing.roots?.(project) ?? [
    ...depending.map(([folder]) => folder),
    ...paths.filter((path) => isConfig(routing, path)).map(folderOf),
  ];
  return [...new Set(roots)].toSorted((a, b) => b.length - a.length);
}

export function applicationAt(root: string, routing: FileRouting, project: ProjectInfo, flow: FlowReader): Application {
  const paths = flow.files().filter((path) => !flow.unit(path)?.isTest && !isDeclaration(path));
  const configs = paths.filter((path) => isConfig(routing, path) && folderOf(path) === root);
  const setting = (name: string): Value[] => configs.flatMap((config) => settingIn(flow, config, name));
  return {
    root,
    project,
    flow,
    setting,
    text: (name) =>
      flow
        .texts(setting(name))
        .filter((text) => !text.includes(HOLE))
        .toSorted((a, b) => a.length - b.length)[0],
    filesIn(folder) {
      const prefix = prefixOf(root, folder);
      return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    },
  };
}

/** What the paths of the files under a folder start with. */
export function prefixOf(root: string, folder: string): string {
  const prefix = posix.join('.', root, folder, '/');
  return prefix === './' ? '' : prefix;
}

function dependsOn({ dependencies, devDependencies }: Record<string, unknown>, packages: string[]): boolean {
  return [dependencies, devDependencies].some(
    (list) => typeof list === 'object' && list !== null && packages.some((name) => name in list),
  );
}

function isConfig({ config }: FileRouting, path: string): boolean {
  return config?.test(withoutExtension(baseName(path))) ?? false;
}

function settingIn(flow: FlowReader, config: string, name: string): Value[] {
  const [first = '', ...rest] = name.split('.');
  const exported = exportedObjects(flow, config);
  // Where wrappers hide what is exported, any object in the file counts.
  let values = exported.length > 0 ? fieldOf(flow, exported, first) : literalFields(flow, config, first);
  for (const field of rest) values = fieldOf(flow, values, field);
  return values;
}

function fieldOf(flow: FlowReader, values: Value[], name: string): Value[] {
  return values.flatMap((value) => (value.kind === 'object' ? flow.field(value, name) : []));
}

/** Settings are exported as they are, through plugins' wrappers, or by a function. */
function exportedObjects(flow: FlowReader, config: string): Value[] {
  const values = new Set(flow.exported(config, 'default'));
  for (const value of values) {
    const inner = value.kind === 'closure' ? flow.results(value) : flow.values(makerOf(value)?.args.cells[0]);
    for (const each of inner) values.add(each);
  }
  return [...values].filter((value) => value.kind === 'object' && value.shape === 'object');
}

function literalFields(flow: FlowReader, config: string, name: string): Value[] {
  const frame = flow.module(config)?.frame;
  if (!frame) return [];
  return frame.fn.facts.facts.flatMap((fact) =>
    fact[OP] === Op.Object
      ? flow.variable(frame, fact[ObjectLiteral.values][fact[ObjectLiteral.names].indexOf(name)])
      : [],
  );
}
