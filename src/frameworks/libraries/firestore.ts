// Checked against the types of @google-cloud/firestore 8.7.1, @firebase/firestore 4.17.2. A collection counts as a table.
//
// Firestore: admin, web and compat SDKs: references, queries, snapshots, batches, transactions and bulk writers. The
// last collection in a path is the table, and `set` is an `UPSERT`.
// Not recognised: Cloud Functions' triggers as entry points, and the references that they are given.
import type { EffectRule } from '../../model/rules.ts';
import { EFFECTS } from '../engine/findings.ts';
import type { Join } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';

const typed = (names: string): string[] => [`$package.{${names}}#`, `<firebase-admin>.firestore.{${names}}#`];
const STEPS = `where,orderBy,limit,limitToLast,offset,select,startAt,startAfter,endAt,endBefore,count,aggregate,findNearest,
  withConverter`;
const OPERATIONS = { create: 'INSERT', set: 'UPSERT', update: 'UPDATE', delete: 'DELETE' };

const write = (call: string | string[], target: string, operation: string): EffectRule => ({
  call,
  category: 'data_mutation',
  target,
  operation,
});
const read = (call: string | string[], target: string): EffectRule => ({
  ...write(call, target, 'SELECT'),
  category: 'data_read',
});

export const firestore: Library = {
  name: 'firestore',
  sorts: [
    {
      sort: 'package',
      path: ['<{firebase,@firebase}/firestore*>', '<firebase-admin/firestore>', '<@google-cloud/firestore>'],
    },
    { sort: 'app', path: ['<firebase{,/app,/compat/app}>', '<firebase-admin>', '$app.{initializeApp,app}()'] },
    {
      sort: 'db',
      path: [
        '$package.{getFirestore,initializeFirestore}()',
        '<@google-cloud/firestore>#',
        '<firebase-admin>.app.App#.firestore()',
        '$app.firestore()',
        ...typed('Firestore'),
      ],
    },
    // A reference is named by its path, or by as much of its end as has the collection.
    {
      sort: 'reference',
      path: ['$db.{collection,collectionGroup,doc}()', '$reference.collection()'],
      name: '{arg0|=*}',
    },
    { sort: 'reference', path: '$package.{collection,collectionGroup}()', name: '{arg-1|=*}' },
    { sort: 'reference', path: '$package.doc()', name: '{arg-2|arg-1}' },
    { sort: 'reference', path: '$package.{query,addDoc}()', name: '{arg0}' },
    {
      sort: 'reference',
      path: [
        `$reference.{doc,add,${STEPS}}()`,
        '$snapshot.ref',
        ...typed('CollectionReference,DocumentReference,Query'),
      ],
    },
    {
      sort: 'snapshot',
      path: ['$package.{getDoc,getDocs}()', '$package.onSnapshot@0', '$writer.get()'],
      name: '{arg0}',
    },
    {
      sort: 'snapshot',
      path: [
        '$reference.get()',
        '$reference.onSnapshot@0',
        '$snapshot.docs',
        '$snapshot.{then,forEach,map,filter}@0',
        '$snapshot.{filter,slice,find}()',
        ...typed('DocumentSnapshot,QueryDocumentSnapshot,QuerySnapshot'),
      ],
    },
    {
      sort: 'writer',
      path: [
        '$db.{batch,bulkWriter}()',
        '$package.writeBatch()',
        '$db.runTransaction@0',
        '$package.runTransaction@0',
        '$writer.{create,set,update,delete}()',
        ...typed('WriteBatch,Transaction,BulkWriter'),
      ],
    },
  ],
  // Having rules makes all of `firebase` count as modelled, and its other services must not pass in silence.
  clients: [
    '<firebase/{auth,database,storage,functions,messaging}>.*',
    '<firebase{,/app,/compat/app}>.{auth,database,storage,functions,messaging}',
  ],
  harmless: [
    '$db.{settings,terminate,listCollections,bundle}',
    '$reference.{isEqual,listCollections,explain,explainStream}',
    '$writer.{flush,onWriteError,onWriteResult}',
    '$package.*.*',
    `$package.{where,and,or,orderBy,limit,limitToLast,startAt,startAfter,endAt,endBefore,documentId,count,
      sum,average,minimum,maximum,arrayUnion,arrayRemove,increment,deleteField,serverTimestamp,vector,
      aggregateFieldEqual,aggregateQuerySnapshotEqual,queryEqual,refEqual,snapshotEqual,documentSnapshotFromJSON,
      querySnapshotFromJSON,clearIndexedDbPersistence,enableIndexedDbPersistence,enableMultiTabIndexedDbPersistence,
      disableNetwork,enableNetwork,memoryEagerGarbageCollector,memoryLruGarbageCollector,persistentMultipleTabManager,
      persistentSingleTabManager,memoryLocalCache,persistentLocalCache,deleteAllPersistentCacheIndexes,
      disablePersistentCacheIndexAutoCreation,enablePersistentCacheIndexAutoCreation,getPersistentCacheIndexManager,
      connectFirestoreEmulator,loadBundle,namedQuery,onSnapshotResume,onSnapshotsInSync,setIndexConfiguration,
      setLogLevel,terminate,waitForPendingWrites,Timestamp,GeoPoint,FieldPath}`,
  ],
  effects: [
    ...Object.entries(OPERATIONS).flatMap(([method, operation]) => [
      write(`$reference.${method}`, '{name}', operation),
      write([`$writer.${method}`, `$package.${method}Doc`], '{arg0}', operation),
    ]),
    write('$reference.add', '{name}', 'INSERT'),
    write('$package.addDoc', '{arg0}', 'INSERT'),
    write('$db.recursiveDelete', '{arg0}', 'DELETE'),
    write(['$db.pipeline', '$writer.execute'], '', 'UNKNOWN'),
    read('$reference.{get,stream,listDocuments,onSnapshot}', '{name}'),
    read(['$db.getAll', '$writer.{get,getAll}'], '{arg0..}'),
    read(
      `$package.{getDoc,getDocs,getDocFromCache,getDocsFromCache,getDocFromServer,getDocsFromServer,getCount,
        getCountFromServer,getAggregateFromServer,onSnapshot}`,
      '{arg0}',
    ),
  ],
  join: nameCollections,
};

/** In a path such as `users/7/orders/12`, collections and documents take turns. The last collection is the table. */
function nameCollections(found: Join): void {
  const own = new Set(found.rows(EFFECTS).filter(({ rule }) => rule.startsWith('firestore/')));
  found.remove(EFFECTS, (effect) => own.has(effect));
  for (const effect of own) {
    const segments = effect.target.split('/').filter(Boolean);
    const target = segments.findLast((_, index) => index % 2 === 0)?.replace(/^\*$/, '') ?? '';
    if (target !== '' || effect.category !== 'data_read') found.emit(EFFECTS, { ...effect, target });
  }
}
