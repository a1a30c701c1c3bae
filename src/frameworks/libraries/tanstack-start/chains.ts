// TanStack Start builds server functions, middleware and its older server routes by chains of calls.
import type { FlowReader, LibraryCall, Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { Slot } from '../../engine/sources.ts';

export const NAME = 'tanstack-start';
export const VALIDATORS = ['validator', 'inputValidator'];

export interface Link {
  /** The method or the export that is called. Empty for the second call of `createFileRoute(id)(options)`. */
  name: string;
  call: LibraryCall;
  /** Its first argument. */
  given: readonly Value[];
}

/** The calls that made a value, the first one first. */
export function chainOf(flow: FlowReader, value: Value | undefined): Link[] {
  const links: Link[] = [];
  for (let call = makerOf(value); call && !links.some((link) => link.call === call);) {
    const [callee] = flow.callees(call);
    links.unshift({ name: callee ? memberName(callee) : '', call, given: flow.values(call.args.cells[0]) });
    call = makerOf(callee?.path.kind === 'member' ? callee.path.of : callee);
  }
  return links;
}

export function givenTo(chain: Link[], ...names: string[]): Value[] {
  return chain.flatMap(({ name, given }) => (names.includes(name) ? given : []));
}

/** What a list of middleware runs on the server. Each comes after those that it depends on, and once only. */
export function middlewareSteps(flow: FlowReader, list: readonly Value[], seen = new Set<Value>()): Slot[] {
  return flow.elements(list).flatMap((middleware) => {
    if (seen.has(middleware)) return [];
    seen.add(middleware);
    const chain = chainOf(flow, middleware);
    const own = chain[0]?.name === 'createMiddleware' ? givenTo(chain, 'server') : [middleware];
    return [...middlewareSteps(flow, givenTo(chain, 'middleware'), seen), ...(own.length > 0 ? [own] : [])];
  });
}

/** That field of the project's objects among `values`, or of those that its functions return. */
export function optionOf(flow: FlowReader, values: readonly Value[], name: string): Value[] {
  return made(flow, values).flatMap((value) => (value.kind === 'object' ? flow.field(value, name) : []));
}

function made(flow: FlowReader, values: readonly Value[]): Value[] {
  return values.flatMap((value) => (value.kind === 'closure' ? flow.results(value) : [value]));
}

/** The lists that `createStart` and `registerGlobalMiddleware` are given in a file. */
export function globalMiddleware(flow: FlowReader, path: string, kind: 'request' | 'function'): Value[] {
  return flow.libraryCalls(path).flatMap((call) => {
    const [callee] = flow.callees(call);
    if (!callee?.package.startsWith('@tanstack/')) return [];
    const [name, given] = [memberName(callee), flow.values(call.args.cells[0])];
    if (name === 'createStart') return optionOf(flow, given, `${kind}Middleware`);
    return name === 'registerGlobalMiddleware' && kind === 'function' ? optionOf(flow, given, 'middleware') : [];
  });
}
