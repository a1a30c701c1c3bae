// Checked against the types of @types/node 26.6.12.
import type { LibraryRules } from '../../model/rules.ts';

export const httpClient: LibraryRules = {
  name: 'http-client',
  sorts: [{ sort: 'module', path: ['<node:http>', '<node:https>'] }],
  harmless: ['$module.{Agent,createServer,createSecureServer,Server,validateHeader*}'],
  effects: [
    {
      call: '$module.request',
      category: 'external_call',
      target: '{arg0.hostname|arg0.host|arg0}',
      operation: '{arg0.method|arg1.method}',
    },
    { call: '$module.get', category: 'external_call', target: '{arg0.hostname|arg0.host|arg0}', operation: 'GET' },
  ],
};
