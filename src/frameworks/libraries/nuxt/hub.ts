// NuxtHub generates its database client from the project's schema. https://hub.nuxt.com/docs/database
import type { FlowBuilder, Holder } from '../../../flow/api.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { LibraryRules } from '../../../model/rules.ts';

const SCHEMA_FILE = /(?:^|\/)server\/db\/schema(?:\.[\w.]+|\/.*)$/;
const CLIENT = new Set(['hub:db', '@nuxthub/db']);
const SCHEMA = new Set(['hub:db:schema', '@nuxthub/db/schema']);

export const hub = {
  packages: [...CLIENT, ...SCHEMA, '@nuxthub/core'],
  sorts: [
    { sort: 'blob', path: ['<hub:blob>.blob', '<@nuxthub/blob>.blob', '<@nuxthub/core>.hubBlob()'] },
    { sort: 'kv', path: ['<hub:kv>.kv', '<@nuxthub/kv>.kv', '<@nuxthub/core>.hubKV()'] },
  ],
  effects: [
    {
      call: '$blob.{put,del,delete,handleUpload,handleMultipartUpload}',
      category: 'file_write',
      operation: '{member}',
    },
    {
      call: '$kv.{set,setItem,del,remove,removeItem,clear}',
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  harmless: ['$blob.{get,head,list,serve}', '$kv.{get*,has*,keys}'],
} satisfies Partial<LibraryRules>;

/** What the schema's files export is the export `schema` of the client, and a module of its own. */
export function prepareHub(flow: FlowBuilder): void {
  const schemas = flow.shared<Holder>('nuxt/hub schemas');
  flow.onFile(({ path, isTest }) => {
    const module = isTest ? undefined : flow.read.module(path);
    if (!module) return;
    if (SCHEMA_FILE.test(path)) {
      flow.expectField('schema');
      schemas.add(module.exports);
    }
    for (const [op, to, specifier] of module.frame.fn.facts.facts) {
      if (op !== Op.Import || !(CLIENT.has(specifier) || SCHEMA.has(specifier))) continue;
      const imported = flow.variable(module.frame, to);
      const offer = (schema: Holder): void =>
        SCHEMA.has(specifier)
          ? flow.add(imported, schema)
          : flow.watchHolders(imported, (client) => flow.add(flow.writable(client, 'schema'), schema));
      flow.whenSettled(() => schemas.items.forEach(offer));
    }
  });
}
