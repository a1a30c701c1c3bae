// The operations that the project sends, as requests to the root fields that they ask for.
// A field that the project's server lacks is a finding only where the client's address is the project's own, or the
// same operation has a field that the server does have.
import { groupBy } from '../../../model/collections.ts';
import { nearestTo } from '../../../model/nearest.ts';
import { ENTRIES, rowKind } from '../../engine/findings.ts';
import type { Join, Project } from '../../engine/findings.ts';
import { addressOf, ownWords } from '../requests/addresses.ts';
import { PROXIED, REQUESTS } from '../requests/rows.ts';
import type { Destination, RequestRow } from '../requests/rows.ts';
import { labelOf, Schema } from './schema.ts';
import { graphqlFiles } from './syntax.ts';
import type { Operation } from './syntax.ts';

export const SENDS = 'graphql/request';

/** Whose server a request goes to. */
export type Origin = 'own' | 'other' | 'unknown';

/** A destination before the join. It has no label yet if only the name of its operation is known. */
interface Asked {
  label: string;
  operation: string;
  origin: Origin;
}

export const OPERATIONS = rowKind<Operation & { file: string }>('graphql/operations');
export const CLIENTS = rowKind<{ file: string; origin: Origin }>('graphql/clients');

/** Libraries add these to a schema by themselves. */
const IMPLICIT = /\.(?:nodes?|_\w*)$/;

export function askedOf({ name: operation, type, fields }: Operation, origin: Origin): Asked[] {
  const labels = type === '' ? [''] : fields.map((name) => labelOf({ type, name }));
  return labels.map((label) => ({ label, operation, origin }));
}

/** A project's own address often has a public alternative for production. */
export function originOf(project: Project, urls: string[]): Origin {
  const words = new Set([...ownWords(project), 'graphql', 'gql', 'apollo', 'http', 'ws']);
  const origins = urls.map((url) => addressOf(url, words).origin);
  if (origins.includes('own')) return 'own';
  return origins.length > 0 && origins.every((origin) => origin === 'other') ? 'other' : 'unknown';
}

/** Runs once the fields are entries. */
export function routeOperations(found: Join): void {
  const entries = found.rows(ENTRIES).filter(({ label }) => label.startsWith('GRAPHQL '));
  // The endpoint is no route, but it answers.
  for (const path of new Set(entries.flatMap(({ trigger }) => /\/.+/.exec(trigger) ?? []))) found.emit(PROXIED, path);
  const served = new Set(entries.map(({ label }) => label));
  const resolve = resolver(found);
  const rows = found.rows(REQUESTS).filter(({ rule }) => rule === SENDS);
  const sent = rows.map((row) => ({ row, asked: resolve(row).filter(({ origin }) => origin !== 'other') }));
  const isMissing = missingTest(
    found,
    served,
    sent.flatMap(({ asked }) => asked),
  );
  const senderOf = ({ places: [first] }: RequestRow): string => `${first?.clone} ${first?.call}`;
  const linked = new Set(
    sent.filter(({ asked }) => asked.some(({ label }) => served.has(label))).map(({ row }) => senderOf(row)),
  );
  // A plain post has a row for its URL too, which says less.
  found.remove(REQUESTS, (row) => row.rule === SENDS || linked.has(senderOf(row)));
  for (const { row, asked } of sent) {
    const known = asked.filter(({ label }) => served.has(label));
    const missing = asked.filter(
      (it) => isMissing(it) && (it.origin === 'own' || known.some(({ operation }) => operation === it.operation)),
    );
    for (const { label } of missing) found.emit(REQUESTS, { ...row, to: [{ label, isOwn: true }] });
    for (const { label } of known) found.emit(REQUESTS, { ...row, to: [{ label, isOwn: true }] });
    // The other callers of a wrapper still reach the outside.
    if (known.length === 0 && linked.has(senderOf(row))) found.emit(REQUESTS, { ...row, to: [] });
  }
}

/** Gives each destination of a row its label and origin, from the operations and the clients that are nearest to it. */
function resolver(found: Join): (row: RequestRow) => Asked[] {
  const inFiles = [...found.derived(graphqlFiles)].flatMap(([file, { operations }]) =>
    operations.map((it) => ({ ...it, file })),
  );
  const byName = groupBy([...inFiles, ...found.rows(OPERATIONS)], ({ name }) => keyOf(name));
  const folders = [...found.project.manifests.keys()].toSorted((a, b) => b.length - a.length);
  const packageOf = (file: string): string => folders.find((folder) => file.startsWith(`${folder}/`)) ?? '';
  const clients = groupBy(found.rows(CLIENTS), ({ file }) => packageOf(file));
  return ({ to, places }) => {
    const file = places.at(-1)?.file ?? '';
    const [near = 'unknown', another] = new Set(clients.get(packageOf(file))?.map(({ origin }) => origin));
    return to.filter(isAsked).flatMap((asked) => {
      const origin = asked.origin === 'unknown' && another === undefined ? near : asked.origin;
      if (asked.label !== '') return [{ ...asked, origin }];
      const candidates = byName.get(keyOf(asked.operation));
      return candidates ? askedOf(nearestTo(candidates, file), origin) : [];
    });
  };
}

function isAsked(to: Destination): to is Asked {
  return 'operation' in to;
}

/** A generator changes the case of a name, and may drop or add the kind at its end. */
function keyOf(name: string): string {
  return name
    .replaceAll('_', '')
    .toLowerCase()
    .replace(/(?<=.)(?:query|mutation|subscription)$/, '');
}

/** Where most of what clients ask for is not found, the schema has parts that are out of sight, such as generated ones. */
function missingTest(found: Join, served: Set<string>, all: Asked[]): (asked: Asked) => boolean {
  const schema = new Schema(found);
  const declared = new Set(
    ['Query', 'Mutation', 'Subscription'].flatMap((type) =>
      schema.fieldsOf(type).map(({ name }) => labelOf({ type, name })),
    ),
  );
  const isAbsent = (label: string): boolean => !served.has(label) && !declared.has(label) && !IMPLICIT.test(label);
  const labels = [...new Set(all.map(({ label }) => label))];
  const isWhole = served.size > 0 && labels.filter(isAbsent).length <= Math.max(1, labels.length / 2);
  return ({ label }) => isWhole && isAbsent(label);
}
