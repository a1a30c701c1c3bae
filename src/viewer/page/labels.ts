import { distinct } from '../../model/collections.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import type { Entry, Fn } from './atlas.ts';
import { type Box, columnsOf } from './diagram.ts';
import { OUTCOME_NAMES } from './terms.ts';

/** In pixels, as drawing.css has them. */
const WIDTHS = { letter: 7.8, padding: 24, entry: 240, other: 170, gap: 36 };

/** About how wide the drawing will be, which is wanted before any of it is on the page. */
export function estimatedWidth(boxes: Box[]): number {
  const widths: number[] = [];
  for (const [box, column] of columnsOf(boxes)) {
    const [title, note] = labelsOf(box);
    const width = WIDTHS.padding + WIDTHS.letter * Math.max(title.length, 0.8 * note.length);
    widths[column] = Math.max(widths[column] ?? 0, Math.min(width, column === 0 ? WIDTHS.entry : WIDTHS.other));
  }
  return widths.reduce((sum, width) => sum + width + WIDTHS.gap, 0);
}

/** The two lines of a box. */
export function labelsOf({ subject, next }: Box): [title: string, note: string] {
  switch (subject.kind) {
    case 'entry':
      return [subject.entry.label, whereabouts(subject.entry)];
    case 'function': {
      const [owner, name] = splitName(subject.fn);
      return [name, subject.isMiddleware ? 'middleware' : owner || fileName(subject.fn)];
    }
    case 'fan-out':
      return [subject.step.event, counted(subject.step.branches, 'listener')];
    case 'request':
      return [subject.step.event, 'request'];
    case 'target':
      return [subject.target.label, subject.operations.join(', ') || OUTCOME_NAMES[subject.target.category].heading];
    case 'fold':
      return foldLabels(subject.boxes, next.size === 1 && [...next].some((box) => box.subject.kind === 'target'));
    case 'more':
      return [`+ ${grouped(subject.count)} more`, subject.of === 'entry' ? 'entry points' : 'outcomes'];
  }
}

/** Tells apart entry points with one label, such as the buttons of a template. */
export function whereabouts(entry: Entry): string {
  const { name } = entry.handler;
  return name.includes('<') || name === '' || name === entry.label ? `${fileName(entry)}:${entry.line}` : name;
}

export function fileName({ file }: { file: string }): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** The last function tells apart the folds before an outcome. Elsewhere the events say more. */
function foldLabels(boxes: Box[], isBeforeOutcome: boolean): [title: string, note: string] {
  const functions = boxes.flatMap(({ subject }) => (subject.kind === 'function' ? subject.fn.name : []));
  const events = distinct(boxes.flatMap(({ subject }) => ('step' in subject ? subject.step.event : [])));
  const last = functions.at(-1);
  const namesLast = last !== undefined && (isBeforeOutcome || events.length === 0);
  return [`+ ${counted(functions.length, 'function')}`, namesLast ? `to ${last}` : `via ${events.join(', ')}`];
}

/** `Orders.create` is too long for a box, so its owner goes on the second line. */
function splitName({ name }: Fn): [owner: string, name: string] {
  const parts = name.split(/\.(?![^<]*>)/);
  return [parts.slice(0, -1).join('.'), parts.at(-1) ?? name];
}
