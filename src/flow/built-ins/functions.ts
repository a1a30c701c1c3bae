// `call`, `apply` and `bind`.
import { Mark } from '../core/sites.ts';
import type { Call } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import type { Holder } from '../core/values.ts';
import { argumentAt, dropArguments } from '../rules/arguments.ts';
import { watchHolders } from '../rules/heap.ts';
import { invoke, invokeAll } from '../rules/invoke.ts';

/** Returns whether `fn.name(…)` is one of the three. */
export function callFunctionMethod(s: Solver, call: Call, fn: Holder, name: string): boolean {
  if (name !== 'call' && name !== 'apply' && name !== 'bind') return false;
  if (fn.kind === 'object' || fn.kind === 'type' || fn.ownField(name)?.written) return false;
  // A library's object may have a method of this name, as a socket has `bind`. Its functions are members.
  if (fn.kind === 'library' && fn.path.kind !== 'member' && !isWrapper(fn)) return false;
  if (fn.kind === 'library' && fn.members?.get(name)?.model) return false;
  const { site, args } = call;
  site.mark(Mark.Modelled);
  const self = argumentAt(s, args, 0);
  if (name === 'bind') {
    site.mark(Mark.BuiltIn);
    s.net.add(
      site.memo('bound', () => bind(s, call, self)),
      fn,
    );
  } else {
    const passed = site.memo(name, () =>
      name === 'call' ? dropArguments(args, 1) : { cells: [], spread: [argumentAt(s, args, 1)] },
    );
    invoke(s, fn, { ...call, args: passed, receiver: self });
  }
  return true;
}

function isWrapper(value: Holder): boolean {
  return value.kind === 'library' && value.path.kind === 'result' && (value.path.call.wrapped?.values.length ?? 0) > 0;
}

/** Makes the site's bound function, and returns the cell of the functions that it is bound to. */
function bind(s: Solver, { site, args, result }: Call, self: Cell | undefined): Cell {
  const targets = s.net.cell(undefined, site);
  const leading = args.cells.slice(1);
  const run = (later: Call): void => {
    const call = { ...later, args: { ...later.args, cells: [...leading, ...later.args.cells] }, via: 'flow' };
    const [only, another] = self?.values ?? [];
    // One known receiver keeps its own clone of the method.
    const receiver = only && only.kind !== 'string' && !another ? only : self;
    invokeAll(s, targets, { ...call, receiver });
    if (receiver !== self)
      watchHolders(s, self, (other) => void (other !== only && invokeAll(s, targets, { ...call, receiver: other })));
  };
  s.net.add(result, s.native(site, run, [self, leading], targets));
  return targets;
}
