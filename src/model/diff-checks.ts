// Which changes fail a check. A selector is a kind, or `kind:qualifier`.
import { type BehaviourChange, CHANGE_KINDS, type ChangeKind } from './behaviour-diff.ts';
import { ENTRY_CATEGORIES, OUTCOME_CATEGORIES } from './behaviour.ts';

export const DEFAULT_FAIL_ON = ['authentication_dropped', 'entry_removed:http_route', 'request_unrouted'];

const QUALIFIERS: Partial<Record<ChangeKind, readonly string[]>> = {
  entry_added: [...ENTRY_CATEGORIES, 'unauthenticated'],
  entry_removed: ENTRY_CATEGORIES,
  outcome_gained: OUTCOME_CATEGORIES,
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
  return ['any', change.kind, ...qualifiers.map((it) => `${change.kind}:${it}`)];
}
