// The positions in each kind of `Fact`, by name: `fact[Load.name]`. Facts stay tuples because they are stored and
// loaded by the million, and the bundler replaces each of these names by its number.
import { Op } from './flow-facts.ts';
import type { Fact, Var } from './flow-facts.ts';

export type FactOf<O extends Op> = Extract<Fact, { 0: O }>;

export const OP = 0;
/** The variable that a fact gives a value to, adds to, or declares. */
export const SUBJECT = 1;

export enum Copy {
  from = 2,
}

export enum ObjectLiteral {
  names = 2,
  values,
}

export enum ArrayLiteral {
  values = 2,
}

export enum Concat {
  parts = 2,
}

export enum Load {
  object = 2,
  name,
  line,
}

export enum LoadKey {
  object = 2,
  key,
}

/** `Op.Define` too, which has no line. */
export enum Store {
  name = 2,
  value,
  line,
}

export enum StoreKey {
  key = 2,
  value,
}

/** `Op.Element` and `Op.Keys` too. */
export enum Spread {
  source = 2,
}

export enum MakeClosure {
  fn = 2,
  home,
}

export enum MakeClass {
  declaration = 2,
}

/** `Op.Require` too. */
export enum Import {
  specifier = 2,
}

export enum Global {
  name = 2,
}

export enum MakeType {
  symbol = 2,
  supertypes,
  names,
  memberTypes,
}

export enum ListType {
  element = 2,
  keyed,
}

export enum GenericType {
  type = 2,
  typeArguments,
}

/** `Op.Implement` too. */
export enum Declare {
  type = 2,
}

export enum DeclareField {
  name = 2,
  type,
}

/** The variables whose values a fact puts into its subject, whole or as parts. */
export function partsOfFact(fact: Fact): Var[] {
  switch (fact[OP]) {
    case Op.Copy:
      return [fact[Copy.from]];
    case Op.Spread:
      return [fact[Spread.source]];
    case Op.Concat:
      return fact[Concat.parts];
    case Op.Array:
      return fact[ArrayLiteral.values];
    case Op.Object:
      return fact[ObjectLiteral.values];
    case Op.Store:
    case Op.Define:
      return [fact[Store.value]];
    default:
      return [];
  }
}
