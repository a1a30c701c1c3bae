// Packs each node's edges into one JSON list for each direction: `PackedEdge[]`. A row for each edge takes several
// times as long to write, and no query wants less than a node's whole list.
import { appended, compareText } from '../model/collections.ts';
import { type EdgeKind, type EdgeTo, isSameEdges, type Via } from '../model/edges.ts';
import type { SqlValue, Statements } from './database.ts';
import { ABSENT, type LinkedFile, LinkedTable, Row } from './linked-table.ts';
import { RowHash } from './row-hash.ts';

const NONE: never[] = [];

/** A symbol or a clone. One that is not stored is in no list. */
export class Node<Name> extends Row {
  readonly name: Name;
  /** Where its symbol comes in its file. Incoming edges are in the order of their sources' paths, positions and ids. */
  position = 0;
  forTests = false;
  outgoing: readonly EdgeTo<Name>[] = NONE;
  /** The node that each outgoing edge leads to. */
  targets: Node<Name>[] = NONE;
  /** Each source once for each of its edges to here, and that edge. */
  sources: Node<Name>[] = NONE;
  incoming: EdgeTo<Name>[] = NONE;

  constructor(name: Name) {
    super();
    this.name = name;
  }
}

/** All of an edge but its ends and its line. Many edges share one. */
interface Shape {
  beforeLine: string;
  afterLine: string;
  /** Stands for both texts, in any run. */
  code: number;
}

export class EdgeLists<Name> extends LinkedTable<Node<Name>> {
  readonly #nodes = new Map<Name, Node<Name>>();
  readonly #hasFlag: boolean;
  readonly #hash = new RowHash();
  readonly #shapes = new Map<Via, Partial<Record<EdgeKind, Shape[]>>>();
  /** Sources whose edges are to be taken out of their targets' lists and put in again, and those targets. */
  #rewired = new Set<Node<Name>>();
  #left = new Set<Node<Name>>();
  /** Then all sources are put in at once, and so in order. */
  #isFirstWrite = true;

  constructor(table: 'edges' | 'clones') {
    super(table);
    this.#hasFlag = table === 'clones';
  }

  idOf(name: Name): number | undefined {
    const id = this.#nodes.get(name)?.id;
    return id === ABSENT ? undefined : id;
  }

  find(name: Name): Node<Name> | undefined {
    return this.#nodes.get(name);
  }

  node(name: Name): Node<Name> {
    let node = this.#nodes.get(name);
    if (!node) this.#nodes.set(name, (node = new Node(name)));
    return node;
  }

  /** Says under which id it is stored. */
  place(node: Node<Name>, id: number, file: LinkedFile | undefined): void {
    if (node.id === id && node.file === file) return;
    this.rewire(node);
    for (const source of node.sources) this.touch(source);
    node.id = id;
    node.file = file;
  }

  remove(node: Node<Name>): void {
    this.place(node, ABSENT, undefined);
    node.outgoing = NONE;
  }

  setEdges(node: Node<Name>, edges: readonly EdgeTo<Name>[] = NONE): void {
    if (isSameEdges(node.outgoing, edges)) return;
    this.rewire(node);
    node.outgoing = edges;
  }

  /** Comes before a change to its edges, or to its place among their targets' sources. */
  rewire(node: Node<Name>): void {
    if (this.#rewired.has(node)) return;
    this.#rewired.add(node);
    this.touch(node);
    for (const target of node.targets) this.#left.add(target);
  }

  /** Distrusts each row that holds one of its edges. */
  distrustEdges(node: Node<Name>): void {
    this.distrust(node);
    for (const target of node.targets) this.distrust(target);
  }

  override write(db: Statements, unknown: LinkedFile[]): Set<LinkedFile> {
    const [rewired, left] = [this.#rewired, this.#left];
    [this.#rewired, this.#left] = [new Set(), new Set()];
    for (const target of left) this.#takeOut(target, rewired);
    const disordered = new Set<Node<Name>>();
    for (const source of [...rewired].sort(compareNodes)) this.#putIn(source, disordered);
    for (const target of disordered) sortIncoming(target);
    for (const nodes of [left, rewired])
      for (const { id, name, sources } of nodes) if (id === ABSENT && sources.length === 0) this.#nodes.delete(name);
    this.#isFirstWrite = false;
    return super.write(db, unknown);
  }

  protected hashOf({ id, forTests, outgoing, targets, incoming, sources }: Node<Name>): number {
    this.#hash.add(id);
    this.#hash.add(Number(forTests));
    this.#hashList(outgoing, targets);
    this.#hashList(incoming, sources);
    return this.#hash.take();
  }

  protected valuesOf({ id, forTests, outgoing, targets, incoming, sources }: Node<Name>): SqlValue[] {
    const [from, to] = [this.#pack(outgoing, targets), this.#pack(incoming, sources)];
    return this.#hasFlag ? [id, Number(forTests), from, to] : [id, from, to];
  }

  #takeOut(target: Node<Name>, gone: Set<Node<Name>>): void {
    this.touch(target);
    const stays = target.sources.map((source) => !gone.has(source));
    target.sources = target.sources.filter((_, index) => stays[index]);
    target.incoming = target.incoming.filter((_, index) => stays[index]);
  }

  #putIn(source: Node<Name>, disordered: Set<Node<Name>>): void {
    if (source.outgoing.length + source.targets.length === 0) return;
    source.targets = source.outgoing.map((edge) => {
      const target = this.node(edge.to);
      const last = this.#isFirstWrite ? undefined : target.sources.at(-1);
      if (last && compareNodes(last, source) > 0) disordered.add(target);
      this.touch(target);
      target.sources = appended(target.sources, source);
      target.incoming = appended(target.incoming, edge);
      return target;
    });
  }

  #hashList(edges: readonly EdgeTo<Name>[], otherEnds: Node<Name>[]): void {
    for (let index = 0; index < edges.length; index++) {
      const edge = edges[index] as EdgeTo<Name>;
      const { id } = otherEnds[index] as Node<Name>;
      if (id === ABSENT) continue;
      this.#hash.add(id);
      this.#hash.add(edge.line);
      this.#hash.add(this.#shapeOf(edge).code);
    }
    this.#hash.add(ABSENT);
  }

  #pack(edges: readonly EdgeTo<Name>[], otherEnds: Node<Name>[]): string {
    const packed: string[] = [];
    for (let index = 0; index < edges.length; index++) {
      const edge = edges[index] as EdgeTo<Name>;
      const { id } = otherEnds[index] as Node<Name>;
      const { beforeLine, afterLine } = this.#shapeOf(edge);
      if (id !== ABSENT) packed.push(`${id}${beforeLine}${edge.line}${afterLine}`);
    }
    return packed.length > 0 ? `[[${packed.join('],[')}]]` : '[]';
  }

  #shapeOf(edge: EdgeTo<Name>): Shape {
    let byKind = this.#shapes.get(edge.via);
    if (!byKind) this.#shapes.set(edge.via, (byKind = {}));
    const variant = 2 * (1 + (edge.argumentCount ?? -1)) + (edge.saturated ? 1 : 0);
    return ((byKind[edge.kind] ??= [])[variant] ??= shapeOf(edge));
  }
}

function shapeOf({ kind, via, saturated, argumentCount }: EdgeTo<unknown>): Shape {
  const flag = saturated ? ',1' : '';
  const rest = argumentCount === undefined ? flag : `${flag || ',0'},${argumentCount}`;
  const [beforeLine, afterLine] = [`,"${kind}",`, `,${JSON.stringify(via)}${rest}`];
  const hash = new RowHash();
  hash.addText(beforeLine + afterLine);
  return { beforeLine, afterLine, code: hash.take() };
}

function compareNodes<Name>(a: Node<Name>, b: Node<Name>): number {
  return a.file === b.file
    ? a.position - b.position || a.id - b.id
    : compareText(a.file?.path ?? '', b.file?.path ?? '');
}

/** The edges of one source stay in their order. */
function sortIncoming<Name>(target: Node<Name>): void {
  const { sources, incoming } = target;
  const pairs = sources.map((source, index) => ({ source, edge: incoming[index] as EdgeTo<Name> }));
  pairs.sort((a, b) => compareNodes(a.source, b.source));
  target.sources = pairs.map(({ source }) => source);
  target.incoming = pairs.map(({ edge }) => edge);
}
