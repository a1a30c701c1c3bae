// The main part of the page: a selection's heading, drawing and details.
import { admitsPathway } from './access.ts';
import type { Atlas } from './atlas.ts';
import { Canvas } from './canvas.ts';
import { Details } from './details.ts';
import { type Box, buildDiagram } from './diagram.ts';
import { element } from './dom.ts';
import { addRemainder, foldDiagram } from './fold.ts';
import type { Preferences } from './preferences.ts';
import { categoryOf, choose, select, type Selection } from './selection.ts';
import { adjust, currentState, type State } from './state.ts';
import { moreOf, Toolbar } from './toolbar.ts';

export class Stage {
  readonly canvas = new Canvas((box) => this.#choose(box));
  readonly element: HTMLElement;
  readonly #atlas: Atlas;
  readonly #toolbar = new Toolbar(this.canvas.zoomButtons);
  readonly #details: Details;
  #selection: Selection = { pathways: [] };
  #boxes: Box[] = [];
  #drawn = '';
  #unfolded = '';

  constructor(atlas: Atlas, preferences: Preferences) {
    this.#atlas = atlas;
    this.#details = new Details(atlas, preferences);
    this.element = element('main', {}, this.#toolbar.element, this.canvas.element, this.#details.element);
  }

  show(state: State): Selection {
    const drawn = JSON.stringify([
      state.entry,
      state.target,
      state.finding,
      state.only,
      state.more,
      state.open,
      state.auth,
    ]);
    const isNew = drawn !== this.#drawn;
    this.#drawn = drawn;
    if (isNew) this.#build(state);
    const picked = this.#boxes.find(({ id }) => id === state.step);
    const hadFocus = this.#details.element.contains(document.activeElement);
    // The details come first, as the drawing is fitted to the room that they leave.
    this.#details.show(this.#selection, picked);
    if (isNew) this.canvas.draw(this.#boxes, this.#unfolded || state.step);
    this.#unfolded = '';
    this.canvas.pick(picked);
    if (hadFocus) this.canvas.focus();
    return this.#selection;
  }

  #build(state: State): void {
    const selected = select(this.#atlas, state);
    // An entry point that was picked is drawn whatever its verdict, and so is a finding.
    const auth = selected.finding || (selected.entry && state.auth !== 'stranger') ? '' : state.auth;
    const selection = { ...selected, pathways: selected.pathways.filter((pathway) => admitsPathway(auth, pathway)) };
    const pathways = selection.pathways.filter(
      (pathway) => state.only === '' || categoryOf(selection, pathway) === state.only,
    );
    const shown = choose(this.#atlas, selection, pathways, moreOf(state));
    const whole = buildDiagram(this.#atlas, selection, shown.pathways);
    const side = selection.entry ? 'next' : 'previous';
    const boxes = state.open === 'all' ? whole : foldDiagram(whole, side, new Set(state.open.split('.')));
    const hasFolds = boxes.some(({ subject }) => subject.kind === 'fold');
    this.#selection = selection;
    this.#boxes = addRemainder(boxes, side, shown.hiddenRows);
    this.#toolbar.show(selection, state, { drawn: shown.pathways, total: pathways.length, hasFolds });
  }

  #choose({ id, subject }: Box): void {
    const state = currentState();
    if (subject.kind === 'more') {
      this.#unfolded = id;
      adjust({ more: String(moreOf(state) + 1) });
    } else if (subject.kind === 'fold') {
      this.#unfolded = subject.boxes[0]?.id ?? '';
      adjust({ open: [state.open, id].filter(Boolean).join('.') });
    } else adjust({ step: state.step === id ? '' : id });
  }
}
