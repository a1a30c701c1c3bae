// The shape of a user's framework rules. The interpreter checks the paths, sources and texts inside the strings.
import { z } from 'zod';
import { ENTRY_CATEGORIES, OUTCOME_CATEGORIES } from '../model/behaviour.ts';
import type { LibraryRules } from '../model/rules.ts';

function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => (input === undefined ? `is missing: it must be ${what}` : `must be ${what}`) };
}

function oneOf<const Values extends readonly string[]>(values: Values): z.ZodEnum<{ [V in Values[number]]: V }> {
  return z.enum(values, expecting(`one of ${values.join(', ')}`));
}

function listOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodArray<z.ZodObject<Shape, z.core.$strict>> {
  return z.array(z.strictObject(shape, expecting('an object')), expecting('a list'));
}

function oneOrMore(what: string): z.ZodType<string | string[]> {
  const one = z.string().min(1, 'must not be empty');
  return z.union([one, z.array(one).min(1, 'must not be empty')], expecting(`${what}, or a list of them`));
}

function isRegularExpression(source: string): boolean {
  try {
    return RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

const text = z.string(expecting('text in quotes'));
const word = text.min(1, 'must not be empty');
const flag = z.boolean(expecting('true or false')).optional();
const paths = oneOrMore('a path such as "<pkg>.send"');
const sources = oneOrMore('a source such as "arg1"');
const conditions = z
  .record(z.string(), text.refine(isRegularExpression, 'must be a regular expression'), expecting('an object'))
  .optional();

const call = { call: paths, when: conditions, unless: conditions };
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

export const rulesSchema: z.ZodType<LibraryRules[]> = listOf({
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
  auth: listOf({ ...call, authentication: oneOf(['required', 'optional', 'none', 'unknown']) }).optional(),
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
});
