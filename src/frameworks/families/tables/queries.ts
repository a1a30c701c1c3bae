// `queries` rows after solving: what each call does to which table.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { distinct } from '../../../model/collections.ts';
import { OP, SUBJECT } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import type { Conditions, QueryRule } from '../../../model/table-rules.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import { actionAt, entitiesAt, isNew, MAX_MODELS } from './entities.ts';
import type { TableScan } from './entities.ts';
import { addUse, placeOf } from './effects.ts';
import type { UseRow } from './effects.ts';
import type { Entity } from './orm.ts';
import { tablesOf } from './sql.ts';
import { UNREADABLE } from './sql/tokens.ts';
import { withTables } from './templates.ts';

/** A unit of work that is saved, with the entities whose fields its function assigns to. */
export const FLUSHES = rowKind<Omit<UseRow, 'table'> & { changed: string[] }>('tables/flushes');

/** `matches` are all the ways in which one call matches the row. */
export function scanQuery(scan: TableScan, rule: QueryRule, matches: [Match, ...Match[]], id: string): void {
  const { file, orm } = scan;
  const [first] = matches;
  const { call } = first;
  if (rule.sql !== undefined) {
    const given = matches.flatMap((match) => file.read.values(match, rule.sql ?? []));
    const texts = given.flatMap((value) => sqlOf(file, value));
    // A query that the library built is reported where it is built.
    const isBuilt = given.some((value) => value.kind === 'library' && value.package === call.result?.package);
    const statements = texts.length > 0 || isBuilt ? texts : withTables(file, first, UNREADABLE);
    for (const use of statements.flatMap(tablesOf)) addUse(file, call, { ...use, rule: id });
  }
  if (!rule.operation && !rule.include) return;
  const holds = (conditions: Conditions | undefined): boolean =>
    conditions !== undefined && file.matchesAt(call, orm.name, rule.call, conditions).length > 0;
  const operation = holds(rule.upserts) ? 'UPSERT' : (rule.operation ?? 'SELECT');
  const use = {
    ...actionAt(scan, first, rule),
    operation,
    cascades: rule.cascades,
    soft: holds(rule.soft),
    isIndirect: !rule.operation,
  };
  if (rule.flushes) return file.emit(FLUSHES, { ...use, ...placeOf(call), rule: id, changed: changedAt(scan, call) });
  const entities = distinct(entitiesOf(scan, rule, matches), ({ name, source }) => `${source === 'type'} ${name}`);
  for (const { name: table, source } of entities) {
    addUse(file, call, { ...use, table, rule: source === 'type' ? `${orm.name}/type` : id });
  }
}

function entitiesOf(scan: TableScan, rule: QueryRule, matches: [Match, ...Match[]]): Entity[] {
  const { file, orm, models } = scan;
  const found = matches.flatMap((match) => {
    const entities = entitiesAt(scan, match, rule.table);
    return orm.entities?.(file, match, entities) ?? entities;
  });
  const isKnown = found.length > 0 && new Set(found.map(({ name }) => name)).size <= MAX_MODELS;
  if (!isKnown) return rule.isNew ? [] : [{ name: '' }];
  const { site } = matches[0].call;
  return found.filter(
    ({ value, source }) => rule.isNew === undefined || rule.isNew === isNew(models, site, source, value),
  );
}

/** The text of a string, or of the tagged template or the call that made a value. */
function sqlOf(file: FileScan, value: Value): string[] {
  if (value.kind === 'string') return withTables(file, {}, value.text);
  if (value.kind !== 'library') return [];
  const sorted = file.matcher.allSubjects(value).flatMap(({ hit }) => hit.call ?? []);
  const makers = sorted.length > 0 || value.path.kind !== 'result' ? sorted : [value.path.call];
  return makers.flatMap((call) =>
    file.read.texts({ call }, '{arg0}').flatMap((sql) => withTables(file, { call }, sql)),
  );
}

function changedAt({ file, models }: TableScan, { site: { frame } }: LibraryCall): string[] {
  const stored = frame.fn.facts.facts.flatMap((fact) =>
    fact[OP] === Op.Store ? file.flow.variable(frame, fact[SUBJECT]) : [],
  );
  return stored.flatMap((value) => models.known(value)?.name ?? []);
}
