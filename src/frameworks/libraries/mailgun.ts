// Checked against the types of mailgun.js 14.0.1.
// Sending is a notification, and other requests are external calls. Of mailgun-js, only sending is recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const mailgun: LibraryRules = {
  name: 'mailgun',
  sorts: [
    { sort: 'client', path: ['<mailgun.js>#.client()', '<mailgun.js*>.IMailgunClient#', '<mailgun-js>()'] },
    { sort: 'resource', path: ['$client.*', '$resource.*'], name: '{member}' },
  ],
  effects: [
    {
      call: ['$client.messages.create', '$client.messages().send'],
      category: 'notification',
      target: 'email',
      operation: 'send',
    },
    {
      call: '$resource.*',
      unless: { '{name}.{member}': '^messages[.]create$' },
      category: 'external_call',
      target: 'Mailgun',
      operation: '{member}',
    },
  ],
};
