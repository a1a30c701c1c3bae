// The heading over the drawing: what is selected, how much of it is drawn, and the ways to change that.
import { distinct, groupBy } from '../../model/collections.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import type { Pathway } from './atlas.ts';
import { box, button, element, fill, span } from './dom.ts';
import { categoryOf, type Selection } from './selection.ts';
import { go, type State } from './state.ts';
import { ENTRY_NAMES, FINDING_NAMES, OUTCOME_NAMES, OUTCOME_ORDER } from './terms.ts';

const HEADINGS = [
  ...OUTCOME_ORDER.map((name) => [name, OUTCOME_NAMES[name].heading] as const),
  ...Object.entries(ENTRY_NAMES),
];

/** Beyond this a drawing is slow and no use. One entry point and one outcome can still be picked together. */
const MOST_MORE = 20;

export interface Extent {
  /** Of the pathways that the category filter lets through, those that are drawn. */
  drawn: Pathway[];
  total: number;
  hasFolds: boolean;
}

export class Toolbar {
  readonly #title = element('h2');
  readonly #status = element('span', { className: 'muted', role: 'status' });
  readonly #chips = box('chips');
  readonly #actions = box('actions');
  readonly #banner = box('banner');
  readonly element: HTMLElement;

  constructor(zoomButtons: HTMLElement) {
    const heading = box('heading', this.#title, this.#status);
    this.element = box('toolbar', heading, this.#banner, this.#chips, box('tools', this.#actions, zoomButtons));
  }

  show(selection: Selection, state: State, extent: Extent, banner: HTMLElement[]): void {
    this.#title.textContent = titleOf(selection);
    this.#status.textContent = statusOf(selection, extent);
    fill(this.#banner, ...banner);
    const focused = this.element.querySelector<HTMLButtonElement>(':focus')?.name;
    fill(this.#chips, ...chipsOf(selection, state));
    fill(this.#actions, ...actionsOf(state, extent));
    const buttons = [...this.element.querySelectorAll<HTMLButtonElement>('button[name]')];
    if (focused) (buttons.find(({ name }) => name === focused) ?? buttons.at(-1))?.focus();
  }
}

export function titleOf({ entry, target, finding, group }: Selection): string {
  if (finding) return finding.label;
  return group?.label ?? [entry?.label, target?.label].filter(Boolean).join(' → ');
}

/** How many times the reader has asked for more. */
export function moreOf(state: State): number {
  return Math.min(MOST_MORE, Math.max(0, Number.parseInt(state.more, 10) || 0));
}

function statusOf({ finding, group }: Selection, { drawn, total }: Extent): string {
  if (finding) return FINDING_NAMES[finding.kind];
  if (total === 0) return 'No pathways were found';
  if (group) {
    const [shown, all] = [distinct(drawn, ({ entry }) => entry).length, counted(group.entries.length, 'entry point')];
    if (drawn.length === total) return all;
    return `The nearest outcomes of ${shown < group.entries.length ? `${grouped(shown)} of ` : ''}${all}`;
  }
  return drawn.length === total
    ? counted(total, 'pathway')
    : `The nearest ${grouped(drawn.length)} of ${counted(total, 'pathway')}`;
}

function chipsOf(selection: Selection, { only }: State): HTMLElement[] {
  const groups = groupBy(selection.pathways, (pathway) => categoryOf(selection, pathway));
  if (groups.size < 2 && only === '') return [];
  return HEADINGS.filter(([name]) => groups.has(name) || name === only).map(([name, heading]) => {
    const toggle = (): void => go({ only: name === only ? '' : name, more: '', step: '' });
    const chip = button(heading, toggle, { name, className: `chip ${name}`, ariaPressed: String(name === only) });
    chip.append(span('count', grouped(groups.get(name)?.length ?? 0)));
    return chip;
  });
}

function actionsOf(state: State, { drawn, total, hasFolds }: Extent): HTMLElement[] {
  const action = (text: string, change: Partial<State>): HTMLElement => button(text, () => go(change), { name: text });
  return [
    drawn.length < total && moreOf(state) < MOST_MORE && action('Show more', { more: String(moreOf(state) + 1) }),
    hasFolds && action('Unfold steps', { open: 'all' }),
    (state.more !== '' || state.open !== '') && action('Fold back', { more: '', open: '', step: '' }),
  ].filter((made) => made !== false);
}
