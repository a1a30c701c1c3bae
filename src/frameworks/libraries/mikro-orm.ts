// Checked against the types of @mikro-orm/core 6.6.19 and @mikro-orm/sql 7.2.16.
// Recognised: managers, repositories, query builders, hooks and subscribers. `flush` updates the entities that its
// function assigns to.
// Not recognised: the table of a change to a collection.
import type { LibraryRules } from '../../model/rules.ts';
import type { BuilderRule, QueryRule, TableRules } from '../../model/table-rules.ts';
import { anyOf, around } from '../families/tables/effects.ts';
import { runsSql } from '../families/tables/templates.ts';

const MIKRO = '<@mikro-orm/*>';
const OF_REPOSITORY = '{carried|receiver.type entity}';

/** A repository has the manager's methods, without their first argument. */
function methods(names: string, rule: Omit<QueryRule, 'call'>): QueryRule[] {
  const shifted = rule.builds === undefined ? {} : { builds: rule.builds + 1 };
  return [
    { id: 'entity', call: `$manager.${anyOf(names)}`, table: '{arg0}', ...rule, ...shifted },
    { id: 'entity', call: `$repository.${anyOf(names)}`, table: OF_REPOSITORY, ...rule },
  ];
}

/** These are given the rows themselves. */
function ofRows(names: string, rule: Omit<QueryRule, 'call'>): QueryRule {
  return {
    id: 'entity',
    call: ['$manager', '$repository'].map((on) => `${on}.${anyOf(names)}`),
    table: '{arg0|carried}',
    ...rule,
  };
}

const LOADS = { operation: 'SELECT', events: ['onLoad'], include: 'arg-1.populate' } satisfies Partial<QueryRule>;

const STEPS: BuilderRule['steps'] = {
  from: { table: '{arg0}' },
  'join innerJoin leftJoin joinAndSelect innerJoinAndSelect leftJoinAndSelect': { include: 'arg0' },
  'with withRecursive': { defines: '{arg0}' },
  'insert insertFrom': { operation: 'INSERT' },
  merge: { upserts: true },
  update: { operation: 'UPDATE' },
  'delete truncate': { operation: 'DELETE' },
};

const RELATED = {
  model: '{decoratedClass}',
  field: '{memberName}',
  target: '{arg0.entity()|arg0.entity|arg0()|arg0|decoratedType}',
  cascade: '{arg0...orphanRemoval}',
  onDelete: '{arg0...deleteRule|arg0...onDelete}',
};

export const mikroOrm: LibraryRules & TableRules = {
  name: 'mikro-orm',
  sorts: [
    { sort: 'orm', path: [`${MIKRO}.MikroORM#`, `${MIKRO}.MikroORM.{init,initSync}()`] },
    {
      sort: 'manager',
      path: [
        `${MIKRO}.*EntityManager#`,
        `${MIKRO}.{RequestContext,TransactionContext}.getEntityManager()`,
        `${MIKRO}.*EventArgs#.em`,
        '$orm.em',
        '$repository.em',
        '$repository.getEntityManager()',
        '$manager.{fork,getContext,persist,remove}()',
        '$manager.transactional@0',
      ],
    },
    { sort: 'repository', path: `${MIKRO}.*EntityRepository#`, carries: 'type' },
    {
      sort: 'repository',
      path: ['$manager.{getRepository,repo}()', '<@mikro-orm/nestjs>.InjectRepository()'],
      carries: 'arg0',
    },
    { sort: 'builder', path: ['$repository.{createQueryBuilder,qb}()', '$builder.*()'] },
    { sort: 'builder', path: '$manager.{createQueryBuilder,qb}()', carries: 'arg0' },
    { sort: 'collection', path: `${MIKRO}.Collection#` },
    { sort: 'wrapped', path: `${MIKRO}.wrap()`, carries: 'arg0' },
    { sort: 'schema', path: ['$orm.{schema,migrator}', '$orm.{getSchemaGenerator,getMigrator}()'] },
    {
      sort: 'entitySchema',
      path: [`${MIKRO}.EntitySchema#`, `${MIKRO}.defineEntity()`],
      name: '{arg0.class|arg0.name}',
    },
  ],
  harmless: [
    '$manager.{get*,set*,is*,addFilter,applyFilters,begin,cacheKey,canPopulate,clear,clearCache,lock,preparePopulate}',
    '$manager.{resetTransactionContext,storeCache,tryCache}',
    '$repository.{canPopulate,getEntityName}',
    '$collection.*',
    '$wrapped.*',
    '$schema.get*',
  ],
  effects: [
    ...runsSql(
      ['$manager.execute', '$manager.getConnection().execute', `${MIKRO}.Migration#.{addSql,execute}`],
      'arg0',
    ),
    {
      call: '$schema.{create*,drop*,update*,refresh*,clear*,ensure*,execute,up,down}',
      category: 'data_mutation',
      operation: 'DDL',
    },
  ],
  flows: [
    { call: '$manager.transactional', from: 'arg0()', to: 'result' },
    { call: '<@mikro-orm/nestjs>.InjectRepository', from: ['result', 'arg0.type repository'], to: 'decorated' },
    { call: `${MIKRO}.Entity`, from: 'decoratedClass', to: 'arg0.repository().prototype.type entity' },
    { call: `${MIKRO}.Entity`, from: 'arg0.repository()#', to: 'decoratedClass.type repository' },
    { call: '$manager.{getRepository,repo}', from: 'arg0.type repository', to: 'result' },
  ],
  queries: [
    ...methods('findOne findOneOrFail', { ...LOADS, returns: 'row' }),
    ...methods('find findAll', { ...LOADS, returns: 'rows' }),
    ...methods('findAndCount', { ...LOADS, returns: 'rowsAndCount' }),
    ...methods('findByCursor count countBy stream aggregate', LOADS),
    ...methods('getReference map merge', { returns: 'row' }),
    ...methods('create', { returns: 'row', builds: 0 }),
    // What `create` makes is marked for the next flush.
    ...methods('create', { unless: { '{arg-1.persist}': '^false$' }, operation: 'INSERT', events: around('Create') }),
    ...methods('insert insertMany nativeInsert', { operation: 'INSERT' }),
    ...methods('nativeUpdate', { operation: 'UPDATE' }),
    ...methods('nativeDelete', { operation: 'DELETE' }),
    ...methods('upsert', { operation: 'UPSERT', returns: 'row', events: around('Upsert') }),
    ...methods('upsertMany', { operation: 'UPSERT', returns: 'rows', events: around('Upsert') }),
    ofRows('refresh refreshOrFail populate', { operation: 'SELECT', include: 'arg1' }),
    ofRows('persist persistAndFlush', { isNew: true, operation: 'INSERT', events: around('Create') }),
    ofRows('persist persistAndFlush', { isNew: false, operation: 'UPSERT', events: around('Create', 'Update') }),
    ofRows('assign', { operation: 'UPDATE', returns: 'row', events: around('Update') }),
    ofRows('remove removeAndFlush', { operation: 'DELETE', events: around('Delete'), cascades: ['true'] }),
    { id: 'entity', call: '$wrapped.assign', table: '{carried}', operation: 'UPDATE', events: around('Update') },
    {
      id: 'flush',
      call: ['$manager.{flush,tryFlush}', '$repository.flush'],
      flushes: true,
      operation: 'UPDATE',
      events: around('Update', 'Flush'),
    },
    {
      id: 'collection',
      call: '$collection.{add,addWithoutPropagation,remove,removeWithoutPropagation,removeAll,set}',
      operation: 'UPDATE',
    },
    { call: '$builder.getSingleResult', table: '{carried}', returns: 'row' },
    { call: '$builder.{getResult,getResultList}', table: '{carried}', returns: 'rows' },
  ],
  builders: [
    { id: 'builder', call: '$manager.{createQueryBuilder,qb}', table: '{arg0}', steps: STEPS },
    { id: 'builder', call: '$repository.{createQueryBuilder,qb}', table: OF_REPOSITORY, steps: STEPS },
  ],
  models: [
    { call: `${MIKRO}.Entity`, model: '{decoratedClass}', table: '{arg0.tableName|arg0.collection}' },
    {
      call: `${MIKRO}.{EntitySchema,defineEntity}`,
      model: '{arg0.class|arg0.name}',
      table: '{arg0.tableName|arg0.collection}',
    },
  ],
  relations: [
    { call: `${MIKRO}.{ManyToOne,OneToOne}`, ...RELATED, key: 'model' },
    { call: `${MIKRO}.OneToMany`, ...RELATED },
    { call: `${MIKRO}.ManyToMany`, ...RELATED, key: 'through' },
  ],
  hooks: [{ call: `${MIKRO}.{Before*,After*,OnLoad}`, on: 'decoratedClass', event: '{member}', handlers: 'decorated' }],
  listeners: [{ class: `${MIKRO}.{EventSubscriber,Subscriber}`, entities: 'getSubscribedEntities' }],
};
