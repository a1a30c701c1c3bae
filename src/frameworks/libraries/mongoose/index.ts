// Checked against the types of mongoose 9.14.1.
// Recognised: models, documents, statics, methods, plugins, middleware, `populate`, `@InjectModel`, change streams.
// `save` is an `UPSERT`.
// Not recognised: the text of a regular expression that names middleware.
import type { QueryRule } from '../../../model/table-rules.ts';
import { anyOf, nestedSources } from '../../families/tables/effects.ts';
import type { Orm } from '../../families/tables/orm.ts';
import { Schemas } from './schemas.ts';

type Method = Omit<QueryRule, 'call'>;

const middleware = (...names: string[]): string[] => names.flatMap((name) => [`pre ${name}`, `post ${name}`]);

/** `owners` are sorts. A result is also the second argument of a callback. */
function methods(owners: string, names: string, rule: Method): QueryRule {
  const call = owners.split(' ').map((owner) => `$${owner}.${anyOf(names)}`);
  return { id: 'model', call, table: '{receiver|type|carried}', callback: 'arg-1@1', ...rule };
}

const OWN = { events: middleware('{member}') };
const SAVES = { returns: 'row', events: middleware('validate', 'save') } satisfies Method;
const UPDATES = {
  operation: 'UPDATE',
  upserts: { when: { '{arg1...$keys}': '^upsert$' }, unless: { '{arg1...upsert}': '^false$' } },
} satisfies Method;
const CHAINED = `where equals gt gte lt lte in nin ne or and nor regex select sort limit skip populate execPopulate session
  collation hint read maxTimeMS setOptions orFail clone cursor set exec batchSize`;
const STAGE = '{arg0.$out.coll|arg0.$out|arg0.$merge.into.coll|arg0.$merge.into|arg0.$merge}';

const CHANGES = {
  id: 'watch',
  call: '$changes.{on,once}',
  when: { '{arg0}': '^change$' },
  category: 'database_trigger',
  label: 'change {name|=*}',
  handlers: 'arg1',
} as const;

const refs = (start: string): string => `{${start}.ref()|${start}.ref|${start}.type.ref}`;

export const mongoose: Orm = {
  name: 'mongoose',
  packages: ['@nestjs/mongoose', 'mongoose-*'],
  sorts: [
    { sort: 'mongoose', path: ['<mongoose>', '<mongoose>.Mongoose#', '$mongoose.connect()'] },
    {
      sort: 'connection',
      path: [
        '$mongoose.connection',
        '$mongoose.createConnection()',
        '$mongoose.Connection#',
        '$connection.{useDb,asPromise,openUri}()',
        '$model.db',
      ],
    },
    {
      sort: 'schema',
      path: [
        '$mongoose.Schema#',
        '$mongoose.Schema()',
        '<@nestjs/mongoose>.SchemaFactory.createForClass()',
        '$schema.{pre,post,static,method,plugin,index,set,add,clone}()',
      ],
    },
    { sort: 'model', path: '<mongoose>.{Model,*PaginateModel}#', carries: 'type' },
    { sort: 'model', path: ['$mongoose.models.*', '$connection.models.*'], name: '{member}' },
    {
      sort: 'model',
      path: ['$mongoose.model()', '$connection.model()', '$model.{model,discriminator}()'],
      name: '{arg0}',
    },
    { sort: 'document', path: ['<mongoose>.{Document,HydratedDocument}#', '$model()'] },
    { sort: 'collection', path: ['<mongoose>.Collection#', '$model.collection', '$document.collection'] },
    { sort: 'changes', path: '$model.watch()', name: '{receiver.name|name}' },
    { sort: 'changes', path: '$changes.on()' },
    // What a query gives once it is awaited is the same value, so this also stands for its documents.
    { sort: 'query', path: ['$model.*()', '$document.*()'], carries: 'carried|receiver' },
    { sort: 'query', path: ['$query.*()', '$query.eachAsync@0', '<mongoose>.Query#'] },
  ],
  harmless: [
    '$model.{validate,castObject,apply*,list*Indexes,diffIndexes,startSession,init,namespace,clientEncryption}',
    '$model.{recompileSchema,translateAliases,useConnection}',
    '$connection.{config,get*,set*,deleteModel,list*,modelNames,plugin,removeDb,startSession,withSession,aggregate,watch}',
    '$query.*',
    '$document.*',
  ],
  effects: [
    {
      call: ['$connection.{dropDatabase,createCollections,syncIndexes}', '$mongoose.syncIndexes'],
      category: 'data_mutation',
      operation: 'DDL',
    },
  ],
  entries: [CHANGES],
  flows: [{ call: '$connection.transaction', from: 'arg0', as: 'returned', to: 'result' }],
  queries: [
    methods('model', 'hydrate', { returns: 'row' }),
    methods('model', 'find where $where', { operation: 'SELECT', returns: 'rows', events: middleware('find') }),
    methods('model query', 'findOne findById', { operation: 'SELECT', returns: 'row', events: middleware('findOne') }),
    methods('model', 'findAndCount exists count countDocuments estimatedDocumentCount distinct aggregate paginate', {
      operation: 'SELECT',
      ...OWN,
    }),
    methods('model', 'create insertOne', { operation: 'INSERT', ...SAVES }),
    methods('model', 'insertMany', { operation: 'INSERT', returns: 'rows', ...OWN }),
    methods('model document query', 'save $save bulkSave', { operation: 'UPSERT', ...SAVES }),
    methods('model', 'bulkWrite', { operation: 'UPSERT', ...OWN }),
    methods('model document query', 'update updateOne updateMany replaceOne', { ...UPDATES, ...OWN }),
    methods('model query', 'findOneAndUpdate findByIdAndUpdate', {
      ...UPDATES,
      returns: 'row',
      events: middleware('findOneAndUpdate'),
    }),
    methods('model query', 'findOneAndReplace', { ...UPDATES, returns: 'row', ...OWN }),
    methods('model document query', 'remove deleteOne deleteMany', { operation: 'DELETE', ...OWN }),
    methods('model query', 'findOneAndDelete findByIdAndDelete', {
      operation: 'DELETE',
      returns: 'row',
      events: middleware('findOneAndDelete'),
    }),
    methods('model query', 'findOneAndRemove findByIdAndRemove', {
      operation: 'DELETE',
      returns: 'row',
      events: middleware('findOneAndRemove'),
    }),
    methods(
      'model',
      'createCollection createIndexes ensureIndexes syncIndexes cleanIndexes *SearchIndex createSearchIndexes',
      { operation: 'DDL' },
    ),
    methods('document query', CHAINED, { returns: 'receiver' }),
    methods('query', 'next eachAsync', { returns: 'row', callback: 'arg0@0' }),
    methods('model document query', 'populate', {
      include: nestedSources('arg-1', '.populate', ['', '.path']).concat('arg0'),
    }),
    methods('collection', 'find findOne aggregate count countDocuments estimatedDocumentCount distinct', {
      operation: 'SELECT',
    }),
    methods('collection', 'insert insertOne insertMany', { operation: 'INSERT' }),
    methods('collection', 'update updateOne updateMany replaceOne findOneAndUpdate findOneAndReplace', UPDATES),
    methods('collection', 'bulkWrite initializeOrderedBulkOp initializeUnorderedBulkOp', { operation: 'UPSERT' }),
    methods('collection', 'remove deleteOne deleteMany findOneAndDelete', { operation: 'DELETE' }),
    methods('collection', 'drop rename createIndex createIndexes dropIndex dropIndexes', { operation: 'DDL' }),
    methods('connection', 'bulkWrite', { table: '{arg0.model}', operation: 'UPSERT' }),
    {
      id: 'model',
      call: ['$model.aggregate', '$query.append'],
      when: { [STAGE]: '.' },
      table: STAGE,
      operation: 'UPSERT',
    },
    { id: 'model', call: '$query.out', table: '{arg0}', operation: 'UPSERT' },
  ],
  models: [
    {
      call: ['$mongoose.model', '$connection.model'],
      model: '{arg0}',
      table: '{arg2|arg1.options.collection}',
      plural: true,
    },
    { call: '<@nestjs/mongoose>.Schema', model: '{decoratedClass}', table: '{arg0.collection}', plural: true },
  ],
  relations: [
    {
      call: ['$mongoose.model', '$connection.model'],
      model: '{arg0}',
      field: '{arg1.obj.$keys}',
      target: refs('arg1.obj.$field'),
    },
    { call: '<@nestjs/mongoose>.Prop', model: '{decoratedClass}', field: '{memberName}', target: refs('arg0') },
  ],
  // In query middleware `this` is the query. Only middleware that runs afterwards is given the document.
  hookCall: ({ event, model, given, row }) => ({
    receiver: /save|validate/.test(event) || given === model.row ? model.row : undefined,
    args: event.startsWith('post') ? [row] : [],
  }),
  // A model that is known only by a declared type, such as `Model<IUser>`, goes by that.
  entities: (_, __, found) =>
    found.map((entity) =>
      entity.value?.kind === 'type' || entity.source === 'type'
        ? { ...entity, name: entity.name.replace(/^I(?=[A-Z][a-z])|(?<=.)Doc(?:ument)?$/g, '') }
        : entity,
    ),
  declare: (feedback, models) => new Schemas(feedback, models),
  scanMore(file) {
    // Middleware runs when a query does, not when the schema is written.
    for (const match of file.calls('mongoose', '$schema.{pre,post}')) file.handlers(match, 'arg-1');
  },
};
