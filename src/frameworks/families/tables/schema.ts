// The tables of a project as its models declare them: their names, and the relations between them.
import { pluralize, underscore } from 'inflection';
import { addTo } from '../../../model/collections.ts';
import { tableKey } from '../../../model/table-names.ts';
import type { NamedTable } from '../../../model/table-names.ts';
import type { RelationRule } from '../../../model/table-rules.ts';
import { rowKind } from '../../engine/findings.ts';

export interface ModelRow {
  /** What effects call it. */
  name: string;
  table?: string | undefined;
  aliases?: string[];
  plural?: boolean | undefined;
}

export interface RelationRow {
  library: string;
  model: string;
  field: string;
  target?: string | undefined;
  key?: RelationRule['key'];
  through?: string | undefined;
  onDelete?: string | undefined;
  cascade?: string[];
}

export type Relation = RelationRow & { target: string };

export const MODELS = rowKind<ModelRow>('tables/models');
export const RELATIONS = rowKind<RelationRow>('tables/relations');

export class Schema {
  readonly relations: Relation[];
  private readonly tables = new Map<string, string>();
  /** By the key of a table. */
  private readonly names = new Map<string, string[]>();
  private readonly byModel = new Map<string, Relation[]>();

  constructor(models: readonly ModelRow[], relations: readonly RelationRow[]) {
    const explicitFirst = models.toSorted((a, b) => Number(a.table === undefined) - Number(b.table === undefined));
    for (const { name, table, aliases = [], plural } of explicitFirst) {
      if (!this.tables.has(name)) this.tables.set(name, table ?? (plural ? pluralize(aliases[0] ?? name) : name));
      for (const each of [name, ...aliases]) addTo(this.names, this.keyOf(name), each);
    }
    this.relations = merged(relations).map((relation) => ({ ...relation, through: this.throughOf(relation) }));
    for (const relation of this.relations) addTo(this.byModel, relation.model, relation);
  }

  /** The same for a model's name and its table's. */
  keyOf(name: string): string {
    return tableKey(this.tableOf(name));
  }

  otherNames(target: string): Omit<NamedTable, 'target'> {
    const table = this.tableOf(target);
    const models = [...new Set(this.names.get(tableKey(table)))].filter((name) => name !== target);
    return { ...(table !== target && { table }), ...(models.length > 0 && { models }) };
  }

  relationsOf(model: string): Relation[] {
    return this.byModel.get(model) ?? [];
  }

  /** The relations of these names, from `models` and from whatever they lead to. */
  reached(models: string[], fields: string[]): Relation[] {
    const found = new Set(models);
    const relations: Relation[] = [];
    for (const model of found) {
      for (const relation of this.relationsOf(model).filter(({ field }) => fields.includes(field))) {
        relations.push(relation);
        found.add(relation.target);
      }
    }
    return relations;
  }

  /** Only one end of a relation need name the table in between. */
  between({ model, target, through }: Relation): string {
    return through ?? this.relationsOf(target).find((other) => other.target === model && other.through)?.through ?? '';
  }

  private tableOf(name: string): string {
    return this.tables.get(name) ?? name;
  }

  private throughOf({ model, target, through }: Relation): string | undefined {
    // It may be named by one of its columns, as in `members.teamId`.
    if (!through?.includes('$table')) return through?.replace(/\.\w+$/, '');
    const name = through.replace('$table', () => this.tableOf(model)).replace('$target', () => this.tableOf(target));
    return name
      .split('_')
      .map((part) => underscore(part))
      .join('_');
  }
}

function merged(rows: readonly RelationRow[]): Relation[] {
  const byField = new Map<string, RelationRow>();
  for (const row of rows) {
    const id = `${row.library} ${row.model} ${row.field}`;
    const said = Object.entries<string | string[] | undefined>({ ...row }).filter(([, value]) => value?.length);
    byField.set(id, { ...row, ...byField.get(id), ...Object.fromEntries(said) });
  }
  return [...byField.values()].filter((row): row is Relation => row.target !== undefined);
}
