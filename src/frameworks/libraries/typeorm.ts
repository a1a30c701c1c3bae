// Checked against the types of typeorm 1.1.4.
// Recognised: repositories, managers, query builders, active records, relations, raw SQL, schema changes, listeners and
// subscribers. `save` is an `UPSERT`.
// Not recognised: a `namingStrategy`.
import { libraryExport, libraryMember, libraryValue } from '../../flow/api.ts';
import type { BuilderRule, QueryRule, RelationRule } from '../../model/table-rules.ts';
import type { Match } from '../engine/calls.ts';
import type { Feedback } from '../engine/feedback.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { anyOf, around, nestedSources } from '../families/tables/effects.ts';
import { runsSql } from '../families/tables/templates.ts';
import type { Entity, Orm } from '../families/tables/orm.ts';

/** The field in which a subclass of `Repository` keeps its entity. No code can name it. */
const ENTITY = 'type entity';
const OWNERS = {
  $repository: `{carried|receiver.${ENTITY}}`,
  $manager: '{arg0}',
  $record: '{receiver}',
  '$record#': '{receiver}',
};

/** A row for each thing that has these methods. */
function methods(names: string, rule: Omit<QueryRule, 'call'>): QueryRule[] {
  return Object.entries(OWNERS).map(([on, table]) => ({ id: 'entity', call: `${on}.${anyOf(names)}`, table, ...rule }));
}

const LOADS = {
  operation: 'SELECT',
  events: around('Load'),
  include: ['arg-1.relations', ...nestedSources('arg-1.relations', '.*', ['.$keys'])],
} satisfies Partial<QueryRule>;

function straight(...events: string[]): Pick<QueryRule, 'events' | 'skipsOwnHooks'> {
  return { events: around(...events), skipsOwnHooks: true };
}

const STEPS: BuilderRule['steps'] = {
  'from into': { table: '{arg0}', passes: 'new' },
  addFrom: { reads: '{arg0}' },
  'innerJoin leftJoin innerJoinAndSelect leftJoinAndSelect': { include: 'arg0' },
  'innerJoinAndMapOne innerJoinAndMapMany leftJoinAndMapOne leftJoinAndMapMany': { include: 'arg1' },
  insert: { operation: 'INSERT', ...straight('Insert') },
  orUpdate: { upserts: true },
  update: { operation: 'UPDATE', table: '{arg0}', ...straight('Update') },
  restore: { operation: 'UPDATE', ...straight('Recover') },
  delete: { operation: 'DELETE', ...straight('Remove') },
  softDelete: { operation: 'DELETE', soft: true, ...straight('SoftRemove') },
  relation: { table: '{arg-2}', relation: '{arg-1}' },
  add: { operation: 'LINK' },
  remove: { operation: 'UNLINK' },
  'set addAndRemove': { operation: 'RELINK' },
};

const DECORATED = { model: '{decoratedClass}', field: '{memberName}' };
const RELATED = { ...DECORATED, target: '{arg0()|arg0}', cascade: '{arg1...cascade}', onDelete: '{arg1...onDelete}' };
const inSchema = (rule: Partial<RelationRule>): RelationRule => ({
  call: '<typeorm>.EntitySchema',
  model: '{arg0.name}',
  field: '{arg0.relations.$keys}',
  ...rule,
});

export const typeorm: Orm = {
  name: 'typeorm',
  packages: ['@nestjs/typeorm'],
  sorts: [
    {
      sort: 'connection',
      path: [
        '<typeorm>.{DataSource,Connection}#',
        '<typeorm>.{createConnection,getConnection}()',
        '$connection.{initialize,setOptions}()',
        '$event.{connection,dataSource}',
        '$manager.{connection,dataSource}',
        '$runner.{connection,dataSource}',
      ],
    },
    {
      sort: 'runner',
      path: ['<typeorm>.QueryRunner#', '$connection.createQueryRunner()', '$event.queryRunner', '$manager.queryRunner'],
    },
    { sort: 'event', path: '<typeorm>.*Event#' },
    {
      sort: 'manager',
      path: [
        '<typeorm>.{EntityManager,MongoEntityManager}#',
        '<typeorm>.getManager()',
        '$connection.{manager,mongoManager}',
        '$connection.createEntityManager()',
        '$connection.transaction@0',
        '$manager.transaction@0',
        '$runner.manager',
        '$repository.manager',
        '$event.manager',
      ],
    },
    // Whatever gives out repositories and query builders.
    { sort: 'source', path: ['<typeorm>', '$connection', '$manager'] },
    {
      sort: 'repository',
      path: '<typeorm>.{Repository,TreeRepository,MongoRepository}#',
      name: '{type}',
      carries: 'type',
    },
    {
      sort: 'repository',
      path: '$source.{getRepository,getTreeRepository,getMongoRepository}()',
      name: '{arg0}',
      carries: 'arg0',
    },
    { sort: 'repository', path: '$record.getRepository()', carries: 'receiver' },
    { sort: 'repository', path: '$repository.extend()' },
    { sort: 'table', path: '<typeorm>.Table#', name: '{arg0.name}' },
    { sort: 'entitySchema', path: '<typeorm>.EntitySchema#', name: '{arg0.name}' },
    { sort: 'record', path: '<typeorm>.BaseEntity' },
    { sort: 'builder', path: ['$repository.create*QueryBuilder()', '$builder.*()'] },
    { sort: 'builder', path: '$source.createQueryBuilder()', carries: 'arg0' },
  ],
  harmless: [
    '$connection.{get*,has*,showMigrations,defaultReplicationModeForReads}',
    ...['$manager', '$repository'].map(
      (on) => `${on}.{get*,has*,collectionIndex*,listCollectionIndexes,isCapped,watch}`,
    ),
    '$record.{getId,hasId,useDataSource}',
    '$record#.hasId',
    '$runner.{get*,has*,*Transaction,*SqlMemory,beforeMigration,afterMigration}',
  ],
  effects: [
    ...runsSql(
      [
        ...['$connection', '$manager', '$runner', '$repository', '$record'].map((on) => `${on}.{query,sql}`),
        '$runner.stream',
      ],
      'arg0',
    ),
    {
      call: '$runner.{*Table,*Column,*Columns,*Index,*Indices,*Key,*Keys,*Constraint,*Constraints,*View,changeTableComment}',
      unless: { '{member}': '^(get|has|clear)' },
      category: 'data_mutation',
      target: '{arg0.name|arg0}',
      operation: 'DDL',
    },
    { call: '$runner.clearTable', category: 'data_mutation', target: '{arg0}', operation: 'DELETE' },
    {
      call: [
        '$connection.{dropDatabase,synchronize,runMigrations,undoLastMigration}',
        '$runner.{clearDatabase,createDatabase,dropDatabase,createSchema,dropSchema,executeMemoryUpSql,executeMemoryDownSql}',
      ],
      category: 'data_mutation',
      operation: 'DDL',
    },
  ],
  flows: [
    { call: ['$connection.transaction', '$manager.transaction'], from: 'arg0..', as: 'returned', to: 'result' },
    { call: '$manager.withRepository', from: 'arg0', to: 'result' },
    { call: '$source.getCustomRepository', from: 'arg0#', to: 'result' },
    { call: '<typeorm>.{Repository,TreeRepository,MongoRepository}', from: 'arg0', to: `receiver.${ENTITY}` },
    { call: '<typeorm>.EntityRepository', from: 'arg0', to: `decoratedClass.prototype.${ENTITY}` },
  ],
  queries: [
    ...methods('create merge', { returns: 'row' }),
    ...methods('findOne findOneBy findOneById findOneOrFail findOneByOrFail preload', { ...LOADS, returns: 'row' }),
    ...methods('find findBy findByIds findTrees findRoots findAncestors findDescendants', {
      ...LOADS,
      returns: 'rows',
    }),
    ...methods('findAndCount findAndCountBy executeFindAndCount', { ...LOADS, returns: 'rowsAndCount' }),
    ...methods('findAncestorsTree findDescendantsTree reload', LOADS),
    ...methods(
      `count countBy countAncestors countDescendants countDocuments exist exists existsBy sum average minimum maximum
      distinct aggregate aggregateEntity createCursor createEntityCursor`,
      { operation: 'SELECT' },
    ),
    ...methods('save', {
      operation: 'UPSERT',
      returns: 'row',
      events: around('Insert', 'Update'),
      cascades: ['true', 'insert', 'update'],
    }),
    ...methods('remove', { operation: 'DELETE', events: around('Remove'), cascades: ['true', 'remove'] }),
    ...methods('softRemove', {
      operation: 'DELETE',
      soft: {},
      events: around('SoftRemove'),
      cascades: ['true', 'soft-remove'],
    }),
    ...methods('recover', { operation: 'UPDATE', events: around('Recover'), cascades: ['true', 'recover'] }),
    ...methods('insert', { operation: 'INSERT', events: around('Insert') }),
    ...methods('insertOne insertMany', { operation: 'INSERT', ...straight('Insert') }),
    ...methods(
      'update updateAll updateOne updateMany replaceOne findOneAndUpdate findOneAndReplace increment decrement',
      {
        operation: 'UPDATE',
        upserts: { when: { '{arg-1.upsert}': '^true$' } },
        ...straight('Update'),
      },
    ),
    ...methods('restore', { operation: 'UPDATE', ...straight('Recover') }),
    ...methods('upsert bulkWrite initializeOrderedBulkOp initializeUnorderedBulkOp', {
      operation: 'UPSERT',
      ...straight('Insert', 'Update'),
    }),
    ...methods('delete deleteAll deleteOne deleteMany findOneAndDelete clear', {
      operation: 'DELETE',
      ...straight('Remove'),
    }),
    ...methods('softDelete', { operation: 'DELETE', soft: {}, ...straight('SoftRemove') }),
    ...methods('rename createCollectionIndex createCollectionIndexes dropCollectionIndex dropCollectionIndexes', {
      operation: 'DDL',
    }),
    { call: '$builder.{getOne,getOneOrFail}', table: '{carried}', returns: 'row' },
    { call: '$builder.getMany', table: '{carried}', returns: 'rows' },
    { call: '$builder.getManyAndCount', table: '{carried}', returns: 'rowsAndCount' },
  ],
  builders: [
    { id: 'builder', call: '$repository.create*QueryBuilder', table: OWNERS.$repository, steps: STEPS },
    { id: 'builder', call: '$record.createQueryBuilder', table: '{receiver}', steps: STEPS },
    // Its only argument would be an alias.
    { id: 'builder', call: '$source.createQueryBuilder', table: '{arg0..-2}', steps: STEPS },
  ],
  models: [
    { call: '<typeorm>.{Entity,ViewEntity}', model: '{decoratedClass}', table: '{arg0.name|arg0}' },
    { call: '<typeorm>.EntitySchema', model: '{arg0.name}', table: '{arg0.tableName}' },
  ],
  relations: [
    { call: '<typeorm>.{OneToOne,OneToMany}', ...RELATED },
    { call: '<typeorm>.ManyToOne', ...RELATED, key: 'model' },
    { call: '<typeorm>.JoinColumn', ...DECORATED, key: 'model' },
    { call: '<typeorm>.ManyToMany', ...RELATED, key: 'through', onDelete: '{arg1...onDelete|=cascade}' },
    { call: '<typeorm>.JoinTable', ...DECORATED, through: '{arg0.name|=$table_$field_$target}' },
    inSchema({
      target: '{arg0.relations.$field.target()|arg0.relations.$field.target}',
      cascade: '{arg0.relations.$field.cascade}',
      onDelete: '{arg0.relations.$field.onDelete}',
    }),
    inSchema({ when: { '{arg0.relations.$field.type}': '^many-to-one$' }, key: 'model' }),
    inSchema({ when: { '{arg0.relations.$field.$keys}': '^joinColumn$' }, key: 'model' }),
    inSchema({
      when: { '{arg0.relations.$field.$keys}': '^joinTable$' },
      key: 'through',
      through: '{arg0.relations.$field.joinTable.name|=$table_$field_$target}',
    }),
  ],
  hooks: [{ call: '<typeorm>.{Before*,After*}', on: 'decoratedClass', event: '{member}', handlers: 'decorated' }],
  listeners: [{ class: '<typeorm>.{EventSubscriber,EntitySubscriberInterface}', entities: 'listenTo' }],
  declare: followRepositories,
  entities: guessFromName,
};

function followRepositories(feedback: Feedback): void {
  const { flow } = feedback;
  // `repository.extend({ … })` has the given methods, and inherits the rest.
  feedback.onCall('typeorm', '$repository.extend', ({ site, args, result }) => {
    const extended = flow.object(site.frame);
    for (const cell of [args.cells[0], site.subject])
      flow.watchHolders(cell, (parent) => flow.inherit(extended, parent));
    flow.add(result, extended);
  });
  feedback.onDecorator('typeorm', '<@nestjs/typeorm>.InjectRepository', (at) => {
    const [given] = at.record.args.cells;
    const of = libraryExport('typeorm', 'Repository');
    const ofEntity = libraryMember(libraryValue({ kind: 'generic', of, typeArguments: [given] }, of), 'prototype');
    const repositories = flow.cell();
    flow.watch(given, (value) => {
      // Before TypeORM 0.3, the argument could be a repository class of the project's own.
      const repository = value.kind === 'class' && value.name.endsWith('Repository') ? flow.instance(value) : ofEntity;
      if (repository) flow.add(repositories, repository);
    });
    feedback.flows.write(at, { start: { kind: 'decorated' }, steps: [] }, repositories);
  });
}

/** A subclass of `Repository` that does not say which entity it is for is taken by its name, if its file sees such a class. */
function guessFromName({ flow }: FileScan, { subject, call }: Match, found: Entity[]): Entity[] {
  if (found.length > 0 || subject?.sort !== 'typeorm:repository') return found;
  return flow.receivers(call).flatMap((repository) => {
    const owner = repository.kind === 'object' ? repository.owner : undefined;
    if (owner?.kind !== 'class') return [];
    const { path, imports } = owner.construct.fn.unit;
    const stem = owner.name.replace(/s?Repository$/, '');
    const imported = [...imports.values()].flatMap((target) => (target.kind === 'file' ? target.file : []));
    const seen = [
      ...flow.classes(path),
      ...imported.flatMap((file) => [stem, `${stem}Entity`].flatMap((name) => flow.exported(file, name))),
    ];
    return seen.flatMap((it) =>
      it.kind === 'class' && [stem, `${stem}Entity`].includes(it.name) ? { name: it.name } : [],
    );
  });
}
