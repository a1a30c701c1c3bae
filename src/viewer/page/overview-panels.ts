// The lists of the overview.
import { distinct, groupBy } from '../../model/collections.ts';
import { counted, grouped } from '../../model/plain-text.ts';
import { isOpenWrite } from './access.ts';
import { type Atlas, type Entry, isDirect, isDoubtful, type Pathway, type Target } from './atlas.ts';
import { changeItems } from './banner.ts';
import { baseName, sentenceOf } from './change-words.ts';
import { box, type Child, element, selectionLink, span } from './dom.ts';
import { type Fact, facts, someOf, type Value } from './facts.ts';
import { groupOf } from './groups.ts';
import type { Preferences } from './preferences.ts';
import { nearestFirst } from './selection.ts';
import { entryLink, marked, tag } from './tags.ts';
import { OUTCOME_NAMES, OUTCOME_ORDER } from './terms.ts';

const FIRST_NAMES = 3;
const FIRST_ROUTES = 5;

export function panel(title: string, aside: Child, ...content: Child[]): HTMLElement {
  const heading = box('heading', element('h3', {}, title), aside);
  return element('section', { className: 'panel', ariaLabel: title }, heading, ...content);
}

export function changesPanel({ notes: { diff }, changed }: Atlas, preferences: Preferences): Child {
  if (!diff) return false;
  const entries = changed.map((entry) => () => row(entryLink(entry), span('tags', ...changeItems(entry))));
  const others = diff.changes.flatMap((change) => {
    if ('entry' in change) return [];
    const [kind, text] = sentenceOf(change);
    const tone = change.kind === 'not_judged' || change.kind === 'request_unrouted' ? 'exposed' : 'changed';
    return () => span('', tag(tone, kind), ` ${text} `, preferences.link(change.symbol, 'name'));
  });
  return panel(
    `Changes against ${baseName(diff.base)}`,
    changed.length > 0 && selectionLink({ group: 'changed' }, `Draw ${counted(changed.length, 'changed entry point')}`),
    diff.changes.length === 0 && note('No change to entry points, outcomes, authentication or contracts.'),
    list(entries),
    list(others),
    list(diff.warnings.map((warning) => span('', tag('exposed', 'warning'), ` ${warning}`))),
  );
}

export function tablesPanel(atlas: Atlas): HTMLElement {
  const readers = groupBy(
    atlas.entries.flatMap(({ reads }) => reads),
    (name) => name,
  );
  const tables = targetsOf(atlas, 'data_mutation').filter((it) => it.outcomes.length > 0 || readers.has(it.label));
  const rows = tables.map((table) => () => {
    const writers = [...groupBy(nearestFirst(table.pathways), ({ entry }) => entry)];
    const links = writers.map(([{ key, label }, own]) =>
      marked(selectionLink({ entry: key, target: table.key }, label), own),
    );
    const name = selectionLink({ target: table.key }, table.label);
    const reads = readers.get(table.label)?.length ?? 0;
    return row(
      span('names', span('name', name), reads > 0 && span('muted small', `read by ${grouped(reads)}`)),
      span(
        'names',
        ...(links.length > 0 ? firstLinks(links, 2, { target: table.key }) : [span('muted', 'No writer was found')]),
      ),
    );
  });
  const content = tables.length > 0 ? list(rows) : note('No table was found.');
  return panel('Tables and who writes them', span('count', grouped(tables.length)), content);
}

export function touchesPanel(atlas: Atlas): Child {
  const rows = OUTCOME_ORDER.filter((it) => !['data_mutation', 'http_response', 'ui_state_change'].includes(it))
    .map((category): Fact => [
      OUTCOME_NAMES[category].heading,
      targetsOf(atlas, category).flatMap(({ key, label, pathways }) =>
        pathways.length > 0 ? () => marked(selectionLink({ target: key }, label), pathways) : [],
      ),
    ])
    .filter(([, links]) => links.length > 0);
  return rows.length > 0 && panel('What else it touches', false, facts(...rows));
}

export function openWritesPanel({ entries, pathways }: Atlas): Child {
  if (!entries.some(({ evidence }) => evidence)) return false;
  const isSure = (own: Pathway[]): boolean => own.some((it) => it.stranger === 'yes' && !isDoubtful(it));
  const routes = [...groupBy(pathways.filter(isOpenWrite), ({ entry }) => entry)];
  routes.sort(([, a], [, b]) => Number(isSure(b)) - Number(isSure(a)));
  const rows = routes.map(([route, own]) => () => {
    const targets = distinct(
      (isSure(own) ? own.filter((it) => isSure([it])) : own).map(({ outcome }) => outcome.target),
    );
    const links = targets.map(({ key, label }) => selectionLink({ entry: route.key, target: key }, label));
    const verb = isSure(own) ? 'writes' : 'may write';
    const before = route.authentication === 'required' && span('muted', 'before its check');
    return span(
      'stack',
      entryLink(route),
      span('names small', span('muted', verb), ...firstLinks(links, FIRST_NAMES, { entry: route.key }), before),
    );
  });
  return panel(
    'Open routes that write',
    routes.length > 0 && selectionLink({ group: 'open-writes' }, `Draw ${counted(routes.length, 'route')}`),
    routes.length > 0 ? list(rows, FIRST_ROUTES) : note('No write was found that a stranger reaches.'),
  );
}

export function sightPanel(atlas: Atlas, preferences: Preferences): HTMLElement {
  const hosts = atlas.notes.outOfSight.map(
    (it) => () => span('', preferences.link(it), ` ${it.reason}. `, span('muted', it.fix)),
  );
  const groupLink = (key: string, noun: string): Value[] => {
    const count = groupOf(atlas, key)?.entries.length ?? 0;
    return count > 0 ? [selectionLink({ group: key }, counted(count, noun))] : [];
  };
  const packages = [
    ...groupBy(
      atlas.entries.flatMap(({ unmodelled }: Entry) => unmodelled),
      (name) => name,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(
      ([name]) =>
        () =>
          selectionLink({ group: `package:${name}` }, name),
    );
  const rows: Fact[] = [
    ['Login unknown', groupLink('unknown', 'route')],
    ['Unresolved calls', groupLink('unresolved', 'entry point')],
    ['Packages without rules', packages],
  ];
  const isClear = hosts.length === 0 && rows.every(([, values]) => values.length === 0);
  return panel(
    'Out of sight',
    false,
    note(
      isClear
        ? 'Nothing was found. That is no proof that the map is whole.'
        : 'The application may do more here than the map shows.',
    ),
    list(hosts),
    facts(...rows),
  );
}

/** Those that the most entry points surely reach by their own code come first. */
function targetsOf({ targets }: Atlas, category: Target['category']): Target[] {
  const weightOf = ({ pathways }: Target): number => distinct(pathways.filter(isDirect), ({ entry }) => entry).length;
  const weighed = [...targets.values()]
    .filter((it) => it.category === category)
    .map((it) => [it, weightOf(it)] as const);
  return weighed.sort(([a, x], [b, y]) => y - x || a.label.localeCompare(b.label, 'en')).map(([target]) => target);
}

function firstLinks(links: Child[], count: number, rest: Parameters<typeof selectionLink>[0]): Child[] {
  if (links.length <= count + 1) return links;
  const more = selectionLink(rest, `and ${grouped(links.length - count)} more`);
  return [...links.slice(0, count), Object.assign(more, { className: 'muted' })];
}

function list(rows: Value[], count?: number): Child {
  return rows.length > 0 && box('list', ...someOf(rows, count));
}

function row(...cells: Child[]): HTMLElement {
  return box('row', ...cells);
}

function note(text: string): HTMLElement {
  return element('p', { className: 'muted' }, text);
}
