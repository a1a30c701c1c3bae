// Which pathways an address means, and which of them there is room to draw.
import { distinct, groupBy } from '../../model/collections.ts';
import { type Atlas, type Entry, type Finding, hasMark, isDoubtful, type Pathway, type Target } from './atlas.ts';
import { type Group, groupOf, isSmall } from './groups.ts';
import { at } from './lists.ts';
import type { State } from './state.ts';
import { ENTRY_ORDER, OUTCOME_ORDER } from './terms.ts';

/** How many rows a drawing starts with: the first of these that fits the window. */
export const ROW_LIMITS = [9, 7, 5, 3];
const BRANCHES_PER_ROW = 4 / 3;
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
export function choose(selection: Selection, pathways: Pathway[], limit: number, more: number): Shown {
  const { entry, target, group } = selection;
  if (group) return chooseOfGroup(group, pathways, limit, more);
  if (!entry && !target) return { pathways, hiddenRows: 0 };
  const rowOf = (pathway: Pathway): Entry | Target => (entry ? pathway.outcome.target : pathway.entry);
  const rows = [...groupBy(nearestFirst(pathways), rowOf).values()];
  const wanted = limit * (more + 1);
  // One more row takes the same room as a note that says it is missing.
  const kept = rows.length <= wanted + 1 ? rows : rows.slice(0, wanted);
  const hiddenRows = rows.length - kept.length;
  const bestOf = (row: Pathway[]): Pathway[] => distinct(row, ({ change }) => change);
  const best = kept.flatMap(bestOf);
  if (hiddenRows > 0) return { pathways: best, hiddenRows };
  const rest = nearestFirst(kept.flat().filter((pathway) => !best.includes(pathway)));
  const others = entry && more === 0 ? withoutSpareResponses(best, rest) : rest;
  const room = Math.max(0, Math.round(BRANCHES_PER_ROW * wanted) - best.length);
  return { pathways: [...best, ...others.slice(0, room)], hiddenRows };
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
      Number(pathway.outcome.isCascade),
      pathway.stepCount,
    ];
    return { pathway, rank };
  });
  ranked.sort((a, b) => a.rank.reduce((order, value, position) => order || value - at(b.rank, position), 0));
  return ranked.map(({ pathway }) => pathway);
}

/** Of a click's many ways to a response, one for each route is enough at first. */
function withoutSpareResponses(best: Pathway[], others: Pathway[]): Pathway[] {
  const routeOf = (pathway: Pathway): unknown =>
    (pathway.outcome.target.category === 'http_response' && pathway.request?.event) || pathway;
  const drawn = new Set([...best, ...others.filter((it) => routeOf(it) === it)].map(({ request }) => request?.event));
  return distinct(others, routeOf).filter((it) => routeOf(it) === it || !drawn.has(it.request?.event));
}

function chooseOfGroup(group: Group, pathways: Pathway[], limit: number, more: number): Shown {
  // A small group is drawn whole, unless the window has no room for it.
  if (isSmall(group) && limit === ROW_LIMITS[0])
    return { pathways, hiddenRows: 0, entries: pathways.length === group.pathways.length ? group.entries : [] };
  const rows = [...groupBy(isSmall(group) ? nearestFirst(pathways) : pathways, ({ entry }) => entry).values()].slice(
    0,
    limit * (more + 1),
  );
  const nearestOf = (row: Pathway[]): Pathway[] =>
    [...groupBy(row, ({ outcome }) => outcome.target).values()].slice(0, FIRST_TARGETS * (more + 1)).flat();
  return { pathways: rows.flatMap(nearestOf), hiddenRows: 0 };
}

/** One pathway for each thing that an entry point does, the busiest first. A response counts where it is all. */
function connections({ pathways }: Group): Pathway[] {
  const byEntry = groupBy(nearestFirst(pathways), ({ entry }) => entry);
  const rows = Array.from(byEntry.values(), (own) => {
    const lasting = own.filter(({ outcome, change }) => change ?? outcome.target.category !== 'http_response');
    return distinct(lasting.length > 0 ? lasting : own, (pathway) => {
      const { target, operation } = pathway.outcome;
      return [target.key, operation, pathway.change, pathway.request?.event].join('\n');
    });
  });
  const weighed = rows.map((row) => ({ row, weight: row.filter(isTelling).length }));
  return weighed.sort((a, b) => b.weight - a.weight).flatMap(({ row }) => row);
}

function isTelling({ change, marks, fanOutCount, outcome }: Pathway): boolean {
  const isWrite = outcome.target.category === 'data_mutation' && !outcome.isCascade;
  return change !== undefined || (marks === 0 && fanOutCount === 0 && isWrite);
}
