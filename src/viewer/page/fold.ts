// Shortens a drawing that is too wide to read.
import { type Box, connect, newBox } from './diagram.ts';
import { at } from './lists.ts';

/** From as many as can be read across a laptop's screen, down to an entry point, one fold and the outcomes. */
export const COLUMN_LIMITS = [7, 6, 5, 4, 3, 2];
/** A drawing with more boxes has wider gaps, and so room for one column less. */
const CROWDED = 40;
/** Opening a far branch shows this many more of its columns. */
const OPENED_COLUMNS = 4;

/** The way that leads from the selected box to the other end of its pathways. */
export type Side = 'previous' | 'next';

/** Boxes that are drawn as one. */
interface Fold {
  id: string;
  boxes: Box[];
}

/**
 * Folds the longest runs of steps without a branch, and then the branches that are still too far out. A request stays in
 * sight, since it is where a click meets a route. `opened` has the ids of folds, or of boxes that must show. `side`
 * is left out where neither end is selected.
 */
export function foldDiagram(boxes: Box[], side: Side | undefined, limit: number, opened: ReadonlySet<string>): Box[] {
  const isOpen = (fold: Fold): boolean => opened.has(fold.id) || fold.boxes.some(({ id }) => opened.has(id));
  // Runs are chosen as if none were open, or opening one would close another.
  const runs = longRuns(boxes, limit);
  const inner = new Set(runs.flatMap((run) => (side === 'next' ? run.slice(1) : run.slice(0, -1))));
  const farColumn = Math.max(1, limit - (boxes.length > CROWDED ? 2 : 1));
  // A group is no tree, so it has no branches to fold.
  const root = side && boxes.find((box) => box[side === 'next' ? 'previous' : 'next'].size === 0);
  const far = side && root ? farFolds(root, side, farColumn, inner, isOpen) : [];
  const inFar = new Set(far.flatMap((fold) => fold.boxes));
  const near = runs
    .map((run) => ({ id: `run-${at(run, 0).id}`, boxes: run }))
    .filter((fold) => !isOpen(fold) && !fold.boxes.some((box) => inFar.has(box)));
  const folds = [...far, ...near];
  const hidden = new Set(folds.flatMap((fold) => fold.boxes));
  return [...boxes.filter((box) => !hidden.has(box)), ...folds.map(replace)];
}

/** Adds the box that stands for the rows that are left out. */
export function addRemainder(boxes: Box[], side: Side, count: number): Box[] {
  const selected = boxes.find(({ subject }) => subject.kind === (side === 'next' ? 'entry' : 'target'));
  if (count === 0 || !selected) return boxes;
  const remainder = newBox('more', { kind: 'more', count, of: side === 'next' ? 'target' : 'entry' });
  if (side === 'next') connect(selected, remainder);
  else connect(remainder, selected);
  return [...boxes, remainder];
}

/** `inner` boxes are folded into a run already, and take no column. */
function farFolds(root: Box, side: Side, farColumn: number, inner: Set<Box>, isOpen: (fold: Fold) => boolean): Fold[] {
  const folds: Fold[] = [];
  const waiting: [Box, number][] = [[root, 0]];
  for (const [box, column] of waiting) {
    const branch = column >= farColumn && !inner.has(box) ? branchFrom(box, side) : [];
    const isFar = branch.filter((member) => !inner.has(member)).length > 1;
    const fold = { id: `far-${box.id}`, boxes: side === 'next' ? branch : branch.reverse() };
    if (isFar && !isOpen(fold)) {
      folds.push(fold);
      for (const request of branch.flatMap((member) => [...member[side]].filter(isRequest)))
        waiting.push([request, column + 1]);
    } else {
      const base = isFar ? farColumn - OPENED_COLUMNS : column;
      for (const other of box[side]) waiting.push([other, base + Number(!inner.has(other))]);
    }
  }
  return folds;
}

/** The most boxes on a way from one to an end, without the hidden ones. A chain can be too long for recursion. */
function lengthFrom(start: Box, side: Side, hidden: Set<Box>): number {
  const waiting: [Box, number][] = [[start, 0]];
  let longest = 0;
  for (const [box, before] of waiting) {
    const length = before + Number(!hidden.has(box));
    longest = Math.max(longest, length);
    for (const other of box[side]) waiting.push([other, length]);
  }
  return longest;
}

function longRuns(boxes: Box[], limit: number): Box[][] {
  const runs = boxes.filter((box) => isPlain(box) && ![...box.previous].some(isPlain)).map(runFrom);
  const hidden = new Set<Box>();
  const length = (from: Box, side: Side): number => lengthFrom(from, side, hidden);
  const chosen: Box[][] = [];
  for (const run of runs.sort((a, b) => b.length - a.length)) {
    const first = at(run, 0);
    if (run.length < 2 || length(first, 'previous') + length(first, 'next') - 1 <= limit) continue;
    chosen.push(run);
    for (const box of run.slice(1)) hidden.add(box);
  }
  return chosen;
}

function isPlain(box: Box): boolean {
  return box.previous.size === 1 && box.next.size === 1 && !isRequest(box);
}

function isRequest({ subject }: Box): boolean {
  return subject.kind === 'request';
}

function runFrom(first: Box): Box[] {
  const run = [first];
  for (const box of run) run.push(...[...box.next].filter(isPlain));
  return run;
}

/** A box and all beyond it, up to a request or the end of a pathway. */
function branchFrom(box: Box, side: Side): Box[] {
  const isMember = (other: Box): boolean => other[side].size > 0 && !isRequest(other);
  const branch = [box].filter(isMember);
  for (const member of branch) branch.push(...[...member[side]].filter(isMember));
  return branch;
}

function replace({ id, boxes }: Fold): Box {
  const members = new Set(boxes);
  const fold = newBox(id, { kind: 'fold', boxes }, new Set(boxes.flatMap((box) => [...box.pathways])));
  for (const box of boxes) {
    for (const before of box.previous) if (!members.has(before) && before.next.delete(box)) connect(before, fold);
    for (const after of box.next) if (!members.has(after) && after.previous.delete(box)) connect(fold, after);
  }
  return fold;
}
