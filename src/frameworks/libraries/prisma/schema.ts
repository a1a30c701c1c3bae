// The models of Prisma schema files, and the relations between them.

export interface Relation {
  model: string;
  isList: boolean;
  /** The foreign key is in the model that has this field. */
  holdsKey: boolean;
  name: string | undefined;
}

/** For each model, its relations by field name. */
export type Schema = Map<string, Map<string, Relation>>;

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const MODEL = /^\s*(?:model|view)\s+(\w+)\s*\{((?:"[^"\n]*"|[^}"])*)\}/gm;
const FIELD = /^\s*(\w+)\s+(\w+)(\[\])?(.*)/gm;
const RELATION_NAME = /@relation\((?:\s*|[^)]*\bname\s*:\s*)"([^"]*)"/;

export function readSchema(documents: Map<string, string>): Schema {
  const texts = [...documents].flatMap(([path, text]) => (path.endsWith('.prisma') ? [text] : []));
  const blocks = texts.flatMap((text) => [...text.replace(STRING_OR_COMMENT, '$1').matchAll(MODEL)]);
  const schema: Schema = new Map(blocks.map(([, name = '']) => [name, new Map<string, Relation>()]));
  for (const [, owner = '', body = ''] of blocks) {
    for (const [, field = '', model = '', list, attributes = ''] of body.matchAll(FIELD)) {
      if (!schema.has(model)) continue;
      const [, name] = RELATION_NAME.exec(attributes) ?? [];
      schema
        .get(owner)
        ?.set(field, { model, isList: list !== undefined, holdsKey: /\bfields\s*:/.test(attributes), name });
    }
  }
  return schema;
}

/** The client has each model under its name with a small first letter. */
export function modelNamed(schema: Schema, property: string): string {
  const capitalised = property.charAt(0).toUpperCase() + property.slice(1);
  return schema.has(property) ? property : capitalised;
}

/** The table that Prisma keeps for a many-to-many relation that has no model of its own. */
export function joinTableOf(schema: Schema, owner: string, relation: Relation): string | undefined {
  const opposite = [...(schema.get(relation.model)?.values() ?? [])].find(
    (other) => other !== relation && other.model === owner && other.name === relation.name,
  );
  if (!relation.isList || !opposite?.isList) return undefined;
  return `_${relation.name ?? [owner, relation.model].toSorted().join('To')}`;
}
