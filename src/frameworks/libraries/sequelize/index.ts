// Checked against the types of sequelize 6.37.8.
//
// Recognised: `define`, `init`, decorators, scopes, associations, nested `create`, hooks, raw SQL, the query interface,
// `import`, the `models/index.js` of sequelize-cli.
// Not recognised: a `hooks` option whose value is known only at run time.
import type { QueryRule } from '../../../model/table-rules.ts';
import { anyOf, around, nestedSources } from '../../families/tables/effects.ts';
import type { Orm } from '../../families/tables/orm.ts';
import { runsSql } from '../../families/tables/templates.ts';
import { Associations } from './associations.ts';
import { Definitions, HOOK_CALLS, PARANOID } from './definitions.ts';
import { importModels, loadModelFolders, supplyQueryInterfaces } from './folders.ts';

type Method = Omit<QueryRule, 'call'>;

const COMMON = { id: 'model', table: '{receiver|type}', disabledBy: 'hooks' };
const ofModel = (names: string, rule: Method): QueryRule => ({
  ...COMMON,
  call: [`$model.${anyOf(names)}`, `$static.${anyOf(names)}`],
  ...rule,
});
const ofRow = (names: string, rule: Method): QueryRule => ({
  ...COMMON,
  call: `$model#.${anyOf(names)}`,
  table: '{receiver}',
  ...rule,
});
const included = (options: number): string[] =>
  nestedSources(`arg${options}.include`, '.include', ['', '.model', '.association']);
const finds = (options: number): Method => ({
  operation: 'SELECT',
  events: around('Find'),
  options,
  include: included(options),
});
const creates = (options: number): Method => ({
  operation: 'INSERT',
  events: around('Validate', 'Create', 'Save'),
  options,
  nested: included(options),
});
const forEachRow = (events: string[] | undefined, options: number): Method => ({
  events,
  options,
  enabledBy: 'individualHooks',
});

const UPDATES = {
  operation: 'UPDATE',
  returns: 'receiver',
  events: around('Validate', 'Update', 'Save'),
} satisfies Method;
const DESTROYS = {
  operation: 'DELETE',
  options: 0,
  soft: { when: { [`{receiver.${PARANOID}}`]: '.' }, unless: { '{arg0.force}': '^true$' } },
} satisfies Method;

const write = (methods: string, target: string | undefined, operation: string) =>
  ({ call: `$queryInterface.{${methods}}`, category: 'data_mutation', target, operation }) as const;

export const sequelize: Orm<Associations> = {
  name: 'sequelize',
  packages: ['@nestjs/sequelize', 'umzug', 'sequelize-cli'],
  sorts: [
    {
      sort: 'package',
      path: [
        '<sequelize>',
        '<sequelize>.Sequelize',
        '<sequelize-typescript>',
        '<@sequelize/core>',
        '<@sequelize/core/*>',
      ],
    },
    { sort: 'Sequelize', path: ['<sequelize>', '$package.Sequelize'] },
    { sort: 'model', path: '$package.Model' },
    { sort: 'static', path: '$package.{ModelStatic,ModelCtor,Repository}#' },
    { sort: 'connection', path: ['$Sequelize#', '$model.sequelize', '$model#.sequelize', '$queryInterface.sequelize'] },
    {
      sort: 'queryInterface',
      path: [
        '$connection.getQueryInterface()',
        '$connection.queryInterface',
        '$package.QueryInterface#',
        '$queryInterface.context',
      ],
    },
  ],
  harmless: [
    '$model.{get*,addScope,hasHook*,removeHook,removeAttribute,describe,before*,after*}',
    '$static.*',
    '$model#.{get,getDataValue,setDataValue,dataValues,changed,previous,equals*,validate,isSoftDeleted,where,*Hook,hasHooks}',
    '$connection.{authenticate,validate,get*,set,escape,literal,fn,col,cast,where,and,or,json,random,isDefined,addModels}',
    '$connection.{Sequelize,before*,after*,*Hook,hasHooks,databaseVersion,showAllSchemas}',
    '$queryInterface.{describeTable,show*,tableExists,quote*,get*,set*,*Transaction,databaseVersion,deferConstraints,nameIndexes}',
  ],
  effects: [
    ...runsSql('$connection.query', 'arg0.query|arg0'),
    write('bulkInsert', '{arg0.tableName|arg0}', 'INSERT'),
    write('bulkUpdate', '{arg0.tableName|arg0}', 'UPDATE'),
    write('bulkDelete', '{arg0.tableName|arg0}', 'DELETE'),
    write('createTable,dropTable,renameTable,*Column,*Index,*Constraint,*Trigger', '{arg0.tableName|arg0}', 'DDL'),
    write('insert', '{arg1.tableName|arg1}', 'INSERT'),
    write('update,increment,decrement', '{arg1.tableName|arg1}', 'UPDATE'),
    write('delete', '{arg1.tableName|arg1}', 'DELETE'),
    write('upsert', '{arg0.tableName|arg0}', 'UPSERT'),
    write(
      'createDatabase,dropDatabase,createSchema,dropSchema,dropAllEnums,dropAllSchemas,dropAllTables,*Function',
      undefined,
      'DDL',
    ),
    { call: '$queryInterface.{select,rawSelect}', category: 'data_read', target: '{arg0..1}', operation: 'SELECT' },
    {
      call: ['$connection.{sync,drop,createSchema,dropSchema,dropAllSchemas}', '$model.dropSchema'],
      category: 'data_mutation',
      operation: 'DDL',
    },
    { call: '$connection.{truncate,destroyAll}', category: 'data_mutation', operation: 'DELETE' },
  ],
  flows: [
    { call: '$connection.transaction', from: 'arg0..', as: 'returned', to: 'result' },
    { call: '<@nestjs/sequelize>.InjectModel', from: 'arg0', to: 'decorated' },
  ],
  queries: [
    ofModel('scope unscoped schema withScope withoutScope withSchema', { returns: 'receiver' }),
    ofModel('build', { returns: 'row', builds: 0 }),
    ofModel('bulkBuild', { returns: 'rows' }),
    ofModel('findOne find', { ...finds(0), returns: 'row' }),
    ofModel('findByPk findById', { ...finds(1), returns: 'row' }),
    // `rows` also stands for `[row, created]`.
    ofModel('findAll findOrBuild', { ...finds(0), returns: 'rows' }),
    ofModel('findAndCountAll', { ...finds(0), returns: 'page' }),
    ofModel('count', { ...finds(0), events: around('Count') }),
    ofModel('max min sum aggregate', { operation: 'SELECT' }),
    ofModel('create', { ...creates(1), returns: 'row', builds: 0 }),
    ofModel('findOrCreate findCreateFind', { ...creates(0), returns: 'rows', nested: undefined, include: included(0) }),
    ofModel('bulkCreate', {
      ...creates(1),
      returns: 'rows',
      events: around('BulkCreate'),
      upserts: { when: { '{arg1.$keys}': '^updateOnDuplicate$' } },
    }),
    ofModel('bulkCreate', forEachRow(creates(1).events, 1)),
    ofModel('upsert', { operation: 'UPSERT', returns: 'rows', events: around('Validate', 'Upsert'), options: 1 }),
    ofModel('update', { operation: 'UPDATE', events: around('BulkUpdate'), options: 1 }),
    ofModel('update', forEachRow(UPDATES.events, 1)),
    ofModel('increment decrement', { operation: 'UPDATE' }),
    ofModel('restore', { operation: 'UPDATE', events: around('BulkRestore'), options: 0 }),
    ofModel('restore', forEachRow(around('Restore'), 0)),
    ofModel('destroy truncate', { ...DESTROYS, events: around('BulkDestroy') }),
    ofModel('destroy truncate', forEachRow(around('Destroy'), 0)),
    ofModel('sync drop', { operation: 'DDL' }),
    ofRow('set setAttributes', { returns: 'receiver' }),
    ofRow('reload', { operation: 'SELECT', returns: 'receiver' }),
    ofRow('save', { ...creates(0), isNew: true, returns: 'receiver' }),
    ofRow('save', { ...UPDATES, isNew: false, options: 0 }),
    ofRow('update updateAttributes', { ...UPDATES, options: 1 }),
    ofRow('increment decrement', { operation: 'UPDATE', returns: 'receiver' }),
    ofRow('restore', { operation: 'UPDATE', events: around('Restore'), options: 0 }),
    ofRow('destroy', { ...DESTROYS, events: around('Destroy') }),
  ],
  models: [
    { call: '$connection.define', model: '{arg0}', table: '{arg2.tableName}', plural: true },
    { call: '$model.init', model: '{receiver}', table: '{arg1.tableName}', alias: '{arg1.modelName}', plural: true },
    {
      call: '$package.Table',
      model: '{decoratedClass}',
      table: '{arg0.tableName}',
      alias: '{arg0.modelName}',
      plural: true,
    },
  ],
  hookCall: ({ event, model, row, options }) => ({
    receiver: model.value,
    args: /Bulk|Find|Count/.test(event) ? [] : [row, options],
  }),
  declare(feedback, models) {
    const definitions = new Definitions(feedback, models);
    loadModelFolders(feedback, definitions);
    importModels(feedback, definitions);
    supplyQueryInterfaces(feedback.flow);
    return new Associations(feedback, models);
  },
  scanMore(file, associations) {
    associations.scan(file);
    // A hook runs when a query does, not when it is added.
    for (const match of file.calls('sequelize', HOOK_CALLS)) file.handlers(match, 'arg-1');
    for (const match of file.calls('sequelize', ['$connection.define', '$model.init']))
      file.handlers(match, 'arg-1.hooks.*');
  },
};
