// Makes the stored graph equal a linked one. It remembers what it wrote, and looks only at the files that have changed.
import { groupBy } from '../model/collections.ts';
import type { FileGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import { isFunctionKind, type SymbolId } from '../model/symbols.ts';
import type { Statements } from './database.ts';
import { EdgeLists, type Node } from './edge-lists.ts';
import { FindingsTable } from './findings-table.ts';
import { LinkedFile } from './linked-table.ts';
import type { CloneId, GraphCounts } from './rows.ts';
import { CLONES_PER_SYMBOL } from './schema.ts';

class WrittenFile extends LinkedFile {
  facts: FileFacts | undefined = undefined;
  graph: FileGraph | undefined = undefined;
  /** In source order. */
  symbols: Node<SymbolId>[] = [];
  clones: Node<number>[] = [];
  functions = 0;
  edges = 0;
}

export class GraphWriter {
  /** The clones for which the last write changed what `idOf` gives. Empty after the first. */
  readonly renumbered = new Set<number>();
  readonly #files = new Map<string, WrittenFile>();
  readonly #symbols = new EdgeLists<SymbolId>('edges');
  readonly #clones = new EdgeLists<number>('clones');
  readonly #findings = new FindingsTable();
  #hasWritten = false;

  /** `files` are all the stored files, and each has a graph. Whatever starts or ends in another is left out. */
  write(db: Statements, files: FileFacts[], graphs: readonly FileGraph[]): void {
    this.renumbered.clear();
    const edited = this.#updateSymbols(db, files);
    for (const graph of graphs) {
      const file = this.#files.get(graph.path);
      if (file && (graph !== file.graph || edited.has(file))) this.#updateGraph(file, graph, edited.has(file));
    }
    const unknown = [...edited].filter(({ found }) => found);
    const touched = [this.#symbols, this.#findings, this.#clones].flatMap((table) => [...table.write(db, unknown)]);
    for (const file of new Set([...touched, ...unknown])) if (file instanceof WrittenFile) this.#finish(db, file);
    this.#hasWritten = true;
  }

  /** The stored lines of these files' sites have been changed behind its back. */
  distrust(paths: Iterable<string>): void {
    for (const path of paths) {
      const file = this.#files.get(path);
      if (!file) continue;
      for (const node of file.symbols) this.#symbols.distrustEdges(node);
      for (const node of file.clones) this.#clones.distrustEdges(node);
      this.#findings.distrustFile(file);
    }
  }

  /** Undefined if its symbol is not stored. */
  idOf(clone: number): CloneId | undefined {
    return this.#clones.idOf(clone);
  }

  /** Empty if its symbol is not stored. */
  symbolOf(clone: number): SymbolId {
    const node = this.#clones.find(clone);
    return node?.file instanceof WrittenFile ? (node.file.symbols[node.position]?.name ?? '') : '';
  }

  counts(): Omit<GraphCounts, 'calls'> {
    const counts = { files: this.#files.size, symbols: 0, functions: 0, edges: 0 };
    for (const { symbols, functions, edges } of this.#files.values()) {
      counts.symbols += symbols.length;
      counts.functions += functions;
      counts.edges += edges;
    }
    return counts;
  }

  /** Gives the files whose facts have changed. */
  #updateSymbols(db: Statements, files: FileFacts[]): Set<WrittenFile> {
    const byPath = new Map<string, FileFacts>();
    let staying = 0;
    for (const facts of files) {
      const file = this.#files.get(facts.path);
      if (file) staying++;
      if (file?.facts !== facts) byPath.set(facts.path, facts);
    }
    if (staying < this.#files.size) this.#keepOnly(new Set(files.map(({ path }) => path)));
    const edited = new Set<WrittenFile>();
    for (const [path, digests, keys] of readKeys(db, [...byPath.keys()])) {
      const facts = byPath.get(path) as FileFacts;
      const file = this.#files.get(path) ?? new WrittenFile(path);
      if (!file.facts) file.found = { digests: digests?.split(',') ?? [], keys };
      file.facts = facts;
      this.#setSymbols(file, facts.symbols, keys);
      this.#files.set(path, file);
      edited.add(file);
    }
    return edited;
  }

  #finish(db: Statements, file: WrittenFile): void {
    const digests = file.digests.join();
    if (digests !== file.found?.digests.join())
      db.run('UPDATE files SET digests = ? WHERE path = ?', digests, file.path);
    file.found = undefined;
    file.edges = file.symbols.reduce((sum, node) => sum + this.#symbols.countEdges(node), 0);
  }

  #keepOnly(paths: Set<string>): void {
    for (const [path, file] of this.#files) {
      if (paths.has(path)) continue;
      this.#setSymbols(file, [], []);
      this.#updateGraph(file, undefined, true);
      this.#files.delete(path);
    }
  }

  #setSymbols(file: WrittenFile, symbols: FileFacts['symbols'], keys: number[]): void {
    const nodes = symbols.map(({ id }) => this.#symbols.node(id));
    const staying = nodes.filter((node) => node.file === file);
    if (staying.some(({ position }, index) => position < (staying[index - 1]?.position ?? 0))) {
      for (const node of file.symbols) this.#symbols.rewire(node);
      for (const node of file.clones) this.#clones.rewire(node);
    }
    const present = new Set(staying);
    for (const node of file.symbols) if (!present.has(node)) this.#symbols.remove(node);
    nodes.forEach((node, position) => {
      this.#symbols.place(node, keys[position] as number, file);
      node.position = position;
    });
    file.symbols = nodes;
    file.functions = symbols.filter(({ kind }) => isFunctionKind(kind)).length;
  }

  #updateGraph(file: WrittenFile, graph: FileGraph | undefined, isEdited: boolean): void {
    const old = isEdited ? undefined : file.graph;
    if (!old || old.edges !== graph?.edges) this.#setEdges(file, graph?.edges ?? []);
    if (!old || old.clones !== graph?.clones) this.#setClones(file, graph?.clones ?? []);
    this.#findings.set(file, graph, (symbol) => this.#symbols.idOf(symbol));
    file.graph = graph;
  }

  #setEdges(file: WrittenFile, edges: FileGraph['edges']): void {
    const bySource = groupBy(edges, ({ from }) => from);
    for (const node of file.symbols) this.#symbols.setEdges(node, bySource.get(node.name));
  }

  #setClones(file: WrittenFile, clones: FileGraph['clones']): void {
    const bySymbol = groupBy(clones, ({ symbol }) => symbol);
    const nodes: Node<number>[] = [];
    for (const { name, id: key, position } of file.symbols) {
      bySymbol.get(name)?.forEach(({ id, forTests = false, edges }, number) => {
        const node = this.#clones.node(id);
        const stored = key * CLONES_PER_SYMBOL + number;
        if (node.id !== stored && this.#hasWritten) this.renumbered.add(id);
        this.#clones.place(node, stored, file);
        this.#clones.setEdges(node, edges);
        if (node.forTests !== forTests) this.#clones.touch(node);
        node.forTests = forTests;
        node.position = position;
        nodes.push(node);
      });
    }
    // A copy's number may have gone to a clone in another file.
    const present = new Set(file.clones.length > 0 ? nodes : []);
    for (const node of file.clones) {
      if (node.file !== file || present.has(node)) continue;
      this.renumbered.add(node.name);
      this.#clones.remove(node);
    }
    file.clones = nodes;
  }
}

/** For each file, its stored digests and the keys of its symbols in source order. */
function readKeys(db: Statements, paths: string[]): [path: string, digests: string | null, keys: number[]][] {
  const rows = db.all<{ path: string; digests: string | null; keys: string }>(
    `SELECT f.path, f.digests, (SELECT json_group_array(key ORDER BY position) FROM symbols WHERE file = f.key) AS keys
     FROM json_each(?) p CROSS JOIN files f ON f.path = p.value`,
    JSON.stringify(paths),
  );
  return rows.map(({ path, digests, keys }) => [path, digests, db.parse(keys) as number[]]);
}
