// Checked against the types of @types/web-push 3.6.4.
import type { LibraryRules } from '../../model/rules.ts';

export const webPush: LibraryRules = {
  name: 'web-push',
  sorts: [{ sort: 'client', path: ['<web-push>'] }],
  harmless: ['$client.{set*,generate*}'],
  effects: [{ call: '$client.sendNotification', category: 'notification', target: 'push', operation: 'send' }],
};
