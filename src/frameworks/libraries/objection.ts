// Checked against the types of objection 4.4.3.
// Recognised: queries of models, rows and relations, graphs and hooks.
// Not recognised: a naming strategy such as `knexSnakeCaseMappers`.
import type { LibraryRules } from '../../model/rules.ts';
import type { RelationRule, TableRules } from '../../model/table-rules.ts';
import { around, nestedSources } from '../families/tables/effects.ts';
import { KNEX_STEPS } from './knex.ts';

const OPENS = ['$model.{query,relatedQuery,knexQuery}', '$model#.{$query,$relatedQuery}'];

/** A static property may also be a getter or a method, and an instance has it through its class. */
function ofClass(name: string, ends = ['']): string {
  const forms = [`get ${name}()`, `${name}()`, name].flatMap((form) => ends.map((end) => form + end));
  return `{${['receiver', 'receiver.constructor'].flatMap((owner) => forms.map((form) => `${owner}.${form}`)).join('|')}}`;
}

const mapping = (...ends: string[]): string => ofClass('relationMappings', ends);

function relation(kind: string, rule: Partial<RelationRule>): RelationRule {
  return {
    call: OPENS,
    model: '{receiver}',
    field: mapping('.$keys'),
    when: { [mapping('.$field.relation')]: kind },
    ...rule,
  };
}

/** An instance's hooks, and the class's. */
const hooks = (name: string): string[] => around(name).flatMap((event) => [`$${event}`, event]);
const GRAPH = nestedSources('arg0', '.*', ['.$keys']);

export const objection: LibraryRules & TableRules = {
  name: 'objection',
  sorts: [
    {
      sort: 'model',
      path: ['<objection>.Model', '<objection>.{mixin,compose}()', '$model.{bindKnex,bindTransaction}()'],
    },
    { sort: 'model', path: '<objection>.ModelClass#', carries: 'type' },
    { sort: 'relation', path: '$model.*Relation', name: '{member}' },
    { sort: 'builder', path: ['$model.query()', '$model#.$query()', '$builder.*()'] },
  ],
  harmless: [
    '$model.{before*,after*,create*,get*,*Relation,QueryBuilder,fn,raw,ref,knex,startTransaction,traverse*,*Metadata,*Name}',
    '$model#.{$before*,$after*,$format*,$parse*,$set*,$to*,$omit*,$traverse*,$transaction,$appendRelated,$clone,$id,$knex,$modelClass,$validate}',
  ],
  flows: [{ call: ['$model.transaction', '<objection>.transaction'], from: 'arg-1()', to: 'result' }],
  queries: [
    // A query is awaited as it is, so its rows flow along with it.
    { call: '$model.query', table: '{receiver}', returns: ['row', 'rows'] },
    {
      call: ['$model#.$query', '$builder.*', '$model.{bindKnex,bindTransaction}'],
      table: '{receiver}',
      returns: 'receiver',
    },
    { call: '$model.{fromJson,fromDatabaseJson}', table: '{receiver}', returns: 'row' },
    { id: 'query', call: ['$model.fetchGraph', '$model#.$fetchGraph'], table: '{receiver}', include: 'arg0..' },
  ],
  builders: [
    {
      id: 'query',
      call: OPENS,
      table: '{receiver|carried}',
      steps: {
        ...KNEX_STEPS,
        'relatedQuery $relatedQuery': { relation: '{arg0}' },
        'withGraphFetched withGraphJoined withGraph joinRelated innerJoinRelated leftJoinRelated rightJoinRelated': {
          include: ['arg0', ...GRAPH],
        },
        'insert insertAndFetch': { operation: 'INSERT', events: hooks('Insert') },
        'insertGraph insertGraphAndFetch': { operation: 'INSERT', nested: GRAPH, events: hooks('Insert') },
        'upsertGraph upsertGraphAndFetch': {
          operation: 'UPSERT',
          nested: GRAPH,
          events: [...hooks('Insert'), ...hooks('Update')],
        },
        'update updateById updateAndFetch updateAndFetchById patch patchById patchAndFetch patchAndFetchById increment decrement':
          {
            operation: 'UPDATE',
            events: hooks('Update'),
          },
        'delete del deleteById': { operation: 'DELETE', events: hooks('Delete') },
        truncate: { operation: 'DELETE' },
        relate: { operation: 'LINK' },
        unrelate: { operation: 'UNLINK' },
      },
    },
  ],
  models: [{ call: OPENS, model: '{receiver}', table: ofClass('tableName') }],
  relations: [
    relation('.', { target: mapping('.$field.modelClass()', '.$field.modelClass') }),
    relation('^BelongsToOne', { key: 'model' }),
    relation('^Has(Many|One)Relation', { key: 'target' }),
    relation('ToMany|Through', { key: 'through', through: mapping('.$field.join.through.from') }),
  ],
  listeners: [{ class: '$model' }],
};
