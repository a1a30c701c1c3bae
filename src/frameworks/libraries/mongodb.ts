// Checked against the types of mongodb 7.10.1.
import type { LibraryRules } from '../../model/rules.ts';

const write = (methods: string, operation: string) =>
  ({ call: `$collection.{${methods}}`, category: 'data_mutation', target: '{name}', operation }) as const;

const UPDATES = 'updateOne,updateMany,update,replaceOne,findOneAndUpdate,findOneAndReplace,findAndModify';
const UPSERTS = { '{arg2.upsert}': '^true$' };

export const mongodb: LibraryRules = {
  name: 'mongodb',
  packages: ['mongoose'],
  sorts: [
    {
      sort: 'client',
      path: [
        '<mongodb>.MongoClient#',
        '<mongodb>.MongoClient.connect()',
        '<mongodb>.MongoClient.connect@1',
        '<mongodb>.connect()',
        '<mongodb>.connect@1',
        '$client.connect()',
        '$client.connect@1',
      ],
    },
    { sort: 'db', path: ['$client.db()', '<mongodb>.Db#', '$mongoose:connection', '$mongoose:connection.db'] },
    // Before version 3 of the driver, connecting gave the database itself.
    { sort: 'collection', path: ['$db.{collection,createCollection}()', '$client.collection()'], name: '{arg0}' },
    { sort: 'collection', path: '<mongodb>.Collection#', name: '{type}' },
    { sort: 'changes', path: ['$collection.watch()', '$db.watch()', '$client.watch()', '$changes.on()'] },
  ],
  harmless: [
    '$collection.{indexes,listIndexes,indexExists,stats}',
    '$db.{listCollections,collections,stats,admin,startSession}',
  ],
  effects: [
    write('insertOne,insertMany,insert', 'INSERT'),
    { ...write(UPDATES, 'UPDATE'), unless: UPSERTS },
    { ...write(UPDATES, 'UPSERT'), when: UPSERTS },
    write('save,bulkWrite,initializeOrderedBulkOp,initializeUnorderedBulkOp', 'UPSERT'),
    write('deleteOne,deleteMany,remove,findOneAndDelete', 'DELETE'),
    write('drop,rename,createIndex,createIndexes,ensureIndex,dropIndex,dropIndexes', 'DDL'),
    { call: '$db.{createCollection,dropCollection}', category: 'data_mutation', target: '{arg0}', operation: 'DDL' },
    {
      call: '$collection.{find,findOne,aggregate,count,countDocuments,estimatedDocumentCount,distinct}',
      category: 'data_read',
      target: '{name}',
      operation: 'SELECT',
    },
  ],
  entries: [
    {
      call: '$changes.{on,once}',
      when: { '{arg0}': '^change$' },
      category: 'database_trigger',
      label: 'change {name|=*}',
      handlers: 'arg1',
    },
  ],
};
