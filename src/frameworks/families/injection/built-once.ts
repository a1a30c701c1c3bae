// A package without rules that is given a function with no parameters is taken to hand back what that function builds,
// as `remember('db', () => new Client())` and `lazy(() => new Client()).value` do. Otherwise every write would be lost.
import type { FlowBuilder, LibraryCall, LibraryValue, SharedList, Value } from '../../../flow/api.ts';
import { TYPE_PREFIX } from '../../../model/flow-facts.ts';
import type { Feedback } from '../../engine/feedback.ts';

/** The fields and methods through which a lazy value is read. */
const FIELDS = ['value', 'instance'];
const GETTER = /^(?:get|getValue|getInstance|value|force)$/;
/** The methods of a cache or a container that do the same. Others return their object, or a handle. */
const BUILDER = /^(?:getOr[A-Z]|remember|memo|once|lazy|singleton)/;
/** The field in which a helper's result keeps what was built. No code can name it. */
const BUILT = `${TYPE_PREFIX}(built)`;

export function followBuiltValues(feedback: Feedback): void {
  const { flow } = feedback;
  const callsOf = (handle: LibraryValue): SharedList<true> => flow.shared(followBuiltValues, handle);
  flow.onLibraryCall(({ args, result }, callee, record) => {
    if (callee.source === 'host' || !result || feedback.hasRules(callee)) return;
    const { path } = callee;
    if (path.kind === 'result' && args.cells.length === 0) callsOf(callee).add(true);
    if (path.kind === 'member' && GETTER.test(path.name) && args.cells.length === 0 && path.of.path.kind === 'result')
      flow.connect(flow.field(path.of, BUILT), result);
    const handle = record.result;
    if (!handle || !isHelper(callee) || !flow.first(record.site, followBuiltValues)) return;
    watchBuilt(flow, record, (value) => {
      for (const name of [BUILT, ...FIELDS]) flow.add(flow.writable(handle, name), value);
      // What `once(build)` returns is a function that gives the value, which is followed as any wrapper is.
      flow.whenSettled(() => void (callsOf(handle).isEmpty && flow.add(result, value)));
    });
  });
  for (const name of FIELDS) flow.expectField(name);
}

function isHelper({ path }: LibraryValue): boolean {
  if (path.kind !== 'member') return path.kind === 'import';
  return path.of.path.kind === 'import' || BUILDER.test(path.name);
}

function watchBuilt(flow: FlowBuilder, { args }: LibraryCall, visit: (value: Value) => void): void {
  for (const cell of args.cells) {
    flow.watch(cell, (build) => {
      if (build.kind !== 'closure' || build.fn.traits.parameters > 0) return;
      flow.watch(flow.results(flow.constant(build)), (value) => {
        if (value.kind === 'library' || value.kind === 'object') visit(value);
      });
    });
  }
}
