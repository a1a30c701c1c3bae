// What the types that a project declares, or that Wrangler generates, say about a worker's bindings.
import { libraryMember } from '../../../flow/api.ts';
import type { FlowBuilder, Frame, Module, Value } from '../../../flow/api.ts';
import { OP, SUBJECT } from '../../../model/fact-fields.ts';
import { Op, TYPE_PREFIX } from '../../../model/flow-facts.ts';
import type { Var } from '../../../model/flow-facts.ts';
import { nameOfId } from '../../../model/symbols.ts';

export const KINDS = new Map<string, 'kv' | 'r2'>([
  ['KVNamespace', 'kv'],
  ['R2Bucket', 'r2'],
]);

/** The fields of the types that a module declares, with the variables that hold their types. */
export function typedFields({ fn }: Frame): { name: string; type: Var | undefined }[] {
  return fn.facts.facts.flatMap((fact) => {
    if (fact[OP] !== Op.Type) return [];
    const [, , , , names, types] = fact;
    return names.map((name, index) => ({ name, type: types[index] }));
  });
}

export function prepareTypes(flow: FlowBuilder): void {
  flow.onFile(({ path, isTest }) => {
    const module = !isTest && path.endsWith('worker-configuration.d.ts') ? flow.read.module(path) : undefined;
    if (!module) return;
    flow.whenSettled(() => {
      useRuntimeTypes(flow, module.frame);
      exportEnv(flow, module);
    });
  });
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
