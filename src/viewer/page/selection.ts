// Which pathways an address means, and which of them there is room to draw.
import { distinct, groupBy } from '../../model/collections.ts';
import { type Atlas, type Entry, type Finding, hasMark, isDoubtful, type Pathway, type Target } from './atlas.ts';
import { type Group, groupOf, isSmall } from './groups.ts';
import { at } from './lists.ts';
import type { State } from './state.ts';
import { ENTRY_ORDER, OUTCOME_ORDER } from './terms.ts';

const FIRST_ROWS = 9;
const FIRST_BRANCHES = 12;
/** Of each entry point in a large group. */
const FIRST_TARGETS = 2;

export interface Selection {
  entry?: Entry;
  target?: Target;
  finding?: Finding;
  group?: Group;
  pathways: Pathway[];
}

export interface Shown {
  pathways: Pathway[];
  /** Outcomes of an entry point, or entry points of an outcome, that are left out altogether. */
  hiddenRows: number;
  /** Entry points of a group that are drawn even if they have no pathway. */
  entries?: Entry[];
}

export function namesSomething({ entry, target, finding, group }: State): boolean {
  return [entry, target, finding, group].some((key) => key !== '');
}

/** Nothing if the address names nothing, or something that is not in this map. */
export function select(atlas: Atlas, state: State): Selection | undefined {
  const entry = [...atlas.entries, ...atlas.changed].find(({ key }) => key === state.entry);
  const target = atlas.targets.get(state.target);
  const finding = state.finding ? atlas.findings.find(({ key }) => key === state.finding) : undefined;
  if ((state.entry && !entry) || (state.target && !target) || (state.finding && !finding)) return undefined;
  if (finding) return { finding, entry: finding.entry, pathways: finding.pathway ? [finding.pathway] : [] };
  if (entry) {
    const pathways = [...entry.pathways, ...entry.pathwaysOfDiff];
    return { entry, target, pathways: pathways.filter(({ outcome }) => !target || outcome.target === target) };
  }
  if (target) return { target, pathways: [...target.pathways, ...target.pathwaysOfDiff] };
  const group = groupOf(atlas, state.group);
  return group && { group, pathways: isSmall(group) ? group.pathways : connections(group) };
}

/** The category at the far end from what is selected. */
export function categoryOf({ entry, target }: Selection, pathway: Pathway): string {
  return target && !entry ? pathway.entry.category : pathway.outcome.target.category;
}

/** The best pathway of each of the nearest rows, then other ways to those rows while there is room. */
export function choose(selection: Selection, pathways: Pathway[], more: number): Shown {
  const { entry, target, group } = selection;
  if (group) return chooseOfGroup(group, pathways, more);
  if (!entry && !target) return { pathways, hiddenRows: 0 };
  const rowOf = (pathway: Pathway): Entry | Target => (entry ? pathway.outcome.target : pathway.entry);
  const rows = [...groupBy(nearestFirst(pathways), rowOf).values()];
  const wanted = FIRST_ROWS * (more + 1);
  // One more row takes the same room as a note that says it is missing.
  const kept = rows.length <= wanted + 1 ? rows : rows.slice(0, wanted);
  const hiddenRows = rows.length - kept.length;
  const bestOf = (row: Pathway[]): Pathway[] => distinct(row, ({ change }) => change);
  const best = kept.flatMap(bestOf);
  if (hiddenRows > 0) return { pathways: best, hiddenRows };
  const others = nearestFirst(kept.flat().filter((pathway) => !best.includes(pathway)),
  );
  return { pathways: [...best, ...others.slice(0, Math.max(0, FIRST_BRANCHES * (more + 1) - best.length))], hiddenRows };
}

/** Changed first. Then sure before doubtful, the handler's own before its middleware's, and before a fan-out rather than after it. */
export function nearestFirst(pathways: Pathway[]): Pathway[] {
  const ranked = pathways.map((pathway) => {
    const rank = [
      Number(!pathway.change),
      Number(isDoubtful(pathway)),
      Number(hasMark(pathway, 'middleware')),
      pathway.fanOutCount,
      OUTCOME_ORDER.indexOf(pathway.outcome.target.category),
      ENTRY_ORDER.indexOf(pathway.entry.category),
      pathway.stepCount,
    ];
    return { pathway, rank };
  });
  ranked.sort((a, b) => a.rank.reduce((order, value, position) => order || value - at(b.rank, position), 0));
  return ranked.map(({ pathway }) => pathway);
}

function chooseOfGroup(group: Group, pathways: Pathway[], more: number): Shown {
  if (isSmall(group)) return { pathways, hiddenRows: 0, entries: pathways.length === group.pathways.length ? group.entries : [] };
  const rows = [...groupBy(pathways, ({ entry }) => entry).values()].slice(0, FIRST_ROWS * (more + 1));
  const nearestOf = (row: Pathway[]): Pathway[] =>
    [...groupBy(row, ({ outcome }) => outcome.target).values()].slice(0, FIRST_TARGETS * (more + 1)).flat();
  return { pathways: rows.flatMap(nearestOf), hiddenRows: 0 };
}

/** One pathway for each thing that an entry point does, the nearest first. A response counts where it is all. */
function connections({ pathways }: Group): Pathway[] {
  const byEntry = groupBy(nearestFirst(pathways), ({ entry }) => entry);
  return [...byEntry.values()].flatMap((own) => {
    const lasting = own.filter(({ outcome, change }) => change ?? outcome.target.category !== 'http_response');
    return distinct(lasting.length > 0 ? lasting : own, (pathway) => {
      const { target, operation } = pathway.outcome;
      return [target.key, operation, pathway.change, pathway.request?.event].join('\n');
    });
  });
}
