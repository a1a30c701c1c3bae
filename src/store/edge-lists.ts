import { hash } from 'node:crypto';
import { type EdgeKind, type Via } from '../model/edges.ts';
import type { NumberDigest } from './number-digest.ts';

interface Site {
  kind: EdgeKind;
  line: number;
  via: Via;
  saturated?: boolean;
  argumentCount?: number;
}

/** All of an edge but its ends and its line. Many edges share one. */
interface Shape {
  beforeLine: string;
  afterLine: string;
  /** Stands for both texts, in any run. */
  code: number;
}

const NONE = -1;

/**
 * Packs each node's edges into one JSON list for each direction: `PackedEdge[]`. A row for each edge takes several
 * times as long to write, and no query wants less than a node's whole list.
 */
export class EdgeLists<Edge extends Site> {
  /** The stored key of each node. */
  readonly #keys: readonly number[];
  readonly #lines: Int32Array;
  readonly #shapes: Shape[];
  readonly #outgoing: Direction;
  readonly #incoming: Direction;

  /** `nodeOf` gives an index into `keys`. An edge with an end that is not there is left out. */
  constructor(
    keys: readonly number[],
    edges: readonly Edge[],
    nodeOf: (edge: Edge, end: 'from' | 'to') => number | undefined,
  ) {
    this.#keys = keys;
    this.#lines = new Int32Array(edges.length);
    this.#shapes = edges.map(shapeFinder());
    this.#outgoing = new Direction(keys.length, edges.length);
    this.#incoming = new Direction(keys.length, edges.length);
    edges.forEach((edge, index) => {
      const from = nodeOf(edge, 'from');
      const to = nodeOf(edge, 'to');
      if (from === undefined || to === undefined) return;
      this.#lines[index] = edge.line;
      this.#outgoing.append(from, index, to);
      this.#incoming.append(to, index, from);
    });
  }

  outgoing(node: number): string {
    return this.#pack(this.#outgoing, node);
  }

  incoming(node: number): string {
    return this.#pack(this.#incoming, node);
  }

  /** Adds what the node's key and lists would say, at a fraction of the cost of their text. */
  addTo(digest: NumberDigest, node: number): void {
    digest.add(this.#keys[node] ?? NONE);
    this.#addList(digest, this.#outgoing, node);
    this.#addList(digest, this.#incoming, node);
  }

  #addList(digest: NumberDigest, { first, next, otherEnd }: Direction, node: number): void {
    for (let index = first[node] ?? NONE; index !== NONE; index = next[index] ?? NONE) {
      digest.add(this.#keys[otherEnd[index] ?? NONE] ?? NONE);
      digest.add(this.#lines[index] ?? NONE);
      digest.add((this.#shapes[index] as Shape).code);
    }
    digest.add(NONE);
  }

  #pack({ first, next, otherEnd }: Direction, node: number): string {
    const packed: string[] = [];
    for (let index = first[node] ?? NONE; index !== NONE; index = next[index] ?? NONE) {
      const { beforeLine, afterLine } = this.#shapes[index] as Shape;
      packed.push(`${this.#keys[otherEnd[index] ?? NONE]}${beforeLine}${this.#lines[index]}${afterLine}`);
    }
    return packed.length > 0 ? `[[${packed.join('],[')}]]` : '[]';
  }
}

function shapeFinder(): (site: Site) => Shape {
  const known = new Map<Via, Partial<Record<EdgeKind, Shape[]>>>();
  return (site) => {
    let byKind = known.get(site.via);
    if (!byKind) known.set(site.via, (byKind = {}));
    const variant = 2 * (1 + (site.argumentCount ?? NONE)) + (site.saturated ? 1 : 0);
    return ((byKind[site.kind] ??= [])[variant] ??= shapeOf(site));
  };
}

function shapeOf({ kind, via, saturated, argumentCount }: Site): Shape {
  const flag = saturated ? ',1' : '';
  const rest = argumentCount === undefined ? flag : `${flag || ',0'},${argumentCount}`;
  const [beforeLine, afterLine] = [`,"${kind}",`, `,${JSON.stringify(via)}${rest}`];
  return { beforeLine, afterLine, code: hash('sha1', beforeLine + afterLine, 'buffer').readUIntBE(0, 6) };
}

/** A linked list of edges for each node, in typed arrays so that the garbage collector has nothing to trace. */
class Direction {
  readonly first: Int32Array;
  readonly next: Int32Array;
  readonly otherEnd: Int32Array;
  readonly #last: Int32Array;

  constructor(nodes: number, edges: number) {
    this.first = new Int32Array(nodes).fill(NONE);
    this.#last = new Int32Array(nodes).fill(NONE);
    this.next = new Int32Array(edges).fill(NONE);
    this.otherEnd = new Int32Array(edges);
  }

  append(node: number, edge: number, otherEnd: number): void {
    const last = this.#last[node] ?? NONE;
    if (last === NONE) this.first[node] = edge;
    else this.next[last] = edge;
    this.#last[node] = edge;
    this.otherEnd[edge] = otherEnd;
  }
}
