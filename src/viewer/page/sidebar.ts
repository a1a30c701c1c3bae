import { groupBy } from '../../model/collections.ts';
import { grouped } from '../../model/plain-text.ts';
import { ACCESS_CHOICES } from './access.ts';
import type { Catalogue, Row } from './catalogues.ts';
import { box, button, element, fill, option, selectionLink, span } from './dom.ts';
import { at } from './lists.ts';
import { adjust, type State } from './state.ts';

/** Of each category. More would slow the page and hide the categories below. */
const FIRST_ROWS = 40;
const FURTHER_ROWS = 400;

export class Sidebar {
  readonly search = element('input', {
    type: 'search',
    placeholder: 'Search  ( / )',
    ariaLabel: 'Search',
    spellcheck: false,
  });
  readonly element: HTMLElement;
  readonly #category = element('select', { ariaLabel: 'Category' });
  readonly #auth = element(
    'select',
    { ariaLabel: 'Authentication' },
    option('', 'Any authentication'),
    ...Object.entries(ACCESS_CHOICES).map(([value, text]) => option(value, text)),
  );
  readonly #list = box('rows');
  readonly #tabs: Map<Catalogue, HTMLElement>;
  readonly #links = new Map<HTMLElement, string>();
  #listed = '';
  #selected: string | undefined;

  /** `onward` takes the focus to the drawing. */
  constructor(catalogues: Catalogue[], hasRoutes: boolean, onward: () => void) {
    this.#tabs = new Map(catalogues.map((catalogue) => [catalogue, tabOf(catalogue)]));
    const filters = box('filters', this.search, this.#category, hasRoutes && this.#auth);
    this.element = element('nav', { ariaLabel: 'Contents' }, box('tabs', ...this.#tabs.values()), filters, this.#list);
    this.search.oninput = () => adjust({ search: this.search.value });
    this.#category.onchange = () => adjust({ category: this.#category.value });
    this.#auth.onchange = () => adjust({ auth: this.#auth.value, more: '', step: '' });
    this.search.onkeydown = (event) => {
      const first = this.#list.querySelector('a');
      if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      first?.focus();
      if (event.key === 'Enter') first?.click();
    };
    this.#list.onkeydown = (event) => (event.key === 'ArrowRight' && !event.altKey ? onward() : this.#move(event));
  }

  /** `selected` has the keys of what is drawn. */
  show(state: State, selected: Record<Catalogue['field'], string | undefined>): void {
    const catalogues = [...this.#tabs.keys()];
    const implied = catalogues.find(({ field }) => state[field] !== '');
    const catalogue = catalogues.find(({ field }) => field === state.list) ?? implied ?? at(catalogues, 0);
    const listed = JSON.stringify([catalogue.field, state.category, state.auth, state.search]);
    const key = selected[catalogue.field];
    const isOutOfList = key !== undefined && key !== this.#selected && ![...this.#links.values()].includes(key);
    const isNew = listed !== this.#listed || isOutOfList;
    if (isNew) this.#fillList(catalogue, state, key);
    this.#listed = listed;
    this.#selected = key;
    for (const [link, rowKey] of this.#links) link.ariaCurrent = rowKey === key ? 'true' : null;
    const current = this.#list.querySelector<HTMLElement>('[aria-current]');
    current?.scrollIntoView({ block: isNew ? 'center' : 'nearest' });
    this.#takeTabStop(current ?? this.#list.querySelector('a'));
  }

  #fillList(catalogue: Catalogue, { search, category, auth }: State, selected: string | undefined): void {
    for (const [other, tab] of this.#tabs) tab.ariaPressed = String(other === catalogue);
    if (this.search.value !== search) this.search.value = search;
    this.#auth.value = Object.hasOwn(ACCESS_CHOICES, auth) ? auth : '';
    const groups = groupBy(matching(catalogue.rows(this.#auth.value), search), (row) => row.category);
    const headings = Object.entries(catalogue.headings).filter(([name]) => groups.has(name) || name === category);
    const options = headings.map(([name, heading]) =>
      option(name, `${heading} (${grouped(groups.get(name)?.length ?? 0)})`),
    );
    fill(this.#category, option('', 'All categories'), ...options);
    const chosen = Object.hasOwn(catalogue.headings, category) ? category : '';
    this.#category.value = chosen;
    this.#links.clear();
    const sections = headings.flatMap(([name, heading]) => {
      const rows = groups.get(name);
      if (!rows || (chosen !== '' && name !== chosen)) return [];
      const count = Math.max(
        chosen ? FURTHER_ROWS : FIRST_ROWS,
        rows.findIndex(({ key }) => key === selected) + FIRST_ROWS / 2,
      );
      const title = element('h2', {}, heading, span('count', grouped(rows.length)), span('unit', catalogue.unit));
      return box('', title, ...this.#rows(catalogue, rows, count));
    });
    fill(
      this.#list,
      ...(sections.length > 0
        ? sections
        : [element('p', { className: 'muted' }, catalogue.size > 0 ? 'Nothing matches.' : 'There are none.')]),
    );
    this.#list.scrollTop = 0;
  }

  #rows(catalogue: Catalogue, rows: Row[], count: number): HTMLElement[] {
    const links = rows.slice(0, count).map(({ key, label, note }) => {
      const link = selectionLink(
        { [catalogue.field]: key, search: this.search.value, category: this.#category.value },
        span('title', label),
        span('note', note),
      );
      this.#links.set(Object.assign(link, { className: catalogue.field, title: label, tabIndex: -1 }), key);
      return link;
    });
    if (rows.length <= count) return links;
    const showRest = (): void => {
      const further = this.#rows(catalogue, rows.slice(count), FURTHER_ROWS);
      more.replaceWith(...further);
      this.#takeTabStop(further[0])?.focus();
    };
    const more = button(`${grouped(rows.length - count)} more`, showRest, { className: 'plain', tabIndex: -1 });
    return [...links, more];
  }

  /** The list is one stop for Tab, and the arrow keys move within it. */
  #takeTabStop(stop: HTMLElement | null | undefined): HTMLElement | undefined {
    for (const other of this.#list.querySelectorAll<HTMLElement>('[tabindex="0"]')) other.tabIndex = -1;
    return stop ? Object.assign(stop, { tabIndex: 0 }) : undefined;
  }

  #move(event: KeyboardEvent): void {
    const stops = [...this.#list.querySelectorAll<HTMLElement>('a, button')];
    const here = stops.indexOf(event.target as HTMLElement);
    const moves: Record<string, number> = { ArrowUp: here - 1, ArrowDown: here + 1, Home: 0, End: stops.length - 1 };
    const position = moves[event.key];
    if (position === undefined) return;
    event.preventDefault();
    if (position < 0) this.search.focus();
    else this.#takeTabStop(stops[position] ?? stops[here])?.focus();
  }
}

function tabOf({ field, name, size }: Catalogue): HTMLElement {
  const tab = button(name, () => adjust({ list: field, category: '' }));
  tab.append(span('count', grouped(size)));
  return tab;
}

function matching(rows: Row[], search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = rows.filter((row) => hasAll(`${row.label} ${row.words}`));
  return [...found.filter((row) => hasAll(row.label)), ...found.filter((row) => !hasAll(row.label))];
}
