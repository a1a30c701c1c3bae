// What a server's `context` gives is handed to every resolver.
import type { Cell, FlowBuilder, Site, Value } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { handArgument } from '../routing/handing.ts';

/** In `(parent, args, context, info)`. */
export const CONTEXT_POSITION = 2;

export function contextCell(flow: FlowBuilder): Cell {
  return flow.slot('graphql', 'context');
}

/** `given` holds an object, or a function of `args` that returns one. */
export function addContext(flow: FlowBuilder, site: Site, given: Cell, args: Cell[] = []): void {
  const result = contextCell(flow);
  flow.watchHolders(given, (value) => {
    if (value.kind === 'object') flow.add(result, value);
    else flow.callWith(site, value, args, { result });
  });
}

export function handContext(flow: FlowBuilder, values: readonly Value[], position = CONTEXT_POSITION): void {
  for (const closure of values.flatMap((value) => flow.read.closures(value))) {
    // A wrapper passes on `...args`.
    const args = [...Array<undefined>(position).fill(undefined), contextCell(flow)];
    if (closure.fn.traits.rest) flow.callFromOutside(closure, { args });
    else handArgument(flow, closure, position, contextCell(flow));
  }
}

/** The same for functions that take one object, with the context as its field `context`. */
export function handResolverData(flow: FlowBuilder, values: readonly Value[]): void {
  const data = flow.object();
  flow.connect(contextCell(flow), flow.defined(data, 'context'));
  for (const closure of values.flatMap((value) => flow.read.closures(value)))
    handArgument(flow, closure, 0, flow.constant(data));
}

/** A parameter with this decorator gets the context, or the field of it that the decorator names. */
export function injectContext(feedback: Feedback, library: string, decorator: string): void {
  const { flow, flows } = feedback;
  feedback.onDecorator(library, decorator, (at) => {
    const [name] = flow.read.texts(at.record.args.cells[0]);
    const values = name === undefined ? contextCell(flow) : flow.option(contextCell(flow), name);
    flows.write(at, { start: { kind: 'decorated' }, steps: [] }, values);
  });
}
