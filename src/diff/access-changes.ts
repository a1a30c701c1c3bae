// How what a request without credentials gets has changed, for entry points that are on both sides.
import type { BehaviourChange, ChangeDoubt, DiffEntry, DiffOutcome } from '../model/behaviour-diff.ts';
import type { Authentication, Evidence, StrangerReach } from '../model/behaviour.ts';
import { groupBy } from '../model/collections.ts';
import { nameOfId } from '../model/symbols.ts';
import type { ReachingEntry } from './entry-matches.ts';
import { doubted, holderOf } from './reach.ts';
import type { EvidenceSnapshot } from './snapshot.ts';
import type { SymbolMatches } from './symbol-matches.ts';

/** Under `unknown` no request is sure to get through, which is more than `optional` says. */
const STRICTNESS: Record<Authentication, number> = { none: 0, optional: 1, unknown: 2, required: 3 };
const OPENNESS: Record<StrangerReach, number> = { no: 0, unsure: 1, yes: 2 };

/** `affected` are the entry points that can run changed code. */
export function accessChanges(
  pairs: Map<ReachingEntry, ReachingEntry>,
  symbols: SymbolMatches,
  affected: Set<DiffEntry>,
): BehaviourChange[] {
  const unjudged = [...pairs].filter(([old, now]) => hasOtherReason(old, now, symbols, affected.has(now.entry)));
  return [
    ...[...pairs].flatMap(([old, now]) => routeChanges(old, now, symbols)),
    ...unjudgedRoutes(unjudged.map(([, now]) => now)),
  ];
}

/** What a dropped check lays open is part of that change. */
function routeChanges(old: ReachingEntry, now: ReachingEntry, symbols: SymbolMatches): BehaviourChange[] {
  const { entry } = now;
  const before = old.entry.authentication;
  const rise = STRICTNESS[entry.authentication] - STRICTNESS[before] || firmness(now) - firmness(old);
  const exposed = newlyExposed(old, now, symbols);
  const evidence = now.evidence.map(plain);
  const doubts: ChangeDoubt[] = [before, entry.authentication].includes('unknown') ? ['unknown'] : [];
  const verdicts = { entry, before, doubts, evidence, evidenceBefore: old.evidence.map(plain) };
  if (rise < 0) return [{ kind: 'authentication_dropped', ...verdicts, exposed }];
  return [
    ...(rise > 0 ? [{ kind: 'authentication_added' as const, ...verdicts, exposed: [] }] : []),
    ...exposed.map((outcome) => ({ kind: 'outcome_exposed' as const, entry, outcome })),
  ];
}

/** A crash keeps a stranger out only until the code is changed for some other reason. */
function firmness({ entry, evidence }: ReachingEntry): number {
  if (entry.authentication !== 'required' || !evidence.some((it) => it.crashes)) return 2;
  return evidence.every((it) => it.crashes) ? 0 : 1;
}

function newlyExposed(old: ReachingEntry, now: ReachingEntry, symbols: SymbolMatches): DiffOutcome[] {
  return [...now.reach.sites].flatMap(([identity, sites]) => {
    const earlier = old.reach.sites.get(identity) ?? [];
    const level = (['yes', 'unsure'] as const).find((it) => hasOpened(earlier, sites, it));
    if (!level) return [];
    const guarded = new Set(earlier.filter((it) => !isOpen(it, level)).map((it) => symbols.id(holderOf(it))));
    const open = sites.filter((it) => isOpen(it, level));
    const site = (open.find((it) => guarded.has(holderOf(it))) ?? open[0]) as DiffOutcome;
    const isKnown = site.stranger === 'yes' && earlier.some(({ stranger }) => stranger === 'no');
    return doubted(site, isKnown ? [] : ['unknown']);
  });
}

/** Sites are counted, since one `UPDATE users` may be open while another is behind the check. */
function hasOpened(before: DiffOutcome[], after: DiffOutcome[], level: StrangerReach): boolean {
  const open = (sites: DiffOutcome[]): number => sites.filter((it) => isOpen(it, level)).length;
  const shut = (sites: DiffOutcome[]): number => sites.length - open(sites);
  return shut(before) > 0 && open(after) > open(before) && (open(before) === 0 || shut(after) < shut(before));
}

/** A site that is unsure only because its path is doubtful is behind no check. */
function isOpen({ stranger = 'no', doubts }: DiffOutcome, level: StrangerReach): boolean {
  return OPENNESS[stranger] >= OPENNESS[level] || (stranger === 'unsure' && doubts.length > 0);
}

/** Places do not count. A condition counts only if code was edited, since a formatter may wrap it. */
function hasOtherReason(old: ReachingEntry, now: ReachingEntry, symbols: SymbolMatches, isEdited: boolean): boolean {
  if (old.entry.authentication !== 'unknown' || now.entry.authentication !== 'unknown') return false;
  const reasons = ({ evidence }: ReachingEntry): string[] =>
    evidence.map(({ kind, text, condition = '' }) =>
      kind === 'unsure' ? `${text} ${isEdited ? condition : ''}` : kind,
    );
  const [was, is] = [reasons(old).map((it) => symbols.renamed(it)), reasons(now).map((it) => symbols.renamed(it))];
  return was.some((it) => !is.includes(it)) || is.some((it) => !was.includes(it));
}

/** Routes that hang on one line share a change. */
function unjudgedRoutes(routes: ReachingEntry[]): BehaviourChange[] {
  const reasonOf = ({ evidence, entry }: ReachingEntry): Omit<Evidence, 'kind'> =>
    evidence.find(({ kind }) => kind === 'unsure') ?? { ...entry, text: 'its check could not be followed' };
  const groups = groupBy(routes, (it) => JSON.stringify([reasonOf(it).file, reasonOf(it).line]));
  return Array.from(groups.values(), (group) => {
    const first = group[0] as ReachingEntry;
    const { handler: id, entry } = first;
    const { file, line, text: reason } = reasonOf(first);
    return {
      kind: 'not_judged',
      symbol: { id, name: nameOfId(id), kind: 'function', file: entry.file, line: entry.line },
      why: { file, line, reason },
      routes: group.map((it) => it.entry.label),
    };
  });
}

function plain({ condition: _condition, ...evidence }: EvidenceSnapshot): Evidence {
  return evidence;
}
