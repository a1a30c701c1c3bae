// From the uses of tables to effects, with what relations add to them, and the names that each table has.
import { Memos } from '../../../flow/api.ts';
import { addTo, gather, perObject } from '../../../model/collections.ts';
import type { LinkOperation } from '../../../model/table-rules.ts';
import { EFFECTS } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { printable } from '../../engine/targets.ts';
import { STEPS } from './builders.ts';
import { ForeignKeys, ormCascades } from './cascades.ts';
import type { Cascade } from './cascades.ts';
import { usesOfChains } from './chains.ts';
import { libraryOf, orUnknown, USES } from './effects.ts';
import type { CallPlace, Use, UseRow } from './effects.ts';
import { raiseEvents } from './hooks.ts';
import { FLUSHES } from './queries.ts';
import { MODELS, RELATIONS, Schema } from './schema.ts';
import type { Relation } from './schema.ts';

type Touch = Pick<Use, 'table' | 'operation'>;

const BETWEEN = { LINK: 'INSERT', UNLINK: 'DELETE', RELINK: 'UPSERT' } as const;
const isLink = (operation: string): operation is LinkOperation => operation in BETWEEN;

export function joinTables(found: Join): void {
  const tables = found
    .kept(newTables)
    .get(Tables, () => new Tables(new Schema(found.rows(MODELS), found.rows(RELATIONS))));
  const direct = [...found.rows(USES), ...usesOfChains(found.rows(STEPS))];
  const uses = [...direct, ...flushed(found, direct)];
  raiseEvents(
    found,
    uses.map((use) => subjectOf(tables.schema, use)),
  );
  const effects = [...found.rows(EFFECTS).map(tables.ofEffect), ...gather(uses, tables.ofUse)];
  const all = [...effects, ...gather(effects, ({ cascades }) => cascades)];
  found.remove(EFFECTS, () => true);
  for (const { row } of withoutRepeats(all)) found.emit(EFFECTS, row);
}

function newTables(): Memos<unknown, Tables> {
  return new Memos();
}

/** An effect, with what the schema adds to it. */
interface Completed {
  row: EffectRow;
  /** For a write to a known table: the same for each way in which its call writes that table. The lowest rank stands. */
  write: { key: string; rank: number } | undefined;
  cascades: Completed[];
}

/** It lasts while the schema does, so only the rows that an edit has changed are worked on. */
class Tables {
  readonly schema: Schema;
  readonly ofEffect = perObject((effect: EffectRow) => this.complete(effect, true));
  readonly ofUse = perObject((use: UseRow) => effectsOf(this.schema, use).map((it) => this.complete(it, !use.soft)));
  private readonly keys: ForeignKeys;

  constructor(schema: Schema) {
    this.schema = schema;
    this.keys = new ForeignKeys(schema);
  }

  private complete(effect: EffectRow, mayCascade: boolean): Completed {
    const { category, clone, line, call, callee, operation, target, cascadeFrom } = effect;
    if (!category.startsWith('data_')) return { row: effect, write: undefined, cascades: [] };
    const names = this.schema.otherNames(target);
    const isWrite = category === 'data_mutation';
    const key = `${clone} ${line} ${call} ${callee} ${operation} ${this.schema.keyOf(target)}`;
    const cascades = isWrite && mayCascade && operation === 'DELETE' ? this.keys.afterDelete(target) : [];
    return {
      row: { ...effect, ...names },
      write: isWrite && target !== '' ? { key, rank: cascadeFrom ? 2 : Number('table' in names) } : undefined,
      cascades: cascades.map((cascade) => this.complete(cascadeEffect(effect, cascade), false)),
    };
  }
}

/** What its function assigns to. Where that writes nothing else, what it loads, since a method may have changed that. */
function flushed(found: Join, uses: UseRow[]): UseRow[] {
  if (found.rows(FLUSHES).length === 0) return [];
  const byClone = new Map<number, UseRow[]>();
  for (const use of uses) addTo(byClone, use.clone, use);
  return found.rows(FLUSHES).flatMap(({ changed, ...flush }) => {
    const beside = (byClone.get(flush.clone) ?? []).filter((use) => libraryOf(use) === libraryOf(flush));
    const isExplained = changed.length > 0 || beside.some(({ operation }) => operation !== 'SELECT');
    const tables = isExplained ? changed : orUnknown(beside.map(({ table }) => table));
    return tables.map((table) => ({ ...flush, table }));
  });
}

function relationOf(schema: Schema, { table, relation }: Use): Relation | undefined {
  return schema.relationsOf(table).find(({ field }) => field === relation);
}

/** A query about a relation runs the hooks of the other end. */
function subjectOf(schema: Schema, use: UseRow): UseRow {
  return use.relation === undefined ? use : { ...use, table: relationOf(schema, use)?.target ?? '' };
}

function effectsOf(schema: Schema, use: UseRow): EffectRow[] {
  const { table, operation } = subjectOf(schema, use);
  const related = (part: 'include' | 'nested', how: Touch['operation']): EffectRow[] => {
    const { tables = [], fields = [] } = use[part] ?? {};
    const relations = schema.reached([table, ...tables], fields);
    const between = relations
      .filter(({ key }) => key === 'through' && how !== 'SELECT')
      .map((it) => schema.between(it));
    const at = { ...use, rule: `${libraryOf(use)}/${part}` };
    return [...tables, ...relations.map(({ target }) => target), ...between].flatMap((other) =>
      effectOf(at, { table: other, operation: how }),
    );
  };
  const cascades = use.cascades && !isLink(operation) ? ormCascades(schema, table, operation, use.cascades) : [];
  return [
    ...touchesOf(schema, use).flatMap((touch) => effectOf(use, touch)),
    ...related('include', 'SELECT'),
    ...related('nested', operation),
    ...cascades.map((cascade) => cascadeEffect(use, cascade)),
  ];
}

function touchesOf(schema: Schema, use: Use): Touch[] {
  const { operation } = use;
  if (use.relation === undefined) return use.isIndirect ? [] : [use];
  const relation = relationOf(schema, use);
  if (!relation) return [{ table: '', operation: isLink(operation) ? 'UPDATE' : operation }];
  if (isLink(operation)) return [linkOf(schema, relation, operation)];
  const links = operation === 'INSERT' && relation.key !== 'target' ? [linkOf(schema, relation, 'LINK')] : [];
  return [{ table: relation.target, operation }, ...links];
}

/** Linking two rows writes whichever table holds the foreign key. */
function linkOf(schema: Schema, relation: Relation, link: LinkOperation): Touch {
  if (relation.key === 'through') return { table: schema.between(relation), operation: BETWEEN[link] };
  return { table: relation.key === 'model' ? relation.model : relation.target, operation: 'UPDATE' };
}

/** A read of an unknown table says nothing. */
function effectOf({ clone, line, callee, rule }: UseRow, { table, operation }: Touch): EffectRow[] {
  if (table === '' && operation === 'SELECT') return [];
  const category = operation === 'SELECT' ? 'data_read' : 'data_mutation';
  return [{ category, target: printable(table), operation, clone, line, callee, rule }];
}

function cascadeEffect(cause: CallPlace & { call?: number }, { table, operation, from, library }: Cascade): EffectRow {
  const { clone, line, callee, call } = cause;
  const rule = `${library}/cascade`;
  return { category: 'data_mutation', target: table, operation, clone, line, callee, rule, cascadeFrom: from, call };
}

/** A line that writes one table in two ways has one effect: under the database's name if it uses that, and no cascade. */
function withoutRepeats(effects: Completed[]): Completed[] {
  const best = new Map<string, Completed['write']>();
  for (const { write } of effects)
    if (write && write.rank < (best.get(write.key)?.rank ?? Infinity)) best.set(write.key, write);
  return effects.filter(({ write }) => !write || best.get(write.key) === write);
}
