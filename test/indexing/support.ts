import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { readAllFacts } from '../../src/store/file-writer.ts';
import { Store } from '../../src/store/store.ts';

export function openStore(root: string, db?: string) {
  const store = Store.open(root, db);
  onTestFinished(() => store.close());
  return store;
}

/** Everything that the index holds, with the keys that depend on its history replaced by names. */
export function contentsOf(store: Store) {
  const { graph, index } = store;
  const symbols = graph.allSymbols();
  const clones = symbols.flatMap(({ id }) => graph.clonesOf(id).map((clone, n) => ({ ...clone, name: `${id}#${n}` })));
  const names = new Map(clones.map(({ id, name }) => [id, name]));
  const named = (edge) => ({ ...edge, from: names.get(edge.from), to: names.get(edge.to) });
  // A request lists its middleware as clones, and an entry as objects.
  const nameClones = (field, value) =>
    ['closed', 'unsure'].includes(field)
      ? value.map(([id, lines]) => [names.get(id), lines])
      : ['clone', 'clones', 'handlers', 'listeners', 'middleware'].includes(field)
        ? [value].flat().map((id) => (typeof id === 'number' ? names.get(id) : id))
        : value;
  return {
    files: graph.files(),
    facts: readAllFacts(index),
    orderedCode: index.all('SELECT * FROM ordered_code ORDER BY path'),
    symbols,
    edges: graph.allEdges(),
    unresolved: graph.allUnresolvedCalls(),
    libraryUses: symbols.flatMap(({ id }) => graph.libraryUses(id)),
    clones: clones.map(({ id, name, forTests }) => ({
      name,
      forTests,
      outgoing: graph.cloneEdgesFrom(id).map(named),
      incoming: graph.cloneEdgesTo(id).map(named),
    })),
    counts: graph.counts(),
    behaviour: ['behaviour', 'effects'].map((table) =>
      index
        .all<{ name: string; list: string }>(`SELECT * FROM ${table} ORDER BY name`)
        .map(({ name, list }) => [name, JSON.parse(list, nameClones)]),
    ),
    search: index.all(
      `SELECT symbol, role, length, body_hash, group_concat(col || ':' || term, ' ' ORDER BY col, offset) AS words
       FROM search_words LEFT JOIN search_documents ON id = doc GROUP BY doc ORDER BY symbol`,
    ),
    // Rows left behind by a removed symbol would not show above.
    rows: ['facts', 'symbols', 'edges', 'findings', 'clones'].map((table) =>
      index.get(`SELECT count(*) FROM ${table}`),
    ),
  };
}

export async function freshContents(root: string) {
  const store = Store.open(root, ':memory:');
  try {
    await updateIndex(store, root);
    return contentsOf(store);
  } finally {
    store.close();
  }
}

export function compilerProcesses() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,comm='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, command]) => Number(parent) === process.pid && /\btsc\b/.test(command))
    .map(([pid]) => Number(pid));
}

export function callsIn(store: Store) {
  return store.graph.allEdges(['call']).map(({ from, to }) => `${from} -> ${to}`);
}
