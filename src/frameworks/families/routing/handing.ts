// What a server framework hands to the project's functions, where the call that registers them does not show it.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import { constantCell } from '../../../flow/core/propagation.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { isArray, LibraryValue } from '../../../flow/core/values.ts';
import type { Closure } from '../../../flow/core/values.ts';
import { sharedFrame } from '../../../flow/rules/cloning.ts';
import { every, watchThings } from '../../../flow/rules/heap.ts';
import { invoke, passedCall } from '../../../flow/rules/invoke.ts';
import { FIRST_PARAMETER_SLOT } from '../../../model/flow-facts.ts';

/** Runs `work` once modules are laid out and values have settled, before anything is guessed from types or names. */
export function whenSettled(s: Solver, work: () => void): void {
  s.waiting.keys.push({ key: s.net.cell(), whenUnknown: work });
}

/** A new value of the type that `specifier` exports as `name`, whether or not the project imports it. */
export function instanceOf(specifier: string, name: string): LibraryValue {
  const from = { source: 'package', package: specifier } as const;
  const module = new LibraryValue({ kind: 'import', specifier }, from);
  return new LibraryValue(
    { kind: 'instance', of: new LibraryValue({ kind: 'member', of: module, name }, from, 1) },
    from,
  );
}

/** Gives an argument to a function that the framework finds by itself. */
export function supply(s: Solver, closure: Closure, position: number, argument: Cell): void {
  if (position >= closure.fn.facts.parameters) return;
  s.net.connect(argument, s.slot(sharedFrame(s, closure), FIRST_PARAMETER_SLOT + position));
}

/** Has `call` run the functions in `cell`, and in its arrays, with a request and a response. */
export function handRequest(s: Solver, call: LibraryCall, cell: Cell | undefined, property?: string): void {
  const parameter = (position: number): Cell =>
    constantCell(
      new LibraryValue({ kind: 'parameter', call, argument: 0, property, position }, call.result ?? s.globals),
    );
  const seen = new Set<unknown>();
  const visit = (from: Cell | undefined): void =>
    watchThings(s, from, (thing) => {
      if (seen.has(thing) || thing.kind === 'class') return;
      seen.add(thing);
      if (isArray(thing)) return visit(every(s, thing));
      const isHanded = call.site.targets.some(({ frame }) => frame.closure === thing);
      if (!isHanded)
        invoke(
          s,
          thing,
          passedCall(
            call.site,
            call.site.memo(parameter, () => [0, 1].map(parameter)),
            undefined,
          ),
        );
    });
  visit(cell);
}

/** Flow follows only those lists of handlers that are written in the file that registers them. This adds the others. */
export function handListedHandlers(s: Solver, call: LibraryCall): void {
  for (const cell of [...call.args.cells, ...(call.args.spread ?? [])]) {
    watchThings(s, cell, (thing) => {
      if (isArray(thing) && thing.frame?.fn.unit !== call.site.frame.fn.unit) handRequest(s, call, every(s, thing));
    });
  }
}
