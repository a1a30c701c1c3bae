// Reading solved values the way Nest reads its metadata: lists in order, and exports by name.
import type { ClassValue, FlowReader, Frame, LibraryCall, Value } from '../../../flow/api.ts';

export const NAME = 'nestjs';
/** The start of a path at any of Nest's packages. */
export const NEST = '<@nestjs/*>';

/** `Get` for `import { Get } from '@nestjs/common'`, and `NestFactory.create` for a member of an export. */
export function nestExport(value: Value | undefined): string | undefined {
  if (value?.kind !== 'library' || !value.package.startsWith('@nestjs/')) return undefined;
  const names: string[] = [];
  let { path } = value;
  for (; path.kind === 'member'; path = path.of.path) names.unshift(path.name);
  return path.kind === 'import' ? names.join('.') : undefined;
}

/** The call that made `value`, if it is a call of that export. */
export function madeBy(flow: FlowReader, value: Value | undefined, name: string): LibraryCall | undefined {
  if (value?.kind !== 'library' || value.path.kind !== 'result') return undefined;
  const { call } = value.path;
  return flow.callees(call).some((callee) => nestExport(callee) === name) ? call : undefined;
}

export function argumentsOf(flow: FlowReader, { args }: LibraryCall): Value[] {
  return [...args.cells, ...(args.spread ?? [])].flatMap((cell) => flow.elements(cell));
}

export function fieldOf(flow: FlowReader, values: Value[], name: string): Value[] {
  return values.flatMap((value) => (value.kind === 'library' ? [] : flow.elements(flow.field(value, name))));
}

/** A class, or that of an instance. */
export function classOf(value: Value): ClassValue | undefined {
  const owner = value.kind === 'object' ? value.owner : value;
  return owner?.kind === 'class' ? owner : undefined;
}

/** The frame that runs when Nest calls that method on the class's instance. */
export function frameOfMethod(flow: FlowReader, owner: ClassValue | undefined, name: string): Frame | undefined {
  const method = owner && flow.methods(owner).get(name);
  return method && flow.outsideFrame(method, owner);
}
