import { counted, grouped } from '../../model/plain-text.ts';
import { ACCESS_CHOICES } from './access.ts';
import type { Catalogue } from './catalogues.ts';
import { box, button, element, fill, option, selectionLink, span } from './dom.ts';
import { type Listed, listingOf, openCatalogue } from './listing.ts';
import { currentState, go, goByTyping, type State } from './state.ts';

/** Of each category. More would slow the page and hide the categories below. */
const FIRST_ROWS = 40;
const FURTHER_ROWS = 400;

export class Sidebar {
  /** In a narrow window the list lies over the drawing, and this opens it. */
  readonly opener: HTMLElement;
  readonly #search = element('input', {
    type: 'search',
    placeholder: 'Search everything  ( / )',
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
    this.opener = button('Browse', () => this.#setOpen(!this.element.classList.contains('open')), {
      className: 'opener',
      ariaExpanded: 'false',
    });
    this.#tabs = new Map(catalogues.map((catalogue) => [catalogue, tabOf(catalogue)]));
    const filters = box('filters', this.#search, this.#category, hasRoutes && this.#auth);
    this.element = element('nav', { ariaLabel: 'Contents' }, box('tabs', ...this.#tabs.values()), filters, this.#list);
    this.#search.oninput = () => {
      // A search starts in all the tabs.
      const { search, list } = currentState();
      goByTyping({ search: this.#search.value, list: search === '' ? '' : list });
    };
    this.#category.onchange = () => go({ category: this.#category.value });
    this.#auth.onchange = () => go({ auth: this.#auth.value, more: '', step: '' });
    this.#list.onclick = ({ target }) => {
      if (!(target as Element).closest('a') || !this.opener.checkVisibility()) return;
      this.#setOpen(false);
      onward();
    };
    this.element.onkeydown = (event) => {
      if (event.key !== 'Escape' || !this.opener.checkVisibility()) return;
      event.stopPropagation();
      this.#setOpen(false);
      this.opener.focus();
    };
    addEventListener('pointerdown', ({ target }) => {
      if (target !== this.opener && !this.element.contains(target as Node)) this.#setOpen(false);
    });
    this.#search.onkeydown = (event) => {
      const first = this.#list.querySelector('a');
      if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      first?.focus();
      if (event.key === 'Enter') first?.click();
    };
    this.#list.onkeydown = (event) => (event.key === 'ArrowRight' && !event.altKey ? onward() : this.#move(event));
  }

  startSearch(): void {
    this.#setOpen(true);
    this.#search.select();
  }

  #setOpen(isOpen: boolean): void {
    this.element.classList.toggle('open', isOpen);
    this.opener.ariaExpanded = String(isOpen);
    if (isOpen) this.#search.focus();
  }

  /** `selected` has the keys of what is drawn. */
  show(state: State, selected: Record<Catalogue['field'], string | undefined>): void {
    const catalogue = openCatalogue([...this.#tabs.keys()], state);
    const listed = JSON.stringify([catalogue?.field, state.category, state.auth, state.search]);
    const key = catalogue ? selected[catalogue.field] : (selected.finding ?? selected.entry ?? selected.target);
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

  #fillList(open: Catalogue | undefined, { search, category, auth }: State, selected: string | undefined): void {
    if (this.#search.value !== search) this.#search.value = search;
    this.#auth.value = Object.hasOwn(ACCESS_CHOICES, auth) ? auth : '';
    const listing = listingOf([...this.#tabs.keys()], open, { search, category, auth: this.#auth.value });
    for (const [catalogue, tab] of this.#tabs) {
      tab.ariaPressed = String(catalogue === open);
      fill(tab, catalogue.name, span('count', grouped(listing.matches.get(catalogue) ?? catalogue.size)));
    }
    const options = listing.categories.map(({ name, heading, size }) => option(name, `${heading} (${grouped(size)})`));
    fill(this.#category, option('', 'All categories'), ...options);
    this.#category.value = listing.category;
    this.#links.clear();
    const sections = listing.sections.map(({ heading, unit, rows }) => {
      const count = Math.max(
        listing.category ? FURTHER_ROWS : FIRST_ROWS,
        rows.findIndex(({ key }) => key === selected) + FIRST_ROWS / 2,
      );
      const title = element('h2', {}, heading, span('count', grouped(rows.length)), span('unit', unit));
      return box('', title, ...this.#rows(rows, count));
    });
    const { elsewhere } = listing;
    const widen = (): void => {
      go({ list: '', category: '' });
      this.#search.focus();
    };
    fill(
      this.#list,
      ...sections,
      sections.length === 0 &&
        element('p', { className: 'muted' }, open?.size === 0 ? 'There are none.' : 'Nothing matches.'),
      elsewhere > 0 && button(`${counted(elsewhere, 'match', 'matches')} elsewhere`, widen, { className: 'plain' }),
    );
    this.#list.scrollTop = 0;
  }

  #rows(rows: Listed[], count: number): HTMLElement[] {
    const { search, list } = currentState();
    const kept = { search, list: search === '' ? '' : list, category: this.#category.value };
    const links = rows.slice(0, count).map(({ field, key, label, note, detail, isChanged, tags }) => {
      const marks = tags?.() ?? [];
      const link = selectionLink(
        { ...kept, [field]: key },
        span('title', label),
        span('note', ...(isChanged ? [] : marks), note),
        detail !== undefined && span('note detail', detail),
        isChanged && marks.length > 0 && span('tags detail', ...marks),
      );
      this.#links.set(Object.assign(link, { className: field, title: label, tabIndex: -1 }), key);
      return link;
    });
    if (rows.length <= count) return links;
    const showRest = (): void => {
      const further = this.#rows(rows.slice(count), FURTHER_ROWS);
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
    if (position < 0) this.#search.focus();
    else this.#takeTabStop(stops[position] ?? stops[here])?.focus();
  }
}

/** During a search a tab narrows the matches, and a second press lets go. */
function tabOf({ field, name }: Catalogue): HTMLElement {
  return button(name, () => {
    const { search, list } = currentState();
    go({ list: search !== '' && list === field ? '' : field, category: '' });
  });
}
