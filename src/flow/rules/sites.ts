// From a call as it is written to the values that it calls.
import type { RunVia } from '../../model/edges.ts';
import { GETTER_PREFIX, NONE } from '../../model/flow-facts.ts';
import type { CallFact, MemberHint, Var } from '../../model/flow-facts.ts';
import { callCollectionMethod } from '../built-ins/collections.ts';
import { callFunctionMethod } from '../built-ins/functions.ts';
import { modelPromiseMethod } from '../built-ins/promises.ts';
import { callStringMethod } from '../built-ins/strings.ts';
import { callOn, Mark, NO_ARGUMENTS, Site } from '../core/sites.ts';
import type { Frame } from '../core/frames.ts';
import type { Arguments, Call } from '../core/sites.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import type { Holder, Value } from '../core/values.ts';
import { every, field, inheritedMethods, mayHaveField, readable, unnamed, watchHolders } from './heap.ts';
import { family } from './hierarchy.ts';
import { implementersOf } from './instances.ts';
import { libraryMember } from './members.ts';
import { memberFits, receiverFits } from './hints.ts';
import { invoke, invokeAll } from './invoke.ts';
import { accessByKey } from './keys.ts';

export function addSite(s: Solver, frame: Frame, fact: CallFact): void {
  const receiver = s.cell(frame, fact.receiver);
  const byValue = fact.callee !== NONE || (fact.name === undefined && fact.key === undefined);
  const subject = byValue ? s.cell(frame, fact.callee) : receiver;
  const site = placeSite(s, frame, fact, subject);
  s.later(Wait.Hinted, s.steps.useChecker, site);
  const call = callAt(site, fact.fixed ? 'direct' : 'flow');
  if (byValue) return callValue(s, call, receiver);
  const { name, key = NONE } = fact;
  if (name === undefined) return callByKey(s, call, s.cell(frame, key));
  const hint = hintOf(site);
  if (modelPromiseMethod(s, call, name, hint)) return;
  s.net.watch(receiver, (value) => {
    if (!hint || receiverFits(value, name, hint)) callMethod(s, call, value, name);
  });
}

function placeSite(s: Solver, frame: Frame, fact: CallFact, subject: Cell | undefined): Site {
  const site = s.keep(frame, fact.text, new Site(s.task, frame));
  frame.addSite(site.place(fact, argumentsOf(s, frame, fact), s.cell(frame, fact.result), subject));
  return site;
}

export function callAt(site: Site, via: RunVia): Call {
  const { args, result, fact } = site;
  const kind = fact.kind === 'render' ? 'render' : 'call';
  return { site, kind, via, args, receiver: undefined, result, construct: fact.kind === 'new' };
}

export function hintOf({ fact, frame }: Site): MemberHint | undefined {
  return fact.hint === undefined ? undefined : (frame.fn.unit.facts.flow.hints[fact.hint] ?? undefined);
}

function argumentsOf(s: Solver, frame: Frame, { args, spreadAt }: CallFact): Arguments {
  if (args.length === 0) return NO_ARGUMENTS;
  const cells = s.cells(frame, args);
  return spreadAt === undefined ? { cells } : { cells: cells.slice(0, spreadAt), spread: cells.slice(spreadAt) };
}

/** `f()`, `super()` and `super.m()`. The last two run once for each `this`, so that each gets its own clone. */
function callValue(s: Solver, call: Call, receivers: Cell | undefined): void {
  const { subject } = call.site;
  if (!receivers) return invokeAll(s, subject, call);
  watchHolders(s, receivers, (receiver) => invokeAll(s, subject, callOn(call, receiver, 'direct')));
}

export function callMethod(s: Solver, call: Call, receiver: Value, name: string): void {
  if (receiver.kind === 'string') return callStringMethod(s, call, receiver, name);
  if (callFunctionMethod(s, call, receiver, name) || callCollectionMethod(s, call, receiver, name)) return;
  const withReceiver = callOn(call, receiver);
  if (receiver.kind === 'library') {
    const member = libraryMember(receiver, name);
    if (member) invoke(s, member, withReceiver);
    if (!mayHaveField(s, receiver, name)) return;
  }
  const members = readable(s, receiver, name);
  if (receiver.kind === 'object' && receiver.shape === 'instance') withReceiver.via = 'dispatch';
  const hint = hintOf(call.site);
  s.net.watch(members, (member) => {
    if (hint && !memberFits(member, receiver, name, hint)) return;
    if (members.saturated) call.site.mark(Mark.Saturated);
    invoke(s, member, withReceiver);
  });
  if (s.program.getters.has(name)) invokeAll(s, getterResult(s, call.site, receiver, name), withReceiver);
  if (receiver.kind === 'object' && receiver.standsFor && call.site.first(receiver)) {
    for (const implementer of implementersOf(s, family(receiver.standsFor))) {
      if (!hint || receiverFits(implementer, name, hint))
        callMethod(s, callOn(call, undefined, 'dispatch'), implementer, name);
    }
  }
}

function getterResult(s: Solver, site: Site, receiver: Holder, name: string): Cell {
  const result = s.net.cell();
  const call: Call = { site, kind: 'access', via: 'direct', args: NO_ARGUMENTS, receiver, result, construct: false };
  invokeAll(s, field(s, receiver, GETTER_PREFIX + name), call);
  return result;
}

function callByKey(s: Solver, call: Call, key: Cell | undefined): void {
  accessByKey(s, call.site.subject, key, {
    named(receiver, name) {
      callMethod(s, call, receiver, name);
      invokeAll(s, unnamed(s, receiver), callOn(call, receiver));
    },
    any(receiver) {
      for (const members of [every(s, receiver), ...inheritedMethods(s, receiver)])
        invokeAll(s, members, callOn(call, receiver));
    },
  });
}

function accessOn(site: Site, receiver: Holder): Call {
  return { site, kind: 'access', via: 'direct', args: site.args, receiver, result: site.result, construct: false };
}

/** A read or write of a name that some getter or setter has. `accessor` is that name with its prefix. */
export function addAccess(
  s: Solver,
  frame: Frame,
  object: Var,
  accessor: string,
  line: number,
  io: { args: Var[]; result: Var },
): void {
  const fact: CallFact = {
    kind: 'access',
    line,
    text: accessor,
    callee: NONE,
    receiver: object,
    args: io.args,
    result: io.result,
  };
  const site = placeSite(s, frame, fact, s.cell(frame, object));
  watchHolders(s, site.subject, (receiver) => {
    if (receiver.kind === 'library') return;
    invokeAll(s, field(s, receiver, accessor), accessOn(site, receiver));
  });
}
