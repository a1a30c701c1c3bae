// Which changes fail a check. A selector is a kind, or `kind:qualifier`.
import { type BehaviourChange, CHANGE_KINDS, type ChangeKind, type DiffOutcome } from './behaviour-diff.ts';
import { ENTRY_CATEGORIES, OUTCOME_CATEGORIES } from './behaviour.ts';

export const DEFAULT_FAIL_ON = [
  'authentication_dropped',
  'outcome_exposed',
  'entry_added:open_write',
  'outcome_gained:open_write',
  'entry_removed:http_route',
  'request_unrouted',
];

const QUALIFIERS: Partial<Record<ChangeKind, readonly string[]>> = {
  entry_added: [...ENTRY_CATEGORIES, 'unauthenticated', 'open_write'],
  entry_removed: ENTRY_CATEGORIES,
  outcome_exposed: OUTCOME_CATEGORIES,
  outcome_gained: [...OUTCOME_CATEGORIES, 'open_write'],
  outcome_lost: OUTCOME_CATEGORIES,
};

/** What is wrong with a selector, if anything. */
export function selectorProblem(selector: string): string | undefined {
  if (selector === 'any') return undefined;
  const [name, ...rest] = selector.split(':');
  const kind = CHANGE_KINDS.find((it) => it === name);
  if (!kind) return `"${name}" is not a kind of change. The kinds are ${CHANGE_KINDS.join(', ')} and any.`;
  const allowed = QUALIFIERS[kind];
  if (rest.length === 0 || allowed?.includes(rest.join(':'))) return undefined;
  return allowed
    ? `"${rest.join(':')}" cannot follow ${kind}. These can: ${allowed.join(', ')}.`
    : `Nothing can follow ${kind}.`;
}

/** A change that could not be judged may be of any kind that concerns an entry point. */
export function failsCheck(change: BehaviourChange, failOn: string[]): boolean {
  if (change.kind === 'not_judged') return failOn.some((it) => it !== 'contract_changed' && it !== 'newly_unused');
  return selectorsOf(change).some((selector) => failOn.includes(selector));
}

function selectorsOf(change: BehaviourChange): string[] {
  const qualifiers: string[] = [];
  if ('outcome' in change) qualifiers.push(change.outcome.category);
  if ('outcomes' in change) {
    const { category, authentication } = change.entry;
    const isRoute = category === 'http_route' || category === 'webhook_receiver';
    qualifiers.push(category, ...(isRoute && authentication !== 'required' ? ['unauthenticated'] : []));
  }
  const outcomes = 'outcomes' in change ? change.outcomes : 'outcome' in change ? [change.outcome] : [];
  if (outcomes.some(isOpenWrite)) qualifiers.push('open_write');
  const exposed = 'exposed' in change ? change.exposed : [];
  return [
    'any',
    change.kind,
    ...qualifiers.map((it) => `${change.kind}:${it}`),
    ...exposed.flatMap(({ category }) => ['outcome_exposed', `outcome_exposed:${category}`]),
  ];
}

/** A stranger surely reaches it, and it writes a table or a file. */
export function isOpenWrite({ category, stranger }: DiffOutcome): boolean {
  return stranger === 'yes' && (category === 'data_mutation' || category === 'file_write');
}
