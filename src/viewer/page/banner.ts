// What a reader must know of an entry point before the drawing: who may use it, what it requests, and what changed.
import { counted, grouped } from '../../model/plain-text.ts';
import type { Atlas, Entry } from './atlas.ts';
import { doubtedChanges } from './change-words.ts';
import { box, type Child, selectionLink, span } from './dom.ts';
import type { Preferences } from './preferences.ts';
import { requestersOf, requestsOf, routesOf } from './requests.ts';
import type { Selection } from './selection.ts';
import { CHANGE_SIGNS, changedOutcomes, entryChangeTags, entryLink, tag, verdictTag } from './tags.ts';
import { EVIDENCE_NAMES } from './terms.ts';

/** The details have the rest. */
const MOST_ITEMS = 4;

export function bannerOf(atlas: Atlas, { entry }: Selection, preferences: Preferences): HTMLElement[] {
  if (!entry) return [];
  const requests = requestsOf(entry).flatMap(({ event }) => routesOf(atlas, event));
  return [
    entry.evidence && verdictLine(atlas, entry, preferences),
    requests.length > 0 && box('line requests', span('muted', 'Requests'), ...firstOf(requests.map(entryLink))),
    entry.changes.length > 0 && box('line changes', span('muted', 'Changed'), ...changeItems(entry)),
  ].filter((line) => line instanceof HTMLElement);
}

function verdictLine(atlas: Atlas, entry: Entry, preferences: Preferences): HTMLElement {
  const [evidence] = entry.evidence ?? [];
  const senders = requestersOf(atlas, entry).length;
  return box(
    'line verdict',
    verdictTag(entry.authentication, 'full'),
    evidence &&
      span(
        '',
        span('muted', `${EVIDENCE_NAMES[evidence.kind]} `),
        preferences.link(evidence, 'name'),
        `: ${evidence.text}`,
      ),
    senders > 0 &&
      selectionLink({ group: `requests:${entry.label}` }, `Requested by ${counted(senders, 'entry point')}`),
  );
}

export function changeItems(entry: Entry): Child[] {
  const outcomes = [...changedOutcomes(entry)].flatMap(([change, own]) =>
    own.map(({ outcome }) => tag(change, `${CHANGE_SIGNS[change]} ${outcome.label}`, change)),
  );
  const doubted = doubtedChanges(entry).join(', ');
  return [...entryChangeTags(entry), ...firstOf(outcomes), doubted !== '' && tag('doubtful', 'uncertain', doubted)];
}

function firstOf(items: Child[]): Child[] {
  const rest = items.length - MOST_ITEMS;
  return rest > 1 ? [...items.slice(0, MOST_ITEMS), span('muted', `and ${grouped(rest)} more`)] : items;
}
