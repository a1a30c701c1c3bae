// One table goes by several names: the model `OrderLine`, `order_lines` in SQL, `orderLines` in a query builder.

/** A use of a table, with the other names that the project declares for it. */
export interface NamedTable {
  target: string;
  /** Its name in the database, where `target` is not that. */
  table?: string | undefined;
  models?: string[] | undefined;
}

/** The same for all spellings of one name. */
export function tableKey(name: string): string {
  return name.toLowerCase().replace(/["`_]/g, '');
}

/** The same for all uses of one table, whichever library makes them. */
export function tableIdentity({ target, table = target }: NamedTable): string {
  return tableKey(table);
}

/** For a name that a person gives, who may not know whether it is a plural. */
export function isSameName(a: string, b: string): boolean {
  return singular(tableKey(a)) === singular(tableKey(b));
}

function singular(key: string): string {
  return /^[\w.]+$/.test(key) ? key.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '') : key;
}

/** The uses of the table that `name` means. An exact name comes first, since one model may have another's as its table. */
export function usesOfTable<Use extends NamedTable>(uses: Use[], name: string): Use[] {
  const namesOf = ({ target, models = [] }: Use): string[] => [target, ...models];
  const tableOf = ({ target, table = target }: Use): string => table;
  const readings = [...new Set([name, name.replace(/.*\./s, '')])].flatMap((text): ((use: Use) => boolean)[] => [
    (use) => use.target === text || tableOf(use) === text,
    (use) => namesOf(use).includes(text),
    (use) => isSameName(tableOf(use), text),
    (use) => namesOf(use).some((other) => isSameName(other, text)),
  ]);
  const known = uses.filter(({ target }) => target !== '');
  const meant = readings.map((fits) => known.filter(fits)).find((found) => found.length > 0) ?? [];
  const tables = [...new Set(meant.map(tableOf))];
  return known.filter((use) => tables.some((table) => isSameName(table, tableOf(use))));
}
