// The main part of the page: the overview, or a selection's heading, drawing and details.
import { admitsPathway } from './access.ts';
import type { Atlas } from './atlas.ts';
import { bannerOf } from './banner.ts';
import { Canvas } from './canvas.ts';
import { Details } from './details.ts';
import { type Box, buildDiagram } from './diagram.ts';
import { box, element } from './dom.ts';
import { addRemainder, COLUMN_LIMITS, foldDiagram } from './fold.ts';
import { estimatedWidth } from './labels.ts';
import { Overview } from './overview.ts';
import type { Preferences } from './preferences.ts';
import { categoryOf, choose, namesSomething, ROW_LIMITS, select, type Selection, type Shown } from './selection.ts';
import { currentState, go, type State } from './state.ts';
import { moreOf, Toolbar } from './toolbar.ts';

/** A drawing is folded until it fits at this zoom. */
const COMFORTABLE_ZOOM = 0.76;

export class Stage {
  readonly element: HTMLElement;
  readonly #atlas: Atlas;
  readonly #preferences: Preferences;
  readonly #canvas = new Canvas((chosen) => this.#choose(chosen));
  readonly #toolbar = new Toolbar(this.#canvas.zoomButtons);
  readonly #details: Details;
  readonly #overview: Overview;
  readonly #map: HTMLElement;
  #selection: Selection | undefined;
  #boxes: Box[] = [];
  #drawn = '';
  #unfolded = '';

  constructor(atlas: Atlas, preferences: Preferences) {
    this.#atlas = atlas;
    this.#preferences = preferences;
    this.#details = new Details(atlas, preferences);
    this.#overview = new Overview(atlas, preferences);
    this.#map = box('map', this.#toolbar.element, this.#canvas.element, this.#details.element);
    this.element = element('main', {}, this.#overview.element, this.#map);
    addEventListener('resize', () => this.#redraw());
  }

  /** Gives nothing while the overview is on show. */
  show(state: State): Selection | undefined {
    const { entry, target, finding, group, only, more, open, auth } = state;
    const drawn = JSON.stringify([entry, target, finding, group, only, more, open, auth]);
    const isNew = drawn !== this.#drawn;
    const hadFocus = this.element.contains(document.activeElement);
    this.#drawn = drawn;
    if (isNew) this.#selection = this.#select(state);
    const selection = this.#selection;
    this.#map.hidden = !selection;
    if (selection) {
      this.#overview.hide();
      this.#showMap(selection, state, isNew);
    } else this.#overview.show(namesSomething(state));
    const { activeElement } = document;
    if (hadFocus && !(this.element.contains(activeElement) && activeElement?.checkVisibility())) this.focus();
    return selection;
  }

  focus(): void {
    if (this.#selection) this.#canvas.focus();
    else this.#overview.focus();
  }

  /** After the reader has chosen another editor or folder. */
  renewLinks(): void {
    this.#overview.forget();
    this.#redraw();
  }

  #redraw(): void {
    this.#drawn = '';
    this.show(currentState());
  }

  #select(state: State): Selection | undefined {
    const selected = select(this.#atlas, state);
    if (!selected) return undefined;
    // An entry point that was picked is drawn whatever its verdict, and so is a finding.
    const auth = selected.finding || (selected.entry && state.auth !== 'stranger') ? '' : state.auth;
    return { ...selected, pathways: selected.pathways.filter((pathway) => admitsPathway(auth, pathway)) };
  }

  #showMap(selection: Selection, state: State, isNew: boolean): void {
    if (isNew) this.#drawToFit(selection, state);
    const picked = this.#boxes.find(({ id }) => id === state.step);
    this.#details.show(selection, picked);
    this.#unfolded = '';
    this.#canvas.pick(picked);
  }

  /** The rows are chosen as if no fold were open, or opening one would take some away. */
  #drawToFit(selection: Selection, state: State): void {
    const opened = [...state.open.split('.'), state.step].filter(Boolean);
    const fits = (rows: number): boolean => {
      this.#draw(selection, state, rows, []);
      return moreOf(state) > 0 || this.#canvas.fitsDown();
    };
    const rows = ROW_LIMITS.find(fits) ?? Math.min(...ROW_LIMITS);
    if (opened.length > 0) this.#draw(selection, state, rows, opened);
  }

  #draw(selection: Selection, state: State, rows: number, opened: string[]): void {
    const pathways = selection.pathways.filter(
      (pathway) => state.only === '' || categoryOf(selection, pathway) === state.only,
    );
    const shown = choose(selection, pathways, rows, moreOf(state));
    const boxes = this.#folded(selection, shown, opened);
    const hasFolds = boxes.some(({ subject }) => subject.kind === 'fold');
    this.#boxes = addRemainder(boxes, selection.entry ? 'next' : 'previous', shown.hiddenRows);
    const banner = bannerOf(this.#atlas, selection, this.#preferences);
    // The toolbar comes first, as the drawing is fitted to the room that it leaves.
    this.#toolbar.show(selection, state, { drawn: shown.pathways, total: pathways.length, hasFolds }, banner);
    this.#canvas.draw(this.#boxes, this.#unfolded || state.step);
  }

  /** The limit is chosen as if no fold were open, or opening one would close another. */
  #folded(selection: Selection, shown: Shown, opened: string[]): Box[] {
    const whole = (): Box[] => buildDiagram(this.#atlas, selection, shown);
    if (opened.includes('all')) return whole();
    const side = selection.entry ? 'next' : 'previous';
    const fold = (limit: number, ids: string[]): Box[] =>
      foldDiagram(whole(), selection.group ? undefined : side, limit, new Set(ids));
    const fits = (limit: number): boolean =>
      estimatedWidth(fold(limit, [])) * COMFORTABLE_ZOOM <= this.element.offsetWidth;
    return fold(COLUMN_LIMITS.find(fits) ?? Math.min(...COLUMN_LIMITS), opened);
  }

  #choose({ id, subject }: Box): void {
    const state = currentState();
    if (subject.kind === 'more') {
      this.#unfolded = id;
      go({ more: String(moreOf(state) + 1) });
    } else if (subject.kind === 'fold') {
      this.#unfolded = subject.boxes[0]?.id ?? '';
      go({ open: [state.open, id].filter(Boolean).join('.') });
    } else go({ step: state.step === id ? '' : id });
  }
}
