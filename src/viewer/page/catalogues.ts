// What the sidebar can list.
import { distinct } from '../../model/collections.ts';
import { grouped } from '../../model/plain-text.ts';
import { admitsEntry, admitsPathway } from './access.ts';
import type { Atlas } from './atlas.ts';
import { fileName } from './labels.ts';
import { ENTRY_NAMES, FINDING_NAMES, OUTCOME_NAMES, OUTCOME_ORDER } from './terms.ts';

export interface Row {
  key: string;
  category: string;
  label: string;
  note: string;
  /** Searched, besides the label. */
  words: string;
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

function entryRows({ entries }: Atlas, auth: string): Row[] {
  const admitted = entries.filter((entry) => admitsEntry(auth, entry));
  return admitted.map(({ key, category, label, handler, file, pathways }) => ({
    key,
    category,
    label,
    note: grouped(distinct(pathways.flatMap((it) => (admitsPathway(auth, it) ? it.outcome.target : []))).length),
    words: `${handler.name} ${file}`,
  }));
}

function targetRows({ targets }: Atlas, auth: string): Row[] {
  const rows = [...targets.values()].flatMap(({ key, category, label, outcomes, pathways }) => {
    const entries = distinct(pathways.flatMap((it) => (admitsPathway(auth, it) ? it.entry : [])));
    const words = distinct(outcomes.map((outcome) => outcome.label)).join(' ');
    return auth !== '' && entries.length === 0 ? [] : { key, category, label, note: grouped(entries.length), words };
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
