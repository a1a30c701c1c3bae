// Checked against the types of twilio 6.3.1.
// Sending is a notification. Other requests, chat messages among them, are external calls.
import type { LibraryRules } from '../../model/rules.ts';

const REQUESTS = '{create*,fetch*,update*,patch*,remove*,list*,page*,each*,getPage*}';
const request = { category: 'external_call', target: 'twilio.com', operation: '{member}' } as const;

export const twilio: LibraryRules = {
  name: 'twilio',
  sorts: [
    { sort: 'client', path: ['<twilio>()', '<twilio>.Twilio()', '<twilio>.Twilio#'] },
    // Resources nest, and a call with an id picks one, as in `verify.v2.services(id).verifications`.
    { sort: 'resource', path: ['$client.*', '$resource.*'], name: '{member}' },
    { sort: 'resource', path: '$resource().*', name: '/{member}' },
  ],
  effects: [
    {
      call: '$resource.create*',
      when: { '{name}': '^(messages|/verifications)$' },
      category: 'notification',
      target: 'sms',
      operation: 'send',
    },
    { call: '$client.calls.create*', category: 'notification', target: 'voice', operation: 'call' },
    {
      ...request,
      call: `$resource.${REQUESTS}`,
      unless: { '{name} {member}': '^(messages|/verifications|calls) create' },
    },
    { ...request, call: [`$resource().${REQUESTS}`, '$client.request'] },
  ],
};
