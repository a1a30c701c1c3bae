// Calling something outside the project: the call is recorded, and the functions given to it are taken to run.
import { NONE } from '../../model/flow-facts.ts';
import { LibraryCall, Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import { constantCell } from '../core/cells.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { LibraryValue } from '../core/values.ts';
import type { Value } from '../core/values.ts';
import { every } from './heap.ts';
import { invoke, invokeAll, passedCall } from './invoke.ts';

/** How far into the objects and arrays among a library's arguments functions are looked for. */
const MAX_HANDOVER_DEPTH = 2;
/** How many arguments a library is taken to pass to a function that does not list its parameters. */
const USUAL_ARGUMENTS = 3;

export function callLibrary(s: Solver, callee: LibraryValue, call: Call): void {
  const { site } = call;
  const wrapped = callee.path.kind === 'result' ? callee.path.call.wrapped : undefined;
  if (wrapped && site.first(callee)) invokeAll(s, wrapped, throughWrapper(call));
  if (call.kind === 'passed' || call.kind === 'link' || call.kind === 'access') return;
  if (callee.source === 'language' || callee.model) {
    site.mark(Mark.BuiltIn);
    if (callee.model && site.first(callee.model)) callee.model(call);
    return;
  }
  const isFirst = !site.library;
  const record = site.library ?? startLibraryCall(s, callee, call);
  const { receiver } = call;
  const isNewReceiver =
    receiver && 'kind' in receiver && receiver.kind !== 'library' && !record.receivers.includes(receiver);
  const isNewCallee = !record.callees.includes(callee);
  if (isNewReceiver) record.change({ ownReceivers: [...record.receivers, receiver] });
  if (isNewCallee) record.change({ ownCallees: [...record.callees, callee] });
  if (!isFirst && !isNewReceiver && !isNewCallee) return;
  // `styled(Button)` is called again before anything renders it.
  if (wrapped && record.result) s.net.connect(wrapped, record.wrapped ?? startWrapping(s, record));
  s.onLibraryCall?.(call, callee, record);
}

/** What a library returns when given a function is taken to be a wrapper that runs it, as `memo` and `debounce` do. */
function throughWrapper({ site, kind, args, receiver, result, construct }: Call): Call {
  const isLink = kind === 'call';
  // A template such as `styled(Box)` gives a component, and not what the functions in Box's template return.
  const to = site.fact.tagged ? undefined : result;
  return {
    site,
    kind: isLink ? 'link' : kind,
    via: isLink ? 'wrapper' : 'flow',
    args,
    receiver,
    result: to,
    construct,
  };
}

function startLibraryCall(s: Solver, callee: LibraryValue, { site, args, construct, result }: Call): LibraryCall {
  const record = s.keep(site, LibraryCall, new LibraryCall(site, construct));
  site.callLibrary(record, args);
  record.change({ ownCallees: [callee] });
  const made = s.keep(record, LibraryValue, new LibraryValue(s.task, { kind: 'result', call: record }, callee));
  record.change({ ownResult: made });
  s.net.add(result, made);
  if (site.fact.kind === 'decorate') return record;
  const keepsFunctions =
    result && !construct && (site.fact.receiver === NONE || callee.depth > 0) && isImported(callee);
  if (keepsFunctions && !s.program.libraryNames.returnsHandle.has(site.fact.name ?? site.fact.text))
    startWrapping(s, record);
  args.cells.forEach((cell, argument) => handOver(s, record, cell, argument, undefined, 0));
  for (const cell of args.spread ?? []) handOver(s, record, cell, args.cells.length, undefined, 0);
  return record;
}

function startWrapping(s: Solver, record: LibraryCall): Cell {
  const wrapped = s.net.cell(undefined, record);
  record.change({ ownWrapped: wrapped });
  return wrapped;
}

/** Whether it is a package's own function, or made by one, and not a method of some object such as a router. */
function isImported({ path }: LibraryValue): boolean {
  if (path.kind === 'member') return path.of.path.kind !== 'result' && isImported(path.of);
  return path.kind === 'import' || path.kind === 'result';
}

/** A library may run any function that it is given, with arguments of its own. */
function handOver(
  s: Solver,
  record: LibraryCall,
  cell: Cell | undefined,
  argument: number,
  property: string | undefined,
  depth: number,
): void {
  if (!cell || cell.isConstant) return;
  s.net.watch(cell, (value) => {
    if (value.kind === 'object') {
      const isLiteral =
        value.frame?.fn.unit === record.site.frame.fn.unit && (value.shape === 'object' || value.shape === 'array');
      if (!isLiteral || depth === MAX_HANDOVER_DEPTH || s.inTests) return;
      if (value.shape === 'array') return handOver(s, record, every(s, value), argument, property, depth + 1);
      for (const member of value.writtenFields)
        if (member.hides) handOver(s, record, member, argument, member.name, depth + 1);
      return;
    }
    if (!isRunnable(value)) return;
    if (depth === 0) s.net.add(record.wrapped, value);
    if (value.kind !== 'class') invoke(s, value, callFromLibrary(s, record, value, argument, property));
  });
}

function isRunnable(value: Value): boolean {
  if (value.kind === 'library') return value.path.kind === 'result' && value.path.call.wrapped !== undefined;
  return value.kind === 'closure' || value.kind === 'native' || value.kind === 'class';
}

function callFromLibrary(
  s: Solver,
  call: LibraryCall,
  fn: Value,
  argument: number,
  property: string | undefined,
): Call {
  const traits = fn.kind === 'closure' ? fn.fn.traits : undefined;
  const count = traits && !traits.rest && !traits.usesArguments ? traits.parameters : USUAL_ARGUMENTS;
  if (count === 0) return passedCall(call.site, [], undefined);
  // All the functions in one place get the same parameters.
  const made = call.site.memo(property === undefined ? argument : `${argument} ${property}`, (): Cell[] => []);
  for (let position = made.length; position < count; position++) {
    const path = { kind: 'parameter', call, argument, property, position } as const;
    made.push(constantCell(s.keep(call, position, new LibraryValue(s.task, path, call.result ?? s.globals))));
  }
  return passedCall(call.site, made.slice(0, count), undefined);
}
