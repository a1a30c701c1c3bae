import { distinct } from '../../model/collections.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import type { Fn } from './atlas.ts';
import type { Box } from './diagram.ts';
import { OUTCOME_NAMES } from './terms.ts';

/** The two lines of a box. */
export function labelsOf({ subject, next }: Box): [title: string, note: string] {
  switch (subject.kind) {
    case 'entry':
      return [
        subject.entry.label,
        subject.entry.handler.name.startsWith('<') ? fileName(subject.entry) : subject.entry.handler.name,
      ];
    case 'function': {
      const [owner, name] = splitName(subject.fn);
      return [name, subject.isMiddleware ? 'middleware' : owner || fileName(subject.fn)];
    }
    case 'fan-out':
      return [subject.step.event, counted(subject.step.branches, 'listener')];
    case 'request':
      return [subject.step.event, `auth ${subject.step.verdict}`];
    case 'target':
      return [subject.target.label, subject.operations.join(', ') || OUTCOME_NAMES[subject.target.category].heading];
    case 'fold':
      return foldLabels(subject.boxes, next.size === 1 && [...next].some((box) => box.subject.kind === 'target'));
    case 'more':
      return [`+ ${grouped(subject.count)} more`, subject.of === 'entry' ? 'entry points' : 'outcomes'];
  }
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
