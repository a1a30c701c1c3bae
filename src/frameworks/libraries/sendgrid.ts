// Checked against the types of @sendgrid/mail 8.1.6, @sendgrid/client 8.1.6.
import type { LibraryRules } from '../../model/rules.ts';

export const sendgrid: LibraryRules = {
  name: 'sendgrid',
  sorts: [{ sort: 'client', path: ['<@sendgrid/mail>', '<@sendgrid/mail>.MailService#'] }],
  harmless: ['$client.set*'],
  effects: [
    { call: '$client.{send,sendMultiple}', category: 'notification', target: 'email', operation: 'send' },
    {
      call: ['<@sendgrid/client>.request', '<@sendgrid/client>.Client#.request'],
      category: 'external_call',
      target: 'SendGrid',
      operation: '{arg0.method}',
    },
  ],
};
