// Checked against the types of resend 6.45.0.
import type { LibraryRules } from '../../model/rules.ts';

const request = { category: 'external_call', target: 'Resend', operation: '{member}' } as const;
const mail = { category: 'notification', target: 'email', operation: 'send' } as const;
/** Unless it is known to be false. */
const SENT_AT_ONCE = { '{arg0.$keys} {arg0.send|=true}': '^send true$' };

export const resend: LibraryRules = {
  name: 'resend',
  sorts: [
    { sort: 'client', path: ['<resend>.Resend#'] },
    { sort: 'resource', path: ['$client.*', '$resource.*'], name: '{member}' },
  ],
  effects: [
    {
      ...mail,
      call: ['$client.{emails,batch}.{send,create}', '$client.broadcasts.send', '$client.emails.receiving.forward'],
    },
    {
      ...request,
      call: '$resource.*',
      // A webhook's signature is checked without a request.
      unless: {
        '{name}.{member}':
          '^((emails|batch)[.](send|create)|broadcasts[.](send|create)|receiving[.]forward|webhooks[.]verify)$',
      },
    },
    { ...request, call: '$client.{get,post,put,patch,delete,fetchRequest}' },
    { ...request, call: '$client.broadcasts.create', unless: SENT_AT_ONCE },
    { ...mail, call: '$client.broadcasts.create', when: SENT_AT_ONCE },
  ],
};
