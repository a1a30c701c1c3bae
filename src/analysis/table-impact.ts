import type { UserKnowledge } from '../model/outcome-graph.ts';
import { Catalogue } from '../outcomes/catalogue.ts';
import { entriesReaching } from '../outcomes/reach.ts';
import { findTableUsers, type Table } from '../outcomes/table-users.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { affectedTests, type Impact } from './impact.ts';

/** A change to a table is a change to every function that reads or writes it. */
export function findTableImpact(store: Store, table: Table, knowledge: UserKnowledge, usage: Usage): Impact {
  const { symbol, callers, unresolved, outOfSight } = findTableUsers(store, table, Infinity, usage.triggers);
  const users = [...new Set(table.uses.map((use) => use.symbol))];
  const names = new Set(table.uses.map(({ target }) => target));
  const testFiles = new Set(store.graph.files().flatMap(({ path, isTest }) => (isTest ? [path] : [])));
  const outcomes = [...new Catalogue(store, knowledge).outcomes.values()];
  return {
    symbol,
    callers: callers.filter(({ file }) => !testFiles.has(file)).map((row) => ({ ...row, wide: false })),
    entryPoints: entriesReaching(store, users, knowledge),
    outcomes: outcomes.filter((each) => each.category === 'data_mutation' && names.has(each.table_or_target)),
    unmodelledPackages: [],
    tests: affectedTests(store.graph, users, callers, testFiles),
    unresolved,
    outOfSight,
  };
}
