// The shape of a user's rows about an ORM or a query builder. model/table-rules.ts says what each field means.
import { z } from 'zod';
import { LINK_OPERATIONS, RESULTS, TABLE_OPERATIONS } from '../model/table-rules.ts';
import { call, conditions, expecting, flag, listOf, oneOf, paths, sources, text, word } from './rule-fields.ts';

const words = z.array(word, expecting('a list')).optional();
const position = z.int(expecting("an argument's position")).min(0, 'must not be negative').optional();
const condition = z.strictObject({ when: conditions, unless: conditions }, expecting('an object')).optional();
const result = oneOf(RESULTS);

const action = {
  table: text.optional(),
  include: sources.optional(),
  nested: sources.optional(),
  events: words,
  skipsOwnHooks: flag,
};

const step = z.strictObject(
  {
    ...action,
    reads: text.optional(),
    relation: text.optional(),
    operation: oneOf([...TABLE_OPERATIONS.filter((it) => it !== 'SELECT'), ...LINK_OPERATIONS]).optional(),
    upserts: flag,
    prepares: flag,
    soft: flag,
    defines: text.optional(),
    passes: oneOf(['same', 'new']).optional(),
  },
  expecting('an object'),
);

export const tableLists = {
  queries: listOf({
    ...call,
    ...action,
    id: word.optional(),
    operation: oneOf(TABLE_OPERATIONS).optional(),
    sql: word.optional(),
    upserts: condition,
    soft: condition,
    cascades: words,
    flushes: flag,
    returns: z
      .union([result, z.array(result)], expecting(`one of ${RESULTS.join(', ')}, or a list of them`))
      .optional(),
    callback: word.optional(),
    builds: position,
    isNew: flag,
    options: position,
    enabledBy: word.optional(),
    disabledBy: word.optional(),
  }).optional(),
  builders: listOf({
    ...call,
    id: word.optional(),
    table: text.optional(),
    steps: z.record(z.string(), step, expecting('an object')),
  }).optional(),
  models: listOf({ ...call, model: word, table: text.optional(), alias: text.optional(), plural: flag }).optional(),
  relations: listOf({
    ...call,
    model: word,
    field: word,
    target: text.optional(),
    key: oneOf(['model', 'target', 'through']).optional(),
    through: text.optional(),
    onDelete: text.optional(),
    cascade: text.optional(),
  }).optional(),
  hooks: listOf({ ...call, on: word.optional(), event: text.optional(), handlers: word }).optional(),
  listeners: listOf({ class: paths, entities: word.optional() }).optional(),
};
