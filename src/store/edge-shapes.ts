import type { EdgeKind, EdgeTo, Via } from '../model/edges.ts';
import { RowHash } from './row-hash.ts';

/** All of a `PackedEdge` but its other end and its line. Many edges share one. */
interface Shape {
  beforeLine: string;
  afterLine: string;
  /** Stands for both texts, in any run. */
  code: number;
}

export class EdgeShapes {
  readonly #shapes: Shape[] = [];
  readonly #numbers = new Map<Via, Partial<Record<EdgeKind, number[]>>>();

  numberOf(edge: EdgeTo<unknown>): number {
    let byKind = this.#numbers.get(edge.via);
    if (!byKind) this.#numbers.set(edge.via, (byKind = {}));
    const variant = 2 * (1 + (edge.argumentCount ?? -1)) + (edge.saturated ? 1 : 0);
    return ((byKind[edge.kind] ??= [])[variant] ??= this.#shapes.push(shapeOf(edge)) - 1);
  }

  at(number: number): Shape {
    return this.#shapes[number] as Shape;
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
