// Checked against the types of firebase-admin 13.10.0. Firestore has its own rules.
import type { LibraryRules } from '../../model/rules.ts';

export const firebaseAdmin: LibraryRules = {
  name: 'firebase-admin',
  sorts: [
    { sort: 'app', path: ['<firebase-admin>', '<firebase-admin>.{initializeApp,app}()', '<firebase-admin>.app.App#'] },
    {
      sort: 'messaging',
      path: [
        '$app.messaging()',
        '<firebase-admin>.messaging.Messaging#',
        '<firebase-admin/messaging>.getMessaging()',
        '<firebase-admin/messaging>.Messaging#',
      ],
    },
    // Having rules makes the whole package count as modelled, so its other services must not pass in silence.
    { sort: 'auth', path: ['$app.auth()', '<firebase-admin/auth>.getAuth()', '<firebase-admin/auth>.Auth#'] },
    {
      sort: 'store',
      path: ['$app.{database,storage}()', '<firebase-admin/*>.{getDatabase,getStorage}()'],
    },
    { sort: 'store', path: '$store.{ref,child,bucket,file}()' },
  ],
  effects: [
    { call: '$messaging.send*', category: 'notification', target: 'push', operation: 'send' },
    {
      call: [
        '$auth.*',
        '$messaging.*Topic',
        '$store.{get,once,create,set,update,push,delete,remove,save,upload,download}',
      ],
      unless: { '{member}': '^send' },
      category: 'external_call',
      target: 'Firebase',
      operation: '{member}',
    },
  ],
};
