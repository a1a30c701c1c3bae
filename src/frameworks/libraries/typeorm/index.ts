// Checked against the types of typeorm 1.1.4.
import type { Library } from '../../engine/library.ts';
import { followEntities } from './entities.ts';
import { addListeners } from './listeners.ts';
import { reportQueries } from './queries.ts';

export const typeorm: Library = {
  name: 'typeorm',
  packages: ['@nestjs/typeorm'],
  sorts: [
    {
      sort: 'connection',
      path: [
        '<typeorm>.{DataSource,Connection}#',
        '<typeorm>.{createConnection,getConnection}()',
        '$connection.initialize()',
        '$event.{connection,dataSource}',
        '$manager.connection',
        '$runner.connection',
      ],
    },
    { sort: 'runner', path: ['<typeorm>.QueryRunner#', '$connection.createQueryRunner()', '$event.queryRunner'] },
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
    { sort: 'repository', path: '<typeorm>.{Repository,TreeRepository,MongoRepository}#', name: '{type}' },
    { sort: 'repository', path: '$source.{getRepository,getTreeRepository,getMongoRepository}()', name: '{arg0}' },
    { sort: 'repository', path: '$repository.extend()' },
    { sort: 'table', path: '<typeorm>.Table#', name: '{arg0.name}' },
    { sort: 'entitySchema', path: '<typeorm>.EntitySchema#', name: '{arg0.name}' },
    { sort: 'record', path: '<typeorm>.BaseEntity' },
    { sort: 'subscriber', path: '<typeorm>.EntitySubscriberInterface' },
    { sort: 'builder', path: ['$repository.createQueryBuilder()', '$source.createQueryBuilder()', '$builder.*()'] },
  ],
  harmless: ['$connection.{get*,has*}', '$manager.{get*,has*}', '$repository.{getId,hasId}', '$runner.*Transaction'],
  effects: [
    {
      call: ['$connection', '$manager', '$runner', '$repository', '$record'].map((on) => `${on}.{query,sql}`),
      category: 'sql',
      target: '{arg0}',
    },
    {
      call: '$runner.{*Table,*Column,*Columns,*Index,*Indices,*Key,*Keys,*Constraint,*Constraints}',
      unless: { '{member}': '^(get|has|clear)' },
      category: 'data_mutation',
      target: '{arg0.name|arg0}',
      operation: 'DDL',
    },
    { call: '$runner.clearTable', category: 'data_mutation', target: '{arg0}', operation: 'DELETE' },
  ],
  flows: [
    { call: ['$connection.transaction', '$manager.transaction'], from: 'arg0..', as: 'returned', to: 'result' },
    { call: '$manager.withRepository', from: 'arg0', to: 'result' },
  ],
  prepare: followEntities,
  recognise(cx) {
    reportQueries(cx);
    addListeners(cx);
  },
};
