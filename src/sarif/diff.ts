import { type BehaviourChange, type BehaviourDiff, CHANGE_KINDS } from '../model/behaviour-diff.ts';
import { DEFAULT_FAIL_ON, failsCheck } from '../model/diff-checks.ts';
import { CHANGE_HEADINGS, statementOf } from '../model/diff-sentences.ts';
import { grouped } from '../model/plain-text.ts';
import { DIFF_RULES } from './diff-rules.ts';
import { type Level, quote, type Report, type Result } from './report.ts';

const WORDING = { code: quote, limit: 6 };
const DETAILS_SHOWN = 12;
/** A list has a heading for these, which a result that stands alone lacks. */
const OPENINGS: Partial<Record<BehaviourChange['kind'], string>> = {
  entry_added: 'Added ',
  entry_removed: 'Removed ',
  middleware_changed: 'Middleware of ',
  contract_changed: 'Changed the contract of ',
};

export function diffReport({ changes, check }: BehaviourDiff): Report {
  const failures = new Set(check?.failures);
  return {
    category: 'diff',
    rules: Object.fromEntries(CHANGE_KINDS.map((it) => [it, { title: CHANGE_HEADINGS[it], ...DIFF_RULES[it] }])),
    results: changes.map((change, index) => resultOf(change, check && failures.has(index))),
    outOfSight: [],
  };
}

/** `fails` is undefined if no check was asked for. */
function resultOf(change: BehaviourChange, fails: boolean | undefined): Result {
  const { text, place, details } = statementOf(change, WORDING);
  const isUncertain = hasDoubts(change);
  const isGone = change.kind === 'entry_removed' || change.kind === 'outcome_lost';
  const rest = details.length - DETAILS_SHOWN;
  return {
    rule: change.kind,
    level: levelOf(change, fails),
    sentences: [
      // A viewer that is short of room shows only the first sentence.
      `${isUncertain ? 'Uncertain: ' : ''}${OPENINGS[change.kind] ?? ''}${text}`,
      ...details.slice(0, DETAILS_SHOWN).map((it) => (change.kind === 'contract_changed' ? `it ${it}` : it)),
      ...(rest > 0 ? [`and ${grouped(rest)} more`] : []),
      ...(isGone ? [`in the base it is at ${quote(`${place.file}:${place.line}`)}`] : []),
      ...(fails ? ['this fails the check'] : []),
    ],
    // A lost outcome's own line is in the base, but its entry point is still here.
    place: change.kind === 'outcome_lost' ? change.entry : place,
    related: relatedTo(change),
    identity: identityOf(change),
    isUncertain,
  };
}

function hasDoubts(change: BehaviourChange): boolean {
  if ('outcome' in change) return change.outcome.doubts.length > 0;
  return 'doubts' in change ? change.doubts.length > 0 : change.kind === 'not_judged';
}

/** Under a check, the errors are its failures. Without one, they are the sure changes that would fail the default. */
function levelOf(change: BehaviourChange, fails: boolean | undefined): Level {
  const isSerious = failsCheck(change, DEFAULT_FAIL_ON);
  if (fails ?? (isSerious && !hasDoubts(change))) return 'error';
  if (isSerious) return 'warning';
  return hasDoubts(change) ? 'note' : DIFF_RULES[change.kind].level;
}

function relatedTo(change: BehaviourChange): Result['related'] {
  if (change.kind === 'outcome_gained' || change.kind === 'outcome_exposed') {
    return [{ ...change.entry, text: `The entry point ${quote(change.entry.label)}` }];
  }
  if (change.kind === 'not_judged') return [{ ...change.why, text: quote(change.why.reason) }];
  return 'evidence' in change ? change.evidence.slice(0, 1).map((it) => ({ ...it, text: quote(it.text) })) : [];
}

function identityOf(change: BehaviourChange): unknown[] {
  if ('symbol' in change) return [change.symbol.id, 'request' in change && change.request];
  const entry = [change.entry.file, change.entry.category, change.entry.label];
  if (!('outcome' in change)) return entry;
  const { category, operation, target } = change.outcome;
  return [...entry, category, operation, target];
}
