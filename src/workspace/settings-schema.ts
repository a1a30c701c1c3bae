import { z } from 'zod';
import { selectorProblem } from '../model/diff-checks.ts';
import { commandSchema, policiesSchema, timeoutSchema } from './policies-schema.ts';
import { rulesSchema } from './rules-schema.ts';

function globs(description: string): z.ZodDefault<z.ZodArray<z.ZodString>> {
  const glob = z
    .string({ error: 'must be a glob in quotes' })
    .regex(/[^\s!]/, 'must not be empty')
    .regex(/^(?!!?(?:[A-Za-z]:[\\/]|\.\.(?:[\\/]|$)))/, 'must be a path inside the project, relative to its root');
  return z.array(glob, { error: 'must be a list of globs, such as ["src/**"]' }).default([]).describe(description);
}

const changeSelector = z.string({ error: 'must be a kind of change in quotes' }).superRefine((selector, context) => {
  const problem = selectorProblem(selector);
  if (problem !== undefined) context.addIssue(`is wrong: ${problem.replace(/\.$/, '')}`);
});

/** A test keeps `schema/chain-map.schema.json` equal to this, and prints the difference. */
export const settingsSchema = z
  .strictObject(
    {
      $schema: z.string().optional().describe('Where an editor finds this schema.'),
      include: globs('Index only the files that match one of these globs. By default every source file counts.'),
      exclude: globs('Leave out the files and folders that match one of these globs.'),
      tests: globs('Test files beyond the conventional names. A glob that starts with ! marks files as not tests.'),
      product: z
        .string({ error: 'must be a name in quotes' })
        .regex(/\S/, 'must not be empty')
        .optional()
        .describe('What the outcome graph calls the project. By default, the name in package.json.'),
      entries: z
        .array(z.string({ error: 'must be a symbol or a glob in quotes' }).regex(/[^\s!]/, 'must not be empty'), {
          error: 'must be a list of symbols or globs, such as ["src/jobs/*.ts"]',
        })
        .default([])
        .describe(
          'Extra entry points: symbols, or globs of files whose exports and top-level code are run from outside.',
        ),
      knownTools: z
        .array(z.string({ error: 'must be a name in quotes' }).regex(/\S/, 'must not be empty'), {
          error: 'must be a list of names, such as ["wrangler"]',
        })
        .default([])
        .describe('Programs and packages that load no code but what entries lists, so that they raise no doubt.'),
      rules: rulesSchema.default([]).describe('Framework rules for libraries that have none built in.'),
      diff: z
        .strictObject({
          failOn: z
            .array(changeSelector, { error: 'must be a list of kinds of change, such as ["authentication_dropped"]' })
            .min(1, 'must name a kind of change')
            .describe('The kinds of change that fail diff --check, each as kind or kind:category.'),
        })
        .optional()
        .describe('How the behaviour diff is checked.'),
      policies: policiesSchema.optional().describe("What the agent's changes have to keep."),
      testCommand: z
        .union([commandSchema, z.literal(false)], { error: 'must be a command in quotes, or false' })
        .optional()
        .describe(
          'What the agent runs after a change. By default the test script in package.json. False runs nothing.',
        ),
      testTimeoutSeconds: timeoutSchema,
    },
    { error: 'must be a JSON object' },
  )
  .meta({ title: 'chain-map settings' });
