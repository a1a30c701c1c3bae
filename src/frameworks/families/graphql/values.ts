// Reading the solved values that schemas are put together from.
import type { FlowReader, LibraryCall, Value } from '../../../flow/api.ts';
import { isArray } from '../../../flow/api.ts';
import { OP, Spread, SUBJECT } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import { makerOf } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';

/** The options and keys that lead from a server to the resolvers of its schema. */
const LEADS_TO_RESOLVERS =
  /^(?:schemas?|subschemas|resolvers?|loaders|modules|types|query|mutation|subscription|rootValue|rootResolver|default|[A-Z].*)$/;
/** Enough for `() => [NonNull(List(Ref.implement(…)))]`. */
const MAX_TYPE_DEPTH = 8;

export function argumentsOf(flow: FlowReader, { args }: LibraryCall): Value[] {
  return [...args.cells, ...(args.spread ?? [])].flatMap((cell) => flow.elements(cell));
}

/** The objects among `values`, and those that the functions among them return. */
export function objectsIn(flow: FlowReader, values: readonly Value[]): Value[] {
  const all = values.flatMap((value) => (value.kind === 'closure' ? flow.results(value) : value));
  return flow.elements(all).filter(({ kind }) => kind === 'object');
}

export function optionOf(flow: FlowReader, holders: readonly Value[], name: string): Value[] {
  return holders.flatMap((holder) => (holder.kind === 'object' ? flow.field(holder, name) : []));
}

/** Each field with its values. A schema is often spread together from more parts than flow keeps for one object. */
export function entriesOf(flow: FlowReader, object: Value): [name: string, values: readonly Value[]][] {
  const entries = new Map<string, readonly Value[]>();
  for (const part of [...spreadInto(flow, object), object])
    for (const name of flow.fieldNames(part)) if (name !== 'constructor') entries.set(name, flow.field(part, name));
  return [...entries];
}

/** The objects, classes and libraries' values that `values` are built from. */
export function partsOf(flow: FlowReader, values: readonly Value[]): Set<Value> {
  const parts = new Set(values);
  for (const value of parts) for (const part of directParts(flow, value)) parts.add(part);
  return parts;
}

/** The ids of `partsOf`. A library's value goes by the call that made it. */
export function holdingsOf(file: FileScan, values: readonly Value[]): string[] {
  return [...partsOf(file.flow, values)].flatMap((part) => {
    const item = part.kind === 'object' || part.kind === 'class' ? part : makerOf(part);
    return item ? file.idOf(item) : [];
  });
}

/** The types that a reference stands for: a name, a class, a thunk, a list, or a library's type or wrapper. */
export function typeNames(flow: FlowReader, values: readonly Value[], depth = 0): string[] {
  if (depth === MAX_TYPE_DEPTH) return [];
  const names = flow.elements(values).flatMap((value): string[] => {
    if (value.kind === 'string') return [value.text];
    if (value.kind === 'class') return [value.name];
    if (value.kind === 'closure') return typeNames(flow, flow.results(value), depth + 1);
    const call = makerOf(value);
    return call ? typeMadeBy(flow, call, depth + 1) : [];
  });
  return [...new Set(names)];
}

/** The name of the type that a call defines, wraps or completes, and the members of a union. */
export function typeMadeBy(flow: FlowReader, call: LibraryCall, depth = 0): string[] {
  const options = argumentsOf(flow, call);
  const [first] = call.args.cells;
  const ownNames = flow.texts([...optionOf(flow, options, 'name'), ...optionOf(flow, options, 'variant')]);
  const named = ownNames.length > 0 ? ownNames : typeNames(flow, flow.values(first), depth);
  const completed = call.site.fact.name === 'implement' ? typeNames(flow, flow.values(call.site.subject), depth) : [];
  return [...named, ...completed, ...typeNames(flow, optionOf(flow, options, 'types'), depth)];
}

function directParts(flow: FlowReader, value: Value): readonly Value[] {
  if (isArray(value)) return flow.elements([value]);
  if (value.kind === 'closure') return flow.results(value);
  if (value.kind === 'object') {
    const fields = entriesOf(flow, value).filter(([name]) => value.shape === 'module' || LEADS_TO_RESOLVERS.test(name));
    return [...flow.parents(value), ...spreadInto(flow, value), ...fields.flatMap(([, values]) => values)];
  }
  if (value.kind !== 'library') return [];
  const { path } = value;
  if (path.kind === 'result') return [...argumentsOf(flow, path.call), ...flow.callees(path.call)];
  return path.kind === 'member' ? [path.of] : [];
}

function spreadInto(flow: FlowReader, object: Value): Value[] {
  const frame = object.kind === 'object' && flow.parents(object).length > 1 ? object.frame : undefined;
  if (!frame) return [];
  return frame.fn.facts.facts.flatMap((fact) =>
    fact[OP] === Op.Spread && flow.variable(frame, fact[SUBJECT]).includes(object)
      ? flow.variable(frame, fact[Spread.source])
      : [],
  );
}
