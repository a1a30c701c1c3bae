// Packs each node's edges into one JSON list for each direction: `PackedEdge[]`. A row for each edge takes several
// times as long to write, and no query wants less than a node's whole list.
import { compareText } from '../model/collections.ts';
import type { EdgeTo } from '../model/edges.ts';
import type { SqlValue, Statements } from './database.ts';
import { EdgePool, END, Field } from './edge-pool.ts';
import { EdgeShapes } from './edge-shapes.ts';
import { ABSENT, type LinkedFile, LinkedTable, Row } from './linked-table.ts';
import { RowHash } from './row-hash.ts';

const NO_EDGES: never[] = [];

/** A symbol or a clone. One that is not stored is in no stored list. */
export class Node<Name> extends Row {
  readonly name: Name;
  /** Where its symbol comes in its file. Incoming edges are in the order of their sources' paths, positions and ids. */
  position = 0;
  forTests = false;
  // These are the table's own.
  readonly index: number;
  firstOutgoing = END;
  firstIncoming = END;
  lastIncoming = END;
  /** At the next write its edges leave their incoming lists, and join them again. */
  isRewired = false;
  /** What they are then replaced with, if anything. */
  newEdges: readonly EdgeTo<Name>[] | undefined = undefined;

  constructor(name: Name, index: number) {
    super();
    this.name = name;
    this.index = index;
  }
}

export class EdgeLists<Name> extends LinkedTable<Node<Name>> {
  readonly #byName = new Map<Name, Node<Name>>();
  readonly #nodes: Node<Name>[] = [];
  readonly #freeIndexes: number[] = [];
  readonly #pool = new EdgePool();
  readonly #shapes = new EdgeShapes();
  readonly #hash = new RowHash();
  readonly #hasFlag: boolean;
  #rewired: Node<Name>[] = [];
  /** Then all edges join their lists at once, and so in order. */
  #isFirstWrite = true;

  constructor(table: 'edges' | 'clones') {
    super(table);
    this.#hasFlag = table === 'clones';
  }

  idOf(name: Name): number | undefined {
    const id = this.#byName.get(name)?.id;
    return id === ABSENT ? undefined : id;
  }

  find(name: Name): Node<Name> | undefined {
    return this.#byName.get(name);
  }

  node(name: Name): Node<Name> {
    let node = this.#byName.get(name);
    if (!node) {
      node = new Node(name, this.#freeIndexes.pop() ?? this.#nodes.length);
      this.#byName.set(name, (this.#nodes[node.index] = node));
    }
    return node;
  }

  /** Says under which id it is stored. */
  place(node: Node<Name>, id: number, file: LinkedFile | undefined): void {
    if (node.id === id && node.file === file) return;
    this.rewire(node);
    if (node.firstIncoming !== END) for (const edge of this.#incoming(node)) this.touch(this.#end(edge, Field.Source));
    node.id = id;
    node.file = file;
  }

  remove(node: Node<Name>): void {
    this.place(node, ABSENT, undefined);
    node.newEdges = NO_EDGES;
  }

  setEdges(node: Node<Name>, edges: readonly EdgeTo<Name>[] = NO_EDGES): void {
    if (!node.isRewired && this.#holds(node, edges)) return;
    this.rewire(node);
    node.newEdges = edges;
  }

  /** Comes before a change to its place among its targets' sources. */
  rewire(node: Node<Name>): void {
    if (node.isRewired) return;
    node.isRewired = true;
    this.#rewired.push(node);
    this.touch(node);
  }

  /** Distrusts each row that holds one of its edges. */
  distrustEdges(node: Node<Name>): void {
    this.distrust(node);
    for (const edge of this.#outgoing(node)) this.distrust(this.#end(edge, Field.Target));
  }

  /** Of its outgoing edges that are stored. */
  countEdges({ firstOutgoing }: Node<Name>): number {
    let count = 0;
    for (let edge = firstOutgoing; edge !== END; edge = this.#pool.get(edge, Field.NextOutgoing))
      if (this.#end(edge, Field.Target).id !== ABSENT) count++;
    return count;
  }

  override write(db: Statements, unknown: LinkedFile[]): Set<LinkedFile> {
    const rewired = this.#rewired.sort(compareNodes);
    const left = new Set<Node<Name>>();
    for (const source of this.#isFirstWrite ? [] : rewired)
      for (const edge of this.#outgoing(source)) left.add(this.#end(edge, Field.Target));
    for (const target of left) this.#dropRewired(target);
    const disordered = new Set<Node<Name>>();
    for (const source of rewired) this.#join(source, disordered);
    for (const target of disordered) this.#sortIncoming(target);
    for (const node of rewired) this.#forgetIfUnused(node);
    for (const node of left) this.#forgetIfUnused(node);
    this.#rewired = [];
    this.#isFirstWrite = false;
    return super.write(db, unknown);
  }

  protected hashOf({ id, forTests, firstOutgoing, firstIncoming }: Node<Name>): number {
    this.#hash.add(id);
    this.#hash.add(Number(forTests));
    this.#hashList(firstOutgoing, Field.NextOutgoing, Field.Target);
    this.#hashList(firstIncoming, Field.NextIncoming, Field.Source);
    return this.#hash.take();
  }

  protected valuesOf({ id, forTests, firstOutgoing, firstIncoming }: Node<Name>): SqlValue[] {
    const outgoing = this.#pack(firstOutgoing, Field.NextOutgoing, Field.Target);
    const incoming = this.#pack(firstIncoming, Field.NextIncoming, Field.Source);
    return this.#hasFlag ? [id, Number(forTests), outgoing, incoming] : [id, outgoing, incoming];
  }

  #end(edge: number, end: Field): Node<Name> {
    return this.#nodes[this.#pool.get(edge, end)] as Node<Name>;
  }

  #outgoing({ firstOutgoing }: Node<Name>): number[] {
    return this.#pool.list(firstOutgoing, Field.NextOutgoing);
  }

  #incoming({ firstIncoming }: Node<Name>): number[] {
    return this.#pool.list(firstIncoming, Field.NextIncoming);
  }

  #holds(node: Node<Name>, edges: readonly EdgeTo<Name>[]): boolean {
    const held = this.#outgoing(node);
    const isSame = (edge: number, other: EdgeTo<Name>): boolean =>
      this.#end(edge, Field.Target).name === other.to &&
      this.#pool.get(edge, Field.Line) === other.line &&
      this.#pool.get(edge, Field.Shape) === this.#shapes.numberOf(other);
    return held.length === edges.length && held.every((edge, index) => isSame(edge, edges[index] as EdgeTo<Name>));
  }

  #dropRewired(target: Node<Name>): void {
    this.#setIncoming(
      target,
      this.#incoming(target).filter((edge) => !this.#end(edge, Field.Source).isRewired),
    );
  }

  /** The edges of one source stay in their order. */
  #sortIncoming(target: Node<Name>): void {
    const bySource = (a: number, b: number): number =>
      compareNodes(this.#end(a, Field.Source), this.#end(b, Field.Source));
    this.#setIncoming(target, this.#incoming(target).sort(bySource));
  }

  #setIncoming(target: Node<Name>, edges: number[]): void {
    this.touch(target);
    target.firstIncoming = target.lastIncoming = END;
    for (const edge of edges) this.#append(target, edge);
  }

  #append(target: Node<Name>, edge: number): void {
    if (target.lastIncoming === END) target.firstIncoming = edge;
    else this.#pool.set(target.lastIncoming, Field.NextIncoming, edge);
    this.#pool.set(edge, Field.NextIncoming, END);
    target.lastIncoming = edge;
  }

  #join(source: Node<Name>, disordered: Set<Node<Name>>): void {
    if (source.newEdges) this.#replaceEdges(source, source.newEdges);
    source.newEdges = undefined;
    source.isRewired = false;
    for (let edge = source.firstOutgoing; edge !== END; edge = this.#pool.get(edge, Field.NextOutgoing)) {
      const target = this.#end(edge, Field.Target);
      const last = this.#isFirstWrite ? END : target.lastIncoming;
      if (last !== END && compareNodes(this.#end(last, Field.Source), source) > 0) disordered.add(target);
      this.touch(target);
      this.#append(target, edge);
    }
  }

  #replaceEdges(source: Node<Name>, edges: readonly EdgeTo<Name>[]): void {
    this.#pool.free(source.firstOutgoing);
    source.firstOutgoing = edges.reduceRight(
      (next, edge) =>
        this.#pool.add(source.index, this.node(edge.to).index, edge.line, this.#shapes.numberOf(edge), next),
      END,
    );
  }

  #forgetIfUnused({ id, name, index, firstIncoming }: Node<Name>): void {
    if (id === ABSENT && firstIncoming === END && this.#byName.delete(name)) this.#freeIndexes.push(index);
  }

  #hashList(first: number, next: Field, otherEnd: Field): void {
    for (let edge = first; edge !== END; edge = this.#pool.get(edge, next)) {
      const { id } = this.#end(edge, otherEnd);
      if (id === ABSENT) continue;
      this.#hash.add(id);
      this.#hash.add(this.#pool.get(edge, Field.Line));
      this.#hash.add(this.#shapes.at(this.#pool.get(edge, Field.Shape)).code);
    }
    this.#hash.add(ABSENT);
  }

  #pack(first: number, next: Field, otherEnd: Field): string {
    const packed: string[] = [];
    for (let edge = first; edge !== END; edge = this.#pool.get(edge, next)) {
      const { id } = this.#end(edge, otherEnd);
      const { beforeLine, afterLine } = this.#shapes.at(this.#pool.get(edge, Field.Shape));
      if (id !== ABSENT) packed.push(`${id}${beforeLine}${this.#pool.get(edge, Field.Line)}${afterLine}`);
    }
    return packed.length > 0 ? `[[${packed.join('],[')}]]` : '[]';
  }
}

function compareNodes<Name>(a: Node<Name>, b: Node<Name>): number {
  return a.file === b.file
    ? a.position - b.position || a.id - b.id
    : compareText(a.file?.path ?? '', b.file?.path ?? '');
}
