// Fields that a project adds to a framework's object for every request. Whatever their names, they are not missing.
import type { Value } from '../../../flow/api.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import { valueWith } from './combining.ts';
import type { ObjectShape, Shape } from './rules.ts';

/** `object` is `library:name`. The field has the values with these ids, or is the named object `like`. */
export const DECORATIONS = rowKind<{ object: string; name: string; values: string[]; like?: string }>(
  'access/decorations',
);

/** The call takes a name and a value, or an object of them. A primitive or an empty object is only there until a step sets the field. */
export function addDecorations(file: FileScan, match: Match, object: string): void {
  const { flow, read } = file;
  const isFilled = (value: Value): boolean =>
    flow.fieldNames(value).some((name) => name !== 'getter' && name !== 'setter');
  const add = (name: string, given: readonly Value[]): void => {
    const values = given
      .filter((it) => (it.kind === 'object' ? isFilled(it) : it.kind !== 'string'))
      .map((value) => file.idOf(value));
    if (values.length > 0) file.emit(DECORATIONS, { object, name, values });
  };
  for (const name of flow.texts(read.values(match, 'arg0'))) add(name, read.values(match, 'arg1'));
  for (const all of read.values(match, 'arg0').filter(({ kind }) => kind === 'object'))
    for (const name of flow.fieldNames(all)) add(name, flow.field(all, name));
}

export function decorated(object: string, shape: ObjectShape): Shape {
  return (call) => {
    const { m } = call;
    const rows = m.world.found.rows(DECORATIONS).filter((row) => row.object === object);
    const fields = rows.map(({ name, like }): [string, Shape] => {
      const ids = rows.flatMap((row) => (row.name === name ? row.values : []));
      return [name, like ?? (() => valueWith(m, [...new Set(ids)], name))];
    });
    return m.shape({ ...Object.fromEntries(fields), ...shape }, call);
  };
}
