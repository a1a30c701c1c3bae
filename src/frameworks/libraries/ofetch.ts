// ofetch, which is Nuxt's `$fetch`, and Nuxt's composables around it.
// The head of axios.ts says what is not recognised.
import type { Library } from '../engine/library.ts';

const CALLS = ['$client', '$client.raw', '<nuxt/app>.{useFetch,useLazyFetch}'];

export const ofetch: Library = {
  name: 'ofetch',
  sorts: [
    {
      sort: 'client',
      path: ['<ofetch>.{$fetch,ofetch}', '<ofetch>.createFetch()', '<global>.$fetch', '<nuxt/app>.useRequestFetch()'],
    },
    { sort: 'client', path: '$client.create()', name: '{arg0.baseURL}' },
  ],
  effects: [{ call: CALLS, category: 'external_call', target: '{arg1.baseURL|name|arg0}', operation: '{arg1.method}' }],
  requests: [{ call: CALLS, url: 'arg0', method: 'arg1.method|client.method', base: 'arg1.baseURL|client.baseURL' }],
};
