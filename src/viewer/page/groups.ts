// Sets of entry points that are drawn together. The address names one by its key.
import { distinct } from '../../model/collections.ts';
import { isOpenWrite } from './access.ts';
import { areasOf } from './areas.ts';
import type { Atlas, Entry, Pathway } from './atlas.ts';
import { requestersOf, routesOf } from './requests.ts';
import { ENTRY_NAMES, ENTRY_ORDER } from './terms.ts';

const DRAWN_WHOLE = { entries: 14, connections: 40, pathways: 160 };

export interface Group {
  label: string;
  entries: Entry[];
  pathways: Pathway[];
}

/** Nothing for a key that names no entry point. */
export function groupOf(atlas: Atlas, key: string): Group | undefined {
  const group = anyGroupOf(atlas, key);
  return group && group.entries.length > 0 ? group : undefined;
}

export function isSmall({ entries, pathways }: Omit<Group, 'label'>): boolean {
  return (
    entries.length <= DRAWN_WHOLE.entries &&
    pathways.length <= DRAWN_WHOLE.pathways &&
    distinct(pathways, ({ entry, outcome }) => `${entry.key}\n${outcome.target.key}`).length <= DRAWN_WHOLE.connections
  );
}

function anyGroupOf(atlas: Atlas, key: string): Group | undefined {
  const [kind, ...rest] = key.split(':');
  const name = rest.join(':');
  const where = (label: string, test: (entry: Entry) => boolean): Group => whole(label, atlas.entries.filter(test));
  switch (kind) {
    case 'all':
      return whole('The whole project', atlas.entries);
    case 'category': {
      const category = ENTRY_ORDER.find((it) => it === name);
      return category && where(ENTRY_NAMES[category], (entry) => entry.category === category);
    }
    case 'package':
      return where(`Entry points that call ${name}`, ({ unmodelled }) => unmodelled.includes(name));
    case 'unresolved':
      return where('Entry points with unresolved calls', ({ unresolved }) => unresolved > 0);
    case 'unknown':
      return where(
        'Routes whose login is unknown',
        (it) => it.evidence !== undefined && it.authentication === 'unknown',
      );
    case 'open-writes':
      return ofPathways('Open routes that write', atlas.pathways.filter(isOpenWrite));
    case 'requests': {
      const senders = routesOf(atlas, name)
        .slice(0, 1)
        .flatMap((route) => requestersOf(atlas, route));
      const through = senders.flatMap(({ pathways }) => pathways).filter((it) => it.request?.event === name);
      return ofPathways(`What requests ${name}`, through);
    }
    case 'changed':
      return { label: 'What changed', entries: atlas.changed, pathways: atlas.changed.flatMap(changedPathways) };
    default: {
      const area = areasOf(atlas).find((it) => it.key === key);
      return area && whole(area.label, area.entries);
    }
  }
}

function whole(label: string, entries: Entry[]): Group {
  return { label, entries, pathways: entries.flatMap((entry) => [...entry.pathways, ...entry.pathwaysOfDiff]) };
}

function ofPathways(label: string, pathways: Pathway[]): Group {
  return { label, entries: distinct(pathways.map(({ entry }) => entry)), pathways };
}

/** Where only its verdict or middleware changed, all that it does is at stake. */
function changedPathways({ pathways, pathwaysOfDiff }: Entry): Pathway[] {
  const changed = [...pathways, ...pathwaysOfDiff].filter(({ change }) => change);
  return changed.length > 0 ? changed : pathways;
}
