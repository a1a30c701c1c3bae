// Which rows the sidebar lists for an address, and in what order.
import { groupBy } from '../../model/collections.ts';
import type { Catalogue, Row } from './catalogues.ts';
import { at } from './lists.ts';
import type { State } from './state.ts';

/** How well a row matches a search, the best first. */
const RANK = { label: 0, labelInAnyCase: 1, otherName: 2, inLabel: 3, inWords: 4 };

export type Listed = Row & { field: Catalogue['field']; heading: string; unit: string; rank: number };

interface Section {
  heading: string;
  unit: string;
  rows: Listed[];
}

export interface Listing {
  sections: Section[];
  categories: { name: string; heading: string; size: number }[];
  /** That of the address, if it is among `categories`. */
  category: string;
  /** During a search, how many rows of each catalogue match. */
  matches: Map<Catalogue, number>;
  /** Matches that the tab or the category leaves out. */
  elsewhere: number;
}

/** A search has none until the reader picks one. */
export function openCatalogue(catalogues: Catalogue[], state: State): Catalogue | undefined {
  const picked = catalogues.find(({ field }) => field === state.list);
  if (picked || state.search.trim() !== '') return picked;
  return (
    catalogues.find(({ headings }) => Object.hasOwn(headings, state.category)) ??
    catalogues.find(({ field }) => state[field] !== '') ??
    at(catalogues, 0)
  );
}

export function listingOf(
  catalogues: Catalogue[],
  open: Catalogue | undefined,
  { search, category: asked, auth }: Pick<State, 'search' | 'category' | 'auth'>,
): Listing {
  const query = search.trim().replace(/\s+/g, ' ');
  const listed = open ? [open] : catalogues;
  const found = new Map((query ? catalogues : listed).map((it) => [it, matching(it, auth, query)]));
  const byCategory = groupBy(
    listed.flatMap((it) => found.get(it) ?? []),
    (row) => row.category,
  );
  const categories = listed
    .flatMap(({ headings }) => Object.entries(headings))
    .map(([name, heading]) => ({ name, heading, size: byCategory.get(name)?.length ?? 0 }))
    .filter(({ name, size }) => size > 0 || name === asked);
  const category = categories.some(({ name }) => name === asked) ? asked : '';
  const rows = categories.flatMap(({ name }) => (category && name !== category ? [] : (byCategory.get(name) ?? [])));
  rows.sort((a, b) => a.rank - b.rank);
  const matches = new Map(query ? Array.from(found, ([catalogue, some]) => [catalogue, some.length]) : []);
  const elsewhere = query ? [...matches.values()].reduce((sum, count) => sum + count, 0) - rows.length : 0;
  return { sections: sectionsOf(rows, query !== ''), categories, category, matches, elsewhere };
}

/** Exact matches lead a search, and what the diff changed leads any other list. */
function sectionsOf(rows: Listed[], isSearch: boolean): Section[] {
  const leads = (row: Listed): boolean => (isSearch ? row.rank <= RANK.otherName : row.isChanged === true);
  const leading = rows.filter(leads).map((row) => (isSearch ? { ...row, detail: row.detail ?? row.heading } : row));
  const rest = groupBy(
    rows.filter((row) => !leads(row)),
    (row) => row.category,
  );
  const sections = [
    { heading: isSearch ? 'Exact matches' : 'Changed', unit: '', rows: leading },
    ...Array.from(rest.values(), (some) => ({ heading: at(some, 0).heading, unit: at(some, 0).unit, rows: some })),
  ];
  return sections.filter((section) => section.rows.length > 0);
}

function matching({ field, headings, unit = '', rows }: Catalogue, auth: string, query: string): Listed[] {
  const rankOf = ranker(query);
  return rows(auth).flatMap((row) => {
    const rank = rankOf(row);
    return rank === undefined ? [] : { ...row, field, unit, rank, heading: headings[row.category] ?? '' };
  });
}

function ranker(query: string): (row: Row) => number | undefined {
  if (query === '') return () => RANK.inLabel;
  const lower = query.toLowerCase();
  const parts = lower.split(' ');
  const hasAll = (text: string): boolean => parts.every((part) => text.toLowerCase().includes(part));
  return ({ label, names = [], words }) => {
    if (label === query) return RANK.label;
    if (label.toLowerCase() === lower) return RANK.labelInAnyCase;
    if (names.some((name) => name.toLowerCase() === lower)) return RANK.otherName;
    if (hasAll(label)) return RANK.inLabel;
    return hasAll(`${label} ${words}`) ? RANK.inWords : undefined;
  };
}
