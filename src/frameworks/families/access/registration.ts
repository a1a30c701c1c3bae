// Middleware that is registered under a condition, as in `if (config.isPrivate) app.use(guard)`, runs only where that holds.
import { perObject } from '../../../model/collections.ts';
import type { FlowReader, Site, Value } from '../../../flow/api.ts';
import type { Expression, OrderedFunction, Statement, Switch } from '../../../model/ordered-code.ts';
import { callNumber, siteAt } from '../../engine/ids.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import { choicesAt, mayChooseAt, pushesOf, whenGiven } from './given-steps.ts';
import type { Machine } from './machine.ts';
import type { TaskStep } from './task.ts';
import type { Scope, Val } from './values.ts';
import type { World } from './world.ts';

/** The calls of one arm share one of these. */
interface Condition {
  test: Expression;
  holds: boolean;
}

export class Registrations {
  private readonly answers = new Map<Expression, When>();
  private readonly choices = new Map<Site, Val[] | undefined>();
  private readonly m: Machine;
  /** The paths that take the steps which are extra. */
  private longerWay: When | undefined;

  constructor(m: Machine) {
    this.m = m;
  }

  /** The paths on which the step is there. */
  whenRegistered(step: TaskStep): When {
    const { sets, world } = this.m;
    const when = !step.usedAt || world.alwaysRegisters(step.usedAt) ? ALWAYS : this.whenCalled(step);
    return step.isExtra ? sets.and(when, (this.longerWay ??= sets.ask('input'))) : when;
  }

  private whenCalled(step: TaskStep): When {
    const { usedAt, name, runs } = step;
    const { m } = this;
    const { sets } = m;
    const site = usedAt && siteAt(m.flow, ...usedAt);
    if (!site) return ALWAYS;
    const made = [...outwardsFrom(m.flow, site)].reduce((all, it) => sets.and(all, this.whenMade(it, step)), ALWAYS);
    const values = runs.values.map((id) => m.find(id)).filter((it): it is Value => it !== undefined && 'kind' in it);
    const pushes = pushesOf(m, site, values).map((it) => this.whenMade(it, step));
    const given = pushes.length > 0 ? pushes.reduce((a, b) => sets.or(a, b)) : this.whenAmong(site, values, name);
    return sets.and(made, given);
  }

  /** What the route itself is registered under is no condition. */
  private whenMade(site: Site, { name, servedAt = this.m.task.servedAt }: TaskStep): When {
    const { sets, statics } = this.m;
    const { fn } = site.frame;
    const code = this.m.world.bodyOf(fn);
    const under = (call: number): Condition[] => (code && conditionsOf(code).get(call)) ?? [];
    let when = ALWAYS;
    for (const condition of under(callNumber(site))) {
      const isShared = servedAt?.some(([id, call]) => id === fn.id && under(call).includes(condition));
      const scope = isShared ? undefined : statics.scopeOf(site.frame);
      if (!scope) continue;
      this.m.at = { file: fn.unit.path, line: site.fact.line };
      const yes = this.answer(scope, condition.test, name);
      when = sets.and(when, condition.holds ? yes : sets.not(yes));
    }
    return when;
  }

  private whenAmong(site: Site, values: Value[], name: string): When {
    const { m } = this;
    const [code, scope] = [m.world.bodyOf(site.frame.fn), m.statics.scopeOf(site.frame)];
    m.at = { file: site.frame.fn.unit.path, line: site.fact.line };
    if (!this.choices.has(site)) this.choices.set(site, code && scope && choicesAt(m, scope, code, site));
    const given = this.choices.get(site);
    return given ? this.asSetting(whenGiven(m, given, values), name) : ALWAYS;
  }

  private answer(scope: Scope, test: Expression, name: string): When {
    const { m } = this;
    const evaluate = (): When => m.statics.quietly('argument', () => m.test(m.evaluate(scope, test)).yes);
    const yes = this.answers.get(test) ?? whenServing(test) ?? this.asSetting(evaluate(), name);
    this.answers.set(test, yes);
    return yes;
  }

  /** No client has a say in what is registered, so what looks like input is a setting. */
  private asSetting(when: When, name: string): When {
    const { m } = this;
    return m.sets.forSomeInput(when) === when ? when : m.doubt(`${name} is registered only under a condition`);
  }
}

/** Most calls are made under no condition, and their arguments hold no choice. */
export function isUnconditional(world: World, site: Site): boolean {
  const isConditional = (each: Site): boolean => {
    const code = world.bodyOf(each.frame.fn);
    return code !== undefined && conditionsOf(code).has(callNumber(each));
  };
  return (
    ![...outwardsFrom(world.flow, site)].some(isConditional) &&
    !mayChooseAt(world.flow, world.bodyOf(site.frame.fn), site)
  );
}

/** A call, then the only call of the function that it is in, and so on. */
function outwardsFrom(flow: FlowReader, site: Site): Set<Site> {
  const sites = new Set([site]);
  for (const { frame } of sites) {
    const [caller, other] = flow.callers(frame);
    if (caller && !other) sites.add(caller);
  }
  return sites;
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
const conditionsOf = perObject((fn: OrderedFunction): Map<number, Condition[]> => {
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
