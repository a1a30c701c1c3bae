// Values that a library builds by a chain of calls, such as `client.use(a).use(b).action(c)`.
import type { FlowReader, LibraryCall, Value } from '../../flow/api.ts';
import { makerOf, memberName } from './calls.ts';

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
