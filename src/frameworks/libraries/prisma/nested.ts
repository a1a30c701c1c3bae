// The writes that a query's data makes through relations.
import type { FlowReader, Value } from '../../../flow/api.ts';
import type { Use } from '../../families/tables/effects.ts';
import type { Relation, Schema } from './schema.ts';

type Write = Pick<Use, 'table' | 'operation' | 'relation'>;

const WRITES: Record<string, Use['operation'] | undefined> = {
  create: 'INSERT',
  createMany: 'INSERT',
  connectOrCreate: 'INSERT',
  update: 'UPDATE',
  updateMany: 'UPDATE',
  upsert: 'UPSERT',
  delete: 'DELETE',
  deleteMany: 'DELETE',
};
const LINKS: typeof WRITES = {
  connect: 'LINK',
  connectOrCreate: 'LINK',
  create: 'LINK',
  set: 'RELINK',
  disconnect: 'UNLINK',
};
/** Where the arguments of an operation, nested or not, hold a row's data. */
const DATA = ['data', 'create', 'update'];

export function nestedWrites(flow: FlowReader, schema: Schema, start: string, args: readonly Value[]): Write[] {
  const writes: Write[] = [];
  const seen = new Map<string, Set<Value>>();

  /** The objects in any of these fields, of `objects` or of anything that is spread into them. */
  function fieldsOf(objects: readonly Value[], names: string[]): Value[] {
    const values = names.flatMap((name) => {
      const holders = new Set(objects);
      for (const holder of holders)
        if (!flow.ownField(holder, name)?.defined) for (const parent of flow.parents(holder)) holders.add(parent);
      return [...holders].flatMap((holder) => flow.values(flow.ownField(holder, name)?.cell));
    });
    return flow.elements(values).filter(({ kind }) => kind === 'object');
  }

  function visit(model: string, data: Value[]): void {
    const known = seen.get(model) ?? new Set();
    const fresh = data.filter((object) => !known.has(object) && known.add(object));
    seen.set(model, known);
    for (const relation of (fresh.length > 0 && schema.get(model)?.relations) || []) {
      const nested = fieldsOf(fresh, [relation.field]);
      for (const method of new Set(nested.flatMap((object) => flow.fieldNames(object)))) {
        writes.push(...writesOf(relation, method));
        const given = Object.hasOwn(WRITES, method) ? fieldsOf(nested, [method]) : [];
        visit(relation.target, [...given, ...fieldsOf(given, DATA)]);
      }
    }
  }

  visit(start, fieldsOf(args, DATA));
  return writes;
}

/** A link is a write of its own unless the key is in a row that is written anyway. */
function writesOf({ model, field, target, key }: Relation, method: string): Write[] {
  const [operation, link] = [WRITES, LINKS].map((table) => (Object.hasOwn(table, method) ? table[method] : undefined));
  const isApart = key === 'through' || (key === 'target' && method !== 'create');
  return [
    ...(operation ? [{ table: target, operation }] : []),
    ...(link && isApart ? [{ table: model, relation: field, operation: link }] : []),
  ];
}
