import type { Effect } from '../model/behaviour.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';

const VERBS: Record<Effect['category'], string> = {
  data_mutation: 'writes',
  data_read: 'reads',
  http_response: 'responds',
  notification: 'notifies',
  external_call: 'calls out',
  file_write: 'writes a file',
  queue_publish: 'queues',
  websocket_send: 'sends on a socket',
  cache_mutation: 'changes a cache',
  business_log: 'logs for audit',
  ui_state_change: 'changes the screen',
  process_control: 'controls a process',
  external_event: 'emits',
};

/** What the code of these functions itself does to the world, in a few words each, in source order. */
export function effectsOf(store: Store, parts: StoredSymbol[]): string[] {
  const effects = parts.flatMap(({ id }) => store.behaviour.effectsOf(id));
  return [...new Set(effects.sort((a, b) => a.line - b.line).map(describe))];
}

/** Those of `effectsOf` that name a table. */
export function tablesOf(store: Store, parts: StoredSymbol[]): string[] {
  const effects = parts.flatMap(({ id }) => store.behaviour.effectsOf(id));
  const named = effects.filter(({ category, target }) => category.startsWith('data_') && target !== '');
  return [...new Set(named.map(describe))];
}

function describe({ category, target, operation }: Effect): string {
  const verb = VERBS[category];
  if (category === 'data_mutation') return `${verb} ${target || 'a table'} (${operation})`;
  if (category === 'data_read') return `${verb} ${target || 'a table'}`;
  return target === '' ? verb : `${verb} (${target})`;
}
