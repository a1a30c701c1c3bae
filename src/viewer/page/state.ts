// All that is on show is in the address, so any view can be linked to and Back works.
const FIELDS = [
  'entry',
  'target',
  'finding',
  'only',
  'more',
  'open',
  'step',
  'list',
  'category',
  'auth',
  'search',
] as const;

/** A field that is not set is empty. */
export type State = Record<(typeof FIELDS)[number], string>;

/** What belongs to one drawing, and is dropped with it. */
export const NO_SELECTION = { entry: '', target: '', finding: '', only: '', more: '', open: '', step: '' };

const CHANGED = 'statechange';

export function currentState(): State {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((field) => [field, parameters.get(field) ?? ''])) as State;
}

export function addressOf(change: Partial<State>): string {
  const state = { ...currentState(), ...change };
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== '')).toString()}`;
}

/** A change that Back undoes. */
export function go(change: Partial<State>): void {
  history.pushState(null, '', addressOf(change));
  dispatchEvent(new Event(CHANGED));
}

/** A change too small for the history. */
export function adjust(change: Partial<State>): void {
  history.replaceState(null, '', addressOf(change));
  dispatchEvent(new Event(CHANGED));
}

export function followState(listener: (state: State) => void): void {
  for (const type of [CHANGED, 'hashchange']) addEventListener(type, () => listener(currentState()));
  listener(currentState());
}
