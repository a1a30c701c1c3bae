// Call edges, against the calls that real libraries were seen to make while their own tests ran.
// Usage: node bench/calls.mjs [project...] [--codegraph]. `--explain` lists what is missed or not observed.
//
// Each library's source was rewritten so that every call site recorded the function that it ran. The records are
// compared with the `call` edges of `export --json`, on the source without its tests. codegraph
// (`@colbymchenry/codegraph`) gets the same files, and the same scorer reads its `calls` and `instantiates` edges.
// Recall is the share of observed calls to named functions that are edges; a `wide` edge counts as a miss. Precision is
// the share of edges, at sites that ran, that were observed. It is a lower bound, since tests do not reach every
// target.
//
// To record a library, take a copy that has its dependencies installed, since the recorder rewrites it in place:
//   recorder=$PWD/bench/recorder copy=/path/to/copy
//   npm install --prefix "$recorder" --no-package-lock
//   node "$recorder/instrument.mjs" "$copy" --include 'src/**/*'
//   (cd "$copy" && RECORD_CALLS_IN=$copy NODE_OPTIONS="--require $recorder/runtime.cjs" npm test)
//   node "$recorder/collect.mjs" "$copy" "how the tests were run" > bench/labels/calls/name.json
// Then add the library under that name to bench/lib/projects.mjs.
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { scoreCalls } from './calls/score.mjs';
import { benchmark } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { peer, PEER_ENV } from './lib/peers.mjs';
import { cliOf, run } from './lib/programs.mjs';
import { copyProject, TEST_FILE } from './lib/projects.mjs';

await benchmark({ projects: labelledProjects('calls'), options: { codegraph: { type: 'boolean' } }, measure });

function measure(project, { build, codegraph, note }) {
  const record = labelsOf('calls', project);
  const root = copyProject(project, TEST_FILE);
  const graph = codegraph ? graphOfCodegraph(root) : JSON.parse(run([...cliOf(build), 'export', '--json'], root));
  return scoreCalls(record, graph, note);
}

/** Reads codegraph's database into the form of chain-map's export. */
function graphOfCodegraph(root) {
  run([peer('codegraph'), 'init', '-y'], root, { env: PEER_ENV });
  const db = new DatabaseSync(path.join(root, '.codegraph/codegraph.db'));
  const rows = (sql) => db.prepare(sql).all();
  const graph = {
    symbols: rows('SELECT id, name, file_path AS file, start_line AS startLine, end_line AS endLine FROM nodes'),
    edges: rows(`SELECT source AS "from", target AS "to", 'call' AS kind, line FROM edges
                 WHERE edges.kind IN ('calls', 'instantiates')`),
  };
  db.close();
  return graph;
}
