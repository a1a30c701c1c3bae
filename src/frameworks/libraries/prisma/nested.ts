// The other tables that a query reaches through relations: nested writes in its data, and reads in `include` and `select`.
import { isArray } from '../../../flow/core/values.ts';
import type { ObjectValue, Value } from '../../../flow/core/values.ts';
import { operationsByMethod } from '../../families/tables/effects.ts';
import { fieldNames, flatten } from '../../engine/objects.ts';
import type { TableUse } from '../../families/tables/sql.ts';
import { joinTableOf } from './schema.ts';
import type { Relation, Schema } from './schema.ts';

const WRITES = operationsByMethod({
  INSERT: 'create createMany connectOrCreate',
  UPDATE: 'update updateMany',
  UPSERT: 'upsert',
  DELETE: 'delete deleteMany',
});
const LINKS = operationsByMethod({ INSERT: 'connect connectOrCreate create', UPSERT: 'set', DELETE: 'disconnect' });
/** Where the arguments of an operation, nested or not, hold a row's data. */
const DATA = ['data', 'create', 'update'];

export function nestedUses(schema: Schema, model: string, args: readonly Value[]): TableUse[] {
  const walk = new Walk(schema);
  const objects = objectsIn(args);
  walk.writes(model, fieldsOf(objects, DATA));
  walk.reads(model, objects);
  return walk.uses;
}

class Walk {
  readonly uses: TableUse[] = [];
  private readonly schema: Schema;
  private readonly seen = new Map<ObjectValue, Set<string>>();

  constructor(schema: Schema) {
    this.schema = schema;
  }

  writes(model: string, data: ObjectValue[]): void {
    const fresh = this.unseen(data, `write ${model}`);
    for (const [field, relation] of (fresh.length > 0 && this.schema.get(model)) || []) {
      const nested = fieldsOf(fresh, [field]);
      for (const method of new Set(nested.flatMap(fieldNames))) {
        this.link(model, relation, method);
        const operation = WRITES.get(method);
        if (!operation) continue;
        this.uses.push({ table: relation.model, operation });
        const args = fieldsOf(nested, [method]);
        this.writes(relation.model, [...args, ...fieldsOf(args, DATA)]);
      }
    }
  }

  reads(model: string, args: ObjectValue[]): void {
    const chosen = this.unseen(fieldsOf(args, ['include', 'select']), `read ${model}`);
    for (const field of new Set(chosen.flatMap(fieldNames))) {
      const relation = this.schema.get(model)?.get(field);
      if (!relation) continue;
      this.uses.push({ table: relation.model, operation: 'SELECT' });
      this.reads(relation.model, fieldsOf(chosen, [field]));
    }
  }

  /** Linking two rows writes whichever table holds the foreign key. */
  private link(model: string, relation: Relation, method: string): void {
    const operation = LINKS.get(method);
    if (!operation || relation.holdsKey) return;
    const joinTable = joinTableOf(this.schema, model, relation);
    if (joinTable) this.uses.push({ table: joinTable, operation });
    else if (method !== 'create') this.uses.push({ table: relation.model, operation: 'UPDATE' });
  }

  private unseen(objects: ObjectValue[], role: string): ObjectValue[] {
    return objects.filter((object) => {
      const roles = this.seen.get(object) ?? new Set();
      this.seen.set(object, roles);
      return !roles.has(role) && roles.add(role);
    });
  }
}

function objectsIn(values: readonly Value[]): ObjectValue[] {
  return flatten(values)
    .flat()
    .flatMap((value) => (value.kind === 'object' && !isArray(value) ? [value] : []));
}

/** The objects in any of these fields, of `objects` or of anything that is spread into them. */
function fieldsOf(objects: ObjectValue[], names: string[]): ObjectValue[] {
  return names.flatMap((name) => {
    const holders = new Set<ObjectValue>(objects);
    for (const { fields, parents = [] } of holders) {
      if (!fields?.get(name)?.hides) for (const parent of parents) if (parent.kind === 'object') holders.add(parent);
    }
    return objectsIn([...holders].flatMap(({ fields }) => fields?.get(name)?.values ?? []));
  });
}
