// The tables that calls on repositories, managers, active records and query builders touch, and the events that they raise.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import type { Value } from '../../../flow/core/values.ts';
import { readChains } from '../../families/tables/builders.ts';
import { addTableUse, anyOf, MAX_MODELS, orUnknown } from '../../families/tables/effects.ts';
import type { Match } from '../../engine/calls.ts';
import { fieldValues } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { ENTITY } from './entities.ts';
import { BUILDER_STEPS, CALLS_LISTENERS, EVENTS, OPERATIONS } from './methods.ts';
import { ANY_ENTITY, listenersOf } from './listeners.ts';

const METHODS = anyOf(OPERATIONS.keys());

export function reportQueries(cx: Recognition): void {
  const tablesByCall = new Map<LibraryCall, { method: string; tables: Set<string> }>();
  for (const match of cx.calls(
    'typeorm',
    ['$repository', '$manager', '$record', '$record#'].map((on) => `${on}.${METHODS}`),
  )) {
    const known = tablesByCall.get(match.call) ?? { method: match.member ?? '', tables: new Set() };
    for (const table of entitiesAt(cx, match)) known.tables.add(table);
    tablesByCall.set(match.call, known);
  }
  for (const [call, { method, tables }] of tablesByCall) {
    const operation = OPERATIONS.get(method) ?? 'SELECT';
    for (const table of orUnknown(tables.size > MAX_MODELS ? [] : [...tables])) {
      addTableUse(cx, call, { table, operation }, 'typeorm/entity');
      raise(cx, call, table, EVENTS[method] ?? EVENTS[operation], CALLS_LISTENERS.test(method));
    }
  }
  const starts = cx.calls(
    'typeorm',
    ['$repository', '$source', '$record'].map((on) => `${on}.createQueryBuilder`),
  );
  readChains(
    cx,
    {
      rule: 'typeorm/builder',
      steps: BUILDER_STEPS,
      defaultTables: (start) => entitiesAt(cx, start),
      onWrite: (call, table, operation) => raise(cx, call, table, EVENTS[operation], false),
    },
    starts,
  );
}

function entitiesAt(cx: Recognition, match: Match): string[] {
  const { subject, call, member } = match;
  if (subject?.sort === 'typeorm:record') return call.heirs.flatMap((heir) => cx.read.textsOf(heir));
  if (subject?.sort !== 'typeorm:repository') {
    // A query builder's only argument is an alias.
    return member === 'createQueryBuilder' && call.args.cells.length < 2 ? [] : cx.read.texts(match, '{arg0}');
  }
  const named = cx.read.names(subject);
  return named.length > 0 ? named : call.heirs.flatMap((heir) => entitiesOfSubclass(cx, heir));
}

/** A subclass that does not say which entity it is for is taken by its name, if there is such an entity. */
function entitiesOfSubclass(cx: Recognition, repository: Value): string[] {
  const declared = fieldValues(repository, ENTITY).flatMap((entity) => (entity.kind === 'class' ? entity.name : []));
  if (declared.length > 0) return declared;
  const [stem] = cx.read.textsOf(repository).map((name) => name.replace(/s?Repository$/, ''));
  return cx.solver.classes.map(({ name }) => name).filter((name) => name === stem || name === `${stem}Entity`);
}

function raise(
  cx: Recognition,
  { site }: LibraryCall,
  table: string,
  events: string[] = [],
  withListeners: boolean,
): void {
  cx.publishers.push({
    kind: 'hook',
    frame: site.frame,
    line: site.fact.line,
    channels: [table, ANY_ENTITY, ...(withListeners ? [listenersOf(table)] : [])],
    keys: events.flatMap((event) => [`before${event}`, `after${event}`]),
    callee: site.fact.text,
    silent: true,
    rule: 'typeorm/hook',
  });
}
