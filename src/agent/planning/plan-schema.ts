import { z } from 'zod';

const words = (what: string): z.ZodString =>
  z.string({ error: `must be ${what} in quotes` }).regex(/\S/, 'must not be empty');

const symbol = words('a symbol').describe('An id, a name, Class.method or file:line.');
const file = words('a path').describe("Relative to the project's root.");
const text = z.string({ error: 'must be text in quotes' });
const flag = z.boolean({ error: 'must be true or false' }).optional();
const force = flag.describe('Go ahead where uses cannot be proved complete.');
const breaking = flag.describe('Go ahead where a package publishes the symbol.');
const offset = z
  .int({ error: 'must be a whole number' })
  .min(0, 'must be 0 or more')
  .describe('In UTF-16 units, from 0, after any byte-order mark and after the earlier steps.');
const outcomes = z
  .array(words('an outcome'), { error: 'must be a list, such as ["data_mutation INSERT orders"]' })
  .optional()
  .describe('Each is a category, an operation and a target. * stands for any text.');

const line = z.int({ error: 'must be a line number' }).min(1, 'must be 1 or more');
const parameters = z
  .array(words('a parameter'), { error: 'must be a list, such as ["b", "a", "c=1"]' })
  .describe('The new list. A name keeps a parameter; name=value or name:type=value adds one.');

/** By `op`. An `op` that can name a file instead of a symbol has that form as `op file`. */
export const STEP_SCHEMAS = {
  rename: z.strictObject({ op: z.literal('rename'), symbol, to: words('a name'), force, breaking }),
  delete: z.strictObject({ op: z.literal('delete'), symbol, force, breaking }),
  'delete file': z.strictObject({ op: z.literal('delete'), file, force, breaking }),
  move: z.strictObject({ op: z.literal('move'), symbol, to: file, force, breaking }),
  'move file': z.strictObject({ op: z.literal('move'), file, to: file, force, breaking }),
  signature: z.strictObject({ op: z.literal('signature'), symbol, parameters, force, breaking }),
  inline: z.strictObject({ op: z.literal('inline'), symbol, force, breaking }),
  extract: z.strictObject({
    op: z.literal('extract'),
    file,
    startLine: line,
    endLine: line,
    name: words('a name'),
    force,
    breaking,
  }),
  create: z.strictObject({ op: z.literal('create'), file, text }),
  modify: z.strictObject({ op: z.literal('modify'), symbol, text: text.describe("The symbol's new source.") }),
  'modify file': z.strictObject({ op: z.literal('modify'), file, start: offset, end: offset, text }),
  replace: z.strictObject({
    op: z.literal('replace'),
    file,
    find: text.min(1, 'must not be empty').describe('Text that occurs in the file exactly once.'),
    text,
  }),
  inspect: z.strictObject({ op: z.literal('inspect'), symbol }),
};

export const outcomeChangeSchema = z.strictObject(
  {
    entry: words("an entry point's label").describe('Such as POST /orders. * stands for any text.'),
    gains: outcomes,
    loses: outcomes,
  },
  { error: 'must be an object with an "entry"' },
);

/** A test keeps `schema/plan.schema.json` equal to this. */
export const planSchema = z
  .strictObject(
    {
      $schema: z.string().optional().describe('Where an editor finds this schema.'),
      summary: words('a sentence').optional().describe('Names the transaction, and the git commit if there is one.'),
      steps: z
        .array(z.union(Object.values(STEP_SCHEMAS)), { error: 'must be a list of steps' })
        .describe('Applied in order.'),
      outcomeChanges: z
        .array(outcomeChangeSchema, { error: 'must be a list' })
        .optional()
        .describe('The outcomes that entry points are meant to gain or lose. Any other such change is refused.'),
      expects: z
        .record(z.string(), text.regex(/^[\da-f]{64}$/, 'must be a SHA-256 in lower-case hex'), {
          error: 'must be an object',
        })
        .optional()
        .describe('By path, the SHA-256 of the bytes that a file must still hold.'),
    },
    { error: 'must be a JSON object with "steps"' },
  )
  .meta({ title: 'chain-map plan' });
