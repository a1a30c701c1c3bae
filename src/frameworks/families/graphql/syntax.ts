// Reads GraphQL text with the reference parser, which is loaded only when there is some.
import { createRequire } from 'node:module';
import type { DefinitionNode, parse, SelectionSetNode, TypeNode } from 'graphql';
import { HOLE } from '../../../flow/api.ts';
import { isGraphqlFile } from '../../../model/graphql-text.ts';
import type { Project } from '../../engine/findings.ts';

const load: (id: 'graphql/language/parser.js') => { parse: typeof parse } = createRequire(import.meta.url);

/** Stands for a part that is known only at run time. It is valid as a name and as a value. */
const UNKNOWN = '_';
/** Apollo Client answers a field with one of these directives itself. */
const STAYS_IN_CLIENT = new Set(['client', 'rest']);
export const ROOT_TYPES: Record<string, string> = {
  query: 'Query',
  mutation: 'Mutation',
  subscription: 'Subscription',
};

/** A field of `type` gives a value of one of `returns`. With no `name`, they are its implementers or members. */
export interface Declared {
  type: string;
  name: string;
  returns: string[];
}

export interface Operation {
  name: string;
  /** `Query`, `Mutation` or `Subscription`. */
  type: string;
  /** The root fields that it asks for. */
  fields: string[];
}

export interface Parsed {
  declared: Declared[];
  /** The types that serve as roots under another name, as in `schema { query: Root }`. */
  roots: [own: string, usual: string][];
  operations: Operation[];
  error?: string;
}

export function parseText(text: string): Parsed {
  try {
    const { definitions } = load('graphql/language/parser.js').parse(withoutHoles(text), { noLocation: true });
    return {
      declared: definitions.flatMap(declaredBy),
      roots: definitions.flatMap((it) =>
        ('operationTypes' in it ? (it.operationTypes ?? []) : []).map(({ type, operation }): [string, string] => [
          type.name.value,
          ROOT_TYPES[operation] ?? '',
        ]),
      ),
      operations: definitions.flatMap((it) => operationOf(it, definitions)),
    };
  } catch (error) {
    return { declared: [], roots: [], operations: [], error: error instanceof Error ? error.message : String(error) };
  }
}

/** The project's `.graphql` files, by path. For `derived`. */
export function graphqlFiles({ documents }: Project): Map<string, Parsed> {
  const files = [...documents].filter(([path, text]) => isGraphqlFile(path) && /^[^\S\n]*[^#\s]/m.test(text));
  return new Map(files.map(([path, text]) => [path, parseText(text)]));
}

/** A tagged template has `?` for each value. Between definitions that is a fragment or more types. */
function withoutHoles(text: string): string {
  let depth = 0;
  return text.replaceAll(HOLE, '?').replaceAll(/[{}?]/g, (sign, at: number) => {
    if (sign === '?') return depth > 0 || /(?:query|mutation|subscription) $/.test(text.slice(0, at)) ? UNKNOWN : ' ';
    depth += sign === '{' ? 1 : -1;
    return sign;
  });
}

function declaredBy(definition: DefinitionNode): Declared[] {
  if (!('name' in definition) || !definition.name || definition.kind.startsWith('Input')) return [];
  const type = definition.name.value;
  if ('types' in definition) return [{ type, name: '', returns: (definition.types ?? []).map(nameOf) }];
  if (!('interfaces' in definition)) return [];
  return [
    ...(definition.fields ?? []).map((field) => ({ type, name: field.name.value, returns: [nameOf(field.type)] })),
    ...(definition.interfaces ?? []).map((parent) => ({ type: nameOf(parent), name: '', returns: [type] })),
  ];
}

function nameOf(type: TypeNode): string {
  return 'name' in type ? type.name.value : nameOf(type.type);
}

function operationOf(definition: DefinitionNode, all: readonly DefinitionNode[]): Operation[] {
  if (!('operation' in definition)) return [];
  const fields = new Set<string>();
  const sets = new Set<SelectionSetNode>([definition.selectionSet]);
  for (const { selections } of sets) {
    for (const selection of selections) {
      if (selection.directives?.some(({ name }) => STAYS_IN_CLIENT.has(name.value))) continue;
      if (!('name' in selection)) sets.add(selection.selectionSet);
      else if (String(selection.kind) === 'Field') fields.add(selection.name.value);
      else
        for (const it of all)
          if ('typeCondition' in it && it.name.value === selection.name.value) sets.add(it.selectionSet);
    }
  }
  const known = [...fields].filter((name) => !name.startsWith('__') && name !== UNKNOWN);
  return [{ name: definition.name?.value ?? '', type: ROOT_TYPES[definition.operation] ?? '', fields: known }];
}
