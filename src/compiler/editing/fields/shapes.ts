// Where in a type the properties of one name are declared, however deeply they are nested.
import { type Checker, isIntersectionType, isObjectType, isTypeReference, isUnionType } from 'typescript/sync';
import { type Project, SignatureKind, SymbolFlags, type Type, TypeFlags } from 'typescript/sync';
import { cached } from '../../../model/collections.ts';
import type { Bindings } from '../bindings.ts';

interface Shape {
  /** The declarations of its own property of the name. */
  keys: string[];
  /** The members of a union or an intersection, or the constraint of a type parameter. */
  parts: Type[];
  /** Type arguments, and the values of an index signature. */
  items: Type[];
  /** Only of the project's own types: a library's can hold the project's only through its arguments. */
  properties: Map<string, Type>;
  hasMethods?: boolean;
}

const MAX_DEPTH = 6;
/** A generic type that nests itself has no end. */
const MAX_NESTING = 12;

const known = new WeakMap<Bindings, Map<Project, Shapes>>();

export function shapesOf(bindings: Bindings, name: string, project: Project): Shapes {
  const byProject = known.get(bindings) ?? new Map<Project, Shapes>();
  known.set(bindings, byProject);
  return cached(byProject, project, () => new Shapes(bindings, name, project.checker));
}

export class Shapes {
  readonly #bindings: Bindings;
  readonly #name: string;
  readonly #checker: Checker;
  readonly #shapes = new Map<number, Shape>();
  readonly #inData = new Map<number, string[]>();
  readonly #within = new Map<number, string[]>();

  constructor(bindings: Bindings, name: string, checker: Checker) {
    this.#bindings = bindings;
    this.#name = name;
    this.#checker = checker;
  }

  keysWithin(type: Type | undefined): string[] {
    if (!type) return [];
    return cached(this.#within, type.id, () => {
      const keys = new Set<string>();
      const depths = new Map([[type, 0]]);
      for (const [each, depth] of depths) {
        const done = this.#within.get(each.id);
        const shape = done ? undefined : this.#shapeOf(each);
        for (const key of done ?? shape?.keys ?? []) keys.add(key);
        if (!shape || depth >= MAX_NESTING) continue;
        for (const inner of [...shape.parts, ...shape.items, ...shape.properties.values()])
          if (!depths.has(inner)) depths.set(inner, depth + 1);
      }
      if (keys.size === 0) for (const [each, depth] of depths) if (depth < MAX_DEPTH) this.#within.set(each.id, []);
      return [...keys];
    });
  }

  /** Those that plain data leads to. An object with methods is a part of the program, so its insides are left out. */
  keysInData(type: Type): string[] {
    return cached(this.#inData, type.id, () => {
      const depths = new Map([[type, 0]]);
      for (const [each, depth] of depths) {
        const { parts, items, properties, hasMethods } = this.#shapeOf(each);
        for (const inner of depth < MAX_NESTING ? [...parts, ...items, ...(hasMethods ? [] : properties.values())] : [])
          if (!depths.has(inner) && this.keysWithin(inner).length > 0) depths.set(inner, depth + 1);
      }
      return [...depths.keys()].flatMap((it) => this.#shapeOf(it).keys);
    });
  }

  /** The parameters and the result of a function type. */
  signatureOf(type: Type | undefined): Type[] {
    const checker = this.#checker;
    const callable =
      type && this.#leaves(type).find((it) => isObjectType(it) && this.#shapeOf(it).properties.size === 0);
    const [signature] = callable ? checker.getSignaturesOfType(callable, SignatureKind.Call) : [];
    if (!signature) return [];
    return [checker.getReturnTypeOfSignature(signature), ...checker.getTypeOfSymbol(signature.getParameters())];
  }

  /** The declarations that stand for each other where a `value` is used as a `slot`. */
  matches(value: Type, slot: Type, depth = 0): string[][] {
    if (value.id === slot.id || depth > MAX_DEPTH) return [];
    const [given, wanted] = [this.keysWithin(value), this.keysWithin(slot)];
    if (given.length === 0 || wanted.length === 0 || new Set([...given, ...wanted]).size < 2) return [];
    const slots = this.#leaves(slot);
    return this.#leaves(value)
      .filter((from) => !slots.includes(from))
      .flatMap((from) => this.#fitting(from, slots).flatMap((to) => this.#matchParts(from, to, depth + 1)));
  }

  #matchParts(value: Type, slot: Type, depth: number): string[][] {
    const [from, to] = [this.#shapeOf(value), this.#shapeOf(slot)];
    const pairs = [
      ...from.items.map((item, at) => [item, to.items[at] ?? to.items.at(-1)]),
      ...Array.from(from.properties, ([name, type]) => [type, to.properties.get(name) ?? to.items.at(-1)]),
    ];
    const own = from.keys.length > 0 && to.keys.length > 0 ? [[...from.keys, ...to.keys]] : [];
    return [...own, ...pairs.flatMap(([a, b]) => (a && b ? this.matches(a, b, depth) : []))];
  }

  /** Of a union, the members that the value can be. After a cast, or as part of an intersection, that may be any. */
  #fitting(value: Type, slots: Type[]): Type[] {
    const holding = slots.filter((it) => this.keysWithin(it).length > 0);
    const fitting = holding.length > 1 ? holding.filter((it) => this.#checker.isTypeAssignableTo(value, it)) : [];
    return fitting.length > 0 ? fitting : holding;
  }

  #leaves(type: Type): Type[] {
    const { parts } = this.#shapeOf(type);
    return parts.length > 0 ? parts.flatMap((it) => this.#leaves(it)) : [type];
  }

  #shapeOf(type: Type): Shape {
    return cached(this.#shapes, type.id, () => ({
      keys: [],
      parts: [],
      items: [],
      properties: new Map(),
      ...this.#read(type),
    }));
  }

  #read(type: Type): Partial<Shape> {
    const checker = this.#checker;
    if (isUnionType(type) || isIntersectionType(type)) return { parts: [...type.getTypes()] };
    if (type.flags & TypeFlags.Instantiable) {
      const bound = checker.getBaseConstraintOfType(type);
      return bound && !(bound.flags & TypeFlags.Instantiable) ? { parts: [bound] } : {};
    }
    if (!isObjectType(type)) return {};
    const { sites } = this.#bindings;
    const isOwn = ({ path }: { path: string }): boolean => sites.state.pathOf(path) !== undefined;
    const isGeneric = isTypeReference(type);
    const items = isGeneric
      ? [...checker.getTypeArguments(type)]
      : checker.getIndexInfosOfType(type).map((it) => it.valueType);
    if (isGeneric && checker.isArrayLikeType(type)) return { items };
    const all = checker.getPropertiesOfType(type);
    const own = all.filter(({ declarations }) => declarations.length === 0 || declarations.some(isOwn));
    const data = own.filter(({ name }) => name !== 'prototype' && !name.startsWith('__#'));
    const types = data.length > 0 ? checker.getTypeOfSymbol(data) : [];
    return {
      keys: all.some(({ name }) => name === this.#name) ? this.#bindings.propertyOf(checker, type, this.#name) : [],
      items,
      hasMethods: own.some(({ flags }) => flags & SymbolFlags.Method),
      properties: new Map(data.flatMap(({ name }, at) => (types[at] ? [[name, types[at]] as const] : []))),
    };
  }
}
