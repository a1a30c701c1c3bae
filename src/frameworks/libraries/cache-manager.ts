// Checked against the types of cache-manager 7.2.9.
import type { LibraryRules } from '../../model/rules.ts';

export const cacheManager: LibraryRules = {
  name: 'cache-manager',
  sorts: [
    {
      sort: 'cache',
      path: [
        '<cache-manager>.{createCache,caching,multiCaching}()',
        '<cache-manager>.{Cache,MemoryCache,MultiCache,Store}#',
        '<@nestjs/cache-manager>.{Cache,CacheStore}#',
        '$cache.{store,stores}',
      ],
    },
  ],
  harmless: ['$cache.{get,mget,ttl,keys}', '$cache.*.{get,mget,ttl,keys,iterator}'],
  effects: [
    {
      call: '$cache.{set,mset,del,mdel,delete,clear,reset,wrap}',
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  flows: [{ call: '$cache.wrap', from: 'arg1', as: 'returned', to: 'result' }],
};
