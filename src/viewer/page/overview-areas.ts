// The top of the overview: the application in figures, and its areas.
import { groupBy } from '../../model/collections.ts';
import { counted, grouped, someOf as someNames } from '../../model/plain-text.ts';
import { admitsEntry } from './access.ts';
import { type Area, areasOf } from './areas.ts';
import type { Atlas, Entry } from './atlas.ts';
import { box, type Child, element, selectionLink, span } from './dom.ts';
import { someOf } from './facts.ts';
import { panel } from './overview-panels.ts';
import { tag } from './tags.ts';
import { ENTRY_NOUNS, ENTRY_ORDER } from './terms.ts';

const FIRST_AREAS = 8;
const KINDS = { routes: 'Routes, by prefix', folder: 'Other entry points, by folder' };

export function summary({ entries, pathways }: Atlas): HTMLElement {
  const figures = byCategory(entries).map(([category, { length }]) => {
    const noun = `${ENTRY_NOUNS[category]}${length === 1 ? '' : 's'}`;
    return selectionLink({ group: `category:${category}`, category }, element('strong', {}, grouped(length)), ` ${noun}`);
  });
  const whole = `${counted(entries.length, 'entry point')} and ${counted(pathways.length, 'pathway')}`;
  return box(
    'top',
    box(
      'heading',
      element('h2', {}, 'Overview'),
      entries.length > 0 ? selectionLink({ group: 'all' }, `Draw all ${whole}`) : span('muted', 'No entry points were found.'),
    ),
    box('figures', ...figures),
  );
}

export function areasPanel(atlas: Atlas): Child {
  const areas = areasOf(atlas);
  const parts = Object.entries(KINDS).flatMap(([kind, heading]) => {
    const cards = areas.filter((area) => area.kind === kind).map((area) => () => cardOf(area));
    return cards.length === 0 ? [] : [element('h4', {}, heading), box('cards', ...someOf(cards, FIRST_AREAS))];
  });
  return areas.length > 0 && panel('Areas', span('count', grouped(areas.length)), ...parts);
}

function cardOf({ key, label, prefix, entries }: Area): HTMLElement {
  const counts = byCategory(entries).map(([category, { length }]) => counted(length, ENTRY_NOUNS[category]));
  const open = entries.filter((entry) => admitsEntry('open', entry)).length;
  const tables = tablesOf(entries);
  const link = selectionLink(
    { group: key },
    span('first', span('title', label), open > 0 && tag('none', `${grouped(open)} open`)),
    span('note prefix', prefix),
    span('counts', counts.join(', ')),
    span('note', tables.length > 0 ? `writes ${someNames(tables, 2)}` : 'no sure write of its own'),
  );
  return Object.assign(link, { className: 'card', title: prefix });
}

/** What its own code surely writes, the most often written first. */
function tablesOf(entries: Entry[]): string[] {
  const writes = entries
    .flatMap(({ pathways }) => pathways)
    .filter(({ marks, outcome }) => marks === 0 && outcome.target.category === 'data_mutation');
  const byTable = [...groupBy(writes, ({ outcome }) => outcome.target.label)];
  return byTable.sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
}

function byCategory(entries: Entry[]): [Entry['category'], Entry[]][] {
  const groups = [...groupBy(entries, ({ category }) => category)];
  return groups.sort(([a], [b]) => ENTRY_ORDER.indexOf(a) - ENTRY_ORDER.indexOf(b));
}
