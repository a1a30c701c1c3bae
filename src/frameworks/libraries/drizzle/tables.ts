// Drizzle's tables are values, known by the names that they are exported under. A foreign key is part of a column.
import type { Value } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Join } from '../../engine/findings.ts';
import type { Subject } from '../../engine/matcher.ts';
import { USES } from '../../families/tables/effects.ts';
import { MODELS, RELATIONS } from '../../families/tables/schema.ts';

export function scanTables(file: FileScan): void {
  const { flow, read } = file;
  const sorted = (values: readonly Value[], sort: string): Subject[] =>
    values.flatMap((value) => (value.kind === 'library' ? file.matcher.subjects(value, `drizzle:${sort}`) : []));
  const { exports } = file.module;
  const exported = flow.ownFieldNames(exports).filter((key) => flow.ownField(exports, key)?.written);
  const tables = [
    ...exported.flatMap((key) => sorted(flow.field(exports, key), 'table').map((table) => ({ table, aliases: [key] }))),
    ...sorted(
      file.libraryCalls.flatMap(({ result }) => result ?? []),
      'table',
    ).map((table) => ({ table, aliases: [] })),
  ];
  for (const { table, aliases } of tables) {
    const [name] = read.names(table);
    if (name === undefined) continue;
    // What a creator's function makes of the name comes back from the call, beside the table.
    const [prefixed] = flow.texts(table.hit.call?.site.result);
    file.emit(MODELS, { name, table: prefixed, aliases });
    const columns = aliases.length > 0 ? [] : read.values(table.hit, ['arg1.*', 'arg1().*', 'arg2()', 'arg2().*']);
    for (const key of sorted(columns, 'foreignKey')) {
      const [[target], [onDelete]] = [read.names(key), read.texts({ subject: key }, '{carried}')];
      file.emit(RELATIONS, { library: 'drizzle', model: name, field: file.idOf(key), target, key: 'model', onDelete });
    }
  }
}

/** `db.query` knows a table by the name that the schema exports it under. */
export function joinRelational(found: Join): void {
  const exported = new Map(found.rows(MODELS).flatMap(({ name, aliases = [] }) => aliases.map((key) => [key, name])));
  const uses = found.rows(USES).filter(({ rule }) => rule === 'drizzle/relational');
  found.remove(USES, ({ rule }) => rule === 'drizzle/relational');
  for (const use of uses) found.emit(USES, { ...use, table: exported.get(use.table) ?? use.table });
}
