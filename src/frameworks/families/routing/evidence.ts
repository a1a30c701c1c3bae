// Gathers the signs that a function checks who the client is. authentication.ts weighs them.
import type { FlowReader, Fn, Frame, LibraryCall, Site, Value } from '../../../flow/api.ts';
import type { Authentication } from '../../../model/behaviour.ts';
import { Load, OP } from '../../../model/fact-fields.ts';
import { Op, variable } from '../../../model/flow-facts.ts';
import type { AuthRule } from '../../../model/rules.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Project } from '../../engine/findings.ts';
import { RowsByName } from '../../engine/rows.ts';
import { GUARD_NAME, LENIENT_NAME } from './authentication.ts';
import type { Evidence, HandlerEvidence } from './authentication.ts';
import { middlewareName } from './labels.ts';

/** How many calls deep a middleware may make its check of the client. */
const MAX_DEPTH = 4;
const REFUSAL = /^(?:next|done|reject)$|\.(?:throw|assert)$/;
const IDENTITY_FIELD = /^(?:user|userId|currentUser|session|auth|authorization)$/;
/** Only something that is named as a guard is taken to read these for a client's credentials. */
const CREDENTIAL_FIELD = /^(?:token|accessToken|apiKey)$/;
const STRICT_FLAG = /strict|required/i;

/** `skips` tells the functions whose checks are not this one's. */
export function evidenceOf(file: FileScan, frame: Frame, skips?: (frame: Frame) => boolean): Evidence {
  const { flow } = file;
  const named = frame.closure ? flow.unwrapped(frame.closure) : frame;
  return {
    clone: frame.id,
    names: [named.fn.id, frame.fn.id].map(middlewareName).join(),
    check: findCheck(file, frame, skips),
    hasLenientFlag: hasLenientFlag(flow, frame),
    isToldOptional: isToldOptional(flow, frame),
    readsIdentity: readsIdentity(flow, frame),
    refuses: refuses(frame.fn),
    guards: guardsCalled(flow, frame),
  };
}

export function handlerEvidence(file: FileScan, values: readonly Value[]): HandlerEvidence {
  const closures = values.flatMap((value) => file.flow.closures(value));
  const inner = closures.map((closure) => file.flow.unwrapped(closure));
  const wrappers = file.handler(closures.filter((closure) => !inner.includes(closure)))?.frames ?? [];
  const frames = file.handler(closures)?.frames ?? [];
  const isInner = (frame: Frame): boolean => inner.some(({ fn }) => fn === frame.fn);
  return {
    clones: frames.map(({ id }) => id),
    wrappers: wrappers.map((frame) => evidenceOf(file, frame, isInner)),
    checks: frames.some((frame) => findCheck(file, frame)),
    guards: frames.flatMap((frame) => guardsCalled(file.flow, frame)),
  };
}

/** What the first library check among `values`, or reached from `frames`, says. */
export function authenticationOf(
  file: FileScan,
  values: readonly Value[],
  frames: Frame[],
): Authentication | undefined {
  return [
    ...values.map((value) => checkMadeBy(file, value)),
    ...frames.map((frame) => findCheck(file, frame)?.authentication),
  ].find(Boolean);
}

export function checkMadeBy(file: FileScan, value: Value): Authentication | undefined {
  const call = makerOf(value);
  if (!call) return undefined;
  // `jwt(options).unless(paths)` is the same check.
  const guards = file.flow
    .callees(call)
    .flatMap(({ path }) => (path.kind === 'member' && path.name === 'unless' ? path.of : []));
  return checkByRow(file, call) ?? guards.map((guard) => checkMadeBy(file, guard)).find(Boolean);
}

function authRows({ libraries }: Project): RowsByName<{ library: string; rule: AuthRule }> {
  return new RowsByName(libraries.flatMap(({ name, auth = [] }) => auth.map((rule) => ({ library: name, rule }))));
}

function checkByRow(file: FileScan, call: LibraryCall): Authentication | undefined {
  const rows = file.derived(authRows).for(file.flow.callees(call).map(memberName));
  const row = rows.findLast(({ library, rule }) => file.matchesAt(call, library, rule.call, rule).length > 0);
  return row?.rule.authentication;
}

function findCheck(file: FileScan, start: Frame, skips?: (frame: Frame) => boolean): Evidence['check'] {
  const { flow } = file;
  const reached = new Map<Frame, { depth: number; caughtIn?: number | undefined }>([[start, { depth: 0 }]]);
  for (const [frame, { depth, caughtIn: above }] of reached) {
    for (const site of flow.sites(frame)) {
      const caughtIn = site.fact.caught ? frame.id : above;
      const authentication = checkAt(file, site);
      if (authentication) return { authentication, caughtIn };
      for (const { kind, frame: next } of depth < MAX_DEPTH ? flow.targets(site) : []) {
        if (kind !== 'access' && !reached.has(next) && !skips?.(next))
          reached.set(next, { depth: depth + 1, caughtIn });
      }
    }
  }
  return undefined;
}

/** The site makes a check, or calls a middleware that was made elsewhere. */
function checkAt(file: FileScan, site: Site): Authentication | undefined {
  const call = file.flow.libraryCall(site);
  if (!call) return undefined;
  return (
    checkByRow(file, call) ??
    file.flow
      .callees(call)
      .map((callee) => checkMadeBy(file, callee))
      .find(Boolean)
  );
}

function guardsCalled(flow: FlowReader, caller: Frame): number[] {
  const callees = flow.sites(caller).flatMap((site) => flow.targets(site).filter(({ kind }) => kind === 'call'));
  return callees
    .filter(({ frame }) => GUARD_NAME.test(middlewareName(frame.fn.id)))
    .filter(({ frame }) => readsIdentity(flow, frame) || readsField(frame, CREDENTIAL_FIELD))
    .map(({ frame }) => frame.id);
}

function hasLenientFlag(flow: FlowReader, { closure }: Frame): boolean {
  const maker = closure && flow.unwrapped(closure).environment;
  if (!maker?.caller) return false;
  const site = flow.sites(maker.caller).find((it) => flow.targets(it).some(({ frame }) => frame === maker));
  const parameters = maker.fn.unit.facts.symbols[maker.fn.facts.symbol]?.contract?.parameters ?? [];
  return parameters.some(({ name }, position) => {
    const flag = site?.fact.flags?.[position];
    return flag === false ? STRICT_FLAG.test(name) : flag === true && LENIENT_NAME.test(name);
  });
}

function isToldOptional(flow: FlowReader, { closure }: Frame): boolean {
  const maker = closure?.environment;
  if (!maker?.closure) return false;
  const { slots, level } = maker.fn.facts;
  const given = Array.from({ length: slots }, (_, slot) => flow.variable(maker, variable(level, slot))).flat();
  const says = (name: string, text: string): boolean =>
    flow.texts(given.flatMap((options) => flow.field(options, name))).includes(text);
  return says('optional', 'true') || says('required', 'false');
}

function readsIdentity(flow: FlowReader, frame: Frame): boolean {
  return readsField(frame, IDENTITY_FIELD) || flow.sites(frame).some((site) => asksForIdentity(flow, site));
}

/** `request.isAuthenticated()`, or `request.get('Authorization')`. */
function asksForIdentity(flow: FlowReader, { fact, args }: Site): boolean {
  const [first] = flow.values(args.cells[0]);
  return fact.name === 'isAuthenticated' || (first?.kind === 'string' && first.text.toLowerCase() === 'authorization');
}

function readsField({ fn }: Frame, names: RegExp): boolean {
  return fn.facts.facts.some((fact) => fact[OP] === Op.Load && names.test(fact[Load.name]));
}

function refuses({ facts: { throws, calls }, children }: Fn): boolean {
  return (
    !!throws?.length || calls.some(({ text, args }) => args.length > 0 && REFUSAL.test(text)) || children.some(refuses)
  );
}
