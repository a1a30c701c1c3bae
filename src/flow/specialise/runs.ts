// A run is a frame, and what is certain of what it is given. Equal ones are one object, from one link to the next.
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import { Memo, reuseEqual } from '../replay/memo.ts';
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

export class Run {
  readonly frame: Frame;
  readonly given: Given;
  /** It depends on earlier links, so nothing may be sorted by it. */
  readonly id: number;
  readonly draft: Memo<Draft>;

  constructor(frame: Frame, given: Given, id: number, draft: (run: Run) => Draft) {
    this.frame = frame;
    this.given = given;
    this.id = id;
    this.draft = new Memo(() => draft(this), { reuse: reuseEqual });
  }

  /** It is given nothing, and so stands for the frame itself. */
  get isOwn(): boolean {
    return this.given === NOTHING;
  }
}

export class Runs {
  private readonly byKey = new Map<string | Frame, Run>();
  private readonly keys = new Keys();
  private readonly draft: (run: Run) => Draft;
  private count = 0;

  constructor(draft: (run: Run) => Draft) {
    this.draft = draft;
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
      run.draft.drop();
      if (!named.has(run)) this.byKey.delete(key);
    }
  }

  private add(key: string | Frame, frame: Frame, given: Given): Run {
    const run = new Run(frame, given, ++this.count, this.draft);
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
