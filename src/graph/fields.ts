// Finds fields. A selector means one only where it means no other symbol, and a line never does.
import { AmbiguousSymbolError } from '../model/errors.ts';
import { type Field, fieldsIn } from '../model/fields.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { lastSegment, matchFiles, splitSelector } from './lookup.ts';

/** Those whose qualified name is `name`, or ends with a dot and `name`. */
export function fieldsEndingWith(reader: GraphReader, name: string): Field[] {
  const fields = reader.outlinesWithField(lastSegment(name).replace(/~\d+$/, '')).flatMap(fieldsIn);
  return fields.filter((it) => `.${it.name}`.endsWith(`.${name}`) || it.id.endsWith(`::${name}`));
}

/** Every field that an id, `Owner.name`, `file:Owner.name` or a bare name could mean. */
export function matchFields(reader: GraphReader, selector: string): Field[] {
  const { file, name } = splitSelector(selector);
  if (name === undefined) return [];
  const named = fieldsEndingWith(reader, name);
  const exact = named.filter(({ id }) => id === selector);
  if (exact.length > 0) return exact;
  const paths = file === undefined || named.length === 0 ? undefined : matchFiles(reader, file);
  const placed = named.filter((it) => paths?.includes(it.file) ?? true);
  const whole = placed.filter((it) => it.name === name);
  return whole.length > 0 ? whole : placed;
}

export function onlyField(selector: string, fields: Field[]): Field | undefined {
  if (fields.length < 2) return fields[0];
  throw new AmbiguousSymbolError(
    selector,
    fields.map(({ id }) => id),
  );
}
