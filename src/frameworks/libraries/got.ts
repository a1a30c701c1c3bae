// Checked against the types of got 14.6.6, ky 1.14.3.
import type { LibraryRules } from '../../model/rules.ts';

const request = { category: 'external_call', target: '{arg1.prefixUrl|name|arg0.url|arg0}' } as const;

export const got: LibraryRules = {
  name: 'got',
  sorts: [
    {
      sort: 'client',
      path: ['<got>', '<got>.got', '<got>.Got#', '<ky>', '<ky>.KyInstance#', '$client.{stream,paginate}'],
    },
    { sort: 'client', path: '$client.{extend,create}()', name: '{arg0.prefixUrl}' },
  ],
  harmless: ['$client.*Error'],
  effects: [
    { ...request, call: '$client.{get,post,put,patch,delete,head}', operation: '{member}' },
    { ...request, call: ['$client', '$client.paginate.{all,each}'], operation: '{arg1.method|arg0.method}' },
  ],
};
