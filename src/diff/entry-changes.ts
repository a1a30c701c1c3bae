import type { BehaviourChange, ChangeDoubt, DiffEntry, DiffOutcome } from '../model/behaviour-diff.ts';
import { accessChanges } from './access-changes.ts';
import { matchEntries, type ReachingEntry } from './entry-matches.ts';
import { Pairing } from './pair-up.ts';
import { doubted, holderOf, outcomeIdentity, type Reach, reachOf } from './reach.ts';
import type { Behaviour } from './snapshot.ts';
import type { SymbolMatches } from './symbol-matches.ts';

type OutcomeChange = Extract<BehaviourChange, { outcome: unknown }>;

/** `affected` are the entry points that can run changed code. */
export function entryChanges(
  before: Behaviour,
  after: Behaviour,
  symbols: SymbolMatches,
  affected: Set<DiffEntry>,
): BehaviourChange[] {
  const reaching = (side: Behaviour): ReachingEntry[] =>
    side.entries.map((it) => ({ ...it, reach: reachOf(side, it) }));
  const { pairs, added, removed } = matchEntries(reaching(before), reaching(after), symbols);
  const whole = (kind: 'entry_added' | 'entry_removed', entries: Set<ReachingEntry>): BehaviourChange[] =>
    Array.from(entries, ({ entry, reach }) => ({ kind, entry, outcomes: [...reach.outcomes.values()] }));
  return [
    ...whole('entry_added', added),
    ...whole('entry_removed', removed),
    ...ownOutcomeChanges(pairs, symbols, affected),
    ...accessChanges(pairs, symbols, affected),
    ...[...pairs].flatMap(([old, now]) => middlewareChange(old, now, symbols)),
  ];
}

/**
 * A function that builds its target from an argument has the targets of all its callers. So when one of them is edited,
 * the others seem to change with it, though they run the same code as before.
 */
function ownOutcomeChanges(
  pairs: Map<ReachingEntry, ReachingEntry>,
  symbols: SymbolMatches,
  affected: Set<DiffEntry>,
): OutcomeChange[] {
  const keyOf = ({ kind, outcome }: OutcomeChange): string =>
    `${kind} ${holderOf(outcome)} ${outcomeIdentity(outcome)}`;
  const all = [...pairs].flatMap(([old, now]) =>
    outcomeChanges(old, now, symbols).map((change) => ({ change, old, now })),
  );
  const explained = new Set(all.flatMap(({ change }) => (affected.has(change.entry) ? keyOf(change) : [])));
  return all.flatMap(({ change, old, now }) => {
    if (affected.has(change.entry) || !explained.has(keyOf(change))) return change;
    const holder = holderOf(change.outcome);
    const isOnBothSides =
      change.kind === 'outcome_gained'
        ? [...old.reach.holders].some((id) => symbols.id(id) === holder)
        : now.reach.holders.has(symbols.id(holder));
    return isOnBothSides ? [] : change;
  });
}

function outcomeChanges(old: ReachingEntry, now: ReachingEntry, symbols: SymbolMatches): OutcomeChange[] {
  const { entry } = now;
  const [news, olds] = [onlyIn(now.reach, old.reach), onlyIn(old.reach, now.reach)];
  // How much of a target is known depends on every value that flows there, so it can shift with an edit far away.
  const isOne = (was: DiffOutcome, is: DiffOutcome): boolean =>
    was.target !== '' && is.target !== '' && mayBeSame(was, is) && symbols.isUnedited(holderOf(was), holderOf(is));
  const gained = news.filter((is) => !olds.some((was) => isOne(was, is)));
  const lost = olds.filter((was) => !news.some((is) => isOne(was, is)));
  if (gained.length + lost.length === 0) return [];
  const wasUnresolved = new Set([...old.reach.unresolved].map((callee) => symbols.renamed(callee)));
  const isUnresolved = new Set([...now.reach.unresolved].map((callee) => symbols.renamed(callee)));
  const hasOwn = (side: Set<string>, other: Set<string>): boolean => [...side].some((it) => !other.has(it));
  return [
    ...withDoubts(gained, lost, hasOwn(wasUnresolved, isUnresolved)).map((outcome): OutcomeChange => ({
      kind: 'outcome_gained',
      entry,
      outcome,
    })),
    ...withDoubts(lost, gained, hasOwn(isUnresolved, wasUnresolved)).map((outcome): OutcomeChange => ({
      kind: 'outcome_lost',
      entry,
      outcome,
    })),
  ];
}

function onlyIn(side: Reach, other: Reach): DiffOutcome[] {
  return [...side.outcomes].flatMap(([identity, outcome]) => (other.outcomes.has(identity) ? [] : outcome));
}

/** `opposite` went the other way. */
function withDoubts(outcomes: DiffOutcome[], opposite: DiffOutcome[], mayBeHidden: boolean): DiffOutcome[] {
  return outcomes.map((outcome) => {
    const doubts: ChangeDoubt[] = [];
    if (mayBeHidden) doubts.push('unresolved');
    if (opposite.some((it) => mayBeSame(it, outcome))) doubts.push('unknown');
    return doubted(outcome, doubts);
  });
}

function mayBeSame(a: DiffOutcome, b: DiffOutcome): boolean {
  if (a.category !== b.category || a.operation !== b.operation) return false;
  return covers(a.target || '*', b.target) || covers(b.target || '*', a.target);
}

/** `*` stands for a part of a target that is not known. */
function covers(pattern: string, target: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined || !target.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    at = target.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return target.slice(at).endsWith(last);
}

function middlewareChange(old: ReachingEntry, now: ReachingEntry, symbols: SymbolMatches): BehaviourChange[] {
  const pairing = new Pairing(old.middleware, now.middleware);
  pairing.match(({ name }) => name);
  pairing.match(({ name }, isBefore) => (isBefore ? symbols.renamed(name) : name));
  pairing.match((it, isBefore) => it.symbols.map((id) => (isBefore ? symbols.id(id) : id)).join() || undefined);
  const { added, removed } = pairing;
  // An inline function that was given a name, or the reverse. What it does is compared all the same.
  const isInline = [...added, ...removed].some((it) => it.symbols.some((id) => /::(?:.*\.)?<[^.]*$/.test(id)));
  if (added.size === removed.size && (added.size === 0 || isInline)) return [];
  const names = (list: typeof added): string[] => Array.from(list, ({ name }) => name);
  return [{ kind: 'middleware_changed', entry: now.entry, added: names(added), removed: names(removed) }];
}
