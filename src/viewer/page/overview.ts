// The first screen: what the application is. Everything on it leads into the map.
import type { Atlas } from './atlas.ts';
import { box, element, fill } from './dom.ts';
import { areasPanel, summary } from './overview-areas.ts';
import { changesPanel, openWritesPanel, sightPanel, tablesPanel, touchesPanel } from './overview-panels.ts';
import type { Preferences } from './preferences.ts';

export class Overview {
  readonly #notice = element('p', { className: 'notice', role: 'alert' });
  readonly #content = box('content');
  readonly element = element(
    'section',
    { className: 'overview', ariaLabel: 'Overview', hidden: true },
    this.#notice,
    this.#content,
  );
  readonly #atlas: Atlas;
  readonly #preferences: Preferences;
  /** Where the reader left off, for Back. */
  #scrollTop = 0;
  #focused: HTMLElement | undefined;

  constructor(atlas: Atlas, preferences: Preferences) {
    this.#atlas = atlas;
    this.#preferences = preferences;
    this.element.addEventListener('focusin', ({ target }) => (this.#focused = target as HTMLElement));
  }

  /** `isFallback`: the address names something that the map lacks. */
  show(isFallback: boolean): void {
    this.#notice.textContent = isFallback ? 'The link names something that is not in this map.' : '';
    if (!this.#content.hasChildNodes()) this.#fill();
    if (!this.element.hidden) return;
    this.element.hidden = false;
    this.element.scrollTop = isFallback ? 0 : this.#scrollTop;
  }

  hide(): void {
    if (!this.element.hidden) this.#scrollTop = this.element.scrollTop;
    this.element.hidden = true;
  }

  focus(): void {
    (this.#focused?.isConnected ? this.#focused : this.element.querySelector('a'))?.focus();
  }

  forget(): void {
    fill(this.#content);
  }

  #fill(): void {
    const [atlas, preferences] = [this.#atlas, this.#preferences];
    fill(
      this.#content,
      summary(atlas),
      changesPanel(atlas, preferences),
      areasPanel(atlas),
      box(
        'columns',
        box('column', tablesPanel(atlas), touchesPanel(atlas)),
        box('column', openWritesPanel(atlas), sightPanel(atlas, preferences)),
      ),
    );
  }
}
