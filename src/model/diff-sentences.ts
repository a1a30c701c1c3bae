// The words of a behaviour diff, which the terminal, Markdown and SARIF share.
import type {
  BehaviourChange,
  BehaviourDiff,
  ChangeDoubt,
  ChangeKind,
  ContractDifference,
  DiffEntry,
  DiffOutcome,
  DiffPlace,
} from './behaviour-diff.ts';
import type { Evidence, OutcomeCategory } from './behaviour.ts';
import { distinct, groupBy } from './collections.ts';
import { failsCheck, isOpenWrite } from './diff-checks.ts';
import { counted, grouped, someOf } from './plain-text.ts';
import { nameOfId } from './symbols.ts';
import { EVIDENCE_HEADINGS, OUTCOME_ORDER } from './outcome-terms.ts';

/** All text from the project goes through `code`. */
export interface Wording {
  code: (text: string) => string;
  /** How many names one sentence lists. */
  limit: number;
}

export interface Statement {
  text: string;
  place: DiffPlace;
  details: string[];
  fails: boolean;
}

export const CHANGE_HEADINGS: Record<ChangeKind, string> = {
  not_judged: 'Could not be judged',
  authentication_dropped: 'Authentication dropped',
  outcome_exposed: 'No longer behind a check',
  authentication_added: 'Authentication added',
  request_unrouted: 'Requests that fit no route',
  entry_added: 'Entry points added',
  entry_removed: 'Entry points removed',
  outcome_gained: 'Outcomes gained',
  outcome_lost: 'Outcomes lost',
  middleware_changed: 'Middleware changed',
  contract_changed: 'Contracts changed',
  newly_unused: 'Newly unused',
};

const VERBS: Record<OutcomeCategory, string> = {
  data_mutation: 'write',
  notification: 'notify by',
  queue_publish: 'queue',
  external_call: 'call',
  file_write: 'change files by',
  websocket_send: 'send',
  external_event: 'emit',
  cache_mutation: 'change the cache by',
  business_log: 'log',
  process_control: 'control a process by',
  ui_state_change: 'change the screen by',
  http_response: 'respond by',
};

const DOUBTS: Record<ChangeDoubt, string> = {
  wide: 'it rests on a call with very many possible targets',
  guess: 'it rests on a call that was matched by name alone',
  unresolved: 'the other side has a call that could not be followed',
  unknown: 'one side could not be worked out',
};

const PARTS = {
  parameter: 'takes',
  order: 'takes, in order,',
  field: 'has the field',
  returns: 'returns',
  throws: 'throws',
  type: 'is',
};

const ABILITIES = {
  outcome_gained: 'can now also',
  outcome_lost: 'can no longer',
  outcome_exposed: 'can now, for a stranger,',
};

/** For a route that is `required` on both sides. */
const CRASHES = {
  authentication_dropped: 'crashes for a stranger, where a check refused',
  authentication_added: 'refuses a stranger by a check, where it crashed',
};

const AUTHENTICATION = {
  required: 'requires authentication',
  optional: 'has optional authentication',
  none: 'has no authentication',
  unknown: 'has authentication that is unknown',
};

export function headline({ base, changes }: BehaviourDiff, { code }: Wording): string {
  const commit = base.commit?.slice(0, 7) ?? '';
  let since = base.commit?.startsWith(base.ref) ? code(commit) : `${code(base.ref)} (${commit})`;
  if (base.isMergeBase) since = `the merge base with ${since}`;
  if (base.commit === null) since = 'an empty project, as there is no commit yet';
  if (changes.length > 0) return `${counted(changes.length, 'change')} against ${since}.`;
  return `No change to entry points, outcomes, authentication or contracts against ${since}.`;
}

/** Entry points that changed in the same way, at the same place, share a statement. */
export function statementsByHeading(
  diff: Pick<BehaviourDiff, 'changes' | 'check'>,
  wording: Wording,
): [string, Statement[]][] {
  const failing = new Set(diff.check?.failures.map((index) => diff.changes[index]));
  return Array.from(
    groupBy(diff.changes, ({ kind }) => kind),
    ([kind, changes]) => [
      CHANGE_HEADINGS[kind],
      Array.from(groupBy(changes, sameStatement).values(), (group) => {
        const entries = group.flatMap((it) => ('entry' in it ? it.entry : []));
        const fails = group.some((it) => failing.has(it));
        return Object.assign(describe(group[0] as BehaviourChange, entries, wording), { fails });
      }),
    ],
  );
}

/** One change by itself. */
export function statementOf(change: BehaviourChange, wording: Wording): Omit<Statement, 'fails'> {
  return describe(change, 'entry' in change ? [change.entry] : [], wording);
}

function sameStatement(change: BehaviourChange): unknown {
  if (change.kind === 'middleware_changed') return JSON.stringify([change.added, change.removed]);
  if (!('outcome' in change)) return change;
  const { label, file, line, doubts } = change.outcome;
  return JSON.stringify([label, file, line, doubts, change.kind !== 'outcome_lost' && isOpenWrite(change.outcome)]);
}

function describe(change: BehaviourChange, entries: DiffEntry[], wording: Wording): Omit<Statement, 'fails'> {
  const { code } = wording;
  const labels = entries.map(({ label }) => code(label));
  const who = listOf(labels, wording);
  if ('outcome' in change) {
    const { outcome } = change;
    const isOpen = change.kind === 'outcome_gained' && isOpenWrite(outcome);
    const text = `${who} ${ABILITIES[change.kind]} ${deed(outcome, wording)}${isOpen ? ', for a stranger too' : ''}`;
    const opening =
      (new Set(labels).size > 1 ? 'for the first, ' : '') + (change.kind === 'outcome_lost' ? 'it was ' : '');
    return {
      text,
      place: outcome,
      // Only the statements that are shown pay for a long path.
      get details() {
        return [`${opening}through ${pathText(outcome.through, wording)}`, ...uncertainty(outcome.doubts)];
      },
    };
  }
  if ('outcomes' in change) return { text: entryText(change.entry, wording), ...entryDetails(change, wording) };
  if ('before' in change) {
    const { before, entry, kind } = change;
    const text = `${who} now ${before === entry.authentication ? CRASHES[kind] : `${AUTHENTICATION[entry.authentication]} (it was ${before})`}`;
    return { text, place: change.entry, details: [...verdictDetails(change, wording), ...uncertainty(change.doubts)] };
  }
  if (change.kind === 'middleware_changed') {
    const part = (verb: string, names: string[]): string[] =>
      names.length === 0 ? [] : [`${verb} ${listOf(names.map(code), wording)}`];
    const parts = [...part('added', change.added), ...part('removed', change.removed)];
    return { text: `${who}: ${parts.join('; ')}`, place: change.entry, details: [] };
  }
  const { symbol } = change;
  if (change.kind === 'not_judged') {
    const { file, line, reason, fix } = change.why;
    const what = code(symbol.kind === 'module' ? symbol.file : symbol.name);
    const text = change.routes
      ? `The authentication of ${listOf(change.routes.map(code), wording)} is still unknown, and what it hangs on changed`
      : `${what} changed and holds an outcome or a check, but its entry point is out of sight`;
    return {
      text,
      place: symbol,
      details: [code(`${file}:${line}: ${reason}`), ...(fix === undefined ? [] : [code(fix)])],
    };
  }
  if (change.kind === 'request_unrouted') {
    const text = `${code(symbol.name)} requests ${code(change.request)}, which no route answers`;
    return { text, place: symbol, details: change.route === undefined ? [] : [`it was ${code(change.route)}`] };
  }
  if (change.kind === 'contract_changed') {
    return {
      text: code(symbol.name),
      place: symbol,
      details: change.differences.map((it) => differenceText(it, code)),
    };
  }
  const name = symbol.kind === 'module' ? 'The whole file' : code(symbol.name);
  return { text: `${name} is ${change.isNew ? 'new, and not used' : 'no longer used'}`, place: symbol, details: [] };
}

/** A long one loses its middle. */
function pathText(ids: string[], { code, limit }: Wording): string {
  const names = (some: string[]): string[] => some.map((id) => code(nameOfId(id)));
  if (ids.length <= 3 * limit) return names(ids).join(' > ');
  return [...names(ids.slice(0, limit)), `(${grouped(ids.length - 2 * limit)} more)`, ...names(ids.slice(-limit))].join(
    ' > ',
  );
}

/** The line that decides now, the refusal that is gone, and what was behind it. */
function verdictDetails(change: Extract<BehaviourChange, { before: unknown }>, wording: Wording): string[] {
  const placed = ({ file, line, text }: Evidence): string => wording.code(`${file}:${line}: ${text}`);
  const [now] = change.evidence;
  const lost = change.kind === 'authentication_dropped' && change.evidenceBefore.find(({ kind }) => kind === 'refuses');
  const deeds = change.exposed.toSorted(
    (a, b) => OUTCOME_ORDER.indexOf(a.category) - OUTCOME_ORDER.indexOf(b.category),
  );
  const can = change.exposed.some(({ stranger }) => stranger === 'yes') ? 'can' : 'may';
  return [
    ...(now ? [`${EVIDENCE_HEADINGS[now.kind].toLowerCase()} ${placed(now)}`] : []),
    ...(lost ? [`the base refused at ${placed(lost)}`] : []),
    ...(deeds.length > 0
      ? [
          `a stranger ${can} now ${listOf(
            deeds.map((it) => deed(it, wording)),
            wording,
          )}`,
        ]
      : []),
  ];
}

function entryText({ category, label, trigger, authentication }: DiffEntry, { code }: Wording): string {
  if (category === 'http_route' || category === 'webhook_receiver') {
    return `${code(label)}, which ${AUTHENTICATION[authentication]}`;
  }
  const when = category === 'cron_job' && trigger !== label ? `, ${code(trigger)}` : '';
  return `${code(label)} (${category.replaceAll('_', ' ')}${when})`;
}

function entryDetails(
  { kind, entry, outcomes }: Extract<BehaviourChange, { outcomes: unknown }>,
  wording: Wording,
): Pick<Statement, 'place' | 'details'> {
  const details = OUTCOME_ORDER.flatMap((category) => {
    const names = outcomes
      .filter((it) => it.category === category)
      .map((it) => outcomeName(it, wording) + (it.doubts.length > 0 ? ' (uncertain)' : ''));
    const verb = `${kind === 'entry_added' ? 'can' : 'could'} ${VERBS[category]}`;
    return names.length === 0 ? [] : `${verb} ${listOf(names, wording)}`;
  });
  const open = kind === 'entry_added' ? outcomes.filter(isOpenWrite).map((it) => deed(it, wording)) : [];
  // Under `none` it goes without saying.
  if (open.length > 0 && entry.authentication !== 'none') details.push(`a stranger can ${listOf(open, wording)}`);
  return { place: entry, details };
}

function deed(outcome: DiffOutcome, wording: Wording): string {
  return `${VERBS[outcome.category]} ${outcomeName(outcome, wording)}`;
}

function outcomeName({ category, target, operation, label }: DiffOutcome, { code }: Wording): string {
  if (category !== 'data_mutation') return code(label);
  return `${target === '' ? 'an unknown table' : code(target)}${operation === '' ? '' : ` (${code(operation)})`}`;
}

function uncertainty(doubts: ChangeDoubt[]): string[] {
  return doubts.length === 0 ? [] : [`uncertain: ${doubts.map((it) => DOUBTS[it]).join('; ')}`];
}

function differenceText({ part, before, after }: ContractDifference, code: Wording['code']): string {
  if (part === 'async') return after ? 'is now async' : 'is no longer async';
  if (before !== undefined && after !== undefined) return `${PARTS[part]} ${code(after)} instead of ${code(before)}`;
  return `${after ? 'now' : 'no longer'} ${PARTS[part]} ${code(after ?? before ?? '')}`;
}

function listOf(names: string[], { limit }: Wording): string {
  return someOf(distinct(names), limit);
}

/** Nothing if no function or variable changed. */
export function codeSummary({ code, affected }: BehaviourDiff): string | undefined {
  const parts = (['edited', 'added', 'removed', 'moved'] as const)
    .filter((how) => code[how].length > 0)
    .map((how) => `${grouped(code[how].length)} ${how === 'moved' ? 'moved or renamed' : how}`);
  if (parts.length === 0) return undefined;
  const reach = `${counted(affected.entries.length, 'entry point')} and ${counted(affected.tests.length, 'test file')}`;
  return `Functions and values: ${parts.join(', ')}. This affects ${reach}.`;
}

export function checkSummary({ check, changes }: BehaviourDiff, { code }: Wording): string | undefined {
  if (!check) return undefined;
  const kinds = check.failOn.map(code).join(' or ');
  if (check.failures.length === 0) return `The check passed: no change is ${kinds}.`;
  const unjudged = check.failures.filter((index) => changes[index]?.kind === 'not_judged').length;
  const judged = check.failures.length - unjudged;
  const met = check.failOn.filter((kind) => changes.some((it) => it.kind !== 'not_judged' && failsCheck(it, [kind])));
  const parts = [
    judged > 0 && `${counted(judged, 'change is', 'changes are')} ${met.map(code).join(' or ')}`,
    unjudged > 0 && `it could not judge ${counted(unjudged, 'change')}`,
  ];
  return `The check failed: ${parts.filter(Boolean).join(', and ')}.`;
}
