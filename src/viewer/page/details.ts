// The panel under the drawing: what is known about one box, or about the selection.
import { distinct, groupBy } from '../../model/collections.ts';
import type { Place } from '../../model/outcome-graph.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import { areaOf } from './areas.ts';
import {
  type Atlas,
  type Entry,
  type Finding,
  type Fn,
  isDoubtful,
  type Pathway,
  type Step,
  type Target,
} from './atlas.ts';
import { changeFacts } from './change-words.ts';
import type { Box } from './diagram.ts';
import { box, type Child, element, fill, selectionLink, span } from './dom.ts';
import { type Fact, facts } from './facts.ts';
import type { Group } from './groups.ts';
import type { Preferences } from './preferences.ts';
import { requestersOf, routesOf } from './requests.ts';
import { nearestFirst, type Selection } from './selection.ts';
import { entryLink, isRemoved, marked, verdictTag } from './tags.ts';
import { ENTRY_NAMES, EVIDENCE_NAMES, OUTCOME_NAMES, REACH_NAMES } from './terms.ts';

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
    fill(this.element, ...content);
    this.element.scrollTop = 0;
  }

  #ofSelection(selection: Selection): Child[] {
    const { finding, entry, target, group } = selection;
    if (group) return this.#group(group);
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

  #group({ entries }: Group): Child[] {
    const names = [...groupBy(entries, ({ category }) => category)];
    return [
      facts(...names.map(([category, some]): Fact => [ENTRY_NAMES[category], some.map((it) => () => entryLink(it))])),
    ];
  }

  #evidence({ evidence = [] }: Entry): Fact[] {
    return evidence.map((it) => [EVIDENCE_NAMES[it.kind], [this.#preferences.link(it), it.text]]);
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
    const changes = changeFacts(entry, this.#preferences);
    if (isRemoved(entry)) return [this.#heading(entry.label, entry, ...actions), facts(...changes)];
    const area = areaOf(this.#atlas, entry);
    return [
      this.#heading(entry.label, entry, entry.evidence && verdictTag(entry.authentication, 'full'), ...actions),
      facts(...changes, ...this.#evidence(entry), ...byReach(lasting, ({ outcome }) => outcome.label), [
        'Requested by',
        requestersOf(this.#atlas, entry).map((it) => () => entryLink(it)),
      ]),
      this.#contract(entry.handler),
      facts(
        [
          'Handler',
          [element('span', {}, `${entry.handler.name} `, this.#preferences.link(this.#placeOf(entry.handler)))],
        ],
        ['Trigger', [entry.trigger]],
        ['Area', area ? [selectionLink({ group: area.key }, area.label)] : []],
        ['Middleware', entry.middleware],
        ['Reads', entry.reads.map(table)],
        ['Unmodelled packages', entry.unmodelled],
        ['Unresolved calls', entry.unresolved > 0 ? [grouped(entry.unresolved)] : []],
      ),
    ];
  }

  #target(target: Target, selection: Selection): Child[] {
    const { entry } = selection;
    const isOwn = (pathway: Pathway): boolean => !entry || pathway.entry === entry;
    const pathways = target.pathways.filter(isOwn);
    const lost = target.pathwaysOfDiff.filter((pathway) => isOwn(pathway) && pathway.change === 'lost');
    const outcomes = entry ? distinct(pathways.map(({ outcome }) => outcome)) : target.outcomes;
    const isTable = target.category === 'data_mutation';
    const readers = isTable ? this.#atlas.entries.filter(({ reads }) => reads.includes(target.label)) : [];
    const writers = [...groupBy(nearestFirst(target.pathways), (pathway) => pathway.entry)];
    const actions = [
      entry &&
        pathways.length > 0 &&
        !selection.target &&
        selectionLink({ entry: entry.key, target: target.key }, `${counted(pathways.length, 'pathway')} from here`),
      (selection.target !== target || entry) &&
        selectionLink({ target: target.key }, isTable ? 'Who writes it' : 'Who reaches it'),
    ];
    const sites = outcomes.map(
      (outcome) => () => box('site', `${outcome.label} in ${outcome.fn.name} `, this.#preferences.link(outcome)),
    );
    return [
      this.#heading(target.label, undefined, span('muted', OUTCOME_NAMES[target.category].heading), ...actions),
      facts(
        [
          isTable ? 'Written by' : 'Reached by',
          writers.map(
            ([{ key, label }, own]) =>
              () =>
                marked(selectionLink({ entry: key, target: target.key }, label), own),
          ),
        ],
        ['Lost', lost.map((it) => `${it.outcome.label} by ${it.entry.label}`)],
        ...byReach(pathways, (pathway) => pathway.entry.label),
        [
          'Read by',
          readers.map(
            ({ key, label }) =>
              () =>
                selectionLink({ entry: key }, label),
          ),
        ],
        ['Where', sites],
      ),
    ];
  }

  #fanOut({ event, fn, line, branches }: Step): Child[] {
    const note = span('muted', `Sent by ${fn.name} to ${counted(branches, 'listener')}`);
    return [this.#heading(event, { file: fn.file, line }, note), this.#contract(fn)];
  }

  #request({ event, fn, line, verdict }: Step): Child[] {
    const routes = routesOf(this.#atlas, event);
    const links = routes.map(({ key, file, line: at }) => selectionLink({ entry: key }, `${file}:${at}`));
    return [
      this.#heading(
        event,
        { file: fn.file, line },
        verdictTag(verdict, 'full'),
        span('muted', `Requested by ${fn.name}`),
      ),
      facts(['Route', links], ...routes.flatMap((route) => this.#evidence(route))),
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
    const why =
      fn.position < 0
        ? 'It is on no pathway now, so the map lacks its contract.'
        : 'This is not a function, so it has no contract.';
    if (!contract) return element('p', { className: 'muted' }, why);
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
  return Object.entries(REACH_NAMES).map(([reach, heading]) => {
    const named = [
      ...groupBy(
        pathways.filter(({ stranger }) => stranger === reach),
        nameOf,
      ),
    ];
    named.sort(([, a], [, b]) => Number(a.every(isDoubtful)) - Number(b.every(isDoubtful)));
    return [
      heading,
      named.map(
        ([name, own]) =>
          () =>
            marked(name, own),
      ),
    ];
  });
}
