// What the sidebar can list.
import { distinct } from '../../model/collections.ts';
import { grouped } from '../../model/plain-text.ts';
import { admitsEntry, admitsPathway } from './access.ts';
import type { Atlas, Entry } from './atlas.ts';
import { fileName, whereabouts } from './labels.ts';
import { changeCounts, entryChangeTags, isRemoved, verdictTag } from './tags.ts';
import { ENTRY_NAMES, FINDING_NAMES, OUTCOME_NAMES, OUTCOME_ORDER } from './terms.ts';

export interface Row {
  key: string;
  category: string;
  label: string;
  note: string;
  /** Searched, besides the label. */
  words: string;
  /** What else it is called, for an exact match. */
  names?: string[];
  /** A second line. */
  detail?: string;
  isChanged?: boolean;
  tags?: () => HTMLElement[];
}

export interface Catalogue {
  /** The field of the address that holds a row's key. */
  field: 'entry' | 'target' | 'finding';
  name: string;
  size: number;
  /** What the number in each row's note counts. */
  unit?: string;
  /** Headings by category, in order. */
  headings: Record<string, string>;
  /** `auth` is that of the address. */
  rows: (auth: string) => Row[];
}

export function cataloguesOf(atlas: Atlas): Catalogue[] {
  const outcomeHeadings = Object.fromEntries(
    OUTCOME_ORDER.map((category) => [category, OUTCOME_NAMES[category].heading]),
  );
  return [
    {
      field: 'entry',
      name: 'Entry points',
      unit: 'outcomes',
      size: atlas.entries.length,
      headings: ENTRY_NAMES,
      rows: once((auth) => entryRows(atlas, auth)),
    },
    {
      field: 'target',
      name: 'Outcomes',
      unit: 'entry points',
      size: atlas.targets.size,
      headings: outcomeHeadings,
      rows: once((auth) => targetRows(atlas, auth)),
    },
    {
      field: 'finding',
      name: 'Findings',
      size: atlas.map.findingCount,
      headings: FINDING_NAMES,
      rows: once(() => findingRows(atlas)),
    },
  ];
}

function entryRows({ entries, changed }: Atlas, auth: string): Row[] {
  const admitted = distinct([...changed, ...entries]).filter((entry) => admitsEntry(auth, entry));
  return admitted.map((entry) => {
    const { key, category, label, handler, file, pathways } = entry;
    const reached = distinct(pathways.flatMap((it) => (admitsPathway(auth, it) ? it.outcome.target : [])));
    return {
      key,
      category,
      label,
      note: isRemoved(entry) ? '' : grouped(reached.length),
      words: `${handler.name} ${file}`,
      names: [handler.name, label.replace(/^[A-Z]+ /, '')],
      detail: category === 'ui_event' ? whereabouts(entry) : undefined,
      isChanged: entry.changes.length > 0,
      tags: () => entryTags(entry),
    };
  });
}

/** Most routes need a login, so it is the others that stand out. */
function entryTags(entry: Entry): HTMLElement[] {
  if (entry.changes.length > 0) return [...entryChangeTags(entry), ...changeCounts(entry)];
  return entry.evidence && entry.authentication !== 'required' ? [verdictTag(entry.authentication, 'short')] : [];
}

function targetRows({ targets }: Atlas, auth: string): Row[] {
  const rows = [...targets.values()].flatMap(({ key, category, label, outcomes, pathways, pathwaysOfDiff }) => {
    const entries = distinct(pathways.flatMap((it) => (admitsPathway(auth, it) ? it.entry : [])));
    const words = distinct(outcomes.map((outcome) => outcome.label)).join(' ');
    const note = outcomes.length + pathwaysOfDiff.length > 0 ? grouped(entries.length) : 'only read';
    const isChanged = [...pathways, ...pathwaysOfDiff].some(({ change }) => change);
    return auth !== '' && entries.length === 0 ? [] : { key, category, label, note, words, isChanged };
  });
  return rows.sort((a, b) => a.label.localeCompare(b.label, 'en'));
}

function findingRows({ findings }: Atlas): Row[] {
  return findings.map((finding) => ({
    key: finding.key,
    category: finding.kind,
    label: finding.label,
    note: finding.answered
      ? 'answered'
      : finding.pathway
        ? `to ${finding.pathway.outcome.label}`
        : `${fileName(finding)}:${finding.line}`,
    words: `${finding.fn.name} ${finding.file} ${finding.pathway?.outcome.label ?? ''}`,
  }));
}

function once(make: Catalogue['rows']): Catalogue['rows'] {
  const known = new Map<string, Row[]>();
  return (auth) => {
    const rows = known.get(auth) ?? make(auth);
    known.set(auth, rows);
    return rows;
  };
}
