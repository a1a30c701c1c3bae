// What a variable holds in one run of its function. The solver merges all the callers of a wrapper, and drops the parts
// of a text that it does not know. A request needs both kept, so its URL is worked out again from the facts.
import type { Fn, Frame, LibraryValue, Site, Value } from '../../../flow/api.ts';
import type { Var } from '../../../model/flow-facts.ts';

/** One run of a frame. Without `given`, it is not said who calls it. */
export interface Run {
  frame: Frame;
  given?: {
    argument(position: number): Term[];
    self(): Term[];
    /** The run whose variables it captures, where the way in which the function was obtained tells. */
    outer(): Run | undefined;
  };
  known: Map<Var, Term[]>;
}

/** What a library's call returned. */
export interface Made {
  kind: 'made';
  run: Run;
  site: Site;
  value: LibraryValue | undefined;
}

/** A list of terms holds alternatives. An empty one says that there is no value. */
export type Term =
  | { kind: 'text'; text: string }
  /** The fields that a run writes into one of its variables. */
  | { kind: 'literal'; run: Run; v: Var }
  | { kind: 'list'; at(position: number): Term[] }
  | { kind: 'function'; fn: Fn; outer: Run }
  | Made
  /** A member of something that is not the project's. It has no `value` where the solver does not go that deep. */
  | { kind: 'member'; of: Term; name: string; value: LibraryValue | undefined }
  | { kind: 'solved'; value: Value }
  | { kind: 'unknown' };

export const UNKNOWN: Term = { kind: 'unknown' };

export function text(value: string): Term {
  return { kind: 'text', text: value };
}

export function libraryValueOf(term: Term): LibraryValue | undefined {
  return 'value' in term && term.value?.kind === 'library' ? term.value : undefined;
}

export function isOutside(term: Term): boolean {
  return term.kind === 'unknown' || term.kind === 'made' || term.kind === 'member' || !!libraryValueOf(term);
}
