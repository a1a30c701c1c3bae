export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** `flatMap` for code that runs often. The built-in one takes about ten times as long for each item. */
export function gather<Item, Part>(items: readonly Item[], partsOf: (item: Item) => readonly Part[]): Part[] {
  const all: Part[] = [];
  for (const item of items) for (const part of partsOf(item)) all.push(part);
  return all;
}

/** The first item with each key, in order. By default an item is its own key. */
export function distinct<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown = (item) => item): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** What `make` gave the first time that `key` was asked for. */
export function cached<Key, Item>(items: Map<Key, Item>, key: Key, make: () => NoInfer<Item>): Item {
  const known = items.get(key);
  if (known !== undefined || items.has(key)) return known as Item;
  const made = make();
  items.set(key, made);
  return made;
}

/** `make`, called when its result is first wanted. */
export function once<Item extends object>(make: () => Item): () => Item {
  let made: Item | undefined;
  return () => (made ??= make());
}

/** `make`, called once for each object. It must read nothing else, and the object must never change. */
export function perObject<Key extends object, Item>(make: (key: Key) => Item): (key: Key) => Item {
  const known = new WeakMap<Key, Item>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Item);
}

/** The same for a list of objects, which counts as the same while it has the same items. */
export function perList<Key extends object, Item>(make: (list: Key[]) => Item): (list: Key[]) => Item {
  const known = new WeakMap<Key, { list: Key[]; made: Item }>();
  return (list) => {
    const [first] = list;
    const last = first && known.get(first);
    if (last?.list.length === list.length && last.list.every((item, index) => item === list[index])) return last.made;
    const made = make(list);
    if (first) known.set(first, { list, made });
    return made;
  };
}

/** `push` reserves room for 16 more. Most of the solver's lists stay far shorter, and there are millions of them. */
export function appended<T>(list: T[] | undefined, item: T): T[] {
  if (!list || list.length === 0) return [item];
  if (list.length === 1) return [list[0] as T, item];
  if (list.length === 2) return [list[0] as T, list[1] as T, item];
  if (list.length === 3) return [list[0] as T, list[1] as T, list[2] as T, item];
  list.push(item);
  return list;
}

/** What a list holds now, whatever is `appended` to it later. A short one is never changed in place. */
export function snapshot<List extends readonly unknown[] | undefined>(list: List): List {
  return (list && list.length > 3 ? list.slice() : list) as List;
}
