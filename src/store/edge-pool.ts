/** Ends a list. */
export const END = -1;

/** An edge is six numbers. It is in one linked list at its source, and in another at its target. */
export enum Field {
  Source,
  Target,
  Line,
  Shape,
  NextOutgoing,
  NextIncoming,
}

const WIDTH = 6;

/** Holds edges in one typed array, so that the garbage collector has nothing to trace. */
export class EdgePool {
  #numbers = new Int32Array(1024 * WIDTH);
  #used = 0;
  /** Free edges form an outgoing list. */
  #free = END;

  get(edge: number, field: Field): number {
    return this.#numbers[edge + field] as number;
  }

  set(edge: number, field: Field, value: number): void {
    this.#numbers[edge + field] = value;
  }

  /** Puts a new edge at the head of an outgoing list. It is in no incoming list yet. */
  add(source: number, target: number, line: number, shape: number, next: number): number {
    const edge = this.#take();
    this.set(edge, Field.Source, source);
    this.set(edge, Field.Target, target);
    this.set(edge, Field.Line, line);
    this.set(edge, Field.Shape, shape);
    this.set(edge, Field.NextOutgoing, next);
    return edge;
  }

  /** Frees a whole outgoing list, whose edges must have left their incoming lists. */
  free(first: number): void {
    for (let edge = first, next; edge !== END; edge = next) {
      next = this.get(edge, Field.NextOutgoing);
      this.set(edge, Field.NextOutgoing, this.#free);
      this.#free = edge;
    }
  }

  list(first: number, next: Field): number[] {
    const edges: number[] = [];
    for (let edge = first; edge !== END; edge = this.get(edge, next)) edges.push(edge);
    return edges;
  }

  #take(): number {
    const edge = this.#free;
    if (edge !== END) {
      this.#free = this.get(edge, Field.NextOutgoing);
      return edge;
    }
    if (this.#used === this.#numbers.length) {
      const larger = new Int32Array(2 * this.#used);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    return (this.#used += WIDTH) - WIDTH;
  }
}
