import { type EdgeKind, type Via } from '../model/edges.ts';

interface Site {
  kind: EdgeKind;
  line: number;
  via: Via;
  saturated?: boolean;
  argumentCount?: number;
}

const NONE = -1;

/**
 * Packs each node's edges into one JSON list for each direction: `PackedEdge[]`. A row for each edge takes several
 * times as long to write, and no query wants less than a node's whole list.
 */
export class EdgeLists<Edge extends Site> {
  readonly #edges: readonly Edge[];
  /** The stored key of each node, as text. */
  readonly #keys: readonly string[];
  readonly #outgoing: Direction;
  readonly #incoming: Direction;
  readonly #quoted = new Map<string, string>();

  /** `nodeOf` gives an index into `keys`. An edge with an end that is not there is left out. */
  constructor(
    keys: readonly string[],
    edges: readonly Edge[],
    nodeOf: (edge: Edge, end: 'from' | 'to') => number | undefined,
  ) {
    this.#keys = keys;
    this.#edges = edges;
    this.#outgoing = new Direction(keys.length, edges.length);
    this.#incoming = new Direction(keys.length, edges.length);
    edges.forEach((edge, index) => {
      const from = nodeOf(edge, 'from');
      const to = nodeOf(edge, 'to');
      if (from === undefined || to === undefined) return;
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

  #pack({ first, next, otherEnd }: Direction, node: number): string {
    const packed: string[] = [];
    for (let index = first[node] ?? NONE; index !== NONE; index = next[index] ?? NONE) {
      const { kind, line, via, saturated, argumentCount } = this.#edges[index] as Edge;
      const flag = saturated ? ',1' : '';
      const rest = argumentCount === undefined ? flag : `${flag || ',0'},${argumentCount}`;
      packed.push(`${this.#keys[otherEnd[index] ?? NONE]},"${kind}",${line},${this.#quote(via)}${rest}`);
    }
    return packed.length > 0 ? `[[${packed.join('],[')}]]` : '[]';
  }

  #quote(text: string): string {
    let quoted = this.#quoted.get(text);
    if (quoted === undefined) this.#quoted.set(text, (quoted = JSON.stringify(text)));
    return quoted;
  }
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
