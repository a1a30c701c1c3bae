// The methods of arrays, sets and maps, also where the elements are not known.
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Invocation, Machine, Test } from './machine.ts';
import { itemsOf, opposite } from './members.ts';
import { concatenate, equals } from './operators.ts';
import {
  because,
  computed,
  data,
  isAbsent,
  isCallable,
  list,
  NOTHING,
  object,
  plain,
  REST,
  singles,
} from './values.ts';
import type { Obj, Single, Val } from './values.ts';

const SEARCHES = /^(?:some|every|find|findLast|findIndex|filter)$/;
const VISITS = /^(?:map|flatMap|forEach)$/;
const MAX_VISITED = 64;

/** Undefined for a method that is not a list's. */
export function callOnList(self: Single, name: string, call: Invocation): Val | undefined {
  const { m, args } = call;
  const [given = NOTHING] = args;
  const known = itemsOf(self);
  const items = known && known.length <= MAX_VISITED ? known : undefined;
  const callback = (item: Val, index: number): Val => m.call(given, [item, items ? plain(index) : data()], call.site);
  const isFunction = isCallable(given) || (given.kind === 'unknown' && given.text === 'Boolean');
  if (SEARCHES.test(name) && isFunction) return search(m, self, items, name, callback);
  if (VISITS.test(name) && isFunction) {
    if (items) return name === 'flatMap' ? computed(items.map(callback)) : list([...items].map(callback));
    const result = m.perhaps(() => callback(computed([self]), 0));
    return object({ items: [result], fields: new Map([[REST, computed([self])]]) });
  }
  if (/^(?:includes|has|indexOf)$/.test(name) && items && singles(given).length > 1)
    return m.each(given, (it) => callOnList(self, name, { ...call, args: [it] }) ?? NOTHING);
  if (/^(?:includes|has|indexOf)$/.test(name) && items?.length && given.kind === 'unknown' && !isAbsent(given))
    return computed([given]);
  if (/^(?:includes|has|indexOf)$/.test(name) && (items || isAbsent(given) || isAbsent(self))) {
    const test =
      items && !isAbsent(given)
        ? anyOf(m, items, (item) => equals(m, item, given))
        : { yes: NEVER, ifNo: computed([given, self]).cause };
    const ifNo = test.ifNo ?? self.cause;
    return name === 'indexOf' ? m.either(test.yes, plain(0), plain(-1, ifNo)) : m.boolean({ ...test, ifNo });
  }
  if (self.kind !== 'object') return undefined;
  if (name === 'get' && isAbsent(given)) return plain(undefined, computed([given]).cause);
  if (/^(?:push|unshift|add|set)$/.test(name)) return add(m, self, args);
  return (items && reshape(m, self, items, name, args)) ?? opaque(self, name, call);
}

function anyOf(m: Machine, items: Val[], check: (item: Val, index: number) => Val): Test & { each: When[] } {
  const found: Test & { each: When[] } = { yes: NEVER, each: [] };
  for (const [index, item] of items.entries()) {
    const { yes, ifYes, ifNo } = m.test(check(item, index));
    [found.yes, found.ifYes, found.ifNo] = [m.sets.or(found.yes, yes), found.ifYes ?? ifYes, found.ifNo ?? ifNo];
    found.each.push(yes);
  }
  return found;
}

function search(
  m: Machine,
  self: Single,
  items: Val[] | undefined,
  name: string,
  callback: (item: Val, index: number) => Val,
): Val {
  // One element stands for all that are not known, and there may be none.
  const among = items ?? [computed([self])];
  const isThere = items ? ALWAYS : isAbsent(self) ? NEVER : m.truthOf(computed([self]));
  const check = (item: Val, index: number): Val =>
    m.branch({ yes: isThere }, () => {
      const test = m.test(callback(item, index));
      return m.boolean(name === 'every' ? opposite(m, test) : test);
    });
  const found = anyOf(m, among, check);
  const ifNo = found.ifNo ?? self.cause;
  if (name === 'some') return m.boolean({ ...found, ifNo });
  if (name === 'every') return m.boolean(opposite(m, found));
  if (name === 'filter') {
    const isDecided = found.each.every((yes) => yes === NEVER || (items && yes === m.paths));
    // A list of middleware may be made so, as `[isPrivate && guard].filter(Boolean)`.
    if (!isDecided && items && m.quiet) {
      const kept = items.map((item, index) => m.either(found.each[index] ?? NEVER, item, NOTHING));
      return object({ items: kept, fields: new Map([[REST, computed(items)]]) });
    }
    return isDecided
      ? because(list(among.filter((_, index) => found.each[index] !== NEVER)), found.yes === NEVER ? ifNo : undefined)
      : data();
  }
  const hit = (item: Val, index: number): Val =>
    name === 'findIndex' ? plain(index) : items ? item : computed([self], { isTruthy: true });
  return m.merge([
    ...among.map((item, index): [When, Val] => [found.each[index] ?? NEVER, hit(item, index)]),
    [m.paths, plain(name === 'findIndex' ? -1 : undefined, ifNo)],
  ]);
}

/** Other paths do not add it, so only the length is kept apart. */
function add(m: Machine, self: Obj, values: Val[]): Val {
  const before = self.fields.get('length') ?? (itemsOf(self) ? plain(self.items?.length) : data());
  self.items?.push(...values);
  if (m.paths === ALWAYS && !self.fields.has(REST)) return data();
  self.fields.set(REST, data());
  self.fields.set('length', m.either(m.paths, plain(self.items?.length, m.cause), before as Val));
  return data();
}

function reshape(m: Machine, self: Obj, items: Val[], name: string, args: Val[]): Val | undefined {
  const [start, end] = args.map((it) => (it.kind === 'plain' ? it.value : it));
  const isRange = [start, end].every((it) => it === undefined || typeof it === 'number');
  const caused = (value: Val | undefined): Val => because(value ?? NOTHING, self.cause);
  if (name === 'slice' && isRange) return caused(list(items.slice(start as number, end as number)));
  if (name === 'at' && isRange) return caused(items.at(Number(start)));
  if (name === 'pop' || name === 'shift') return caused(items[name]());
  if (name === 'flat' || name === 'concat') {
    const all = [...items, ...(name === 'concat' ? args : [])];
    return all.some(({ kind }) => kind === 'unknown') ? undefined : list(all.flatMap((it) => itemsOf(it) ?? it));
  }
  if (name !== 'join') return undefined;
  return caused(
    concatenate(
      m,
      [plain(''), ...items.flatMap((item, index) => (index > 0 ? [args[0] ?? plain(','), item] : item))],
      true,
    ),
  );
}

function opaque(self: Obj, name: string, { m, args, site }: Invocation): Val {
  for (const callback of args.filter(isCallable)) m.perhaps(() => m.call(callback, [data(), data()], site));
  if (/^(?:splice|delete|clear|sort|reverse|fill)$/.test(name)) self.fields.set(REST, data());
  return computed([(self.fields.get(REST) as Val | undefined) ?? NOTHING, ...args.filter((it) => !isAbsent(it))]);
}
