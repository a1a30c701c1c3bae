// Sets of paths, as binary decision diagrams over the questions whose answers are not known. Equal sets are equal
// numbers, so paths that part and meet again cost nothing.

/** A set of paths. */
export type When = number;
export const NEVER: When = 0;
export const ALWAYS: When = 1;

export interface Place {
  file: string;
  line: number;
}

/** A question that a setting decides, or code out of sight. */
export interface Doubt extends Place {
  text: string;
}

/** The client or the data decides an `input`. An `accident` is the failure of a call that is expected to work. */
export type Question = 'input' | 'accident' | Doubt;

/** The work has passed its bounds. */
export class TooMuch extends Error {}

const MAX_NODES = 100_000;
const RATION = 2000;
const MAX_QUESTIONS = 2000;
const FIRST_SIZE = 1024;

function hash(a: number, b: number, c: number): number {
  const mixed = Math.imul(a, 0x9e_37_79_b1) ^ Math.imul(b, 0x85_eb_ca_6b) ^ Math.imul(c, 0xc2_b2_ae_35);
  return mixed ^ (mixed >>> 15);
}

/** A set is twice the number of a node, and its opposite is one more. The latest question is at the top. */
export class Conditions {
  private readonly questions: Question[] = [];
  /** For each node: its question, and the sets for no and yes. */
  private readonly asks = [-1];
  private readonly no = [NEVER];
  private readonly yes = [NEVER];
  /** Hash tables, since maps take several times as long: the nodes, and the latest operands and results of `and`. */
  private nodes = new Int32Array(FIRST_SIZE);
  private both = new Int32Array(FIRST_SIZE * 3);
  private readonly forSome = [new Map<When, When>(), new Map<When, When>()] as const;
  private isBounded = true;
  private rationEnd = Infinity;

  /** The paths on which the answer to a new question is yes. */
  ask(question: Question): When {
    if (this.questions.length > MAX_QUESTIONS) throw new TooMuch();
    return this.node(this.questions.push(question) - 1, NEVER, ALWAYS);
  }

  /** What has been found can still be read after a bound was hit. */
  finish(): void {
    this.isBounded = false;
  }

  /** Throws `TooMuch` as soon as `work` has made many nodes, not counting those of the rationed work within it. */
  rationed<T>(work: () => T): T {
    const [start, outer] = [this.asks.length, this.rationEnd];
    this.rationEnd = start + RATION;
    try {
      return work();
    } finally {
      this.rationEnd = outer + this.asks.length - start;
    }
  }

  not(a: When): When {
    return a ^ 1;
  }

  and(a: When, b: When): When {
    if (a > b) return this.and(b, a);
    if (a === NEVER || a === b) return a;
    if (a === ALWAYS) return b;
    if (a === this.not(b)) return NEVER;
    const { both } = this;
    const at = (hash(a, b, 0) & (both.length / 3 - 1)) * 3;
    if (both[at] === a && both[at + 1] === b) return both[at + 2] as When;
    const top = Math.max(this.top(a), this.top(b));
    const no = this.and(this.side(a, top, false), this.side(b, top, false));
    const found = this.node(top, no, this.and(this.side(a, top, true), this.side(b, top, true)));
    both[at] = a;
    both[at + 1] = b;
    both[at + 2] = found;
    return found;
  }

  or(a: When, b: When): When {
    return this.not(this.and(this.not(a), this.not(b)));
  }

  without(a: When, b: When): When {
    return this.and(a, this.not(b));
  }

  /** The answers to doubts with which some input takes one of these paths. */
  forSomeInput(paths: When, withAccidents = false): When {
    const known = this.forSome[withAccidents ? 1 : 0];
    let found = paths <= ALWAYS ? paths : known.get(paths);
    if (found !== undefined) return found;
    const top = this.top(paths);
    const question = this.questions[top];
    const given = (answer: boolean): When => this.forSomeInput(this.side(paths, top, answer), withAccidents);
    const no = given(false);
    if (question === 'accident' && !withAccidents) found = no;
    else if (typeof question === 'object') found = this.node(top, no, given(true));
    else found = no === ALWAYS ? no : this.or(no, given(true));
    known.set(paths, found);
    return found;
  }

  /** In the order in which they arose. */
  doubtsIn(paths: When): Doubt[] {
    const reached = new Set([paths >> 1]);
    for (const node of reached) reached.add((this.no[node] as When) >> 1).add((this.yes[node] as When) >> 1);
    const asked = new Set([...reached].map((node) => this.asks[node]));
    return this.questions.filter(
      (question, index): question is Doubt => asked.has(index) && typeof question === 'object',
    );
  }

  private top(a: When): number {
    return this.asks[a >> 1] as number;
  }

  private side(a: When, question: number, answer: boolean): When {
    return this.asks[a >> 1] === question ? ((answer ? this.yes : this.no)[a >> 1] as When) ^ (a & 1) : a;
  }

  private node(question: number, no: When, yes: When): When {
    if (no === yes) return no;
    if (no & 1) return this.not(this.node(question, this.not(no), this.not(yes)));
    const at = this.placeOf(question, no, yes);
    const known = this.nodes[at] as number;
    if (known > 0) return known << 1;
    if (this.isBounded && this.asks.length > Math.min(MAX_NODES, this.rationEnd)) throw new TooMuch();
    const made = (this.nodes[at] = this.asks.push(question) - 1);
    this.no.push(no);
    this.yes.push(yes);
    if (made * 2 > this.nodes.length) this.grow();
    return made << 1;
  }

  /** Where the node is in the table, or would be. */
  private placeOf(question: number, no: When, yes: When): number {
    const mask = this.nodes.length - 1;
    for (let at = hash(question, no, yes) & mask; ; at = (at + 1) & mask) {
      const node = this.nodes[at] as number;
      if (node === 0 || (this.asks[node] === question && this.no[node] === no && this.yes[node] === yes)) return at;
    }
  }

  private grow(): void {
    const size = this.nodes.length * 4;
    this.nodes = new Int32Array(size);
    this.both = new Int32Array(size * 3);
    for (let node = 1; node < this.asks.length; node++)
      this.nodes[this.placeOf(this.asks[node] as number, this.no[node] as When, this.yes[node] as When)] = node;
  }
}
