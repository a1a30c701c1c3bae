// The kinds of field in a user's rules, each with the message for a wrong value.
import { z } from 'zod';

export function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => (input === undefined ? `is missing: it must be ${what}` : `must be ${what}`) };
}

export function oneOf<const Values extends readonly string[]>(values: Values): z.ZodEnum<{ [V in Values[number]]: V }> {
  return z.enum(values, expecting(`one of ${values.join(', ')}`));
}

export function listOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodArray<z.ZodObject<Shape, z.core.$strict>> {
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

export const text = z.string(expecting('text in quotes'));
export const word = text.min(1, 'must not be empty');
export const flag = z.boolean(expecting('true or false')).optional();
export const paths = oneOrMore('a path such as "<pkg>.send"');
export const sources = oneOrMore('a source such as "arg1"');
export const conditions = z
  .record(z.string(), text.refine(isRegularExpression, 'must be a regular expression'), expecting('an object'))
  .optional();

export const call = { call: paths, when: conditions, unless: conditions };
