// Draws a diagram as buttons over SVG arrows, and moves about in it.
import { isDoubtful, type Pathway } from './atlas.ts';
import { type Box, columnsOf, type Subject } from './diagram.ts';
import { box as div, button, type Child, element, fill, span } from './dom.ts';
import { labelsOf } from './labels.ts';
import { type Arrow, type Layout, layOut } from './layout.ts';
import { changeTags, entryChangeTags, isRemoved, verdictTag } from './tags.ts';

const SVG = 'http://www.w3.org/2000/svg';
/** With this many pixels for each column, boxes can be wider. */
const ROOMY_COLUMN = 225;
const SCROLL_BAR = 18;
const ZOOM = { least: 0.25, readable: 0.66, most: 2, step: 1.25 };

export class Canvas {
  readonly #sheet = div('sheet');
  /** Holds the outcomes, and sticks to the right edge while a wide drawing is scrolled. */
  readonly #ends = div('ends');
  readonly #viewport = element('div', { className: 'viewport', role: 'group', ariaLabel: 'Pathways' }, this.#sheet);
  readonly element = div('canvas', this.#viewport);
  readonly zoomButtons = this.#zoomButtons();
  readonly #onChoose: (box: Box) => void;
  #buttons = new Map<Box, HTMLElement>();
  #lines: { pathways: Pathway[]; line: SVGElement }[] = [];
  #layout: Layout | undefined;
  #picked: Box | undefined;
  #zoom = 1;

  constructor(onChoose: (box: Box) => void) {
    this.#onChoose = onChoose;
    panByDragging(this.#viewport);
    this.#viewport.onscroll = () => this.#markPinned();
  }

  /** `anchor` is the id of the box to keep in sight. */
  draw(boxes: Box[], anchor: string): void {
    const hadFocus = this.#sheet.contains(document.activeElement);
    this.element.hidden = this.zoomButtons.hidden = boxes.length === 0;
    this.#buttons = new Map(boxes.map((box) => [box, this.#button(box)]));
    this.#lines = [];
    fill(this.#sheet, ...this.#buttons.values());
    if (boxes.length === 0) return;
    this.#setZoom(1);
    this.#sheet.classList.toggle(
      'roomy',
      (Math.max(...columnsOf(boxes).values()) + 1) * ROOMY_COLUMN <= this.#viewport.offsetWidth,
    );
    const sizes = Array.from(
      this.#buttons,
      ([box, { offsetWidth, offsetHeight }]) => [box, { width: offsetWidth + 1, height: offsetHeight }] as const,
    );
    this.#place((this.#layout = layOut(new Map(sizes), this.#viewport.offsetWidth)));
    // A drawing that must be scrolled anyway is fitted only across, so that both its ends are in sight.
    const across = Math.min(1, (this.#viewport.offsetWidth - SCROLL_BAR) / this.#layout.width);
    this.#setZoom(this.#fittingZoom() >= ZOOM.readable ? this.#fittingZoom() : Math.max(ZOOM.readable, across));
    const anchored = boxes.find((box) => holds(box, anchor));
    const start = this.#buttons.get(anchored ?? (boxes[0] as Box));
    if (!start) return;
    start.tabIndex = 0;
    this.#viewport.scrollTo(0, 0);
    start.scrollIntoView(anchored ? { block: 'center', inline: 'center' } : { block: 'nearest' });
    if (!anchored) this.#viewport.scrollLeft = 0;
    this.#markPinned();
    if (hadFocus) start.focus({ preventScroll: true });
  }

  /** Whether all the rows are in view at a size that can be read. */
  fitsDown(): boolean {
    const { scrollHeight, clientHeight } = this.#viewport;
    return scrollHeight <= clientHeight + SCROLL_BAR / 2;
  }

  pick(picked: Box | undefined): void {
    this.#picked = picked;
    for (const [box, made] of this.#buttons) made.ariaCurrent = box === picked ? 'true' : null;
    this.#highlight(picked);
    if (picked) this.#buttons.get(picked)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  focus(): void {
    this.#sheet.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }

  #button(box: Box): HTMLElement {
    const [title, note] = labelsOf(box);
    const { subject } = box;
    const [verdict, tags] = [verdictOf(subject), tagsOf(subject)];
    const spoken = [title, verdict?.title, note, ...tags.map(({ textContent }) => textContent)].filter(Boolean);
    return element(
      'button',
      {
        type: 'button',
        className: `box ${subject.kind} ${toneOf(subject)} ${isGone(box) ? 'gone' : ''}`,
        title: `${title}\n${note}`,
        ariaLabel: spoken.join(', '),
        tabIndex: -1,
        onclick: () => this.#onChoose(box),
        onpointerenter: () => this.#highlight(box),
        onpointerleave: () => this.#highlight(this.#picked),
        onfocus: () => this.#takeTabStop(box),
        onblur: () => this.#highlight(this.#picked),
        onkeydown: (event) => this.#move(box, event),
      },
      span('title', ...(subject.kind === 'entry' || subject.kind === 'request' ? breakable(title) : [title])),
      span('note', verdict, note),
      tags.length > 0 && span('tags', ...tags),
    );
  }

  #place({ width, height, frames, arrows }: Layout): void {
    const pixels = (length: number): string => `${length}px`;
    const ends = [...frames].filter(([{ subject }]) => isOutcome(subject));
    const endsLeft = Math.min(width, ...ends.map(([, { left }]) => left));
    fill(this.#ends, ...ends.map(([box]) => this.#buttons.get(box)));
    this.#ends.style.width = pixels(width - endsLeft);
    this.#sheet.append(this.#ends);
    for (const [box, frame] of frames) {
      const style = {
        left: pixels(frame.left - (isOutcome(box.subject) ? endsLeft : 0)),
        top: pixels(frame.y - frame.height / 2),
        width: pixels(frame.width),
        maxWidth: 'none',
      };
      Object.assign(this.#buttons.get(box)?.style ?? {}, style);
    }
    Object.assign(this.#sheet.style, { width: pixels(width), height: pixels(height) });
    this.#lines = arrows.map(lineOf);
    const svg = document.createElementNS(SVG, 'svg');
    svg.ariaHidden = 'true';
    svg.append(...this.#lines.map(({ line }) => line));
    this.#sheet.prepend(svg);
  }

  /** Marks the pathways through a box. Where that is all of them, there is nothing to tell apart. */
  #highlight(chosen: Box | undefined): void {
    const isOn = (pathways: Iterable<Pathway>): boolean =>
      [...pathways].some((pathway) => chosen?.pathways.has(pathway));
    const tellsApart =
      this.#lines.some(({ pathways }) => pathways.length > 0 && !isOn(pathways)) && Boolean(chosen?.pathways.size);
    this.#sheet.classList.toggle('highlighting', tellsApart);
    for (const [box, made] of this.#buttons) made.classList.toggle('on', isOn(box.pathways));
    for (const { pathways, line } of this.#lines) line.classList.toggle('on', isOn(pathways));
  }

  /** The drawing is one stop for Tab, and the arrow keys move within it. */
  #takeTabStop(focused: Box): void {
    for (const [box, made] of this.#buttons) made.tabIndex = box === focused ? 0 : -1;
    if (this.#buttons.get(focused)?.matches(':focus-visible')) this.#highlight(focused);
  }

  #move(from: Box, event: KeyboardEvent): void {
    const frames = this.#layout?.frames;
    const here = frames?.get(from);
    if (!frames || !here || event.altKey || event.metaKey) return;
    const drop = (box: Box): number => (frames.get(box)?.y ?? 0) - here.y;
    const column = [...frames.keys()].filter((box) => frames.get(box)?.column === here.column);
    const choices: Record<string, Box[]> = {
      ArrowLeft: [...from.previous],
      ArrowRight: [...from.next],
      ArrowUp: column.filter((box) => drop(box) < 0),
      ArrowDown: column.filter((box) => drop(box) > 0),
    };
    const candidates = choices[event.key];
    if (!candidates) return;
    event.preventDefault();
    const [nearest] = candidates.sort((a, b) => Math.abs(drop(a)) - Math.abs(drop(b)));
    if (nearest) this.#buttons.get(nearest)?.focus();
  }

  #fittingZoom(): number {
    const { width = 1, height = 1 } = this.#layout ?? {};
    return Math.min(1, (this.#viewport.offsetWidth - 2) / width, (this.#viewport.offsetHeight - 2) / height);
  }

  #setZoom(zoom: number): void {
    this.#zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, zoom));
    this.#sheet.style.zoom = String(this.#zoom);
    this.#markPinned();
  }

  #markPinned(): void {
    const { scrollLeft, clientWidth, scrollWidth, style } = this.#viewport;
    this.#ends.classList.toggle('pinned', scrollLeft + clientWidth < scrollWidth - 2);
    style.scrollPaddingRight = `${this.#ends.getBoundingClientRect().width + SCROLL_BAR}px`;
  }

  #zoomButtons(): HTMLElement {
    return div(
      'zoom',
      button('−', () => this.#setZoom(this.#zoom / ZOOM.step), { ariaLabel: 'Zoom out' }),
      button('Fit', () => this.#setZoom(this.#fittingZoom())),
      button('+', () => this.#setZoom(this.#zoom * ZOOM.step), { ariaLabel: 'Zoom in' }),
    );
  }
}

/** Lets a long title wrap before a slash or a capital. */
function breakable(text: string): Child[] {
  return text
    .split(/(?=\/)|(?<=[a-z]{4})(?=[A-Z])/)
    .flatMap((part, position) => [position > 0 && element('wbr'), part]);
}

function isOutcome(subject: Subject): boolean {
  return subject.kind === 'target' || (subject.kind === 'more' && subject.of === 'target');
}

function verdictOf(subject: Subject): HTMLElement | undefined {
  if (subject.kind === 'request') return verdictTag(subject.step.verdict, 'short');
  return subject.kind === 'entry' && subject.entry.evidence
    ? verdictTag(subject.entry.authentication, 'short')
    : undefined;
}

function tagsOf(subject: Subject): HTMLElement[] {
  if (subject.kind === 'entry') return [...entryChangeTags(subject.entry), ...changeTags(subject.ending)];
  return subject.kind === 'target' ? changeTags(subject.ending) : [];
}

/** Only the base has it. */
function isGone({ subject, pathways }: Box): boolean {
  if (subject.kind === 'entry') return isRemoved(subject.entry);
  const all = subject.kind === 'target' ? subject.ending : [...pathways];
  return all.length > 0 && all.every(({ change }) => change === 'lost');
}

function toneOf(subject: Subject): string {
  if (subject.kind === 'target') return subject.target.category;
  return subject.kind === 'fold' && subject.boxes.some((box) => box.subject.kind === 'fan-out') ? 'with-fan-out' : '';
}

function holds({ id, subject }: Box, wanted: string): boolean {
  return id === wanted || (subject.kind === 'fold' && subject.boxes.some((box) => box.id === wanted));
}

function lineOf({ from, to, path }: Arrow): { pathways: Pathway[]; line: SVGElement } {
  const pathways = [...from.pathways].filter((pathway) => to.pathways.has(pathway));
  const line = document.createElementNS(SVG, 'path');
  line.setAttribute('d', path);
  line.classList.toggle('heard', from.subject.kind === 'fan-out');
  line.classList.toggle('remainder', pathways.length === 0);
  line.classList.toggle('doubtful', pathways.length > 0 && pathways.every(isDoubtful));
  const change = pathways[0]?.change;
  if (change && pathways.every((pathway) => pathway.change === change)) line.classList.add(change);
  return { pathways, line };
}

function panByDragging(viewport: HTMLElement): void {
  viewport.addEventListener('pointermove', (event) => {
    if (event.pointerType === 'mouse' && event.buttons === 1) viewport.scrollBy(-event.movementX, -event.movementY);
  });
}
