import type { Call, Expression } from '../../../model/ordered-code.ts';
import { altered } from './altered.ts';
import { callMethod } from './built-ins.ts';
import { render } from './components.ts';
import { NEVER } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { copyFields, opposite, read, readKey } from './members.ts';
import { binary, concatenate, logical, typeOf } from './operators.ts';
import { awaited } from './promises.ts';
import { evaluateAll } from './statics.ts';
import { regularExpression } from './texts.ts';
import { because, computed, data, isNullish, list, NOTHING, object, plain, REST, unknown } from './values.ts';
import type { Obj, Scope, Val } from './values.ts';
import { bind, variable } from './variables.ts';

export function evaluate(m: Machine, scope: Scope, expression: Expression): Val {
  switch (expression.is) {
    case 'constant':
      return plain(expression.value);
    case 'regexp': {
      const end = expression.text.lastIndexOf('/');
      return regularExpression(expression.text.slice(1, end), expression.text.slice(end + 1));
    }
    case 'name':
      return variable(m, scope, expression.binding);
    case 'solved':
      return m.statics.valueOf(m.statics.solved(scope, expression.v), expression.text);
    case 'this':
      return m.statics.self(scope);
    case 'arguments':
      return scope.isLasting ? unknown('setting', 'arguments') : list(scope.args);
    case 'member': {
      const { key, optional } = expression;
      const holder = m.evaluate(scope, expression.of);
      if (key.is === 'constant') return read(m, holder, String(key.value), optional);
      return readKey(m, holder, m.evaluate(scope, key), optional);
    }
    case 'call':
      return evaluateCall(m, scope, expression);
    case 'function': {
      const fn = scope.fn.unit.functions[expression.fn];
      return fn ? { kind: 'function', fn, scope, fields: new Map() } : data();
    }
    case 'object':
      return evaluateObject(m, scope, expression);
    case 'array': {
      const { values, isWhole } = evaluateAll(m, scope, expression.items);
      // A list that outlasts requests and starts empty is filled by them.
      const isKnown = isWhole && !(m.quiet === 'variable' && values.length === 0 && m.stack.at(-1) !== scope.fn);
      return object({ items: values, fields: new Map(isKnown ? [] : [[REST, computed(values)]]) });
    }
    case 'template':
      return concatenate(m, evaluateAll(m, scope, expression.parts).values, true);
    case 'unary':
      return unary(m, expression.operator, m.evaluate(scope, expression.of));
    case 'binary': {
      const { operator, left, right } = expression;
      const first = m.evaluate(scope, left);
      if (operator === '&&' || operator === '||' || operator === '??')
        return logical(m, operator, first, () => m.evaluate(scope, right));
      return binary(m, operator, first, m.evaluate(scope, right));
    }
    case 'choice': {
      const test = m.test(m.evaluate(scope, expression.test));
      const arm = (side: Expression, cause: string | undefined) => () => because(m.evaluate(scope, side), cause);
      return m.branch(test, arm(expression.yes, test.ifYes), arm(expression.no, test.ifNo));
    }
    case 'assign': {
      const value = because(m.evaluate(scope, expression.value), m.isFaint ? undefined : m.cause);
      bind(m, scope, expression.to, value, false);
      return value;
    }
    case 'other':
      evaluateAll(m, scope, expression.parts);
      for (const site of expression.sites ?? []) m.coverage.call(scope.fn.facts.calls[site]);
      render(m, scope, expression.sites ?? []);
      return unknown('data', '', { isTruthy: (expression.sites?.length ?? 0) > 0 });
    default:
      return m.evaluate(scope, expression.of);
  }
}

function unary(m: Machine, operator: string, value: Val): Val {
  if (operator === '!') return m.boolean(opposite(m, m.test(value)));
  if (operator === 'await') return awaited(m, value);
  if (operator === 'typeof') return typeOf(m, value);
  return operator === 'void' ? NOTHING : binary(m, '-', plain(0), value);
}

function evaluateObject(m: Machine, scope: Scope, { parts, v }: Expression & { is: 'object' }): Val {
  const made = object();
  const { quiet } = m;
  const isShared = quiet === 'variable' && scope.isLasting;
  for (const { key, value } of parts) {
    if (!key) {
      copyFields(m, made, m.evaluate(scope, value), true);
      continue;
    }
    const name = m.evaluate(scope, key);
    const field = (): Val =>
      quiet ? m.statics.quietly(quiet, () => m.evaluate(scope, value)) : m.evaluate(scope, value);
    // Settings are large, and a request reads few of them.
    if (name.kind !== 'plain') made.fields.set(REST, computed([name, field()]));
    else if (isShared && isFlag(value) && m.flow.isAssigned(String(name.value)))
      made.fields.set(String(name.value), unknown('setting', String(name.value)));
    else made.fields.set(String(name.value), quiet && scope.isLasting ? field : field());
  }
  if (isShared) addLaterFields(m, made, scope, v, parts.length === 0);
  return made;
}

function isFlag(value: Expression): boolean {
  return value.is === 'constant' && (!value.value || value.value === true);
}

/** Other code may have added to an object that outlasts requests. */
function addLaterFields(m: Machine, made: Obj, scope: Scope, v: number, isEmpty: boolean): void {
  const [solved] = m.statics.solved(scope, v);
  if (made.fields.has(REST)) return;
  if (isEmpty) made.fields.set(REST, data());
  made.missing = (name) => {
    const later = solved && m.statics.fieldOf(solved, name, made);
    if (later) made.fields.set(name, later);
    return later;
  };
}

function evaluateCall(m: Machine, scope: Scope, { callee, args, site: number, optional }: Call): Val {
  const fact = scope.fn.facts.calls[number];
  const site = m.world.siteOf(scope, number);
  const construct = fact?.kind === 'new';
  const make = (work: (call: Invocation) => Val): Val => {
    const { values } = evaluateAll(m, scope, args);
    if (m.paths === NEVER) return NOTHING;
    const at = fact ? { file: scope.fn.unit.path, line: fact.line } : m.at;
    m.at = at;
    m.coverage.call(fact);
    const result = work({ m, args: values, site, text: fact?.text ?? '', construct });
    m.at = at;
    return m.see(result);
  };
  if (!callee) {
    const parent = m.statics.valueOf(fact ? m.statics.solved(scope, fact.callee) : [], 'super');
    return make((call) => m.invoke(parent, altered(call, { receiver: m.statics.self(scope) })));
  }
  if (callee.is !== 'member' || construct) {
    return m.each(m.evaluate(scope, callee), (it) =>
      optional && isNullish(it) ? it : make((call) => m.invoke(it, call)),
    );
  }
  const receivers = m.evaluate(scope, callee.of);
  const key = m.evaluate(scope, callee.key);
  // The arguments are evaluated once, whatever the receiver is, unless `?.` skips them.
  const skips = optional ? m.alternatives(receivers).filter(([, it]) => isNullish(it)) : [];
  const skipped = skips.reduce((all, [when]) => m.sets.or(all, when), NEVER);
  return m.branch(
    { yes: skipped },
    () => plain(undefined, skips[0]?.[1].cause),
    () =>
      make((call) => m.each(receivers, (receiver) => callMethod(receiver, key, altered(call, { receiver }), optional))),
  );
}
