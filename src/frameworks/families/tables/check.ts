// Finds mistakes in a user's rows about tables, by laying their parts out as rows that the engine checks.
import type { EffectRule, LibraryRules } from '../../../model/rules.ts';
import type { Conditions, TableAction, TableRules } from '../../../model/table-rules.ts';
import { checkRules } from '../../engine/check.ts';
import { invalidRule, listOf } from '../../engine/paths.ts';
import { parseSource } from '../../engine/source-syntax.ts';

type Part = string | string[] | undefined;

export function checkTableRules(library: LibraryRules & TableRules, all: LibraryRules[]): void {
  const { name, queries = [], builders = [], models = [], relations = [], hooks = [], listeners = [] } = library;
  const effects = [
    ...queries.flatMap((row) => [
      laidOut(row, [row.table], [...sourcesOf(row), row.sql]),
      ...[row.upserts, row.soft].map((conditions) => laidOut({ call: row.call, ...conditions })),
    ]),
    ...builders.flatMap((row) => [
      laidOut(row, [row.table]),
      ...Object.values(row.steps).map((step) =>
        laidOut(row, [step.table, step.reads, step.relation, step.defines], sourcesOf(step)),
      ),
    ]),
    ...models.map((row) => laidOut(row, [row.model, row.table, row.alias])),
    ...relations.map((row) => laidOut(row, [row.model, row.field, row.target, row.through, row.onDelete, row.cascade])),
    ...hooks.map((row) => laidOut(row, [row.event], [row.on, row.handlers])),
    ...listeners.map((row) => laidOut({ call: row.class })),
  ];
  checkRules({ name, effects }, all);
  for (const { callback } of queries) {
    if (callback !== undefined && parseSource(callback)?.[0]?.steps.at(-1)?.kind !== 'parameter')
      throw invalidRule(name, `"${callback}" is not a parameter such as arg1@0`);
  }
}

function sourcesOf({ include, nested }: TableAction): Part[] {
  return [include, nested];
}

function laidOut(
  { call, when, unless }: Conditions & { call: string | string[] },
  texts: Part[] = [],
  sources: Part[] = [],
): EffectRule {
  const target = [...texts.flatMap(listOf), ...sources.flatMap(listOf).map((source) => `{${source}}`)].join(' ');
  return { call, when, unless, category: 'data_mutation', target };
}
