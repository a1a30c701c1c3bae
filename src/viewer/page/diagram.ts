// Pathways as boxes and arrows. Two pathways share a box only while they share every step on the selected side of it,
// so any route that the eye can follow through the drawing is a real pathway. A group has no
// selected side, and shows only fan-outs and requests between its ends.
import { distinct, groupBy } from '../../model/collections.ts';
import type { Atlas, Entry, Fn, Pathway, Step, Target } from './atlas.ts';
import type { Selection, Shown } from './selection.ts';

export type Subject =
  /** `ending` are the selection's pathways that end here, drawn or not. The selected end has none. */
  | { kind: 'entry'; entry: Entry; ending: Pathway[] }
  | { kind: 'function'; fn: Fn; isMiddleware: boolean }
  | { kind: 'fan-out' | 'request'; step: Step }
  | { kind: 'target'; target: Target; operations: string[]; ending: Pathway[] }
  | { kind: 'fold'; boxes: Box[] }
  | { kind: 'more'; count: number; of: 'entry' | 'target' };

export interface Box {
  /** The same in a later map of the project, as long as the steps to it are. */
  id: string;
  subject: Subject;
  pathways: Set<Pathway>;
  previous: Set<Box>;
  next: Set<Box>;
}

type Stop = [name: string, subject: Subject];

export function buildDiagram(atlas: Atlas, selection: Selection, { pathways, entries = [] }: Shown): Box[] {
  const boxes = new Map<string, Box>();
  const boxFor = (path: string, subject: Subject): Box => {
    const box = boxes.get(path) ?? newBox(shortHash(path), subject);
    boxes.set(path, box);
    return box;
  };
  const { entry, target, group } = selection;
  const isFromTarget = target !== undefined && !entry;
  const byEntry = groupBy(isFromTarget ? selection.pathways : [], (pathway) => pathway.entry);
  const byTarget = groupBy(selection.pathways, ({ outcome }) => outcome.target);
  const entryBox = (one: Entry): Box =>
    boxFor(`entry ${one.key}`, { kind: 'entry', entry: one, ending: byEntry.get(one) ?? [] });
  // An outcome's box names all that the selection does to it, drawn or not.
  const targetBox = (one: Target): Box => {
    const [path, all] = [`target ${one.key}`, byTarget.get(one) ?? []];
    const operations = (): string[] => distinct(all.map(({ outcome }) => outcome.operation).filter(Boolean)).sort();
    const ending = isFromTarget ? [] : all;
    return boxes.get(path) ?? boxFor(path, { kind: 'target', target: one, operations: operations(), ending });
  };
  if (entry) entryBox(entry);
  if (target) targetBox(target);
  entries.forEach(entryBox);

  for (const pathway of pathways) {
    const stops = stopsOf(atlas, pathway).filter(([, { kind }]) => !group || kind !== 'function');
    const first = entryBox(pathway.entry);
    let before: Box | undefined;
    const toBox = ([name, subject]: Stop): Box => (before = boxFor(`${before?.id ?? ''}\n${name}`, subject));
    const between = isFromTarget ? stops.reverse().map(toBox).reverse() : stops.map(toBox);
    const route = [first, ...between, targetBox(pathway.outcome.target)];
    route.forEach((box, position) => {
      box.pathways.add(pathway);
      const next = route[position + 1];
      if (next) connect(box, next);
    });
  }
  return [...boxes.values()];
}

export function newBox(id: string, subject: Subject, pathways = new Set<Pathway>()): Box {
  return { id, subject, pathways, previous: new Set(), next: new Set() };
}

export function connect(from: Box, to: Box): void {
  from.next.add(to);
  to.previous.add(from);
}

/** Entry points are in the first column, and outcomes in the last. */
export function columnsOf(boxes: Box[]): Map<Box, number> {
  const columns = new Map<Box, number>();
  const placed = boxes.filter((box) => box.previous.size === 0);
  const arrivals = new Map<Box, number>();
  let last = 0;
  for (const box of placed) {
    const column = Math.max(-1, ...Array.from(box.previous, (other) => columns.get(other) ?? 0)) + 1;
    columns.set(box, column);
    last = Math.max(last, column);
    for (const next of box.next) {
      const count = (arrivals.get(next) ?? 0) + 1;
      arrivals.set(next, count);
      if (count === next.previous.size) placed.push(next);
    }
  }
  for (const box of boxes) if (box.next.size === 0 && box.previous.size > 0) columns.set(box, last);
  return columns;
}

/** A function gets one box however many steps in a row are in it. The entry point's box stands for its handler. */
function stopsOf(atlas: Atlas, pathway: Pathway): Stop[] {
  const stops: Stop[] = [];
  let inside: Fn | undefined = pathway.entry.handler;
  for (const step of atlas.stepsOf(pathway)) {
    const { fn, type, event } = step;
    const name = `${fn.file}::${fn.name}`;
    if (fn !== inside) stops.push([name, { kind: 'function', fn, isMiddleware: type === 'middleware' }]);
    if (type === 'fan_out') stops.push([`${name} ${event}`, { kind: 'fan-out', step }]);
    if (type === 'request') stops.push([`${name} ${event}`, { kind: 'request', step }]);
    inside = type === 'fan_out' || type === 'request' ? undefined : fn;
  }
  return stops;
}

/** Two runs of FNV-1a, since 32 bits could collide in a large drawing. */
function shortHash(text: string): string {
  const run = (seed: number): string => {
    let hash = seed;
    for (let position = 0; position < text.length; position++)
      hash = Math.imul(hash ^ text.charCodeAt(position), 16777619);
    return (hash >>> 0).toString(36);
  };
  return run(2166136261) + run(text.length);
}
