// What each method of a model, a query or a document does.
import { operationsByMethod } from '../../families/tables/effects.ts';

export const OPERATIONS = operationsByMethod({
  INSERT: 'create insertMany insertOne',
  UPDATE: 'update updateOne updateMany replaceOne findOneAndUpdate findByIdAndUpdate findOneAndReplace',
  UPSERT: 'save bulkSave bulkWrite',
  DELETE: 'remove deleteOne deleteMany findOneAndDelete findByIdAndDelete findOneAndRemove findByIdAndRemove',
  SELECT:
    'find findAndCount findOne findById where exists count countDocuments estimatedDocumentCount distinct aggregate paginate',
  DDL: 'createCollection createIndexes ensureIndexes syncIndexes',
});

/** The methods of `OPERATIONS` that a document has, or a query that has already been counted as a read. */
export const DOCUMENT_METHODS = [
  'save',
  'remove',
  'update',
  'updateOne',
  'updateMany',
  'replaceOne',
  'deleteOne',
  'deleteMany',
];

/** Methods whose result is that of the query or document that they are called on. */
export const CHAINED = (
  'where equals gt gte lt lte in nin ne or and nor regex select sort limit skip populate execPopulate session ' +
  'collation hint read maxTimeMS setOptions orFail clone cursor set exec'
).split(' ');

export const RETURNS_DOCUMENT = /^(?:find(?:One|ById).*|create|insertOne|hydrate|save)$/;
export const RETURNS_LIST = /^(?:find|where|insertMany)$/;

const SAVES = ['validate', 'save'];

/** The names of the middleware that a method runs. */
export function eventsOf(method: string): string[] {
  if (/^(?:save|create|insertOne|bulkSave)$/.test(method)) return SAVES;
  return [method.replace('ById', 'One').replace(/^where$/, 'find')];
}
