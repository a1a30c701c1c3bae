// Which pathways an address means, and which of them there is room to draw.
import { distinct, groupBy } from '../../model/collections.ts';
import { type Atlas, type Entry, type Finding, hasMark, isDoubtful, type Pathway, type Target } from './atlas.ts';
import { at } from './lists.ts';
import type { State } from './state.ts';
import { ENTRY_ORDER, OUTCOME_ORDER } from './terms.ts';

const FIRST_ROWS = 9;
const FIRST_BRANCHES = 12;
const WHOLE_MAP = { entries: 14, connections: 40 };

/** With no entry, target or finding it is the whole project. */
export interface Selection {
  entry?: Entry;
  target?: Target;
  finding?: Finding;
  pathways: Pathway[];
  /** Why this is not what the address asked for. */
  notice?: string;
}

export interface Shown {
  pathways: Pathway[];
  /** Outcomes of an entry point, or entry points of an outcome, that are left out altogether. */
  hiddenRows: number;
}

export function select(atlas: Atlas, state: State): Selection {
  const entry = atlas.entries.find(({ key }) => key === state.entry);
  const target = atlas.targets.get(state.target);
  const finding = state.finding ? atlas.findings.find(({ key }) => key === state.finding) : undefined;
  if ((state.entry && !entry) || (state.target && !target) || (state.finding && !finding)) {
    return { ...opening(atlas), notice: 'The link names something that is not in this map.' };
  }
  if (finding) return { finding, entry: finding.entry, pathways: finding.pathway ? [finding.pathway] : [] };
  if (entry)
    return { entry, target, pathways: entry.pathways.filter(({ outcome }) => !target || outcome.target === target) };
  return target ? { target, pathways: target.pathways } : opening(atlas);
}

/** The category at the far end from what is selected. */
export function categoryOf({ entry, target }: Selection, pathway: Pathway): string {
  return target && !entry ? pathway.entry.category : pathway.outcome.target.category;
}

/** The best pathway of each of the nearest rows, then other ways to those rows while there is room. */
export function choose(atlas: Atlas, selection: Selection, pathways: Pathway[], more: number): Shown {
  const { entry, target } = selection;
  if (!entry && !target) return { pathways, hiddenRows: 0 };
  const rowOf = (pathway: Pathway): Entry | Target => (entry ? pathway.outcome.target : pathway.entry);
  const rows = [...groupBy(nearestFirst(atlas, pathways), rowOf).values()];
  const wanted = FIRST_ROWS * (more + 1);
  // One more row takes the same room as a note that says it is missing.
  const kept = rows.length <= wanted + 1 ? rows : rows.slice(0, wanted);
  const hiddenRows = rows.length - kept.length;
  const best = kept.map((row) => at(row, 0));
  if (hiddenRows > 0) return { pathways: best, hiddenRows };
  const others = nearestFirst(
    atlas,
    kept.flatMap((row) => row.slice(1)),
  );
  return { pathways: [...best, ...others.slice(0, FIRST_BRANCHES * (more + 1) - best.length)], hiddenRows };
}

/** Sure before doubtful, the handler's own before its middleware's, and before a fan-out rather than after it. */
export function nearestFirst(atlas: Atlas, pathways: Pathway[]): Pathway[] {
  const ranked = pathways.map((pathway) => {
    const steps = atlas.stepsOf(pathway);
    const rank = [
      Number(isDoubtful(pathway)),
      Number(hasMark(pathway, 'middleware')),
      steps.filter(({ type }) => type === 'fan_out').length,
      OUTCOME_ORDER.indexOf(pathway.outcome.target.category),
      ENTRY_ORDER.indexOf(pathway.entry.category),
      steps.length,
    ];
    return { pathway, rank };
  });
  ranked.sort((a, b) => a.rank.reduce((order, value, position) => order || value - at(b.rank, position), 0));
  return ranked.map(({ pathway }) => pathway);
}

/** A small project is drawn whole. A large one opens on the entry point that does the most by itself. */
function opening(atlas: Atlas): Selection {
  const { entries, pathways } = atlas;
  const targetsOf = (some: Pathway[]): number => distinct(some.map(({ outcome }) => outcome.target)).length;
  const isSmall =
    entries.length <= WHOLE_MAP.entries &&
    entries.reduce((sum, entry) => sum + targetsOf(entry.pathways), 0) <= WHOLE_MAP.connections &&
    pathways.length <= 4 * WHOLE_MAP.connections;
  if (isSmall) return { pathways };
  const isNear = (pathway: Pathway): boolean => pathway.marks === 0 && atlas.stepsOf(pathway).length <= 4;
  const scores = entries.map((entry) => targetsOf(entry.pathways.filter(isNear)));
  const entry = at(entries, scores.indexOf(scores.reduce((a, b) => Math.max(a, b))));
  const notice = 'This project is too large to draw whole, so here is one entry point. Pick any other from the list.';
  return { entry, pathways: entry.pathways, notice };
}
