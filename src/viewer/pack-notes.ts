import type { BehaviourChange, BehaviourDiff, DiffOutcome } from '../model/behaviour-diff.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { NotesPart } from './data.ts';

export function packNotes(outOfSight: OutOfSight[], diff: BehaviourDiff | undefined): NotesPart {
  return {
    outOfSight,
    diff: diff && { base: diff.base, warnings: diff.warnings, changes: diff.changes.map(shortened) },
  };
}

/** The map has every pathway of a new entry point. Their paths would make the page grow with the square of a chain. */
function shortened(change: BehaviourChange): BehaviourChange {
  const fromHandler = (outcome: DiffOutcome): DiffOutcome => ({ ...outcome, through: outcome.through.slice(0, 1) });
  return change.kind === 'entry_added' ? { ...change, outcomes: change.outcomes.map(fromHandler) } : change;
}
