// Reading and writing fields.
import { GETTER_PREFIX } from '../../../model/flow-facts.ts';
import { ALWAYS } from './conditions.ts';
import type { Machine, Test } from './machine.ts';
import { because, computed, data, isAbsent, isNullish, NOTHING, object, plain, REST, unknown } from './values.ts';
import type { Obj, Single, Unknown, Val } from './values.ts';

/** What is read from something so named is configuration, though it may come from a database. */
export const SETTINGS = /^(?:\w*(?:[cC]onfig(?:uration)?|[sS]ettings)(?:Service)?|env|\w+Env)$/;

/** The known parts of a computed name that make it a credential's, as in `album_${id}_token`. */
const CREDENTIAL = /token|session|jwt|secret|(?<!o)auth(?!or)/i;

/** Whether any part of `a.b.c` is so named. */
export function namesSettings(path: string): boolean {
  return /config|settings|env/i.test(path) && path.split('.').some((name) => SETTINGS.test(name));
}

/** `object.name`, as the code reads it. */
export function read(m: Machine, from: Val, name: string, isOptional = false): Val {
  return m.each(from, (holder) => {
    if (!isNullish(holder)) return m.see(m.narrow(fieldOf(m, holder, name)));
    if (isOptional) return plain(undefined, holder.cause);
    // Without a cause it is more likely that something was missed than that the code fails for everyone.
    return holder.cause === undefined
      ? data(name)
      : m.endings.crashes.raise(`reading ${name || 'a field'}`, holder.cause);
  });
}

export function readKey(m: Machine, from: Val, key: Val, isOptional = false): Val {
  return m.each(key, (it) => {
    if (isAbsent(it)) return plain(undefined, it.cause);
    if (it.kind === 'plain') return because(read(m, from, String(it.value), isOptional), it.cause);
    return m.each(from, (holder) => {
      if (isNullish(holder)) return read(m, holder, '', isOptional);
      if (holder.kind !== 'object' || !holder.isRequest || it.kind !== 'unknown') return computed([holder, it]);
      // A header or a cookie whose name is a setting is a credential.
      if (it.origin === 'setting') return read(m, holder, '');
      const { outline = '' } = it;
      return CREDENTIAL.test(outline) && !holder.isInert ? read(m, holder, outline) : computed([holder, it]);
    });
  });
}

/** It neither throws nor counts as looking at credentials. */
export function fieldOf(m: Machine, holder: Single, name: string): Val {
  switch (holder.kind) {
    case 'plain': {
      const { value, cause } = holder;
      return typeof value === 'string' && name === 'length' ? plain(value.length, cause) : plain(undefined, cause);
    }
    case 'unknown':
      return holder.fields.get(name) ?? remember(holder, name, unknownField(m, holder, name));
    case 'function':
      return (
        holder.fields.get(name) ?? (holder.closure && m.statics.fieldOf(holder.closure, name, holder)) ?? data(name)
      );
    default:
      return because(objectField(m, holder, name), holder.isError || holder.isRequest ? undefined : holder.cause);
  }
}

function remember(holder: Unknown | Obj, name: string, value: Val): Val {
  holder.fields.set(name, value);
  return value;
}

function unknownField(m: Machine, holder: Unknown, name: string): Val {
  const { origin, cause } = holder;
  if (origin === 'blank' && /^(?:\d+|length|size|rowCount)$/.test(name))
    return plain(/^\d/.test(name) ? undefined : 0, cause);
  const text = holder.text === '' ? name : `${lastTwo(holder.text)}.${name}`;
  const members = holder.libraries?.flatMap((it) => m.flow.field(it, name)) ?? [];
  const own = origin === 'data' && SETTINGS.test(name) && !holder.isInput ? 'setting' : origin;
  if (members.length > 0 && origin !== 'blank') return m.statics.valueOf(members, text, own);
  return unknown(own, text, { cause: origin === 'blank' ? cause : undefined, isInput: holder.isInput });
}

function lastTwo(path: string): string {
  return path.slice(path.lastIndexOf('.', path.lastIndexOf('.') - 1) + 1);
}

function objectField(m: Machine, holder: Obj, name: string): Val {
  const own = holder.fields.get(name);
  if (own) return typeof own === 'function' ? remember(holder, name, own()) : own;
  const rest = holder.fields.get(REST) as Single | undefined;
  const { items } = holder;
  if (items && !rest && /^(?:length|size)$/.test(name)) return plain(items.length);
  if (items && !rest && /^\d+$/.test(name)) return items[Number(name)] ?? NOTHING;
  const getter = holder.fields.get(GETTER_PREFIX + name);
  if (getter)
    return m.invoke(typeof getter === 'function' ? getter() : getter, { args: [], receiver: holder, text: name });
  return holder.missing?.(name) ?? (rest ? fieldOf(m, rest, name) : NOTHING);
}

export function write(m: Machine, to: Val, name: string, value: Val): void {
  m.each(to, (holder) => {
    if (holder.kind === 'plain') return read(m, holder, name);
    if (holder.kind === 'object' && holder.intercept?.(name, value)) return NOTHING;
    // Later steps have already run by the time that one which has passed the request on goes on.
    const when = m.quiet ? ALWAYS : holder.kind === 'object' && holder.isRequest ? m.endings.open : m.paths;
    holder.fields.set(name, when === ALWAYS ? value : m.either(when, value, fieldOf(m, holder, name)));
    return NOTHING;
  });
}

/** Code that is not followed may add to it. */
export function expose(value: Val): void {
  if (value.kind === 'object' && !value.missing && !value.fields.has(REST)) value.fields.set(REST, data());
}

/** Copies the fields of `from`, as spreading and `Object.assign` do. `isNew` says that no other path sees `to` yet. */
export function copyFields(m: Machine, to: Obj, from: Val, isNew: boolean): void {
  const among = m.alternatives(from);
  m.each(from, (source) => {
    if (source.kind === 'plain' || source.kind === 'function') return NOTHING;
    if (source.kind === 'unknown' || source.missing) {
      inherit(m, to, source, isNew);
      if (source.kind === 'unknown') return NOTHING;
    }
    for (const name of new Set([...source.fields.keys(), ...(source.names ?? [])])) {
      if (name === REST) inherit(m, to, source.fields.get(REST) as Single, isNew);
      else if (isNew && among.length === 1)
        to.fields.set(
          name,
          (source.cause === undefined && source.fields.get(name)) || (() => fieldOf(m, source, name)),
        );
      else write(m, to, name, fieldOf(m, source, name));
    }
    return NOTHING;
  });
}

/** What has fields that cannot be listed. A setting may override any that is there already. */
function inherit(m: Machine, to: Obj, source: Single, isNew: boolean): void {
  if (!isNew && to.missing) return;
  if (source.kind === 'unknown' && source.origin === 'setting') to.fields.clear();
  if (source.kind === 'object' && source.isRequest) to.isRequest = true;
  to.fields.set(REST, source);
}

/** The elements of an array or a set, if all are known. */
export function itemsOf(value: Val | undefined): Val[] | undefined {
  return value?.kind === 'object' && !value.fields.has(REST) ? value.items : undefined;
}

export function record(fields: Record<string, Val>): Obj {
  return object({ fields: new Map(Object.entries(fields)) });
}

export function opposite(m: Machine, { yes, ifYes, ifNo }: Test): Test {
  return { yes: m.sets.not(yes), ifYes: ifNo, ifNo: ifYes };
}
