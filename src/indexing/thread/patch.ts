// Copying the stats of every file to another thread and back would take longer than the rest of a small update.

/** Absent for the very same value. */
export type Patch<Value> =
  | { whole: Value }
  | { parts: [key: unknown, patch: Patch<unknown>][]; gone: unknown[] }
  | undefined;

/** How to make `now` from `old`. Both are JSON values that may hold maps, and parts are compared by identity. */
export function patchOf<Value>(old: Value | undefined, now: Value): Patch<Value> {
  if (old === now) return undefined;
  if (!isContainer(old) || !isContainer(now) || !areAlike(old, now)) return { whole: now };
  const parts: [unknown, Patch<unknown>][] = [];
  if (Array.isArray(old) && Array.isArray(now)) {
    now.forEach((item: unknown, at) => item === old[at] || parts.push([at, patchOf<unknown>(old[at], item)]));
    return { parts, gone: [] };
  }
  const [before, after] = [asMap(old), asMap(now)];
  let added = 0;
  after.forEach((part, key) => {
    const was = before.get(key);
    if (was === undefined && !before.has(key)) added++;
    else if (was === part) return;
    parts.push([key, patchOf(was, part)]);
  });
  const hasLost = before.size + added > after.size;
  return { parts, gone: hasLost ? [...before.keys()].filter((key) => !after.has(key)) : [] };
}

/** Shares with `old` what the patch's two values shared. New keys come last. */
export function patched<Value>(old: Value | undefined, patch: Patch<Value>): Value {
  if (!patch) return old as Value;
  if ('whole' in patch) return patch.whole;
  if (Array.isArray(old)) {
    const items: unknown[] = [...old];
    for (const [at, part] of patch.parts) items[at as number] = patched(items[at as number], part);
    return items as Value;
  }
  const parts = new Map(asMap(old as object));
  for (const key of patch.gone) parts.delete(key);
  for (const [key, part] of patch.parts) parts.set(key, patched(parts.get(key), part));
  return (old instanceof Map ? parts : Object.fromEntries(parts)) as Value;
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** In a list of another length, most items have moved. */
function areAlike(a: object, b: object): boolean {
  return a.constructor === b.constructor && (!Array.isArray(a) || a.length === (b as unknown[]).length);
}

function asMap(container: object): ReadonlyMap<unknown, unknown> {
  return container instanceof Map ? (container as Map<unknown, unknown>) : new Map(Object.entries(container));
}
