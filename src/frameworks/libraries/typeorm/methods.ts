// What the methods of repositories, managers and active records do.
import { builderSteps } from '../../families/tables/builders.ts';
import { operationsByMethod } from '../../families/tables/effects.ts';

export const OPERATIONS = operationsByMethod({
  INSERT: 'insert insertOne insertMany',
  UPDATE: 'update updateAll updateOne updateMany increment decrement restore recover',
  UPSERT: 'save upsert',
  DELETE: 'delete deleteAll deleteOne deleteMany remove softDelete softRemove clear',
  SELECT:
    'find findBy findByIds findAndCount findAndCountBy findOne findOneBy findOneById findOneOrFail findOneByOrFail ' +
    'findTrees findRoots findAncestors findDescendants findAncestorsTree findDescendantsTree countAncestors countDescendants ' +
    'preload reload count countBy exist exists existsBy sum average minimum maximum',
});

export const RETURNS_ENTITY =
  'create merge preload save findOne findOneBy findOneById findOneOrFail findOneByOrFail'.split(' ');
export const RETURNS_LIST = 'find findBy findByIds findTrees findRoots findAncestors findDescendants'.split(' ');

/** The events that subscribers hear, without `before` and `after`. */
export const EVENTS: Record<string, string[]> = {
  INSERT: ['Insert'],
  UPDATE: ['Update'],
  UPSERT: ['Insert', 'Update'],
  DELETE: ['Remove'],
  SELECT: ['Load'],
  softRemove: ['SoftRemove'],
  softDelete: ['SoftRemove'],
  recover: ['Recover'],
  restore: ['Recover'],
};

/** An entity's own listeners need the entity, which the methods that go straight to SQL do not have. */
export const CALLS_LISTENERS = /^(?:save|insert|remove|softRemove|recover|find.*|preload|reload)$/;

export const BUILDER_STEPS = builderSteps({
  'from into': { table: '{arg0}' },
  insert: { operation: 'INSERT' },
  orUpdate: { upserts: () => true },
  update: { operation: 'UPDATE', table: '{arg0}' },
  restore: { operation: 'UPDATE' },
  'delete softDelete': { operation: 'DELETE' },
});
