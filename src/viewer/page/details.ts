// The panel under the drawing: what is known about one box, or about the selection.
import { distinct } from '../../model/collections.ts';
import type { Place } from '../../model/outcome-graph.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import type { Atlas, Entry, Finding, Fn, Pathway, Step, Target } from './atlas.ts';
import type { Box } from './diagram.ts';
import { box, button, type Child, element, fill, selectionLink, span } from './dom.ts';
import type { Preferences } from './preferences.ts';
import { nearestFirst, type Selection } from './selection.ts';
import { EVIDENCE_NAMES, OUTCOME_NAMES, REACH_NAMES } from './terms.ts';

const LISTED_AT_FIRST = 8;
type Fact = [name: string, values: Child[]];

const DO_SOURCES = new Map([
  ['doc', 'from its doc comment'],
  ['static', 'from its calls and effects'],
]);

export class Details {
  readonly element = element('section', { className: 'details', ariaLabel: 'Details' });
  readonly #atlas: Atlas;
  readonly #preferences: Preferences;

  constructor(atlas: Atlas, preferences: Preferences) {
    this.#atlas = atlas;
    this.#preferences = preferences;
  }

  show(selection: Selection, picked: Box | undefined): void {
    const content = (picked && this.#ofBox(selection, picked)) ?? this.#ofSelection(selection);
    this.element.classList.toggle('empty', content.length === 0);
    fill(
      this.element,
      ...(content.length > 0
        ? content
        : ['Pick a box for its IN, DO and OUT, or something in the list for its pathways.']),
    );
    this.element.scrollTop = 0;
  }

  #ofSelection(selection: Selection): Child[] {
    const { finding, entry, target } = selection;
    if (finding) return this.#finding(finding);
    if (target) return this.#target(target, selection);
    return entry ? this.#entry(entry, selection) : [];
  }

  #ofBox(selection: Selection, { subject }: Box): Child[] | undefined {
    switch (subject.kind) {
      case 'entry':
        return this.#entry(subject.entry, selection);
      case 'target':
        return this.#target(subject.target, selection);
      case 'function':
        return [this.#heading(subject.fn.name, this.#placeOf(subject.fn)), this.#contract(subject.fn)];
      case 'fan-out':
        return this.#fanOut(subject.step);
      case 'request':
        return this.#request(subject.step);
      default:
        return undefined;
    }
  }

  #entry(entry: Entry, selection: Selection): Child[] {
    const { target } = selection;
    const actions = [
      target &&
        !selection.entry &&
        selectionLink({ entry: entry.key, target: target.key }, `Its pathways to ${target.label}`),
      (selection.entry !== entry || target) && selectionLink({ entry: entry.key }, 'All its outcomes'),
    ];
    const table = (name: string): Child =>
      this.#atlas.targets.has(`data_mutation:${name}`)
        ? selectionLink({ target: `data_mutation:${name}` }, name)
        : name;
    const lasting = entry.pathways.filter(({ outcome }) => outcome.target.category !== 'http_response');
    return [
      this.#heading(entry.label, entry, ...actions),
      entry.evidence &&
        facts(
          ['Authentication', [entry.authentication]],
          ...entry.evidence.map((it): Fact => [EVIDENCE_NAMES[it.kind], [this.#preferences.link(it), it.text]]),
          ...byReach(lasting, ({ outcome }) => outcome.label),
        ),
      this.#contract(entry.handler),
      facts(
        [
          'Handler',
          [element('span', {}, `${entry.handler.name} `, this.#preferences.link(this.#placeOf(entry.handler)))],
        ],
        ['Trigger', [entry.trigger]],
        ['Middleware', entry.middleware],
        ['Reads', entry.reads.map(table)],
        ['Unmodelled packages', entry.unmodelled],
        ['Unresolved calls', entry.unresolved > 0 ? [grouped(entry.unresolved)] : []],
      ),
    ];
  }

  #target(target: Target, selection: Selection): Child[] {
    const { entry } = selection;
    const pathways = target.pathways.filter((pathway) => !entry || pathway.entry === entry);
    const outcomes = entry ? distinct(pathways.map(({ outcome }) => outcome)) : target.outcomes;
    const isTable = target.category === 'data_mutation';
    const readers = isTable ? this.#atlas.entries.filter(({ reads }) => reads.includes(target.label)) : [];
    const writers = distinct(nearestFirst(this.#atlas, target.pathways).map((pathway) => pathway.entry));
    const actions = [
      entry &&
        !selection.target &&
        selectionLink({ entry: entry.key, target: target.key }, `${counted(pathways.length, 'pathway')} from here`),
      (selection.target !== target || entry) &&
        selectionLink({ target: target.key }, isTable ? 'Who writes it' : 'Who reaches it'),
    ];
    const sites = outcomes.map((outcome) =>
      box('site', `${outcome.label} in ${outcome.fn.name} `, this.#preferences.link(outcome)),
    );
    return [
      this.#heading(target.label, undefined, span('muted', OUTCOME_NAMES[target.category].heading), ...actions),
      facts(
        [
          isTable ? 'Written by' : 'Reached by',
          writers.map(({ key, label }) => selectionLink({ entry: key, target: target.key }, label)),
        ],
        ...byReach(pathways, (pathway) => pathway.entry.label),
        ['Read by', readers.map(({ key, label }) => selectionLink({ entry: key }, label))],
        ['Where', sites],
      ),
    ];
  }

  #fanOut({ event, fn, line, branches }: Step): Child[] {
    const note = span('muted', `Sent by ${fn.name} to ${counted(branches, 'listener')}`);
    return [this.#heading(event, { file: fn.file, line }, note), this.#contract(fn)];
  }

  #request({ event, fn, line, verdict }: Step): Child[] {
    const routes = this.#atlas.entries.filter(({ label }) => label === event);
    return [
      this.#heading(event, { file: fn.file, line }, span('muted', `Requested by ${fn.name}`)),
      facts(
        ['Authentication', [verdict]],
        ['Route', routes.map(({ key, file, line: at }) => selectionLink({ entry: key }, `${file}:${at}`))],
      ),
    ];
  }

  #finding(finding: Finding): Child[] {
    return [
      this.#heading(finding.fn.name, finding, finding.answered && span('muted', 'Answered')),
      element('p', {}, finding.observation),
      finding.advice !== '' && element('p', {}, finding.advice),
      this.#contract(finding.fn),
    ];
  }

  #placeOf(fn: Fn): Place {
    return { file: fn.file, line: this.#atlas.contractOf(fn)?.line ?? 1 };
  }

  #heading(title: string, place: Place | undefined, ...rest: Child[]): HTMLElement {
    return box('heading', element('h3', {}, title), place && this.#preferences.link(place), ...rest);
  }

  #contract(fn: Fn): HTMLElement {
    const contract = this.#atlas.contractOf(fn);
    if (!contract) return element('p', { className: 'muted' }, 'This is not a function, so it has no contract.');
    const part = (name: string, ...content: Child[]): HTMLElement =>
      element('div', {}, element('dt', {}, name), element('dd', {}, ...content));
    const code = (text: string): HTMLElement => element('code', {}, text);
    const source = DO_SOURCES.get(contract.doSource) ?? `written by ${contract.doSource}`;
    return element(
      'dl',
      { className: 'contract' },
      part('IN', ...(contract.in.length > 0 ? contract.in.map(code) : [span('muted', 'nothing')])),
      part('DO', box('', contract.do), box('muted source', source)),
      part('OUT', code(contract.out), contract.throws.length > 0 && code(`throws ${contract.throws.join(', ')}`)),
    );
  }
}

function byReach(pathways: Pathway[], nameOf: (pathway: Pathway) => string): Fact[] {
  return Object.entries(REACH_NAMES).map(([reach, name]) => [
    name,
    distinct(pathways.filter(({ stranger }) => stranger === reach).map(nameOf)),
  ]);
}

function facts(...rows: Fact[]): HTMLElement {
  const cells = rows
    .filter(([, values]) => values.length > 0)
    .flatMap(([name, values]) => [element('dt', {}, name), someOf(values)]);
  return element('dl', { className: 'facts' }, ...cells);
}

function someOf(values: Child[]): HTMLElement {
  const items = values.map((value) => box('item', value));
  const rest = items.slice(LISTED_AT_FIRST);
  const list = element('dd', {}, ...items.slice(0, LISTED_AT_FIRST));
  const showRest = (): void => {
    list.lastElementChild?.replaceWith(...rest);
    rest[0]?.querySelector('a')?.focus();
  };
  if (rest.length > 0) list.append(button(`and ${grouped(rest.length)} more`, showRest, { className: 'plain' }));
  return list;
}
