// A behaviour diff in words.
import type { BehaviourChange, ContractDifference, DiffBase } from '../../model/behaviour-diff.ts';
import type { Entry, EntryChange } from './atlas.ts';
import type { Fact } from './facts.ts';
import type { Preferences } from './preferences.ts';
import { changedOutcomes, marked } from './tags.ts';
import { EVIDENCE_NAMES, VERDICT_NAMES } from './terms.ts';

const OUTCOME_HEADINGS = { gained: 'Gained', lost: 'Lost', exposed: 'No longer behind a check' };

export function baseName({ ref, commit, isMergeBase }: DiffBase): string {
  if (commit === null) return 'an empty project';
  const name = commit.startsWith(ref) ? commit.slice(0, 7) : `${ref} (${commit.slice(0, 7)})`;
  return isMergeBase ? `the merge base with ${name}` : name;
}

export function changeFacts(entry: Entry, preferences: Preferences): Fact[] {
  const outcomes = Array.from(changedOutcomes(entry), ([change, own]): Fact => [
    OUTCOME_HEADINGS[change],
    own.map((pathway) => marked(pathway.outcome.label, [pathway])),
  ]);
  return [
    ...entry.changes.flatMap((change) => factsOf(change, preferences)),
    ...outcomes,
    ['May not be real', doubtedChanges(entry)],
  ];
}

/** The names of the outcomes whose change the diff doubts, and the verdict if it doubts that. */
export function doubtedChanges({ changes }: Entry): string[] {
  return changes.flatMap((change) => {
    if ('outcome' in change) return change.outcome.doubts.length > 0 ? change.outcome.label : [];
    return 'doubts' in change && change.doubts.length > 0 ? 'the verdict' : [];
  });
}

/** For a change that belongs to no one entry point. */
export function sentenceOf(change: Exclude<BehaviourChange, EntryChange>): [kind: string, text: string] {
  const { symbol } = change;
  const name = symbol.kind === 'module' ? symbol.file : symbol.name;
  switch (change.kind) {
    case 'not_judged':
      return ['not judged', `${change.routes?.join(', ') ?? name}: ${change.why.reason}`];
    case 'request_unrouted':
      return ['no route', `${name} requests ${change.request}, which no route answers`];
    case 'contract_changed':
      return ['contract', `${name}: ${change.differences.map(differenceText).join('; ')}`];
    case 'newly_unused':
      return ['unused', `${name} is ${change.isNew ? 'new, and not used' : 'no longer used'}`];
  }
}

function factsOf(change: EntryChange, preferences: Preferences): Fact[] {
  if (change.kind === 'middleware_changed') {
    return [
      ['Middleware added', change.added],
      ['Middleware removed', change.removed],
    ];
  }
  if (!('before' in change)) return [];
  const evidence = change.evidenceBefore.map((it): Fact => [
    `Before: ${EVIDENCE_NAMES[it.kind].toLowerCase()}`,
    [preferences.link(it), it.text],
  ]);
  return [['Before', [VERDICT_NAMES[change.before].full]], ...evidence];
}

function differenceText({ part, before, after }: ContractDifference): string {
  if (part === 'async') return after ? 'now async' : 'no longer async';
  if (before !== undefined && after !== undefined) return `${part} ${before} → ${after}`;
  return `${after === undefined ? '−' : '+'} ${part} ${after ?? before ?? ''}`;
}
