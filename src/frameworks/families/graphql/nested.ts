// The resolvers of other types' fields are no routes. Each runs after a resolver that returns its type.
// That holds whatever a client selects. If no known type leads to one, it is a `lifecycle_hook`.
import { addTo } from '../../../model/collections.ts';
import { LINKS, REGISTRATIONS } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import type { FieldRow } from './rows.ts';
import { isRootType, labelOf } from './schema.ts';
import type { Schema } from './schema.ts';

export function linkNestedFields(found: Join, schema: Schema, fields: FieldRow[]): void {
  const nested = fields.filter(({ type }) => !isRootType(type));
  const byType = new Map<string, FieldRow[]>();
  for (const field of nested) addTo(byType, field.type, field);
  const reached = new Set(fields.filter(({ type }) => isRootType(type)));
  for (const field of reached) {
    const next = resolversBelow(schema, byType, field);
    const [answer] = field.answers;
    const listeners = [...new Set(next.flatMap(clonesOf))].filter((to) => to !== answer?.clone);
    if (!answer) continue;
    found.emit(LINKS, {
      kind: 'field',
      name: field.name,
      clone: answer.clone,
      line: answer.line,
      rule: answer.rule,
      listeners,
    });
    for (const each of next) reached.add(each);
  }
  for (const field of nested) register(found, field, reached.has(field));
}

/** Those of the types that it returns, and of the types that their plain fields lead to. */
function resolversBelow(schema: Schema, byType: Map<string, FieldRow[]>, field: FieldRow): FieldRow[] {
  const types = new Set([field, ...schema.find(field)].flatMap(({ returns }) => returns));
  const below: FieldRow[] = [];
  for (const type of types) {
    if (isRootType(schema.usualName(type))) continue;
    const resolved = byType.get(type) ?? [];
    below.push(...resolved);
    for (const { name, returns } of schema.fieldsOf(type))
      if (!resolved.some((it) => it.name === name)) for (const next of returns) types.add(next);
  }
  return below;
}

function clonesOf({ route: { middleware, endpoint } }: FieldRow): number[] {
  return [...middleware, endpoint].flatMap(({ handler }) => handler?.clones ?? []);
}

function register(found: Join, field: FieldRow, isReached: boolean): void {
  const { file, line, rule, endpoint, middleware: steps } = field.route;
  const { handler } = endpoint;
  for (const { registration } of [...steps, endpoint]) if (registration) found.emit(REGISTRATIONS, registration);
  if (!handler) return;
  found.keep(handler.symbol);
  if (isReached) return;
  // Some root field leads to it, though no type that could be read says which.
  const middleware = steps.map((step) => ({ name: step.name, clones: step.handler?.clones ?? [] }));
  const entry = { category: 'lifecycle_hook', label: labelOf(field), trigger: 'GraphQL field' } as const;
  found.addEntry({ ...entry, file, line, rule, handler, middleware, needsOutcome: false });
}
