// Small labels for a verdict, a doubt or a change. Each says in words what its colour says.
import { distinct, groupBy } from '../../model/collections.ts';
import { AUTHENTICATIONS } from '../../model/behaviour.ts';
import { type Entry, type EntryChange, isDoubtful, type Pathway, type PathwayChange } from './atlas.ts';
import { type Child, element, selectionLink, span } from './dom.ts';
import { whereabouts } from './labels.ts';
import { VERDICT_NAMES } from './terms.ts';

export const CHANGE_SIGNS: Record<PathwayChange, string> = { gained: '+', lost: '−', exposed: '!' };

export function tag(tone: string, text: string, title = ''): HTMLElement {
  return element('span', { className: `tag ${tone}`, title }, text);
}

export function verdictTag(verdict: string, length: 'full' | 'short'): HTMLElement {
  const known = AUTHENTICATIONS.find((it) => it === verdict) ?? 'unknown';
  return tag(known, VERDICT_NAMES[known][length], VERDICT_NAMES[known].full);
}

/** Adds a tag if none of the pathways is sure. */
export function marked(content: Child, pathways: Pathway[]): Child {
  if (pathways.length === 0 || !pathways.every(isDoubtful)) return content;
  return span('', content, ' ', tag('doubtful', 'uncertain', 'Every pathway crosses a guessed or very wide call'));
}

/** With its verdict if it takes requests, and its place if it is a UI event. */
export function entryLink(entry: Entry): HTMLElement {
  const link = selectionLink({ entry: entry.key }, entry.label);
  if (entry.category === 'ui_event') return span('', link, ' ', span('muted small', whereabouts(entry)));
  return span('', link, ' ', entry.evidence && verdictTag(entry.authentication, 'short'));
}

export function isRemoved({ changes }: Entry): boolean {
  return changes.some(({ kind }) => kind === 'entry_removed');
}

/** What happened to the entry point itself, as opposed to its outcomes. */
export function entryChangeTags({ changes }: Entry): HTMLElement[] {
  return changes.flatMap((change) => entryChangeTag(change) ?? []);
}

/** Such as `+ gained INSERT`, for the pathways that end in one box. */
export function changeTags(pathways: Pathway[]): HTMLElement[] {
  return [...groupBy(pathways, ({ change }) => change)].flatMap(([change, own]) => {
    if (!change) return [];
    const operations = own.length < pathways.length ? distinct(own.map(({ outcome }) => outcome.operation)) : [];
    return tag(change, `${CHANGE_SIGNS[change]} ${change} ${operations.join(', ')}`.trim());
  });
}

/** Such as `+ 2 gained`. A new or removed entry point needs none. */
export function changeCounts(entry: Entry): HTMLElement[] {
  if (entry.changes.some((change) => 'outcomes' in change)) return [];
  return Array.from(changedOutcomes(entry), ([change, own]) =>
    tag(change, `${CHANGE_SIGNS[change]} ${own.length} ${change}`),
  );
}

/** One pathway for each outcome that changed, by how it did. */
export function changedOutcomes({ pathways, pathwaysOfDiff }: Entry): Map<PathwayChange, Pathway[]> {
  const all = [...pathways, ...pathwaysOfDiff];
  const of = (how: PathwayChange): Pathway[] =>
    distinct(
      all.filter(({ change }) => change === how),
      ({ outcome }) => `${outcome.target.key}\n${outcome.operation}`,
    );
  const kinds = (['exposed', 'gained', 'lost'] as const).map((how) => [how, of(how)] as const);
  return new Map(kinds.filter(([, own]) => own.length > 0));
}

function entryChangeTag(change: EntryChange): HTMLElement | undefined {
  if (change.kind === 'entry_added') return tag('gained', '+ new');
  if (change.kind === 'entry_removed') return tag('lost', '− removed');
  if (change.kind === 'middleware_changed') return tag('changed', '~ middleware');
  if (!('before' in change)) return undefined;
  const [before, now] = [change.before, change.entry.authentication].map((it) => VERDICT_NAMES[it].short);
  const isDropped = change.kind === 'authentication_dropped';
  // The verdict stays `required` where a crash has taken the place of a check, or the reverse.
  const text = before === now ? (isDropped ? 'check → crash' : 'crash → check') : `${before} → ${now}`;
  return isDropped
    ? tag('exposed', `! ${text}`, 'Authentication dropped')
    : tag('changed', `~ ${text}`, 'Authentication added');
}
