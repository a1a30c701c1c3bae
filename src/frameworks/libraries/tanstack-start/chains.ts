// TanStack Start builds server functions, middleware and its older server routes by chains of calls.
import type { FlowReader, Value } from '../../../flow/api.ts';
import { chainOf, givenTo } from '../../engine/call-chains.ts';
import { memberName } from '../../engine/calls.ts';
import type { Slot } from '../../engine/sources.ts';

export const NAME = 'tanstack-start';
export const VALIDATORS = ['validator', 'inputValidator'];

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
