import type { CallCounts, LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import { BehaviourWriter } from './behaviour-writer.ts';
import type { Statements } from './database.ts';
import { GraphWriter } from './graph-writer.ts';
import { writeMeta } from './index-state.ts';
import { type LineMap, moveLines } from './line-mover.ts';
import type { GraphCounts } from './rows.ts';

/**
 * Writes what linking gives. It knows what it last wrote, so it may be used again only on the revision of the index
 * that it left: not after a failure or a rollback, and not after another process has written.
 */
export class LinkWriter {
  readonly #graph = new GraphWriter();
  readonly #behaviour = new BehaviourWriter(this.#graph);

  /** `files` are all the stored files, and `graph` is what linking them gave. */
  write(db: Statements, files: FileFacts[], graph: LinkedGraph): void {
    this.#graph.write(db, files, graph.files);
    this.#behaviour.write(db, graph.behaviour);
    const counts: GraphCounts = { ...this.#graph.counts(), calls: countCalls(graph) };
    writeMeta(db, 'counts', JSON.stringify(counts));
  }

  moveLines(db: Statements, byPath: ReadonlyMap<string, LineMap>): void {
    if (byPath.size === 0) return;
    moveLines(db, byPath);
    this.#graph.distrust(byPath.keys());
    this.#behaviour.distrust();
  }
}

function countCalls({ files }: LinkedGraph): CallCounts {
  const sum = { project: 0, library: 0, builtIn: 0, unresolved: 0 };
  for (const { counts } of files) {
    sum.project += counts.project;
    sum.library += counts.library;
    sum.builtIn += counts.builtIn;
    sum.unresolved += counts.unresolved;
  }
  return sum;
}
