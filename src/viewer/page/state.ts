// All that is on show is in the address, so any view can be linked to and Back works.
const FIELDS = [
  'entry',
  'target',
  'finding',
  'group',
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
export const NO_SELECTION = { entry: '', target: '', finding: '', group: '', only: '', more: '', open: '', step: '' };

const CHANGED = 'statechange';
const TYPED = 'typed';

export function currentState(): State {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((field) => [field, parameters.get(field) ?? ''])) as State;
}

export function addressOf(change: Partial<State>): string {
  const state = { ...currentState(), ...change };
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== '')).toString()}`;
}

/** Each choice is one step for Back, unless it changes nothing. */
export function go(change: Partial<State>): void {
  if (addressOf(change) !== addressOf({})) history.pushState(null, '', addressOf(change));
  dispatchEvent(new Event(CHANGED));
}

/** A run of keystrokes is one step for Back. */
export function goByTyping(change: Partial<State>): void {
  history[history.state === TYPED ? 'replaceState' : 'pushState'](TYPED, '', addressOf(change));
  dispatchEvent(new Event(CHANGED));
}

export function followState(listener: (state: State) => void): void {
  for (const type of [CHANGED, 'popstate']) addEventListener(type, () => listener(currentState()));
  listener(currentState());
}
