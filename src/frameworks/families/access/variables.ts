// Reading and assigning variables, and taking a value apart by a pattern.
import type { Pattern } from '../../../model/ordered-code.ts';
import { NEVER } from './conditions.ts';
import type { Machine } from './machine.ts';
import { because, computed, data, list, NOTHING } from './values.ts';
import type { Scope, Val } from './values.ts';
import { expose, itemsOf, readKey, write } from './members.ts';

export function variable(m: Machine, scope: Scope, binding: number): Val {
  const owner = ownerOf(m, scope, binding);
  const value = owner?.variables.get(binding);
  return value ? m.narrow(value) : owner ? m.statics.variable(owner, binding) : data();
}

function ownerOf(m: Machine, scope: Scope, binding: number): Scope | undefined {
  const fn = scope.code.bindings[binding]?.fn;
  let owner: Scope | undefined = scope;
  while (owner && owner.index !== fn) owner = owner.parent ?? m.statics.scopeAround(owner);
  return owner;
}

/** Gives a variable a new value on the current paths. */
export function assign(m: Machine, scope: Scope, binding: number, change: (old: Val) => Val): void {
  const owner = ownerOf(m, scope, binding);
  if (!owner) return;
  const old = owner.variables.get(binding) ?? (owner.isLasting ? m.statics.variable(owner, binding) : NOTHING);
  owner.variables.set(binding, m.either(m.paths, change(old), old));
}

export function bind(m: Machine, scope: Scope, to: Pattern, value: Val, isNew: boolean): void {
  if (m.paths === NEVER) return;
  switch (to.is) {
    case 'name':
      if (isNew) scope.variables.set(to.binding, value);
      else assign(m, scope, to.binding, () => value);
      return;
    case 'member': {
      const holder = m.evaluate(scope, to.of);
      m.each(m.evaluate(scope, to.key), (key) => {
        if (key.kind === 'plain') write(m, holder, String(key.value), value);
        else expose(holder);
        return NOTHING;
      });
      return;
    }
    case 'default': {
      const given = m.each(value, (it) =>
        it.kind === 'plain' && it.value === undefined ? because(m.evaluate(scope, to.value), it.cause) : it,
      );
      return bind(m, scope, to.to, given, isNew);
    }
    case 'parts':
      for (const part of to.parts) bind(m, scope, part.to, readKey(m, value, m.evaluate(scope, part.key)), isNew);
      if (to.rest) bind(m, scope, to.rest, to.isList ? tailOf(m, value, to.parts.length) : value, isNew);
      return;
    default:
  }
}

function tailOf(m: Machine, value: Val, start: number): Val {
  return m.each(value, (it) => {
    const items = itemsOf(it);
    return items ? list(items.slice(start)) : computed([it]);
  });
}
