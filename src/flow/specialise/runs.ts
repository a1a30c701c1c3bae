// A run is a frame, and what is certain of what it is given. Equal ones are one object, from one link to the next.
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import { Memo } from '../replay/memo.ts';
import { isEqual, readingAs, Source } from '../replay/reading.ts';
import { Keys } from './certainty.ts';
import type { Certainty } from './certainty.ts';

export interface Given {
  args: readonly (Certainty | undefined)[];
  self?: Certainty | undefined;
  /** The run of the enclosing function. */
  outer?: Run | undefined;
  /** The run that wrote a callback and handed it to this function. */
  lender?: Run | undefined;
}

/** Without a run, it is the frame as it is. */
export interface Next {
  frame: Frame;
  run: Run | undefined;
}

export type Callee = Next & Pick<Target, 'kind' | 'via'>;

/** A site that may run other clones than its targets, and all that it runs. */
export interface Redirect {
  site: Site;
  callees: Callee[];
  /** It runs other frames than its targets. */
  isNarrowed: boolean;
}

/** When a job counts as entering branches only because too little is known of it. */
export type Doubt = 'never' | 'at a dispatch' | 'at a branch' | 'always';

/** One key of a sender, and those that hear it. */
export interface Delivery<Listener = Next> {
  /** An index into the senders of the frame. */
  sender: number;
  key: string | undefined;
  listeners: Listener[];
  doubt: Doubt;
}

/** How a run differs from its frame, before it is known which of the runs that it leads to need a copy. */
export interface Draft {
  skipped: Site[];
  redirects: Redirect[];
  deliveries: Delivery[];
  sendsAsUsual: boolean;
}

const NOTHING: Given = { args: [] };

/** What a run needs of `Runs`. */
interface Drafting {
  draft(run: Run): Draft;
  outdated: Run[];
}

/** As a source, it changes when no message leads to it any more, so that what its draft has read lets go of it. */
export class Run extends Source {
  readonly frame: Frame;
  readonly given: Given;
  /** It depends on earlier links, so nothing may be sorted by it. */
  readonly id: number;
  private readonly memo: Memo<Draft>;
  private known: Draft | undefined = undefined;

  constructor(frame: Frame, given: Given, id: number, drafting: Drafting) {
    super();
    this.frame = frame;
    this.given = given;
    this.id = id;
    const draft = (): Draft => {
      this.note();
      return drafting.draft(this);
    };
    this.memo = new Memo(draft, undefined, () => drafting.outdated.push(this));
  }

  /** It is given nothing, and so stands for the frame itself. */
  get isOwn(): boolean {
    return this.given === NOTHING;
  }

  /** The read is not noted: a memo that reads drafts notes `Runs` once, for all of them. */
  get draft(): Draft {
    return (this.known ??= readingAs(undefined, () => this.memo.value));
  }

  /** Drafts it again, and says whether that came out different. */
  review(): boolean {
    if (!this.known || isEqual(this.known, this.memo.value)) return false;
    this.known = this.memo.value;
    return true;
  }

  forget(): void {
    this.known = undefined;
    this.changed();
  }
}

/** As a source, it changes when any draft does. */
export class Runs extends Source {
  private readonly byKey = new Map<string | Frame, Run>();
  private readonly keys = new Keys();
  private readonly drafting: Drafting;
  private count = 0;

  constructor(draft: Drafting['draft']) {
    super();
    this.drafting = { draft, outdated: [] };
  }

  review(): void {
    const changed = this.drafting.outdated.splice(0).filter((run) => run.review());
    if (changed.length > 0) this.changed();
  }

  own(frame: Frame): Run {
    return this.byKey.get(frame) ?? this.add(frame, frame, NOTHING);
  }

  /** Undefined if the frame takes none of it. */
  given(frame: Frame, { args, self, outer, lender }: Given): Run | undefined {
    const used = usedBy(frame, args);
    if (!self && !outer && !lender && used.length === 0) return undefined;
    let key = `${frame.id} ${outer?.id ?? 0} ${lender?.id ?? 0} ${this.keys.of(self)}`;
    for (const known of used) key += ` ${this.keys.of(known)}`;
    return this.byKey.get(key) ?? this.add(key, frame, { args: used, self, outer, lender });
  }

  /** Forgets the drafts of all but `followed`. Of the rest, it keeps only those that the drafts of those may name. */
  keepOnly(followed: { has(run: Run): boolean }, named: ReadonlySet<Run>): void {
    for (const [key, run] of this.byKey) {
      if (followed.has(run)) continue;
      run.forget();
      if (!named.has(run)) this.byKey.delete(key);
    }
  }

  private add(key: string | Frame, frame: Frame, given: Given): Run {
    const run = new Run(frame, given, ++this.count, this.drafting);
    this.byKey.set(key, run);
    return run;
  }
}

/** Up to the last one that the function takes, and of which something is known. */
function usedBy({ fn }: Frame, args: Given['args']): Given['args'] {
  if (!args.some(Boolean)) return NOTHING.args;
  const { rest, usesArguments, parameters } = fn.traits;
  const last = args.findLastIndex((known, index) => known && (rest || usesArguments || index < parameters));
  return args.slice(0, last + 1);
}
