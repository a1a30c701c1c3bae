// Checked against the types of got 14.6.6, ky 1.14.3.
// The head of axios.ts says what is not recognised.
import type { Library } from '../engine/library.ts';

const request = { category: 'external_call', target: '{arg1.prefixUrl|name|arg0.url|arg0}' } as const;

const sent = { url: 'arg0', base: 'arg1.prefixUrl|client.prefixUrl' };

export const got: Library = {
  name: 'got',
  sorts: [
    {
      sort: 'client',
      path: ['<got>', '<got>.got', '<got>.Got#', '<ky>', '<ky>.KyInstance#', '$client.{stream,paginate}'],
    },
    { sort: 'client', path: '$client.{extend,create}()', name: '{arg0.prefixUrl}' },
  ],
  harmless: ['$client.*Error'],
  requests: [
    { ...sent, call: '$client.{get,post,put,patch,delete,head}', method: 'member' },
    { ...sent, call: '$client', method: 'arg1.method|client.method' },
  ],
  effects: [
    { ...request, call: '$client.{get,post,put,patch,delete,head}', operation: '{member}' },
    { ...request, call: ['$client', '$client.paginate.{all,each}'], operation: '{arg1.method|arg0.method}' },
  ],
};
