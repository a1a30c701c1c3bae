/**
 * `now`, made of the parts of `old` that equal its own, so that `===` tells what has changed. It is `old` itself if all do.
 * Both are JSON values, in which there may be maps. Order counts, of keys too. Neither is modified.
 */
export function unlessEqual<Value>(old: unknown, now: Value): Value {
  if (old === now || !isContainer(old) || !isContainer(now) || old.constructor !== now.constructor) return now;
  const before = new Map(entriesOf(old));
  const oldKeys = [...before.keys()];
  const entries = entriesOf(now).map(([key, part]): Entry => [key, unlessEqual(before.get(key), part)]);
  const isKept = ([key, part]: Entry, at: number): boolean => key === oldKeys[at] && Object.is(part, before.get(key));
  if (entries.length === before.size && entries.every(isKept)) return old as Value;
  if (now instanceof Map) return new Map(entries) as Value;
  return (Array.isArray(now) ? entries.map(([, part]) => part) : Object.fromEntries(entries)) as Value;
}

type Entry = [key: unknown, part: unknown];

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function entriesOf(container: object): Entry[] {
  return container instanceof Map || Array.isArray(container) ? [...container.entries()] : Object.entries(container);
}
