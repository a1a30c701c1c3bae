// A kept program frees little: a frame that an edit does away with keeps its id, and all that it refers to.

/** A replay of a frame that lives on leaves this much of a dead one behind, in lists of readers and the old facts that they hold. */
const LEFT_BY_REPLAY = 1 / 50;
/** Less than this many frames' worth is not worth a new start. */
const LEAST_WASTE = 2000;

/** Weighs what is dead against what lives, in frames. */
export class Waste {
  private living = 0;
  private replayed = 0;

  /** A task has opened `after` frames, and `before` in its run before that. */
  noteRun(before: number, after: number): void {
    this.living += after - before;
    this.replayed += before;
  }

  /** `known` counts all frames that were ever open. */
  outweighsLiving(known: number): boolean {
    return known - this.living + this.replayed * LEFT_BY_REPLAY > this.living + LEAST_WASTE;
  }
}
