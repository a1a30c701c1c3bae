// What a server framework hands to the project's functions, where the call that registers them does not show it.
import { isArray, libraryValue } from '../../../flow/api.ts';
import type { Cell, Closure, FlowBuilder, LibraryCall } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Library } from '../../engine/library.ts';
import { shareFields } from './shared-fields.ts';

/** Applies the part of a library's `server` that adds flow. */
export function prepareServer(feedback: Feedback, { name, server }: Library): void {
  if (server?.registers) feedback.onCall(name, server.registers, (_, call) => handListedHandlers(feedback.flow, call));
  if (server?.shared) shareFields(feedback, name, server.shared, server.fields);
}

/** Runs a function that the framework finds by itself, with `argument` at `position`. */
export function handArgument(flow: FlowBuilder, closure: Closure, position: number, argument: Cell): void {
  const args = [...Array<undefined>(position).fill(undefined), argument];
  if (position < closure.fn.traits.parameters) flow.callFromOutside(closure, { args });
}

/** Has `call` run the functions in `cell`, and in its arrays, with a request and a response. */
export function handRequest(flow: FlowBuilder, call: LibraryCall, cell: Cell | undefined, property?: string): void {
  const { site, result = flow.globals } = call;
  const parameters = (): Cell[] =>
    [0, 1].map((position) =>
      flow.constant(libraryValue({ kind: 'parameter', call, argument: 0, property, position }, result)),
    );
  const seen = new Set<unknown>();
  const visit = (from: Cell | undefined): void =>
    flow.watchHolders(from, (holder) => {
      if (seen.has(holder) || holder.kind === 'class') return;
      seen.add(holder);
      if (isArray(holder)) return visit(flow.elements(holder));
      const isHanded = flow.read.targets(site).some(({ frame }) => frame.closure === holder);
      if (!isHanded) flow.callWith(site, holder, flow.memo(site, parameters, parameters));
    });
  visit(cell);
}

/** Flow follows only those lists of handlers that are written in the file that registers them. This adds the others. */
function handListedHandlers(flow: FlowBuilder, call: LibraryCall): void {
  for (const cell of [...call.args.cells, ...(call.args.spread ?? [])]) {
    flow.watchHolders(cell, (list) => {
      if (isArray(list) && list.frame?.fn.unit !== call.site.frame.fn.unit)
        handRequest(flow, call, flow.elements(list));
    });
  }
}
