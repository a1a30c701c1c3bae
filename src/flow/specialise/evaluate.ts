// Works out again what one fact gives, from what is assumed of the variables that it reads.
import { gather } from '../../model/collections.ts';
import { ArrayLiteral, Concat, Copy, Load, LoadKey, ObjectLiteral, OP } from '../../model/fact-fields.ts';
import type { FactOf } from '../../model/fact-fields.ts';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import { HOLE } from '../rules/strings.ts';

/** One way of describing values, and what each operation does to such a description. `undefined` says nothing. */
export interface Domain<T> {
  variable(v: Var): T | undefined;
  field(object: T, name: string): T | undefined;
  entry(table: Var, key: T): T | undefined;
  concatenation(parts: Var[]): T | undefined;
  object?(fields: [name: string, value: Var][]): T | undefined;
  array?(elements: Var[]): T | undefined;
}

export function evaluate<T>(fact: Fact, domain: Domain<T>): T | undefined {
  switch (fact[OP]) {
    case Op.Copy:
      return domain.variable(fact[Copy.from]);
    case Op.Load: {
      const object = domain.variable(fact[Load.object]);
      return object && domain.field(object, fact[Load.name]);
    }
    case Op.LoadKey: {
      const key = domain.variable(fact[LoadKey.key]);
      return key && domain.entry(fact[LoadKey.object], key);
    }
    case Op.Concat:
      return domain.concatenation(fact[Concat.parts]);
    case Op.Object:
      return domain.object?.(fieldsOfLiteral(fact));
    case Op.Array:
      return domain.array?.(fact[ArrayLiteral.values]);
    default:
      return undefined;
  }
}

export function fieldsOfLiteral(fact: FactOf<Op.Object>): [name: string, value: Var][] {
  return fact[ObjectLiteral.names].map((name, index) => [name, fact[ObjectLiteral.values][index] ?? NONE]);
}

/** Each way of joining one text of every part. A part that has none, or would make more than `most`, is a hole. */
export function joinTexts(parts: (readonly string[])[], most = Infinity): string[] {
  let texts = [''];
  for (const part of parts) {
    const endings = part.length > 0 && texts.length * part.length <= most ? part : [HOLE];
    texts = gather(texts, (start) => endings.map((ending) => start + ending));
  }
  return texts;
}
