// The shape of a user's framework rules. The interpreter checks the paths, sources and texts inside the strings.
import { z } from 'zod';
import { ENTRY_CATEGORIES, OUTCOME_CATEGORIES } from '../model/behaviour.ts';
import type { LibraryRules } from '../model/rules.ts';
import type { TableRules } from '../model/table-rules.ts';
import { call, expecting, flag, listOf, oneOf, paths, sources, text, word } from './rule-fields.ts';
import { tableLists } from './table-rules-schema.ts';

const channel = { ...call, kind: word, channel: text.optional(), key: text.optional() };

const effects = z.array(
  z
    .strictObject(
      {
        ...call,
        call: paths.optional(),
        assign: paths.optional(),
        category: oneOf([...OUTCOME_CATEGORIES, 'data_read', 'sql']),
        target: text.optional(),
        operation: text.optional(),
      },
      expecting('an object'),
    )
    .refine((rule) => rule.call !== undefined || rule.assign !== undefined, 'must have a "call" or an "assign"'),
  expecting('a list'),
);

export const rulesSchema: z.ZodType<(LibraryRules & TableRules)[]> = listOf({
  name: word.describe('Findings name their rule by it.'),
  packages: z.array(word, expecting('a list')).optional().describe('Further packages that these rules cover.'),
  harmless: z.array(word, expecting('a list')).optional().describe('Calls on a client that change nothing.'),
  sorts: listOf({
    sort: word,
    path: paths,
    name: text.optional(),
    carries: word.optional().describe('The source of its entity or token, for "carried".'),
    nested: flag,
  }).optional(),
  routes: listOf({ ...call, method: word, path: text, handlers: sources }).optional(),
  uses: listOf({ ...call, values: sources, path: text.optional(), on: word.optional(), anyOrder: flag }).optional(),
  auth: listOf({
    ...call,
    authentication: oneOf(['required', 'optional', 'none', 'unknown']).optional(),
    gives: z.json().optional(),
    needs: word.optional(),
  }).optional(),
  entries: listOf({
    ...call,
    category: oneOf(ENTRY_CATEGORIES),
    label: word,
    trigger: text.optional(),
    handlers: sources,
    topLevel: flag,
    needsOutcome: flag,
  }).optional(),
  effects: effects.optional(),
  publishes: listOf({
    ...channel,
    category: oneOf(OUTCOME_CATEGORIES).optional(),
    silent: flag,
    payload: word.optional(),
  }).optional(),
  subscribes: listOf({ ...channel, handlers: sources, category: oneOf(ENTRY_CATEGORIES).optional() }).optional(),
  flows: listOf({
    call: paths,
    each: word.optional().describe('The row applies once for each of these values, which the source "each" names.'),
    from: sources,
    as: oneOf(['returned', 'instance', 'element']).optional(),
    to: word.describe('Such as result, result[], result.name, arg1@0, decorated or slot(token, arg0).'),
  }).optional(),
  ...tableLists,
});
