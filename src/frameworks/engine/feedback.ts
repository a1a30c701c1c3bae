// Flow that a library causes, added while the solver runs: the `flows` rows, and built-in libraries' own hooks.
import { SolverBuilder } from '../../flow/api.ts';
import type { FlowBuilder } from '../../flow/api.ts';
import type { Call, LibraryCall } from '../../flow/core/frames.ts';
import type { Cell } from '../../flow/core/propagation.ts';
import type { Solver } from '../../flow/core/solver.ts';
import { ObjectValue } from '../../flow/core/values.ts';
import type { LibraryValue } from '../../flow/core/values.ts';
import { argumentAt } from '../../flow/rules/arguments.ts';
import { every, load, unnamed, watchThings } from '../../flow/rules/heap.ts';
import { invokeAll, passedCall, sharedInstance } from '../../flow/rules/invoke.ts';
import type { FlowRule, LibraryRules, ProjectInfo } from '../../model/rules.ts';
import { mayEndIn, memberName } from './calls.ts';
import type { Hit, Matcher } from './matcher.ts';
import { invalidRule, listOf, parsePath } from './paths.ts';
import type { ParsedPath } from './paths.ts';

/** `call` is one way in which `record`'s site reaches the library: it has the receiver, and the cell of the result. */
export type CallHook = (call: Call, record: LibraryCall, hit: Hit) => void;

interface Hook {
  path: ParsedPath;
  run: CallHook;
}

const FROM = /^(?:arg(\d+)(\.\.)?|receiver)((?:\.[^.|]+)*)$/;
const TO = /^(?:result(\[\])?|arg(\d+)@(\d+))$/;

export class Feedback {
  readonly flow: FlowBuilder;
  readonly project: ProjectInfo;
  readonly matcher: Matcher;
  /** The calls that some hook has run for. */
  readonly matched = new Set<LibraryCall>();
  private readonly s: Solver;
  private readonly byName = new Map<string, Hook[]>();
  private readonly hooks: Hook[] = [];

  constructor(solver: Solver, matcher: Matcher, project: ProjectInfo) {
    this.s = solver;
    this.flow = new SolverBuilder(solver);
    this.matcher = matcher;
    this.project = project;
    solver.onLibraryCall = (call, callee, record) => this.dispatch(call, callee, record);
  }

  /** Runs `run` for each call that matches, once for each site and receiver. Arguments may still be empty: watch them. */
  onCall(library: string, paths: string | string[], run: CallHook): void {
    for (const text of listOf(paths)) this.hooks.push({ path: parsePath(library, text), run });
    this.byName.clear();
  }

  /** Runs `run` for each callee of each library call, for a library whose calls no path describes. */
  onAnyCall(run: NonNullable<Solver['onLibraryCall']>): void {
    const earlier = this.s.onLibraryCall;
    this.s.onLibraryCall = (call, callee, record) => {
      earlier?.(call, callee, record);
      run(call, callee, record);
    };
  }

  addRows({ name, flows = [] }: LibraryRules): void {
    for (const rule of flows) {
      if (!FROM.test(rule.from)) throw invalidRule(name, `a flow cannot come from "${rule.from}"`);
      if (!TO.test(rule.to)) throw invalidRule(name, `a flow cannot go to "${rule.to}"`);
      this.onCall(name, rule.call, (call) => applyFlow(this.s, rule, call));
    }
  }

  private dispatch(call: Call, callee: LibraryValue, record: LibraryCall): void {
    this.matcher.forget();
    const { site, receiver } = call;
    const heir = receiver && 'kind' in receiver && receiver.kind !== 'library' ? receiver : undefined;
    for (const { path, run } of this.hooksFor(memberName(callee))) {
      const [hit] = this.matcher.match(callee, path);
      if (!hit) continue;
      this.matched.add(record);
      const done = site.memo(run, () => new Set<unknown>());
      if (done.has(heir)) continue;
      done.add(heir);
      run(call, record, hit);
    }
  }

  private hooksFor(name: string): Hook[] {
    let hooks = this.byName.get(name);
    if (!hooks) this.byName.set(name, (hooks = this.hooks.filter(({ path }) => mayEndIn(path, name))));
    return hooks;
  }
}

function applyFlow(s: Solver, rule: FlowRule, call: Call): void {
  const [, list, argument, parameter] = TO.exec(rule.to) ?? [];
  const values = s.net.cell();
  for (const from of sourceCells(s, rule.from, call)) convert(s, rule, call, from, values);
  if (argument !== undefined) {
    const cells = [...Array.from({ length: Number(parameter) }, () => undefined), values];
    invokeAll(s, argumentAt(s, call.args, Number(argument)), passedCall(call.site, cells, undefined));
  } else if (list) {
    const array = call.site.memo('list', () => new ObjectValue('array', call.site.frame));
    s.net.connect(values, unnamed(s, array));
    s.net.add(call.result, array);
  } else {
    s.net.connect(values, call.result);
  }
}

function sourceCells(s: Solver, source: string, { args, receiver }: Call): (Cell | undefined)[] {
  const [, position, range, fields = ''] = FROM.exec(source) ?? [];
  let cells: (Cell | undefined)[];
  if (position === undefined) cells = [receiver && 'kind' in receiver ? s.net.cell(receiver) : receiver];
  else cells = range ? args.cells.slice(Number(position)) : [argumentAt(s, args, Number(position))];
  for (const name of fields.split('.').slice(1)) {
    const next = s.net.cell();
    for (const cell of cells) {
      watchThings(s, cell, (thing) =>
        name === '*' ? s.net.connect(every(s, thing), next) : load(s, thing, name, next),
      );
    }
    cells = [next];
  }
  return cells;
}

function convert(s: Solver, { as }: FlowRule, { site }: Call, from: Cell | undefined, to: Cell): void {
  if (as === 'returned') return invokeAll(s, from, passedCall(site, [], to));
  if (as === undefined) return s.net.connect(from, to);
  watchThings(s, from, (thing) => {
    if (as === 'element') s.net.connect(every(s, thing), to);
    else if (thing.kind === 'class') s.net.add(to, sharedInstance(s, thing));
    else if (thing.kind === 'library') load(s, thing, 'prototype', to);
  });
}
