// What every dependency injector does while the solver runs: it gives what is bound to a token to whoever asks for it.
import { FIRST_PARAMETER_SLOT, NONE, RESULT_SLOT, THIS_SLOT } from '../../../model/flow-facts.ts';
import type { Decorated } from '../../../model/flow-facts.ts';
import { NO_ARGUMENTS, Site } from '../../../flow/core/frames.ts';
import type { Frame } from '../../../flow/core/frames.ts';
import { constantCell } from '../../../flow/core/cells.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import type { ClassValue, Closure, Value } from '../../../flow/core/values.ts';
import { frameFor, sharedFrame } from '../../../flow/rules/cloning.ts';
import { libraryMember, unnamed, writable } from '../../../flow/rules/heap.ts';
import { sharedInstance } from '../../../flow/rules/invoke.ts';
import { callAt } from '../../../flow/rules/sites.ts';

export class Injector {
  private readonly s: Solver;
  private readonly bindings = new Map<Value, Cell>();

  constructor(s: Solver) {
    this.s = s;
  }

  /** Everything that is bound to `token`. */
  bound(token: Value): Cell {
    let cell = this.bindings.get(token);
    if (!cell) this.bindings.set(token, (cell = this.s.net.cell()));
    return cell;
  }

  bind(tokens: Cell | undefined, values: Cell | undefined): void {
    this.s.net.watch(tokens, (token) => this.s.net.connect(values, this.bound(token)));
  }

  /** What asking for any of `tokens` gives. A class that nothing is bound to gives its instances. */
  resolve(tokens: Cell | undefined): Cell {
    const { net, waiting } = this.s;
    const cell = net.cell();
    net.watch(tokens, (token) => {
      net.connect(this.bound(token), cell);
      const isType = token.kind === 'class' || (token.kind === 'library' && token.path.kind === 'member');
      if (isType) waiting.injected.push({ cell, type: constantCell(token) });
    });
    return cell;
  }

  instancesOf(classes: Cell | undefined): Cell {
    const cell = this.s.net.cell();
    this.s.net.watch(classes, (value) => {
      if (value.kind === 'class') this.s.net.add(cell, sharedInstance(this.s, value));
      const instance = value.kind === 'library' ? libraryMember(value, 'prototype') : undefined;
      if (instance) this.s.net.add(cell, instance);
    });
    return cell;
  }

  listOf(elements: Cell): Cell {
    const list = new ObjectValue('array');
    this.s.net.connect(elements, unnamed(this.s, list));
    return this.s.net.cell(list);
  }

  resultsOf(functions: Cell | undefined): Cell {
    const { s } = this;
    const cell = s.net.cell();
    s.net.watch(functions, (value) => {
      if (value.kind === 'closure') s.net.connect(s.slot(sharedFrame(s, value), RESULT_SLOT), cell);
    });
    return cell;
  }

  /** Gives `values` to the constructor parameter or the property that a decorator is applied to. */
  inject(frame: Frame, { class: owners, member, parameter }: Decorated, values: Cell): void {
    const { s } = this;
    s.net.watch(s.cell(frame, owners), (owner) => {
      if (owner.kind !== 'class') return;
      if (member === undefined && parameter !== undefined) this.supply(owner.construct, parameter, values);
      else if (member !== undefined && parameter === undefined)
        s.net.connect(values, writable(s, owner.prototype, member));
    });
  }

  supply(closure: Closure, position: number, values: Cell): void {
    const { s } = this;
    if (position >= closure.fn.facts.parameters) return;
    (closure.supplied ??= []).push([position, values]);
    for (const frame of s.framesOf.get(closure.fn) ?? []) {
      if (frame.closure === closure) s.net.connect(values, s.slot(frame, FIRST_PARAMETER_SLOT + position));
    }
  }

  /** Calls a method on a class's instance from outside, so that an inherited one has a frame for that class alone. */
  callFromOutside(owner: ClassValue, method: Closure): void {
    const { s } = this;
    const receiver = sharedInstance(s, owner);
    const fact = { kind: 'call', line: 0, text: '', callee: NONE, receiver: NONE, result: NONE } as const;
    const site = new Site(method.environment, { ...fact, args: [] }, NO_ARGUMENTS, undefined, undefined);
    s.net.add(s.slot(frameFor(s, method, { ...callAt(site, 'direct'), receiver }), THIS_SLOT), receiver);
  }
}
