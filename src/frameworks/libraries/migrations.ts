// Migration and seed tools load every file of a folder, and call its `up`, `down` or `seed`.
import { isMigrationFile } from '../../model/migrations.ts';
import type { Library } from '../engine/library.ts';
import type { Recognition } from '../engine/recognition.ts';

const CALLED = /^(?:up|down|seed)$/;

export const migrations: Library = { name: 'migrations', always: true, recognise };

function recognise(cx: Recognition): void {
  for (const { path, functions } of cx.solver.program.units.values()) {
    if (!isMigrationFile(path)) continue;
    const exported = ['up', 'down', 'seed'].flatMap((name) => cx.exported(path, name)).map(({ fn }) => fn);
    for (const { id } of [...exported, ...functions.filter(({ name }) => CALLED.test(name))]) cx.conventional.add(id);
  }
  for (const { id, prototype, construct } of cx.solver.classes) {
    if (isMigrationFile(construct.fn.unit.path) && prototype.fields?.get('up')?.written) cx.conventional.add(id);
  }
}
