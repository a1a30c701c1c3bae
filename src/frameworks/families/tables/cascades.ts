// What a write does to other tables: through the ORM's own cascades, and through the database's foreign keys.
import { addTo } from '../../../model/collections.ts';
import type { Relation, Schema } from './schema.ts';
import type { SqlOperation } from './sql.ts';

export interface Cascade {
  table: string;
  operation: SqlOperation;
  /** The table whose write causes it. */
  from: string;
  library: string;
}

/** A save also stores the rows of the tables in between that its entity owns. */
export function ormCascades(schema: Schema, table: string, operation: SqlOperation, words: string[]): Cascade[] {
  const cascades: Cascade[] = [];
  const reached = new Set([table]);
  for (const from of reached) {
    for (const { library, target, through, cascade = [] } of schema.relationsOf(from)) {
      if (through && operation === 'UPSERT') cascades.push({ table: through, operation, from, library });
      if (!cascade.some((word) => words.includes(word))) continue;
      cascades.push({ table: target, operation, from, library });
      reached.add(target);
    }
  }
  return cascades;
}

export class ForeignKeys {
  private readonly schema: Schema;
  /** By the key of the table whose rows are deleted. */
  private readonly actions = new Map<string, Cascade[]>();

  constructor(schema: Schema) {
    this.schema = schema;
    for (const action of schema.relations.flatMap(actionsOf)) addTo(this.actions, schema.keyOf(action.from), action);
  }

  /** Nearest first. Each table is left once, so a cycle ends. */
  afterDelete(table: string): Cascade[] {
    const cascades: Cascade[] = [];
    const deleted = new Set([this.schema.keyOf(table)]);
    for (const key of deleted) {
      for (const action of this.actions.get(key) ?? []) {
        cascades.push(action);
        if (action.operation === 'DELETE') deleted.add(this.schema.keyOf(action.table));
      }
    }
    return cascades;
  }
}

function actionsOf({ library, model, target, key, through, onDelete = '' }: Relation): Cascade[] {
  const isUpdate = /^set[ _]?(?:null|default)$/i.test(onDelete);
  if (!isUpdate && !/^cascade$/i.test(onDelete)) return [];
  const action = { library, operation: isUpdate ? 'UPDATE' : 'DELETE' } as const;
  if (key === 'model') return [{ ...action, table: model, from: target }];
  if (key === 'target') return [{ ...action, table: target, from: model }];
  return through ? [model, target].map((from) => ({ ...action, table: through, from })) : [];
}
