// The symbols behind the names by which code outside the project reaches into a value.
import type { Thing } from '../../../flow/core/values.ts';
import type { SymbolId, SymbolRecord } from '../../../model/symbols.ts';
import { fieldNames, fieldValues } from '../objects.ts';
import type { Recognition } from '../recognition.ts';

export interface Member {
  /** Without an accessor's prefix. */
  name: string;
  symbol: SymbolRecord;
}

/** Those whose name is the key. A function that is only stored under a key can be renamed, and the key stays. */
export function methodsOf(thing: Thing, names: Iterable<string> = fieldNames(thing)): Member[] {
  return [...names].flatMap((key) =>
    fieldValues(thing, key).flatMap((value) => {
      if (value.kind !== 'closure' || value.fn.unit.isTest || value.fn.name !== key) return [];
      const symbol = value.fn.unit.facts.symbols[value.fn.facts.symbol];
      const isMember = symbol?.kind === 'method' || symbol?.kind === 'getter' || symbol?.kind === 'setter';
      return isMember ? [{ name: key.replace(/^[gs]et /, ''), symbol }] : [];
    }),
  );
}

/** The exports of a module namespace, and of those that were spread into an object. */
export function exportsIn(cx: Recognition, thing: Thing): [name: string, symbol: SymbolId][] {
  return [thing, ...(thing.kind === 'object' && thing.shape === 'object' ? (thing.parents ?? []) : [])].flatMap(
    (it) => {
      const unit = it.kind === 'object' && it.shape === 'module' ? it.frame?.fn.unit : undefined;
      return unit && !unit.isTest ? [...cx.exportsOf(unit.path)] : [];
    },
  );
}
