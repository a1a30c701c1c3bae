// Checked against the types of @types/deno 2.7.0.
// Deno's own key-value store, queue, schedules and files.
// Deno KV: writes, with the key's first part as the table; `enqueue` reaches `listenQueue`.
// Not recognised: `list`, `getMany` and `watch` as reads.
import type { LibraryRules } from '../../model/rules.ts';

/** The first part of a key is what a table would be called. */
const write = { category: 'data_mutation', target: '{arg0.0|=Deno KV}' } as const;
const queue = { kind: 'deno', channel: 'queue' } as const;

export const deno: LibraryRules = {
  name: 'deno',
  sorts: [
    { sort: 'kv', path: ['<global>.Deno.openKv()', '<global>.Deno.{Kv,AtomicOperation}#'] },
    { sort: 'kv', path: '$kv.{atomic,check,set,delete,sum,min,max,enqueue}()' },
  ],
  entries: [
    {
      call: '<global>.Deno.cron',
      category: 'cron_job',
      label: 'cron {arg1|arg0}',
      trigger: 'schedule',
      handlers: 'arg-1',
    },
  ],
  effects: [
    { ...write, call: '$kv.{set,sum,min,max}', operation: 'UPSERT' },
    { ...write, call: '$kv.delete', operation: 'DELETE' },
    { ...write, call: '$kv.get', category: 'data_read', operation: 'SELECT' },
    { call: '$kv.list', category: 'data_read', target: '{arg0.prefix.0|arg0.start.0|=Deno KV}', operation: 'SELECT' },
    {
      call: '<global>.Deno.{writeFile*,writeTextFile*,remove*,rename*,copyFile*,mkdir*,truncate*}',
      category: 'file_write',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  publishes: [{ ...queue, call: '$kv.enqueue', category: 'queue_publish' }],
  subscribes: [{ ...queue, call: '$kv.listenQueue', handlers: 'arg0', category: 'message_consumer' }],
};
