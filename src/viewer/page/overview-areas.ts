// The top of the overview: the application in figures, and its areas.
import { groupBy } from '../../model/collections.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import { admitsEntry } from './access.ts';
import { type Area, areasOf } from './areas.ts';
import { type Atlas, type Entry, isDirect, isDoubtful, type Pathway } from './atlas.ts';
import { box, type Child, element, selectionLink, span } from './dom.ts';
import { someOf } from './facts.ts';
import { isSmall } from './groups.ts';
import { panel } from './overview-panels.ts';
import { tag } from './tags.ts';
import { ENTRY_NOUNS, ENTRY_ORDER } from './terms.ts';

const FIRST_AREAS = 6;
const KINDS = { routes: 'Routes, by prefix', folder: 'Other entry points, by folder' };

export function summary({ entries, pathways }: Atlas): HTMLElement {
  const figures = byCategory(entries).map(([category, { length }]) => {
    const noun = `${ENTRY_NOUNS[category]}${length === 1 ? '' : 's'}`;
    return selectionLink(
      { group: `category:${category}`, category },
      element('strong', {}, grouped(length)),
      ` ${noun}`,
    );
  });
  const whole = `${counted(entries.length, 'entry point')} and ${counted(pathways.length, 'pathway')}`;
  return box(
    'top',
    box(
      'heading',
      element('h2', {}, 'Overview'),
      span('muted', entries.length > 0 ? whole : 'No entry points were found'),
      entries.length > 0 && isSmall({ entries, pathways }) && selectionLink({ group: 'all' }, 'Draw them all'),
    ),
    box('figures', ...figures),
  );
}

export function areasPanel(atlas: Atlas): Child {
  const areas = areasOf(atlas);
  const parts = Object.entries(KINDS).flatMap(([kind, heading]) => {
    const cards = areas.filter((area) => area.kind === kind).map((area) => () => cardOf(area));
    return cards.length === 0
      ? []
      : box('kind', element('h4', {}, heading), box('cards', ...someOf(cards, FIRST_AREAS)));
  });
  return areas.length > 0 && panel('Areas', span('count', grouped(areas.length)), box('kinds', ...parts));
}

function cardOf({ key, label, folder, entries }: Area): HTMLElement {
  const counts = byCategory(entries)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([category, { length }]) => counted(length, ENTRY_NOUNS[category]));
  const open = entries.filter((entry) => admitsEntry('open', entry)).length;
  const tables = tablesOf(entries);
  const link = selectionLink(
    { group: key },
    span('first', span('title', label), open > 0 && tag('none', `${grouped(open)} open`)),
    span('counts', counts.join(', ')),
    tables.length > 0 && span('note', `writes ${tables.join(', ')}`),
  );
  return Object.assign(link, { className: 'card', title: folder });
}

/** What it surely writes, and first what its own code writes most. */
function tablesOf(entries: Entry[]): string[] {
  const writes = entries
    .flatMap(({ pathways }) => pathways)
    .filter((pathway) => !isDoubtful(pathway) && pathway.outcome.target.category === 'data_mutation');
  const weightOf = (own: Pathway[]): number =>
    own.reduce((sum, it) => sum + (isDirect(it) ? 100 : 1) / it.stepCount ** 2, 0);
  const weighed = Array.from(
    groupBy(writes, ({ outcome }) => outcome.target.label),
    ([name, own]) => [name, weightOf(own)] as const,
  );
  return weighed.sort(([, a], [, b]) => b - a).map(([name]) => name);
}

function byCategory(entries: Entry[]): [Entry['category'], Entry[]][] {
  const groups = [...groupBy(entries, ({ category }) => category)];
  return groups.sort(([a], [b]) => ENTRY_ORDER.indexOf(a) - ENTRY_ORDER.indexOf(b));
}
