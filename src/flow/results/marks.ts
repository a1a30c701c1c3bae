// What rules say of a call after solving. It changes the edges, and no value.
import { REGISTERS } from '../../model/behaviour.ts';
import { groupBy } from '../../model/collections.ts';
import type { Frame } from '../core/frames.ts';
import type { Site, Target } from '../core/sites.ts';
import { Memo } from '../replay/memo.ts';
import { isEqual, now } from '../replay/reading.ts';

export interface Marking {
  /** The call's frame, and its place among the calls of that function. */
  clone: number;
  call: number;
  /** Handing these frames over at the call registers them, and does not run them. */
  clones: number[];
  /** Its links of this kind only register too. They were needed to give the functions their arguments. */
  via?: string;
  /** What it calls is known, so it is not reported as unresolved. */
  isResolved?: boolean;
}

type Marked = ReadonlyMap<Site, NonNullable<Site['marked']>>;

interface FrameMarks {
  markings: Marking[];
  memo: Memo<Marked>;
  /** What its sites have now. */
  marked: Marked;
}

const UNMARKED: Marked = new Map();

export class Marks {
  private readonly frames: readonly Frame[];
  private readonly byFrame = new Map<number, FrameMarks>();
  private markings: readonly Marking[] = [];

  constructor(frames: readonly Frame[]) {
    this.frames = frames;
  }

  /** Replaces all earlier markings. From here to the end of the link, every read of a site sees them. */
  set(markings: readonly Marking[]): void {
    if (markings !== this.markings) this.sortOut(markings);
    for (const each of this.byFrame.values()) {
      const marked = each.memo.value;
      if (marked !== each.marked) replace(each.marked, marked);
      each.marked = marked;
    }
    now.seesMarks = true;
  }

  private sortOut(all: readonly Marking[]): void {
    this.markings = all;
    const groups = groupBy(all, ({ clone }) => clone);
    for (const [id, { marked }] of this.byFrame)
      if (!groups.has(id) && this.byFrame.delete(id)) replace(marked, UNMARKED);
    for (const [id, markings] of groups) {
      const [known, frame] = [this.byFrame.get(id), this.frames[id]];
      if (frame && !isEqual(known?.markings, markings))
        this.byFrame.set(id, { markings, memo: marksOf(frame, markings), marked: known?.marked ?? UNMARKED });
    }
  }
}

function marksOf(frame: Frame, markings: Marking[]): Memo<Marked> {
  const mark = (): Marked => {
    const marked = new Map<Site, NonNullable<Site['marked']>>();
    for (const marking of markings) {
      const { call, isResolved = false } = marking;
      const written = frame.fn.facts.calls[call];
      const site = frame.sites.find(({ fact }) => fact === written);
      if (!site) continue;
      const old = marked.get(site) ?? { targets: site.ownTargets, isResolved };
      const targets = old.targets.map((target) => markTarget(target, marking));
      marked.set(site, { targets, isResolved: isResolved || old.isResolved });
    }
    return marked;
  };
  return new Memo(mark, { home: frame.task });
}

function replace(old: Marked, fresh: Marked): void {
  for (const site of new Set([...old.keys(), ...fresh.keys()])) {
    if (!isEqual(site.marked, fresh.get(site))) for (const source of [site, site.task]) source.remarked();
    site.marked = fresh.get(site);
  }
}

function markTarget(target: Target, { clones, via }: Marking): Target {
  const kind = target.kind === 'link' && target.via === via ? 'passed' : target.kind;
  if (kind === 'passed' && clones.includes(target.frame.id)) return { ...target, kind, via: REGISTERS };
  return kind === target.kind ? target : { ...target, kind };
}
