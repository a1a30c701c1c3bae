// The symbols behind the names by which code outside the project reaches into a value.
import type { FlowReader, Holder, Value } from '../../../flow/api.ts';
import { gather } from '../../../model/collections.ts';
import type { SymbolId, SymbolRecord } from '../../../model/symbols.ts';

export interface Member {
  /** Without an accessor's prefix. */
  name: string;
  symbol: SymbolRecord;
}

/** Those whose name is the key. A function that is only stored under a key can be renamed, and the key stays. */
export function methodsOf(
  flow: FlowReader,
  holder: Holder,
  names: Iterable<string> = flow.fieldNames(holder),
): Member[] {
  return gather([...names], (key) =>
    gather(flow.field(holder, key), (value) => {
      if (value.kind !== 'closure' || value.fn.unit.isTest || value.fn.name !== key) return [];
      const { symbol } = value.fn;
      const isMember = symbol?.kind === 'method' || symbol?.kind === 'getter' || symbol?.kind === 'setter';
      return isMember ? [{ name: key.replace(/^[gs]et /, ''), symbol }] : [];
    }),
  );
}

/** Whoever is given a class has its static side, its prototype and its instances. */
export function sidesOf(flow: FlowReader, holder: Holder): Holder[] {
  return holder.kind === 'class' ? [holder, holder.prototype, ...flow.instances(holder)] : [holder];
}

/** The exports of a module namespace, and of those that were spread into an object. */
export function exportsIn(flow: FlowReader, holder: Holder): [name: string, symbol: SymbolId][] {
  const spread = holder.kind === 'object' && holder.shape === 'object' ? flow.parents(holder) : [];
  return [holder, ...spread].flatMap((it) => {
    const unit = it.kind === 'object' && it.shape === 'module' ? it.frame?.fn.unit : undefined;
    return unit && !unit.isTest ? [...flow.exportedSymbols(unit.path)] : [];
  });
}

export function isNameRead(flow: FlowReader, value: Value): boolean {
  return value.kind === 'class' && flow.ownField(value, 'name')?.read === true;
}
