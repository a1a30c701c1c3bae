// `object[key]`. A key's constant strings name fields; a key that stays unknown may be any of them.
import { Group } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import { isArray } from '../core/values.ts';
import type { Holder, Value } from '../core/values.ts';
import { every, inheritedMethods, load, unnamed, watchHolders, writable } from './heap.ts';
import { HOLE } from './strings.ts';

/**
 * `table[item.name] = item` gives every name every item. Past this many of both, that says nothing and would use up the
 * room for all of the project's tables, so the items are kept once, under no name.
 */
const MAX_PAIRED = 48;

/** The field that `value` names as a key. Well-known symbols such as `Symbol.iterator` count. */
function keyName(value: Value): string | undefined {
  if (value.kind === 'string') return value.text.includes(HOLE) ? undefined : value.text;
  if (value.kind !== 'library' || value.source !== 'language' || value.path.kind !== 'member') return undefined;
  return `Symbol.${value.path.name}`;
}

export function ifUnknown(_: Solver, key: Cell, work: () => void): void {
  if (isUnknownKey(key)) work();
}

function isUnknownKey(key: Cell): boolean {
  const dropped = (key.saturated & (1 << Group.String)) !== 0;
  return dropped || key.values.length === 0 || key.values.some((value) => keyName(value) === undefined);
}

export interface KeyedAccess {
  named(holder: Holder, name: string): void;
  any(holder: Holder): void;
}

/** Applies `access` to each object and each name that `key` may be. */
export function accessByKey(s: Solver, object: Cell | undefined, key: Cell | undefined, access: KeyedAccess): void {
  if (!object) return;
  watchHolders(s, object, (holder) => {
    if (!key || isArray(holder)) return access.any(holder);
    s.net.watch(key, (value) => {
      const name = keyName(value);
      if (name !== undefined) access.named(holder, name);
    });
  });
  if (!key) return;
  const whenUnknown = (): void => watchHolders(s, object, (holder) => void (isArray(holder) || access.any(holder)));
  s.later(Wait.Keys, ifUnknown, key, whenUnknown);
}

export function loadKey(s: Solver, object: Cell | undefined, key: Cell | undefined, to: Cell | undefined): void {
  accessByKey(s, object, key, {
    named(holder, name) {
      load(s, holder, name, to);
      s.net.connect(unnamed(s, holder), to);
    },
    any: (holder) => s.net.connect(every(s, holder), to),
  });
}

/** Adds the class methods that `object[key]` may be. Only a value that is then called is worth them. */
export function loadMethodByKey(
  s: Solver,
  object: Cell | undefined,
  key: Cell | undefined,
  to: Cell | undefined,
): void {
  accessByKey(s, object, key, {
    named: () => undefined,
    any: (holder) => inheritedMethods(s, holder).forEach((methods) => s.net.connect(methods, to)),
  });
}

export function storeKey(s: Solver, object: Cell | undefined, key: Cell | undefined, value: Cell | undefined): void {
  let pooled: Set<Holder> | undefined;
  const any = (holder: Holder): void => s.net.connect(value, unnamed(s, holder));
  accessByKey(s, object, key, {
    named(holder, name) {
      if (!isLong(key) || !isLong(value)) return s.net.connect(value, writable(s, holder, name));
      if (pooled?.has(holder)) return;
      (pooled ??= new Set()).add(holder);
      any(holder);
    },
    any,
  });
}

function isLong(cell: Cell | undefined): boolean {
  return cell !== undefined && cell.values.length > MAX_PAIRED;
}
