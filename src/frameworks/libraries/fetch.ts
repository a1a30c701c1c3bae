// Checked against the types of undici-types 8.14.1.
//
// `fetch`, `XMLHttpRequest`, `EventSource`, `sendBeacon`: URLs from strings, `URL` and `Request`; a loader's `fetch`.
// Not recognised: a URL that is sliced or searched.
// `fetch`, undici, node-fetch, axios, got, ky, superagent, `node:http`: requests, with host and method.
// Not recognised: the host, where one call may reach several.
import type { Library } from '../engine/library.ts';
import { FETCH } from '../families/requests/rules.ts';

export const fetchClients: Library = {
  name: 'fetch',
  sorts: [
    { sort: 'host', path: ['<global>', '<undici>', '<node-fetch>', '<cross-fetch>', '<node:url>'] },
    { sort: 'url', path: '$host.URL()', name: '{arg1|arg0}' },
    { sort: 'url', path: ['$url.{toString,toJSON}()', '$url.href'] },
    { sort: 'request', path: '$host.Request()', name: '{arg0}' },
    {
      sort: 'fetch',
      path: [
        '$host.fetch',
        '<node-fetch>',
        '<cross-fetch>',
        '<isomorphic-fetch>',
        '<isomorphic-unfetch>',
        '<fetch-retry>()',
      ],
    },
  ],
  requests: [
    { call: '$fetch', ...FETCH },
    { call: '<global>.EventSource', url: 'arg0' },
    { call: '<global>.navigator.sendBeacon', url: 'arg0', method: '=POST' },
    { call: '<global>.XMLHttpRequest#.open', url: 'arg1', method: 'arg0' },
  ],
  effects: [
    {
      call: ['$fetch', '<undici>.{request,stream,pipeline}'],
      category: 'external_call',
      target: '{arg0}',
      operation: '{arg1.method}',
    },
    {
      call: '<undici>.{Client,Pool,Agent}#.{request,stream}',
      category: 'external_call',
      target: '{arg0.origin}',
      operation: '{arg0.method}',
    },
    { call: '<global>.navigator.sendBeacon', category: 'external_call', target: '{arg0}', operation: 'POST' },
    { call: '<global>.XMLHttpRequest#.open', category: 'external_call', target: '{arg1}', operation: '{arg0}' },
  ],
};
