// Middleware that is registered under a condition, as in `if (config.isPrivate) app.use(guard)`, runs only where that holds.
import type { Site } from '../../../flow/api.ts';
import type { Expression, OrderedFunction, Statement, Switch } from '../../../model/ordered-code.ts';
import { callNumber, siteAt } from '../../engine/ids.ts';
import { once } from './code-index.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';
import type { TaskStep } from './task.ts';
import type { Scope } from './values.ts';

/** The calls of one arm share one of these. */
interface Condition {
  test: Expression;
  holds: boolean;
}

export class Registrations {
  private readonly answers = new Map<Expression, When>();
  private readonly m: Machine;

  constructor(m: Machine) {
    this.m = m;
  }

  /** The paths on which the step is there. What the route itself is registered under is no condition. */
  whenRegistered({ usedAt, name }: TaskStep): When {
    const { flow, sets, task, world, statics } = this.m;
    let when = ALWAYS;
    for (const site of this.outwardsFrom(usedAt && siteAt(flow, ...usedAt))) {
      const { fn } = site.frame;
      const code = world.codeOf(fn)?.functions[fn.unit.functions.indexOf(fn)];
      const under = (call: number): Condition[] => (code && conditionsOf(code).get(call)) ?? [];
      for (const condition of under(callNumber(site))) {
        const isShared = task.servedAt?.some(([id, call]) => id === fn.id && under(call).includes(condition));
        const scope = isShared ? undefined : statics.scopeOf(site.frame);
        if (!scope) continue;
        this.m.at = { file: fn.unit.path, line: site.fact.line };
        const yes = this.answer(scope, condition.test, name);
        when = sets.and(when, condition.holds ? yes : sets.not(yes));
      }
    }
    return when;
  }

  /** A call, then the only call of the function that it is in, and so on. */
  private outwardsFrom(site: Site | undefined): Set<Site> {
    const sites = new Set(site ? [site] : []);
    for (const { frame } of sites) {
      const [caller, other] = this.m.flow.callers(frame);
      if (caller && !other) sites.add(caller);
    }
    return sites;
  }

  private answer(scope: Scope, test: Expression, name: string): When {
    const { m } = this;
    let yes = this.answers.get(test) ?? whenServing(test);
    if (yes === undefined) {
      const found = m.statics.quietly('argument', () => m.test(m.evaluate(scope, test)).yes);
      // No client has a say in it, so what looks like input is a setting.
      const isExact = m.sets.forSomeInput(found) === found;
      yes = isExact ? found : m.doubt(`${name} is registered only under a condition`);
    }
    this.answers.set(test, yes);
    return yes;
  }
}

/** The environment of a server that strangers can call is not `test`. */
function whenServing(test: Expression): When | undefined {
  if (test.is !== 'binary' || !/^[=!]==?$/.test(test.operator)) return undefined;
  const { left, right, operator } = test;
  const name = left.is === 'member' && left.key.is === 'constant' ? String(left.key.value) : '';
  if (!/env(?:ironment)?$/i.test(name) || right.is !== 'constant' || right.value !== 'test') return undefined;
  return operator.startsWith('!') ? ALWAYS : NEVER;
}

/** By the number of the call. */
const conditionsOf = once((fn: OrderedFunction): Map<number, Condition[]> => {
  const found = new Map<number, Condition[]>();
  const visit = (node: unknown, under: Condition[]): void => {
    if (typeof node !== 'object' || node === null) return;
    if (Array.isArray(node)) return visitInOrder(node as (Statement | Expression)[], under);
    const part = node as Statement | Expression;
    const arm = (body: unknown, test: Expression, holds: boolean): void => visit(body, [...under, { test, holds }]);
    if (part.is === 'if' || part.is === 'choice') {
      visit(part.test, under);
      arm(part.yes, part.test, true);
      arm(part.no, part.test, false);
    } else if (part.is === 'binary' && /^(?:&&|\|\|)$/.test(part.operator)) {
      visit(part.left, under);
      arm(part.right, part.left, part.operator === '&&');
    } else if (part.is === 'switch') {
      for (const [body, conditions] of armsOf(part)) visit(body, [...under, ...conditions]);
    } else {
      if (part.is === 'call' && under.length > 0) found.set(part.site, under);
      for (const child of Object.values(part)) visit(child, under);
    }
  };
  const visitInOrder = (parts: (Statement | Expression)[], outer: Condition[]): void => {
    let under = outer;
    for (const part of parts) {
      visit(part, under);
      if (part.is === 'if' && part.yes.at(-1)?.is === 'return') under = [...under, { test: part.test, holds: false }];
    }
  };
  visit(fn.body, []);
  return found;
});

/** Clauses without statements share the next one's. */
function armsOf({ on, clauses }: Switch): [Statement[], Condition[]][] {
  const groups: { test?: Expression; isDefault?: boolean; body: Statement[] }[] = [];
  for (const { test, body } of clauses) {
    const earlier = groups.at(-1)?.body.length === 0 ? groups.pop() : undefined;
    const own: Expression | undefined = test && { is: 'binary', operator: '===', left: on, right: test };
    const either: Expression | undefined =
      own && earlier?.test ? { is: 'binary', operator: '||', left: earlier.test, right: own } : own;
    groups.push(either && !earlier?.isDefault ? { test: either, body } : { isDefault: true, body });
  }
  const tests = groups.flatMap(({ test }) => test ?? []);
  return groups.map(({ test: own, body }) => [
    body,
    tests.slice(0, own ? tests.indexOf(own) + 1 : undefined).map((test) => ({ test, holds: test === own })),
  ]);
}
