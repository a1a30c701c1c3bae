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

export function prepareHub(flow: FlowBuilder): void {
  const { read } = flow;
  const paths = read.files().filter((path) => SCHEMA_FILE.test(path));
  if (paths.length === 0) return;
  for (const name of ['schema', ...paths.flatMap((path) => [...read.exportedSymbols(path).keys()])])
    flow.expectField(name);
  flow.whenSettled(() => offerSchema(flow, paths));
}

/** What the schema's files export is the export `schema` of the client, and a module of its own. */
function offerSchema(flow: FlowBuilder, paths: string[]): void {
  const { read } = flow;
  const modules = read.files().flatMap((path) => read.module(path) ?? []);
  const schemas = paths.flatMap((path) => read.module(path)?.exports ?? []);
  const offer = (imported: Holder, specifier: string): void => {
    for (const schema of schemas) {
      if (CLIENT.has(specifier)) flow.add(flow.writable(imported, 'schema'), schema);
      else
        for (const name of read.fieldNames(schema))
          flow.connect(flow.field(schema, name), flow.writable(imported, name));
    }
  };
  for (const { frame } of modules) {
    for (const [op, to, specifier] of frame.fn.facts.facts) {
      if (op === Op.Import && (CLIENT.has(specifier) || SCHEMA.has(specifier)))
        flow.watchHolders(flow.variable(frame, to), (imported) => offer(imported, specifier));
    }
  }
}
