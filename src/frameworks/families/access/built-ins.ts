// The methods and functions of the language.
import type { LibraryValue } from '../../../flow/api.ts';
import { altered } from './altered.ts';
import { callOnList } from './lists.ts';
import { keptBeside } from './memos.ts';
import type { Invocation, Machine } from './machine.ts';
import { copyFields, fieldOf, itemsOf, readKey, record } from './members.ts';
import { concatenate } from './operators.ts';
import { awaited, chain, newPromise, promising } from './promises.ts';
import { callOnPlain, regularExpression } from './texts.ts';
import {
  computed,
  data,
  failure,
  isAbsent,
  isCallable,
  isNullish,
  list,
  native,
  NOTHING,
  object,
  plain,
  REST,
  textOf,
} from './values.ts';
import type { Single, Val } from './values.ts';

export function callMethod(receiver: Single, key: Val, call: Invocation, isOptional = false): Val {
  const { m, args } = call;
  const name = textOf(key) ?? '';
  const isOwn = receiver.kind === 'object' && receiver.fields.has(name);
  if (receiver.kind === 'plain' && !isNullish(receiver)) return callOnPlain(receiver, name, call);
  if (/^(?:then|catch|finally)$/.test(name) && !isOwn) return chain(receiver, name, call);
  if (receiver.kind === 'plain' && receiver.isQuery && !isOptional) {
    for (const callback of args.filter(isCallable))
      m.call(callback, [plain(null), plain(null, receiver.cause)], call.site);
    return receiver;
  }
  if (
    /^(?:call|apply|bind)$/.test(name) &&
    (isCallable(receiver) || (receiver.kind === 'unknown' && receiver.libraries))
  ) {
    const [self, ...rest] = args;
    if (name === 'bind')
      return native((later) => m.invoke(receiver, altered(later, { receiver: self, args: [...rest, ...later.args] })));
    return m.invoke(
      receiver,
      altered(call, { receiver: self, args: name === 'call' ? rest : (itemsOf(rest[0]) ?? rest) }),
    );
  }
  const isList = receiver.kind === 'object' ? receiver.items !== undefined : receiver.kind === 'unknown';
  const result = isList && !isOwn ? callOnList(receiver, name, call) : undefined;
  if (result) return result;
  return m.each(readKey(m, receiver, key), (callee) =>
    isOptional && isNullish(callee) ? callee : m.invoke(callee, call),
  );
}

const first = ({ args }: Invocation): Val => args[0] ?? NOTHING;

/** What keeps a missing credential missing, and a constant constant. */
function converting(convert: (text: string) => string | number): (call: Invocation) => Val {
  return (call) =>
    call.m.each(first(call), (it) =>
      it.kind === 'plain' && !isAbsent(it)
        ? { ...it, value: convert(String(it.value)) }
        : isAbsent(it) && convert !== String
          ? it
          : computed([it]),
    );
}

function collection(kind: 'Set' | 'Map'): (call: Invocation) => Val {
  return ({ m, args: [given] }) => {
    const items = given ? itemsOf(given) : m.quiet ? undefined : [];
    const isKnown = items !== undefined && kind === 'Set';
    return object({
      collection: kind,
      items: isKnown ? [...items] : [],
      fields: new Map(isKnown ? [] : [[REST, computed(given ? [given] : [])]]),
    });
  };
}

function allOf(wrap: (m: Machine, item: Val) => Val): (call: Invocation) => Val {
  return ({ m, args: [given = NOTHING] }) =>
    promising(m, () => {
      const items = given.kind === 'object' ? given.items : undefined;
      const results = list((items ?? []).map((item) => wrap(m, item)));
      return itemsOf(given) ? results : data();
    });
}

function entriesOf(pick: (name: string, value: Val) => Val): (call: Invocation) => Val {
  return (call) =>
    call.m.each(first(call), (it) => {
      if (it.kind !== 'object' || it.missing || it.fields.has(REST) || it.items) return computed([it]);
      return list([...it.fields.keys()].map((name) => pick(name, fieldOf(call.m, it, name))));
    });
}

const GLOBALS: Record<string, (call: Invocation) => Val> = {
  Boolean: (call) => call.m.boolean(call.m.test(first(call))),
  String: (call) => concatenate(call.m, [plain(''), first(call)], true),
  Number: converting(Number),
  parseInt: converting(Number.parseInt),
  decodeURI: first,
  decodeURIComponent: first,
  encodeURIComponent: converting((text) => text),
  structuredClone: first,
  RegExp: ({ args: [source, flags] }) => {
    const text = textOf(source);
    return text === undefined
      ? computed([source ?? NOTHING], { isTruthy: true })
      : regularExpression(text, textOf(flags) ?? '');
  },
  Set: collection('Set'),
  Map: collection('Map'),
  WeakMap: () => object({ missing: () => native(keptBeside) }),
  Promise: newPromise,
  'Promise.resolve': (call) => promising(call.m, () => first(call)),
  'Promise.reject': (call) => promising(call.m, () => call.m.raise(first(call))),
  'Promise.all': allOf(awaited),
  'Promise.allSettled': allOf(() => data()),
  'Promise.race': (call) => itemsOf(first(call))?.[0] ?? data(),
  'Object.freeze': first,
  'Object.assign': ({ m, args: [to = NOTHING, ...sources] }) =>
    m.each(to, (it) => {
      if (it.kind === 'object') for (const source of sources) copyFields(m, it, source, false);
      return it;
    }),
  'Object.keys': entriesOf((name) => plain(name)),
  'Object.values': entriesOf((_, value) => value),
  'Object.entries': entriesOf((name, value) => list([plain(name), value])),
  'Object.fromEntries': (call) =>
    call.args[0]?.kind === 'object' && call.args[0].isRequest ? first(call) : computed(call.args),
  'Object.create': () => record({}),
  'Array.isArray': (call) =>
    call.m.each(first(call), (it) =>
      it.kind === 'unknown' ? computed([it]) : plain(it.kind === 'object' && !!it.items && !it.collection, it.cause),
    ),
  'Array.from': (call) => (call.args.length === 1 ? first(call) : data()),
  'JSON.parse': (call) =>
    call.m.each(first(call), (it) =>
      isAbsent(it) && it.kind === 'plain' && it.value !== null
        ? call.m.endings.crashes.raise('parsing JSON', it.cause ?? '')
        : isAbsent(it)
          ? it
          : computed([it]),
    ),
  'JSON.stringify': () => data(),
};

/** Undefined unless `callee` is the language's own. */
export function callGlobal(callee: LibraryValue, call: Invocation): Val | undefined {
  if (callee.source !== 'language') return undefined;
  const names: string[] = [];
  for (let { path } = callee; path.kind === 'member'; path = path.of.path) names.unshift(path.name);
  const name = names.join('.');
  if (name.endsWith('Error')) return call.receiver?.kind === 'object' && call.receiver.isMade ? NOTHING : errorOf(call);
  if (name.startsWith('JSON.')) call.m.mayFail();
  return Object.hasOwn(GLOBALS, name)
    ? GLOBALS[name]?.(call)
    : computed(
        call.args.filter((it) => name === 'Uint8Array' || !isAbsent(it)),
        { isTruthy: call.construct },
      );
}

function errorOf({ args: [message] }: Invocation): Val {
  const error = failure(undefined);
  if (message) error.fields.set('message', message);
  return error;
}
