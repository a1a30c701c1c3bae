import type { If, Loop, Statement, Switch, Try } from '../../../model/ordered-code.ts';
import { partsOf, prospectOf } from './code-index.ts';
import { NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';
import { itemsOf } from './members.ts';
import { equals } from './operators.ts';
import { handle } from './promises.ts';
import { because, causeOf, computed, isAbsent, NOTHING, plain } from './values.ts';
import type { Scope, Val } from './values.ts';
import { assign, bind } from './variables.ts';

/** A loop over more known elements than this is taken to be over unknown ones. */
const MAX_UNROLLED = 64;
const SIGN_IN_PAGE = /log[-_]?in|sign[-_]?in|unauthori[sz]ed|forbidden|denied/i;

export function execute(m: Machine, scope: Scope, statements: Statement[]): void {
  for (let index = 0; index < statements.length && m.paths !== NEVER; index++) {
    const statement = statements[index] as Statement;
    if ('at' in statement) m.at = { file: scope.fn.unit.path, line: scope.code.lines[statement.at] ?? 1 };
    if (statement.is === 'if') executeIf(m, scope, statement, () => statements.slice(index + 1));
    else executeOne(m, scope, statement);
  }
}

function executeOne(m: Machine, scope: Scope, statement: Exclude<Statement, If>): void {
  switch (statement.is) {
    case 'do':
      return void m.evaluate(scope, statement.value);
    case 'let':
      return bind(m, scope, statement.to, m.evaluate(scope, statement.value), true);
    case 'return': {
      const { at } = m;
      const value = m.evaluate(scope, statement.value);
      m.jumps.returns.push([m.paths, returned(m, value), at]);
      m.paths = NEVER;
      return;
    }
    case 'throw': {
      const { at } = m;
      const value = m.evaluate(scope, statement.value);
      m.at = at;
      return void m.raise(value);
    }
    case 'loop':
      return executeLoop(m, scope, statement);
    case 'switch':
      return landing(m, ['break '], () => executeSwitch(m, scope, statement));
    case 'try':
      return executeTry(m, scope, statement);
    case 'labelled':
      return landing(m, [`break ${statement.label}`], () => execute(m, scope, statement.body));
    default: {
      const key = `${statement.is} ${statement.label ?? ''}`;
      m.jumps.breaks.set(key, m.sets.or(m.jumps.breaks.get(key) ?? NEVER, m.paths));
      m.paths = NEVER;
    }
  }
}

/** What is returned for want of credentials says so to the caller. */
export function returned(m: Machine, value: Val): Val {
  if (m.cause === undefined) return value;
  return m.each(value, (it) => because(it, it.kind === 'object' && (it.answer ?? it.promise) ? m.firmCause : m.cause));
}

/** Does `work`, and takes back the paths that it leaves by these jumps. */
function landing(m: Machine, keys: string[], work: () => void): void {
  const { breaks } = m.jumps;
  const outer = keys.map((key) => breaks.get(key) ?? NEVER);
  for (const key of keys) breaks.delete(key);
  work();
  keys.forEach((key, index) => {
    m.paths = m.sets.or(m.paths, breaks.get(key) ?? NEVER);
    breaks.set(key, outer[index] ?? NEVER);
  });
}

function executeIf(m: Machine, scope: Scope, { test: condition, yes, no }: If, rest: () => Statement[]): void {
  const test = m.test(m.evaluate(scope, condition));
  // A refusal that signed-in clients get in their own way is not for want of credentials.
  const ifYes = sendsAway(scope, no) ? undefined : test.ifYes;
  const ifNo = sendsAway(scope, yes) ? undefined : test.ifNo;
  let lasting: [cause: string, isFaint: boolean] | undefined;
  const arm = (body: Statement[], other: Statement[], cause: string | undefined) => (): void => {
    if (cause !== undefined) markUnassigned(m, scope, other, cause);
    // A handler's redirect then finishes work that anyone may have done.
    if (cause !== undefined && m.endings.isAtWork && signsIn(scope, body, other.length > 0 ? other : rest()))
      m.isFaint = true;
    execute(m, scope, body);
    // What follows is the rest of this arm, if the other one leaves.
    if (cause !== undefined && m.paths !== NEVER && prospectOf(other).mayLeave)
      lasting = [cause, !prospectOf(other).leaves || isOtherWork(scope, other, rest())];
  };
  m.branch({ yes: test.yes, ifYes, ifNo }, arm(yes, no, ifYes), arm(no, yes, ifNo));
  if (lasting && (m.cause === undefined || m.isFaint)) [m.cause, m.isFaint] = lasting;
}

/** A variable that keeps its value because `skipped` does not run has it for want of credentials. */
function markUnassigned(m: Machine, scope: Scope, skipped: Statement[], cause: string): void {
  for (const binding of prospectOf(skipped).assigns) assign(m, scope, binding, (old) => because(old, cause));
  for (const name of prospectOf(skipped).stores) m.assigned.add(name);
}

/** Signed-in clients are redirected, and the others get work of their own done, as when they sign in. */
function isOtherWork(scope: Scope, signedIn: Statement[], rest: Statement[]): boolean {
  return endsInRedirect(scope, signedIn) && prospectOf(rest).waits;
}

/** The same in an arm of its own, as in an OAuth callback: it waits for work on some data, and is not sent to sign in. */
function signsIn(scope: Scope, body: Statement[], signedIn: Statement[]): boolean {
  if (!endsInRedirect(scope, signedIn) || !endsInRedirect(scope, body)) return false;
  const works = partsOf(body.slice(0, -1)).some(
    (it) =>
      it.is === 'unary' &&
      it.operator === 'await' &&
      it.of.is === 'call' &&
      it.of.args.some(({ is }) => is !== 'constant'),
  );
  return works && !asksToSignIn(scope, body);
}

function asksToSignIn(scope: Scope, body: Statement[]): boolean {
  const last = body.at(-1);
  if (last?.is === 'if') return asksToSignIn(scope, last.yes) && asksToSignIn(scope, last.no);
  return partsOf(last).some((it) => {
    if (it.is === 'name') return SIGN_IN_PAGE.test(scope.code.bindings[it.binding]?.name ?? '');
    return it.is === 'constant' && SIGN_IN_PAGE.test(String(it.value));
  });
}

function endsInRedirect(scope: Scope, body: Statement[]): boolean {
  const last = body.at(-1);
  return last?.is === 'if' ? endsInRedirect(scope, last.yes) && endsInRedirect(scope, last.no) : redirects(scope, last);
}

function sendsAway(scope: Scope, body: Statement[]): boolean {
  const { ending } = prospectOf(body);
  return ending?.is === 'throw' || redirects(scope, ending);
}

function redirects({ fn }: Scope, ending: Statement | undefined): boolean {
  return (
    ending !== undefined &&
    'value' in ending &&
    ending.value.is === 'call' &&
    /redirect/i.test(fn.facts.calls[ending.value.site]?.text ?? '')
  );
}

function executeSwitch(m: Machine, scope: Scope, { on, clauses }: Switch): void {
  const subject = m.evaluate(scope, on);
  const { cause, isFaint } = m;
  const starts = clauses.map(({ test }): When => {
    const yes = test ? m.test(equals(m, subject, m.evaluate(scope, test))).yes : NEVER;
    m.paths = m.sets.without(m.paths, yes);
    return yes;
  });
  const unmatched = m.paths;
  m.paths = NEVER;
  const why = causeOf(subject);
  if (why !== undefined) [m.cause, m.isFaint] = [why, false];
  clauses.forEach(({ test, body }, index) => {
    m.paths = m.sets.or(m.paths, test ? (starts[index] ?? NEVER) : unmatched);
    execute(m, scope, body);
  });
  [m.cause, m.isFaint] = [cause, isFaint];
  if (clauses.every(({ test }) => test)) m.paths = m.sets.or(m.paths, unmatched);
}

function executeLoop(m: Machine, scope: Scope, loop: Loop): void {
  const { each, test, update, body, label = ' ' } = loop;
  const round = (element?: Val): void => {
    if (each && element) bind(m, scope, each.to, element, false);
    landing(m, ['continue ', `continue ${label}`], () => execute(m, scope, body));
    if (update) m.evaluate(scope, update);
  };
  landing(m, ['break '], () => {
    const source = each && m.evaluate(scope, each.of);
    const items = each?.isKeys ? undefined : itemsOf(source);
    if (items && items.length <= MAX_UNROLLED) return [...items].forEach(round);
    if (isAbsent(source)) return;
    if (loop.testsLast) round();
    // One round stands for all, so what the rounds change is not known.
    for (const binding of prospectOf(body).assigns)
      assign(m, scope, binding, (old) => (isCounter(old) ? computed([]) : old));
    if (update?.is === 'assign' && update.to.is === 'name') assign(m, scope, update.to.binding, () => computed([]));
    if (source) m.branch({ yes: m.truthOf(computed([source])) }, () => round(computed([source])));
    else m.branch(m.test(test ? m.evaluate(scope, test) : plain(true)), () => round());
  });
}

/** A number, or a flag such as `isFirst`. One that starts false is still false if no round sets it. */
function isCounter(value: Val): boolean {
  return (
    value.kind === 'plain' && value.cause === undefined && (typeof value.value === 'number' || value.value === true)
  );
}

function executeTry(m: Machine, scope: Scope, statement: Try): void {
  if (statement.last.length === 0) return executeCatch(m, scope, statement);
  const start = m.paths;
  const [, thrown] = m.catching(() => executeCatch(m, scope, statement));
  const onward = m.paths;
  m.paths = start;
  const before = m.jumps.returns;
  m.jumps.returns = [];
  execute(m, scope, statement.last);
  // Whatever leaves by way of `finally` does not go on as it would have.
  const stay = m.paths;
  m.jumps.returns.push(
    ...before.map(([when, ...rest]): (typeof before)[number] => [
      m.sets.without(when, m.sets.without(start, stay)),
      ...rest,
    ]),
  );
  m.thrown.push(...thrown.map((it) => ({ ...it, when: m.sets.and(it.when, stay) })));
  m.paths = m.sets.and(onward, stay);
}

function executeCatch(m: Machine, scope: Scope, { body, handler }: Try): void {
  if (!handler) return execute(m, scope, body);
  const { attempt, cause, isFaint } = m;
  m.attempt = { hasFailed: false };
  const [, thrown] = m.catching(() => execute(m, scope, body));
  m.attempt = attempt;
  const [onward, after] = [m.paths, [m.cause, m.isFaint] as const];
  [m.cause, m.isFaint] = [cause, isFaint];
  const why = handle(m, thrown, (error, it) => {
    if (it !== undefined) markUnassigned(m, scope, body, it);
    bind(m, scope, handler.to, error, true);
    execute(m, scope, handler.body);
    return NOTHING;
  }).cause;
  // After the check that has thrown, signed-in clients may only have been sent away.
  const isLasting =
    why !== undefined && m.paths !== NEVER && prospectOf(body).mayLeave && !sendsAway(scope, body.slice(1));
  [m.cause, m.isFaint] = isLasting ? [why, !prospectOf(body).leaves] : after;
  m.paths = m.sets.or(m.paths, onward);
}
