// A promise stands for what it resolves to, so its methods act on any value at all.
import type { MemberHint } from '../../model/flow-facts.ts';
import { constantCell } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import { Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { argumentAt } from '../rules/arguments.ts';
import { field, watchHolders } from '../rules/heap.ts';
import { invokeAll, passedCall } from '../rules/invoke.ts';

/** Returns whether the site is `then`, `catch` or `finally` of a promise, and not a project's method of that name. */
export function modelPromiseMethod(s: Solver, call: Call, name: string, hint: MemberHint | undefined): boolean {
  if (name !== 'then' && name !== 'catch' && name !== 'finally') return false;
  if (hint && !hint.outside) return false;
  const { site, args, result } = call;
  site.mark(Mark.BuiltIn | Mark.Modelled);
  const [first, second] = args.cells;
  invokeAll(s, first, passedCall(site, name === 'then' ? [site.subject] : [], name === 'finally' ? undefined : result));
  invokeAll(s, second, passedCall(site, [], result));
  if (name !== 'then' || !first) s.net.connect(site.subject, result);
  // Without types, the receiver may also be the project's own thenable.
  if (!hint) {
    watchHolders(s, site.subject, (receiver) => {
      if (receiver.kind === 'object') invokeAll(s, field(s, receiver, name), { ...call, receiver });
    });
  }
  return true;
}

export function constructPromise(s: Solver, { site, args, result }: Call): void {
  site.mark(Mark.Modelled);
  const settle = (to: Cell | undefined) => (call: Call) => {
    if (call.kind === 'call') call.site.mark(Mark.BuiltIn);
    s.net.connect(to && argumentAt(s, call.args, 0), to);
  };
  const [resolve, reject] = [s.native(site, settle(result), [result]), s.native(site, settle(undefined), [])];
  invokeAll(s, args.cells[0], passedCall(site, [constantCell(resolve), constantCell(reject)], undefined));
}
