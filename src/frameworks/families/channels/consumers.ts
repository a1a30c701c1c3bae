// The join that completes subscribers: where another call binds one to more channels, and where one is an entry point.
import type { EntryCategory } from '../../../model/behaviour.ts';
import type { Path, Text } from '../../../model/rules.ts';
import { nameOfId } from '../../../model/symbols.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { SUBSCRIBERS } from './ends.ts';
import type { Address, SubscriberRow } from './ends.ts';

/** The subscribers of one channel hear another. */
export interface BindRule {
  call: Path;
  kind: string;
  /** Without it, the call names the channels of the very value that it is made on. */
  channel?: Text;
  to: Text;
  /** A pattern of keys, in which `#` is any number of words. */
  key?: Text;
}

interface BindingRow {
  kind: string;
  from: Address;
  to: Address;
  keys: string[] | undefined;
  /** The subscriber has no other name, and is known by this one. */
  names: boolean;
}

interface ConsumerRow extends SubscriberRow {
  category: EntryCategory;
  file: string;
  symbol: SymbolId;
}

export const BINDINGS = rowKind<BindingRow>('channels/bindings');
export const CONSUMERS = rowKind<ConsumerRow>('channels/consumers');

export function joinConsumers(found: Join): void {
  const bindingsOf = ({ kind, names, holders }: SubscriberRow): BindingRow[] =>
    found
      .rows(BINDINGS)
      .filter((binding) => binding.kind === kind)
      .filter(
        ({ from }) => from.names.some((it) => names.includes(it)) || from.holders.some((it) => holders.includes(it)),
      );
  const bound = found
    .rows(SUBSCRIBERS)
    .flatMap((subscriber) => bindingsOf(subscriber).map(({ to, keys }) => ({ ...subscriber, ...to, keys })));
  for (const subscriber of bound) found.emit(SUBSCRIBERS, subscriber);
  for (const consumer of found.rows(CONSUMERS)) {
    const { kind, keys, symbol, clones } = consumer;
    const names = [...consumer.names, ...bindingsOf(consumer).flatMap((it) => (it.names ? it.to.names : []))];
    for (const key of keys?.length ? keys : [undefined]) {
      const name = [names.join(', '), key].filter(Boolean).join(':') || nameOfId(symbol);
      found.addEntry({ ...consumer, label: `${kind} ${name}`, handler: { symbol, clones } });
    }
  }
}
