// Checked against the types of keyv 5.6.0, node-cache 5.1.2.
import type { LibraryRules } from '../../model/rules.ts';

export const keyv: LibraryRules = {
  name: 'keyv',
  sorts: [{ sort: 'store', path: ['<keyv>#', '<keyv>.Keyv#', '<@keyv/*>.createKeyv()', '<node-cache>#'] }],
  harmless: ['$store.{get*,mget,has*,keys,iterator}'],
  effects: [
    {
      call: '$store.{set,setMany,mset,delete,deleteMany,del,take,ttl,clear,flushAll}',
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
};
