import type { ChangeKind } from '../model/behaviour-diff.ts';
import type { Rule } from './report.ts';

/** Each level is that of a sure change which fails no check. */
export const DIFF_RULES: Record<ChangeKind, Omit<Rule, 'title'>> = {
  not_judged: {
    description: 'Code that holds an outcome or a check changed, and its entry point or its check is out of sight.',
    help: 'Review it by hand, since it may be a change of any kind. The message says what is out of sight.',
    level: 'warning',
  },
  authentication_dropped: {
    description: 'A route is less surely closed to a request without credentials than it was.',
    help: 'Restore the check, unless the route is meant to be open. `chain-map outcomes --entry` shows the evidence.',
    level: 'warning',
  },
  outcome_exposed: {
    description: 'An outcome was behind a check, and a request without credentials now reaches it, or may.',
    help: 'Make sure that the check runs first on every path, unless the outcome is meant to be open.',
    level: 'warning',
  },
  authentication_added: {
    description: 'A route is more surely closed to a request without credentials than it was.',
    help: 'Make sure that its clients send credentials.',
    level: 'note',
  },
  request_unrouted: {
    description: "A request to one of the project's own routes lost its route, or is new and fits none.",
    help: 'Correct the method or the path, or restore the route.',
    level: 'warning',
  },
  entry_added: {
    description: 'There is a new route, job, listener or other entry point.',
    help: 'Check what it can do, and who can trigger it.',
    level: 'note',
  },
  entry_removed: {
    description: 'A route, job, listener or other entry point is gone.',
    help: 'Make sure that nothing still relies on it. The location is where it was in the base.',
    level: 'warning',
  },
  outcome_gained: {
    description: 'An entry point can do something that it could not, such as write a table or call a service.',
    help: 'Make sure that this entry point is meant to do it. The message names the functions on the way.',
    level: 'note',
  },
  outcome_lost: {
    description: 'An entry point can no longer do something that it could.',
    help: 'Make sure that the loss is meant. The message names the functions that led to it in the base.',
    level: 'warning',
  },
  middleware_changed: {
    description: 'A middleware or guard was added to an entry point, or removed from it.',
    help: 'Check what that middleware does for the entry point, such as validation or a limit on rates.',
    level: 'note',
  },
  contract_changed: {
    description: 'A function has other parameters, results or errors, or an exported type has other fields.',
    help: 'Check its users. `chain-map impact` lists them.',
    level: 'note',
  },
  newly_unused: {
    description: 'Code is unused now, and was used or absent in the base.',
    help: 'Use it, or remove it with `chain-map delete`.',
    level: 'warning',
  },
};
