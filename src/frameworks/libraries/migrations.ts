// Migration and seed tools load every file of a folder, and call its `up`, `down` or `seed`.
// In a folder such as `migrations`, `knex_migrations` or `seeds` they count as used, and what they write is no finding.
// They are not entry points.
import { isMigrationFile } from '../../model/migrations.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';

const CALLED = ['up', 'down', 'seed'];

export const migrations: Library = { name: 'migrations', always: true, scan, scanTest: scan };

function scan(file: FileScan): void {
  const { flow, path, unit } = file;
  if (!isMigrationFile(path)) return;
  const exported = CALLED.flatMap((name) => file.exported(path, name)).map(({ fn }) => fn);
  for (const { id } of [...exported, ...unit.functions.filter(({ name }) => CALLED.includes(name))]) file.keep(id);
  for (const { id, prototype } of flow.classes(path)) if (flow.ownField(prototype, 'up')?.written) file.keep(id);
}
