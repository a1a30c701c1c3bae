// Checked against the types of @types/superagent 8.1.11.
// The head of axios.ts says what is not recognised.
import type { Library } from '../engine/library.ts';

export const superagent: Library = {
  name: 'superagent',
  sorts: [{ sort: 'client', path: ['<superagent>', '<superagent>.agent()'] }],
  requests: [{ call: '$client.{get,post,put,patch,delete,head,options}', url: 'arg0', method: 'member' }],
  effects: [
    {
      call: '$client.{get,post,put,patch,delete,del,head,options}',
      category: 'external_call',
      target: '{arg0}',
      operation: '{member}',
    },
    // Called itself, it takes a URL, or a method and a URL.
    { call: '<superagent>', category: 'external_call', target: '{arg1|arg0}' },
  ],
};
