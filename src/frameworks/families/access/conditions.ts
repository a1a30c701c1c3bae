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

const SPAN = 2 ** 20;
const MAX_NODES = 60_000;
const MAX_QUESTIONS = 2000;

export class Conditions {
  private readonly questions: Question[] = [];
  /** For each node: its question, and the nodes for no and yes. The latest question is at the top. */
  private readonly asks = [-1, -1];
  private readonly no = [NEVER, ALWAYS];
  private readonly yes = [NEVER, ALWAYS];
  private readonly nodes = new Map<number, When>();
  private readonly both = new Map<number, When>();
  private readonly opposites = new Map([
    [NEVER, ALWAYS],
    [ALWAYS, NEVER],
  ]);
  private isBounded = true;

  /** The paths on which the answer to a new question is yes. */
  ask(question: Question): When {
    if (this.questions.length > MAX_QUESTIONS) throw new TooMuch();
    return this.node(this.questions.push(question) - 1, NEVER, ALWAYS);
  }

  /** What has been found can still be read after a bound was hit. */
  finish(): void {
    this.isBounded = false;
  }

  not(a: When): When {
    let found = this.opposites.get(a);
    if (found === undefined) {
      const top = this.top(a);
      found = this.node(top, this.not(this.side(a, top, false)), this.not(this.side(a, top, true)));
      this.opposites.set(a, found).set(found, a);
    }
    return found;
  }

  and(a: When, b: When): When {
    if (a > b) return this.and(b, a);
    if (a === NEVER || a === b) return a;
    if (a === ALWAYS) return b;
    let found = this.both.get(a * SPAN + b);
    if (found === undefined) {
      const top = Math.max(this.top(a), this.top(b));
      const no = this.and(this.side(a, top, false), this.side(b, top, false));
      found = this.node(top, no, this.and(this.side(a, top, true), this.side(b, top, true)));
      this.both.set(a * SPAN + b, found);
    }
    return found;
  }

  or(a: When, b: When): When {
    if (a === NEVER || b === NEVER) return a + b;
    return this.not(this.and(this.not(a), this.not(b)));
  }

  without(a: When, b: When): When {
    return this.and(a, this.not(b));
  }

  /** The answers to doubts with which some input takes one of these paths. */
  forSomeInput(paths: When, withAccidents = false): When {
    const known = new Map<When, When>();
    const visit = (a: When): When => {
      let found = a <= ALWAYS ? a : known.get(a);
      if (found !== undefined) return found;
      const top = this.top(a);
      const question = this.questions[top];
      const no = visit(this.side(a, top, false));
      if (question === 'accident' && !withAccidents) found = no;
      else if (typeof question === 'object') found = this.node(top, no, visit(this.side(a, top, true)));
      else found = no === ALWAYS ? no : this.or(no, visit(this.side(a, top, true)));
      known.set(a, found);
      return found;
    };
    return visit(paths);
  }

  /** In the order in which they arose. */
  doubtsIn(paths: When): Doubt[] {
    const reached = new Set([paths]);
    for (const a of reached) reached.add(this.no[a] as When).add(this.yes[a] as When);
    const asked = new Set([...reached].map((a) => this.top(a)));
    return this.questions.filter(
      (question, index): question is Doubt => asked.has(index) && typeof question === 'object',
    );
  }

  private top(a: When): number {
    return this.asks[a] as number;
  }

  private side(a: When, question: number, answer: boolean): When {
    return this.asks[a] === question ? ((answer ? this.yes : this.no)[a] as When) : a;
  }

  private node(question: number, no: When, yes: When): When {
    if (no === yes) return no;
    const key = (question * SPAN + no) * SPAN + yes;
    let found = this.nodes.get(key);
    if (found === undefined) {
      if (this.isBounded && this.asks.length > MAX_NODES) throw new TooMuch();
      found = this.asks.push(question) - 1;
      this.no.push(no);
      this.yes.push(yes);
      this.nodes.set(key, found);
    }
    return found;
  }
}
