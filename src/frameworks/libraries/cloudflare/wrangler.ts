// What Wrangler's config and the types that it generates say about a worker.
import { posix } from 'node:path';
import { libraryExport, libraryMember } from '../../../flow/api.ts';
import type { FlowBuilder, Frame, Module, Value } from '../../../flow/api.ts';
import { OP, SUBJECT } from '../../../model/fact-fields.ts';
import { Op, TYPE_PREFIX } from '../../../model/flow-facts.ts';
import type { Var } from '../../../model/flow-facts.ts';
import type { ProjectInfo } from '../../../model/rules.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { Feedback } from '../../engine/feedback.ts';

export interface Binding {
  name: string;
  kind: 'kv' | 'r2';
  /** It holds for the files under this. */
  folder: string;
}

/** By the name of a config's list, or of a type. */
export const KINDS = new Map<string, Binding['kind']>([
  ['kv_namespaces', 'kv'],
  ['KVNamespace', 'kv'],
  ['r2_buckets', 'r2'],
  ['R2Bucket', 'r2'],
]);
/** In TOML and in JSON alike: the name of a list or a section, or that of a binding in it. */
const SETTING = /\b(\w+)["']?\s*(?:\]|[=:]\s*[[{])|\bbinding["']?\s*[=:]\s*["'](\w+)["']/g;
const HANDLERS = ['fetch', 'scheduled', 'queue', 'email'];

function configsOf({ documents }: ProjectInfo): { folder: string; text: string }[] {
  return [...documents]
    .filter(([path]) => posix.basename(path).startsWith('wrangler.') && !path.endsWith('.sql'))
    .map(([path, text]) => ({
      folder: path.replace(/[^/]*$/, ''),
      text: text.replaceAll(/^[ \t]*(?:#|\/\/).*/gm, ''),
    }));
}

export function configuredBindings(project: ProjectInfo): Binding[] {
  return configsOf(project).flatMap(({ folder, text }) => {
    let kind: Binding['kind'] | undefined;
    return [...text.matchAll(SETTING)].flatMap(([, list, name]) => {
      if (list !== undefined) kind = KINDS.get(list);
      return name !== undefined && kind !== undefined ? { name, kind, folder } : [];
    });
  });
}

/** The fields of the types that a module declares, with the variables that hold their types. */
export function typedFields({ fn }: Frame): { name: string; type: Var | undefined }[] {
  return fn.facts.facts.flatMap((fact) => {
    if (fact[OP] !== Op.Type) return [];
    const [, , , , names, types] = fact;
    return names.map((name, index) => ({ name, type: types[index] }));
  });
}

export function prepareWorkers({ flow, project }: Feedback): void {
  flow.whenSettled(() => {
    for (const { folder, text } of configsOf(project)) {
      const main = /\bmain["']?\s*[=:]\s*["']([^"']+)/.exec(text)?.[1];
      if (main !== undefined) giveEnvironment(flow, posix.join(folder, main));
    }
    for (const path of flow.read.files()) {
      const module = path.endsWith('worker-configuration.d.ts') ? flow.read.module(path) : undefined;
      if (!module) continue;
      useRuntimeTypes(flow, module.frame);
      exportEnv(flow, module);
    }
  });
}

/** The runtime hands `env` to the handlers of the main module. */
function giveEnvironment(flow: FlowBuilder, main: string): void {
  const exports = flow.read.module(main)?.exports;
  if (!exports) return;
  const env = flow.constant(libraryExport('cloudflare:workers', 'env'));
  for (const name of HANDLERS) {
    flow.watch(flow.option(flow.field(exports, 'default'), name), (handler) => {
      if (handler.kind === 'closure') flow.supply(handler, 1, env);
    });
  }
}

/** The generated file declares the runtime's types too, which would make them the project's own. */
function useRuntimeTypes(flow: FlowBuilder, frame: Frame): void {
  for (const { type } of typedFields(frame)) {
    const cell = type === undefined ? undefined : flow.variable(frame, type);
    const name = flow.read
      .values(cell)
      .map(typeName)
      .find((it) => KINDS.has(it) || it === 'D1Database');
    const runtime = name === undefined ? undefined : libraryMember(flow.globals, name);
    if (runtime) flow.add(cell, runtime);
  }
}

/** An ambient namespace exports its types without saying so. */
function exportEnv(flow: FlowBuilder, { frame, exports }: Module): void {
  const declared = frame.fn.facts.facts.flatMap((fact) =>
    fact[OP] === Op.Type ? flow.read.variable(frame, fact[SUBJECT]) : [],
  );
  const env = declared.find((type) => typeName(type) === 'Cloudflare.Env');
  flow.watchHolders(flow.field(exports, 'Cloudflare'), (namespace) => {
    if (env) flow.add(flow.defined(namespace, `${TYPE_PREFIX}Env`), env);
  });
}

function typeName(value: Value): string {
  return (value.kind === 'class' || value.kind === 'type') && value.id ? nameOfId(value.id).replace(/~.*/, '') : '';
}
