// Checked against the types of mongodb 7.10.1.
//
// Recognised: collections, databases, GridFS, commands that name a collection, the `$out`, `$merge`, `$lookup`,
// `$graphLookup` and `$unionWith` stages, change streams. A bulk write is an `UPSERT`.
// Not recognised: stages known only at run time. Any other command is reported as unmodelled.
import type { EffectRule } from '../../model/rules.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';

const write = (methods: string, operation: string) =>
  ({ call: `$collection.{${methods}}`, category: 'data_mutation', target: '{name}', operation }) as const;

const UPDATES = 'updateOne,updateMany,update,replaceOne,findOneAndUpdate,findOneAndReplace,findAndModify';
const UPSERTS = { '{arg2.upsert}': '^true$' };

const PIPELINES = ['$collection.aggregate', '$db.aggregate', '$cursor.addStage'];
const COMMANDS = ['$db.{command,runCursorCommand}', '$admin.command'];
/** A command is named by its first key, whose value is the collection. */
const COMMAND_OPERATIONS = new Map(
  Object.entries({
    SELECT: 'find count distinct listIndexes collStats',
    INSERT: 'insert',
    UPDATE: 'update findAndModify',
    DELETE: 'delete',
    DDL: 'create drop createIndexes dropIndexes collMod renameCollection',
  }).flatMap(([operation, names]) => names.split(' ').map((name) => [name, operation])),
);

const change = (call: string | string[], target: string, operation: string): EffectRule => ({
  call,
  category: 'data_mutation',
  target,
  operation,
});
const read = (call: string | string[], target: string): EffectRule => ({
  call,
  category: 'data_read',
  target,
  operation: 'SELECT',
  when: { [target]: '' },
});

/** What the stages at `source` do to other collections. */
function stages(call: string | string[], source: string): EffectRule[] {
  const has = (stage: string): Pick<EffectRule, 'when'> => ({ when: { [`{${source}.$keys}`]: `^[$]${stage}$` } });
  const nested = [source, `${source}.$facet.*`, `${source}.$lookup.pipeline`];
  return [
    { ...change(call, `{${source}.$out.coll|${source}.$out}`, 'INSERT'), ...has('out') },
    {
      ...change(call, `{${source}.$merge.into.coll|${source}.$merge.into|${source}.$merge}`, 'UPSERT'),
      ...has('merge'),
    },
    ...nested.flatMap((it) => [
      read(call, `{${it}.$lookup.from}`),
      read(call, `{${it}.$graphLookup.from}`),
      read(call, `{${it}.$unionWith.coll|${it}.$unionWith}`),
    ]),
  ];
}

export const mongodb: Library = {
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
    { sort: 'admin', path: '$db.admin()' },
    { sort: 'bucket', path: '<mongodb>.GridFSBucket#', name: '{arg1.bucketName|=fs}.files' },
    {
      sort: 'cursor',
      path: [
        '$collection.aggregate()',
        '$db.aggregate()',
        '$cursor.{addStage,match,group,project,sort,limit,skip,unwind,lookup,redact,geoNear,out}()',
      ],
    },
  ],
  clients: COMMANDS,
  harmless: [
    '$collection.{indexes,listIndexes,listSearchIndexes,indexExists,indexInformation,isCapped,options,stats}',
    '$db.{listCollections,collections,indexInformation,profilingLevel,setProfilingLevel,stats,startSession}',
    '$client.{appendMetadata,startSession,withSession}',
    '$admin.{buildInfo,listDatabases,replSetGetStatus,serverInfo,serverStatus,validateCollection}',
    '$cursor.*',
  ],
  effects: [
    write('insertOne,insertMany,insert', 'INSERT'),
    { ...write(UPDATES, 'UPDATE'), unless: UPSERTS },
    { ...write(UPDATES, 'UPSERT'), when: UPSERTS },
    write('save,bulkWrite,initializeOrderedBulkOp,initializeUnorderedBulkOp', 'UPSERT'),
    write('deleteOne,deleteMany,remove,findOneAndDelete', 'DELETE'),
    write('drop,rename,createIndex,createIndexes,ensureIndex,dropIndex,dropIndexes', 'DDL'),
    change('$db.{createCollection,dropCollection,renameCollection,createIndex}', '{arg0}', 'DDL'),
    {
      call: '$collection.{find,findOne,aggregate,count,countDocuments,estimatedDocumentCount,distinct}',
      category: 'data_read',
      target: '{name}',
      operation: 'SELECT',
    },
    write('createSearchIndex,createSearchIndexes,updateSearchIndex,dropSearchIndex', 'DDL'),
    change('$db.renameCollection', '{arg1}', 'DDL'),
    change(['$db.{dropDatabase,removeUser}', '$admin.removeUser'], '', 'DDL'),
    change('$client.bulkWrite', '{arg0.namespace}', 'UPSERT'),
    change('$bucket.{openUploadStream,openUploadStreamWithId}', '{name}', 'INSERT'),
    change('$bucket.rename', '{name}', 'UPDATE'),
    change('$bucket.delete', '{name}', 'DELETE'),
    change('$bucket.drop', '{name}', 'DDL'),
    read('$bucket.{find,openDownloadStream,openDownloadStreamByName}', '{name}'),
    ...stages(PIPELINES, 'arg0'),
    change('$cursor.out', '{arg0.coll|arg0}', 'INSERT'),
    read('$cursor.lookup', '{arg0.from}'),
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
  scan: scanCommands,
};

/** A row would claim every command. This leaves one that it does not know to be reported as unmodelled. */
function scanCommands(file: FileScan): void {
  for (const call of ['command', 'runCursorCommand'].flatMap((name) => file.placed.byName.get(name) ?? [])) {
    const [name = ''] = file.read.texts({ call }, '{arg0.$keys}');
    const operation = COMMAND_OPERATIONS.get(name);
    if (!operation) continue;
    const category = operation === 'SELECT' ? 'data_read' : 'data_mutation';
    for (const match of file.matchesAt(call, 'mongodb', COMMANDS)) {
      for (const target of file.read.texts(match, `{arg0.${name}|=}`)) {
        file.addEffect(match, { category, target, operation, callee: call.site.fact.text, rule: 'mongodb/command' });
      }
    }
  }
}
