// Which entry point of the base became which entry point of the working tree.
import type { EntryCategory } from '../model/behaviour.ts';
import { isRoute } from '../outcomes/catalogue.ts';
import { withoutParameterNames } from '../outcomes/names.ts';
import { type Identity, Pairing } from './pair-up.ts';
import type { Reach } from './reach.ts';
import type { EntrySnapshot } from './snapshot.ts';
import type { SymbolMatches } from './symbol-matches.ts';
import { lastWord, replaceWords } from './words.ts';

export interface ReachingEntry extends EntrySnapshot {
  reach: Reach;
}

/** Their labels are made of names in the code, which nothing outside it knows. */
const NAMED_BY_CODE: ReadonlySet<EntryCategory> = new Set([
  'ui_event',
  'timer',
  'lifecycle_hook',
  'observable_source',
  'cron_job',
]);

export function matchEntries(
  before: ReachingEntry[],
  after: ReachingEntry[],
  symbols: SymbolMatches,
): Pairing<ReachingEntry> {
  const { pairs, added, removed } = symbols.pairing;
  const codeNames = new Set([...pairs.keys(), ...pairs.values(), ...added, ...removed].map((it) => lastWord(it.name)));

  const label: Identity<ReachingEntry> = ({ entry }) => {
    if (isRoute(entry)) return withoutParameterNames(entry.label);
    return entry.category === 'cron_job' ? `${entry.label} ${entry.trigger}` : entry.label;
  };
  const labelWithoutNames: Identity<ReachingEntry> = (it, isBefore) => {
    const { category, label: text } = it.entry;
    const isAction = isRoute(it.entry) && text.startsWith('ACTION ');
    const isListed = category === 'public_export' && it.isListed;
    if (isAction || isListed || category === 'observable_source') return it.rule;
    if (!NAMED_BY_CODE.has(category) && !text.includes(it.entry.file)) return undefined;
    const placeless = (label(it, isBefore) ?? '').replaceAll(it.entry.file, '');
    return replaceWords(placeless, (word) => (codeNames.has(word) ? '' : word)).replace(/[\s.]+/g, ' ');
  };
  const handler: Identity<ReachingEntry> = (it, isBefore) => (isBefore ? symbols.id(it.handler) : it.handler);
  const file: Identity<ReachingEntry> = ({ entry }, isBefore) => (isBefore ? symbols.file(entry.file) : entry.file);
  const doings: Identity<ReachingEntry> = ({ reach, entry }) =>
    [entry.authentication, ...[...reach.outcomes.keys()].sort()].join();
  const someDoings: Identity<ReachingEntry> = (it, isBefore) =>
    it.reach.outcomes.size > 0 ? doings(it, isBefore) : undefined;
  const outsideLabel: Identity<ReachingEntry> = (it, isBefore) =>
    NAMED_BY_CODE.has(it.entry.category) ? undefined : label(it, isBefore);

  const pairing = new Pairing(before, after);
  for (const parts of [
    [label, handler, doings],
    [label, file, doings],
    [label, handler],
    [labelWithoutNames, handler],
    [labelWithoutNames, file, doings],
    [label, doings],
    [label, file],
    [outsideLabel],
    [labelWithoutNames, someDoings],
  ]) {
    pairing.match((it, isBefore) => {
      const texts = parts.map((part) => part(it, isBefore));
      const category = isRoute(it.entry) ? 'route' : it.entry.category;
      return texts.includes(undefined) ? undefined : [category, ...texts].join('\0');
    });
  }
  return pairing;
}
