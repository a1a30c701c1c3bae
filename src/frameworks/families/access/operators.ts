// What operators give.
import type { Value } from '../../../flow/api.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine, Test } from './machine.ts';
import { fieldOf, opposite } from './members.ts';
import { agreed } from './texts.ts';
import {
  because,
  computed,
  isAbsent,
  isCallable,
  isNullish,
  NOTHING,
  plain,
  REST,
  secretAmong,
  textOf,
  unknown,
} from './values.ts';
import type { Plain, Single, Unknown, Val } from './values.ts';

const ARITHMETIC: Record<string, (a: number, b: number) => number | boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

export function binary(m: Machine, operator: string, left: Val, right: Val): Val {
  if (operator === ',') return right;
  if (operator === '+') return concatenate(m, [left, right], false);
  if (/^[=!]==?$/.test(operator)) {
    const test = m.test(equals(m, left, right, operator.length === 2));
    return m.boolean(operator.startsWith('!') ? opposite(m, test) : test);
  }
  return m.each(left, (a) =>
    m.each(right, (b) => {
      if (operator === 'instanceof') return answer(m, isInstance(m, a, b), a.cause);
      if (operator === 'in') return hasField(m, b, a);
      const compute = ARITHMETIC[operator];
      if (compute && a.kind === 'plain' && b.kind === 'plain' && typeof a.value !== 'string')
        return plain(compute(Number(a.value), Number(b.value)), a.cause ?? b.cause);
      // A limit that is a setting still leaves it to the data.
      return computed([a, b].some((it) => it.kind === 'unknown' && it.origin !== 'setting') ? [] : [a, b]);
    }),
  );
}

function answer(m: Machine, yes: When, cause?: string): Val {
  return m.boolean({ yes, ifYes: cause, ifNo: cause });
}

export function equals(m: Machine, left: Val, right: Val, isLoose = false): Val {
  return m.each(left, (a) =>
    m.each(right, (b) => {
      const secret = secretAmong([a, b]);
      return secret ? plain(false, secret) : answer(m, whenEqual(m, a, b, isLoose), a.cause ?? b.cause);
    }),
  );
}

function whenEqual(m: Machine, a: Single, b: Single, isLoose: boolean): When {
  if (a.kind === 'plain' && b.kind === 'plain') {
    if (typeof a.value === 'string' && typeof b.value === 'string')
      return agreed(m, [a.value, b.value], ([x, y]) => x === y);
    return a.value === b.value || (isLoose && isNullish(a) && isNullish(b)) ? ALWAYS : NEVER;
  }
  if (a.kind !== 'plain' && b.kind !== 'plain' && a.fields === b.fields) return ALWAYS;
  if (a.kind !== 'unknown') return b.kind === 'unknown' ? whenEqual(m, b, a, isLoose) : NEVER;
  if (isAbsent(b)) return NEVER;
  if (b.kind === 'plain') return whenConstant(m, a, b);
  if (a.origin === 'blank') return NEVER;
  // The client can send whatever a setting is, unless that is a secret.
  const isOpen = a.origin === 'data' || (b.kind === 'unknown' && b.origin === 'data');
  const isUnseen = a.origin === 'unseen' || (b.kind === 'unknown' && b.origin === 'unseen');
  if (isUnseen && b.kind === 'unknown' && b.origin === 'unseen') return m.ask(b, a.fields);
  return isOpen && !isUnseen ? m.sets.ask('input') : m.ask(a, b.fields);
}

function whenConstant(m: Machine, value: Unknown, constant: Plain): When {
  const truthy = m.truthOf(value);
  if (isNullish(constant) || constant.value === false) return m.sets.not(truthy);
  if (constant.value === true) return truthy;
  if (value.origin === 'blank') return NEVER;
  const is = m.ask(value, constant.value);
  return constant.value ? m.sets.and(truthy, is) : m.sets.without(is, truthy);
}

function isInstance(m: Machine, value: Single, type: Single): When {
  if (value.kind === 'plain' || value.kind === 'function') return NEVER;
  if (value.kind === 'unknown') return m.ask(value, type.kind === 'plain' ? type : type.fields);
  const owner: Value | undefined = value.solved?.kind === 'object' ? value.solved.owner : value.solved;
  if (type.kind === 'object' && type.solved?.kind === 'class')
    return owner?.kind === 'class' && m.flow.lineage(owner).includes(type.solved) ? ALWAYS : NEVER;
  const name = type.kind === 'unknown' ? type.text : '';
  if (name.endsWith('Response')) return value.answer && !value.isError ? ALWAYS : NEVER;
  if (/(?:^|\.)Error$/.test(name) && value.isError) return ALWAYS;
  const isRedirect = value.answer?.kind === 'plain' && String(value.answer.value).startsWith('3');
  if (isRedirect && name.endsWith('Error')) return NEVER;
  if (name === 'Array' || name === 'Promise') return (name === 'Array' ? value.items : value.promise) ? ALWAYS : NEVER;
  const isLiteral = !value.solved && !value.missing && !value.isError && !value.answer && !value.fields.has(REST);
  return isLiteral ? NEVER : m.doubt(`depends on whether a value is a ${name || 'certain class'}`);
}

function hasField(m: Machine, holder: Single, key: Single): Val {
  if (isAbsent(key)) return plain(false, key.cause);
  if (key.kind !== 'plain') return computed([holder, key]);
  const name = String(key.value);
  if (holder.kind === 'object' && !holder.isRequest && holder.fields.has(name)) return plain(true, holder.cause);
  return m.boolean(opposite(m, nullish(m, m.see(fieldOf(m, holder, name)))));
}

export function nullish(m: Machine, value: Val): Test {
  return m.test(equals(m, value, NOTHING, true));
}

export function concatenate(m: Machine, parts: Val[], isText: boolean): Val {
  const [first, ...rest] = parts;
  if (parts.length > 2 && parts.filter(({ kind }) => kind === 'choice').length > 2)
    return computed(parts.filter(({ kind }) => kind !== 'choice'));
  return rest.reduce(
    (sum, part) =>
      m.each(sum, (a) =>
        m.each(part, (b) => {
          if (a.kind !== 'plain' || b.kind !== 'plain' || isAbsent(a) || isAbsent(b)) {
            const isTruthy = [a, b].some((it) =>
              it.kind === 'unknown'
                ? it.isTruthy
                : it.kind === 'plain' && typeof it.value === 'string' && it.value !== '',
            );
            return computed([a, b], { isTruthy, outline: outlineOf(a) + outlineOf(b) });
          }
          const isSum = !isText && typeof a.value === 'number' && typeof b.value === 'number';
          const value = isSum ? Number(a.value) + Number(b.value) : String(a.value) + String(b.value);
          return { ...plain(value), isRoute: a.isRoute ?? b.isRoute };
        }),
      ),
    first ?? plain(''),
  );
}

function outlineOf(part: Single): string {
  return (part.kind === 'unknown' ? part.outline : textOf(part)) ?? '*';
}

export function typeOf(m: Machine, value: Val): Val {
  return m.each(value, (it) => {
    if (it.kind === 'plain') return plain(typeof it.value, it.cause);
    if (it.kind !== 'unknown') return plain(isCallable(it) ? 'function' : 'object');
    if (it.text === 'window' || it.text === 'document') return plain('undefined');
    const type =
      it.fields.get(' type') ?? unknown(it.origin === 'blank' ? 'unseen' : it.origin, it.text, { isTruthy: true });
    it.fields.set(' type', type);
    return type;
  });
}

/** `a && b`, `a || b` and `a ?? b`. */
export function logical(m: Machine, operator: string, left: Val, right: () => Val): Val {
  const truthy = operator === '??' ? opposite(m, nullish(m, left)) : m.test(left);
  const goesOn = operator === '&&' ? truthy : opposite(m, truthy);
  let isToken = false;
  const second = (): Val => {
    const value = right();
    isToken = operator !== '&&' && left.kind === 'unknown' && left.mayBeToken === true && isAbsent(value);
    return goesOn.ifYes === undefined ? value : owedTo(m, value, goesOn.ifYes, operator === '&&');
  };
  let other: Val = NOTHING;
  const result = m.branch(
    goesOn,
    () => (other = second()),
    () => m.narrow(left),
  );
  // In `query.token || headers.authorization` both are credentials.
  return isToken ? other : result;
}

/** With credentials, `a || b` would have been truthy. So only where it is falsy is that for want of them. */
function owedTo(m: Machine, value: Val, cause: string, ifTruthy: boolean): Val {
  return m.each(value, (it) => {
    if (it.kind === 'unknown') {
      const truthy = m.truthOf(it);
      return m.either(ifTruthy ? truthy : m.sets.not(truthy), { ...it, cause: it.cause ?? cause }, it);
    }
    return it.kind === 'plain' && it.value === !ifTruthy ? it : because(it, cause);
  });
}
