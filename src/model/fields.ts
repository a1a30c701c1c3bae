// Fields of classes, members of enums and properties of types. They stand beside the graph: no edge starts or ends at one.
import { type CodeSymbol, symbolId, type SymbolId, type SymbolRecord } from './symbols.ts';

/**
 * `acts`: its initialiser does something. `part`: it is in one of several types that an alias is made of.
 * `sibling`: the initialiser of another member of its enum uses it. `method`: it is a method with no body.
 */
export type FieldTrait = 'private' | 'static' | 'decorated' | 'ambient' | 'acts' | 'part' | 'sibling' | 'method';

/** `owner` is an index into the file's symbols. `under` has the properties around one of a nested type. */
export type FieldFact = [
  name: string,
  owner: number,
  startLine: number,
  endLine: number,
  more?: { traits?: FieldTrait[]; under?: string; suffix?: string },
];

/** What a file does with properties, by name alone. */
export interface PropertyUses {
  /** From `this`. */
  own: string[];
  /** From anything else. */
  read: string[];
  /** Strings in types, such as the keys of a `Pick`. */
  keys: string[];
  /** Types that it asserts, takes apart, or hands to generic code, with the first line that does so. */
  handed: [name: string, line: number][];
}

export interface Field extends CodeSymbol {
  owner: SymbolRecord;
  traits: FieldTrait[];
}

export function qualifiedField(owner: string, name: string, under: string | undefined): string {
  return under === undefined ? `${owner}.${name}` : `${owner}.${under}.${name}`;
}

export function fieldId(file: string, name: string, suffix = ''): SymbolId {
  return symbolId(file, name + suffix);
}

export function fieldsIn({
  path: file,
  symbols,
  fields = [],
}: {
  path: string;
  symbols: SymbolRecord[];
  fields?: FieldFact[];
}): Field[] {
  return fields.flatMap(([own, index, startLine, endLine, { traits = [], under, suffix } = {}]) => {
    const owner = symbols[index];
    if (!owner) return [];
    const name = qualifiedField(owner.name, own, under);
    return { id: fieldId(file, name, suffix), name, kind: 'field', file, startLine, endLine, owner, traits };
  });
}

/** In the shape of any other symbol, for code that asks only about its name, its place and its owner. */
export function recordOfField({ owner, traits, ...symbol }: Field): SymbolRecord {
  const hidden = traits.includes('private');
  return { ...symbol, parent: owner.id, start: owner.start, end: owner.end, bodyHash: owner.bodyHash, hidden };
}

/** A place where a field is used. `from` is the symbol whose code it is. */
export interface FieldUse {
  from: SymbolId;
  line: number;
  via: 'read' | 'write' | 'type';
}
