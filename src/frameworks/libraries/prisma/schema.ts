// The models of Prisma schema files, and the relations between them.
import type { ProjectInfo } from '../../../model/rules.ts';
import type { Join } from '../../engine/findings.ts';
import { MODELS, RELATIONS } from '../../families/tables/schema.ts';
import type { Relation } from '../../families/tables/schema.ts';

export type { Relation };
export type Schema = Map<string, { table: string | undefined; relations: Relation[] }>;

interface Field {
  model: string;
  field: string;
  target: string;
  /** `[]`, `?` or nothing. */
  arity: string;
  attributes: string;
  name: string | undefined;
}

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const MODEL = /^\s*(?:model|view)\s+(\w+)\s*\{((?:"[^"\n]*"|[^}"])*)\}/gm;
const FIELD = /^\s*(\w+)\s+(\w+)(\[\]|\?)?(.*)/gm;
const RELATION_NAME = /@relation\((?:\s*|[^)]*\bname\s*:\s*)"([^"]*)"/;
const TABLE = /@@map\(\s*(?:name\s*:\s*)?"([^"]*)"/;

export function readSchema({ documents }: ProjectInfo): Schema {
  const texts = [...documents].flatMap(([path, text]) => (path.endsWith('.prisma') ? [text] : []));
  const blocks = new Map(
    texts
      .flatMap((text) => [...text.replace(STRING_OR_COMMENT, '$1').matchAll(MODEL)])
      .map(([, name = '', body = '']) => [name, body]),
  );
  const fields = [...blocks].flatMap(([model, body]) =>
    [...body.matchAll(FIELD)].flatMap(([, field = '', target = '', arity = '', attributes = '']): Field[] =>
      blocks.has(target)
        ? [{ model, field, target, arity, attributes, name: RELATION_NAME.exec(attributes)?.[1] }]
        : [],
    ),
  );
  const relationsOf = (name: string): Relation[] =>
    fields.filter(({ model }) => model === name).map((it) => relationOf(it, fields));
  return new Map(
    [...blocks].map(([name, body]) => [name, { table: TABLE.exec(body)?.[1], relations: relationsOf(name) }]),
  );
}

function relationOf(own: Field, all: Field[]): Relation {
  const { model, field, target, arity, attributes, name } = own;
  const relation = { library: 'prisma', model, field, target };
  if (/\bfields\s*:/.test(attributes)) {
    // https://www.prisma.io/docs/orm/prisma-schema/data-model/relations/referential-actions
    const onDelete = /\bonDelete\s*:\s*(\w+)/.exec(attributes)?.[1] ?? (arity === '?' ? 'SetNull' : 'Restrict');
    return { ...relation, key: 'model', onDelete };
  }
  const opposite = all.find((it) => it !== own && it.model === target && it.target === model && it.name === name);
  if (arity !== '[]' || opposite?.arity !== '[]') return { ...relation, key: 'target' };
  // Prisma keeps a table for a many-to-many relation that has no model of its own.
  return {
    ...relation,
    key: 'through',
    through: `_${name ?? [model, target].toSorted().join('To')}`,
    onDelete: 'Cascade',
  };
}

/** The client has each model under its name with a small first letter. */
export function modelNamed(schema: Schema, property: string): string {
  return schema.has(property) ? property : property.charAt(0).toUpperCase() + property.slice(1);
}

export function declareModels(found: Join): void {
  for (const [name, { table, relations }] of found.derived(readSchema)) {
    found.emit(MODELS, { name, table });
    for (const relation of relations) found.emit(RELATIONS, relation);
  }
}
