// Says what a search found in a given number of characters: the best lines, and counts for the rest.
import { compareText, groupBy } from '../../model/collections.ts';
import { counted } from '../../model/plain-text.ts';
import type { FileRole, FoldedHits, TermHit, TermLine, TermReport, TermSearch } from '../../model/terms.ts';
import { codeSpan, listSome, oneLine } from '../text.ts';
import { isMinor } from './group.ts';

/** Whether the rest of the answer prints this line. */
type IsShown = (file: string, line: number) => boolean;

/** A file's matching lines. */
interface Count {
  path: string;
  area: string;
  role: FileRole;
  lines: number;
}

const MOST_HITS = 25;
const LINES_PER_HIT = 3;
/** Where nothing else holds a term, this many tests or locale files give their line. */
const MINOR_HITS = 2;
const MOST_PLACES = 3;
const LONGEST_TERM = 60;
/** A hit this far below the best is an import, or a passing mention of a common word. */
const LEAST_SCORE = 0.1;
const ROLE_NAMES: Record<FileRole, string> = {
  code: 'code',
  text: 'other files',
  test: 'tests',
  locale: 'locale files',
  generated: 'generated files',
};

/** The lines that are not shown, as many as `formatTermReport` can print in `chars`. */
export function reportTerms(search: TermSearch, isShown: IsShown, chars: number): TermReport {
  const rest = search.hits.map((hit) => withoutShown(hit, isShown)).filter(({ lines }) => lines.length > 0);
  const wanted = worthListing(rest, search);
  const counts = countByFile(rest);
  const withFirst = (count: number, linesEach: number, places = MOST_PLACES): TermReport => {
    const hits = wanted.slice(0, count).map((hit) => ({ ...hit, lines: hit.lines.slice(0, linesEach) }));
    return { absent: search.absent, unsearched: search.unsearched, hits, folded: fold(counts, hits, places) };
  };
  const fits = (report: TermReport): boolean => formatTermReport(report).length <= chars;
  const full = withFirst(wanted.length, LINES_PER_HIT);
  if (fits(full)) return full;
  let [most, tooMany] = [-1, wanted.length + 1];
  while (tooMany - most > 1) {
    const count = (most + tooMany) >> 1;
    if (fits(withFirst(count, 1))) most = count;
    else tooMany = count;
  }
  if (most >= 0) return withFirst(most, 1);
  const least = withFirst(0, 0, 0);
  if (!fits(least)) least.absent = least.absent.map(({ term }) => ({ term, nearest: [] }));
  while (least.absent.length > 1 && !fits(least)) least.absent = least.absent.slice(0, -1);
  return least;
}

function withoutShown(hit: TermHit, isShown: IsShown): TermHit {
  const isLeft = ({ line }: TermLine): boolean => !isShown(hit.file, line);
  return hit.lines.every(isLeft) ? hit : { ...hit, lines: hit.lines.filter(isLeft) };
}

function countByFile(hits: TermHit[]): Map<string, Count> {
  const counts = new Map<string, Count>();
  for (const { file: path, role, lines } of hits) {
    const count = counts.get(path);
    if (count) count.lines += lines.length;
    else counts.set(path, { path, area: areaOf(path), role, lines: lines.length });
  }
  return counts;
}

function worthListing(hits: TermHit[], search: TermSearch): TermHit[] {
  const onlyMinor = search.found
    .filter(({ term }) => !search.hits.some(({ role, terms }) => !isMinor(role) && terms.includes(term)))
    .flatMap(({ term }) => sourceLanguageFirst(hits.filter(({ terms }) => terms.includes(term))).slice(0, MINOR_HITS));
  const main = hits.filter(({ role, score }) => !isMinor(role) && score >= LEAST_SCORE).slice(0, MOST_HITS);
  return [...new Set([...onlyMinor, ...main])].slice(0, MOST_HITS);
}

function sourceLanguageFirst(hits: TermHit[]): TermHit[] {
  const isEnglish = ({ role, file }: TermHit): number => Number(role === 'locale' && /\ben(?:[-_]US)?\b/i.test(file));
  return hits.toSorted((a, b) => isEnglish(b) - isEnglish(a));
}

/** Counts the lines that `listed` leaves. */
function fold(counts: Map<string, Count>, listed: TermHit[], places: number): FoldedHits[] {
  const taken = countByFile(listed);
  const left = Array.from(counts.values(), (count) => {
    const lines = taken.get(count.path)?.lines;
    return lines === undefined ? count : { ...count, lines: count.lines - lines };
  });
  return (Object.keys(ROLE_NAMES) as FileRole[]).flatMap((role) => {
    const byFile = left.filter((each) => each.role === role && each.lines > 0);
    if (byFile.length === 0) return [];
    const lines = byFile.reduce((sum, file) => sum + file.lines, 0);
    const where = totals(byFile, byFile.length <= MOST_PLACES * 2 ? 'path' : 'area');
    const isDerived = role === 'locale' || role === 'generated';
    return [{ role, lines, files: byFile.length, where: where.slice(0, isDerived ? Math.min(1, places) : places) }];
  });
}

/** The first two folders of a path. */
function areaOf(path: string): string {
  return /^(?:[^/]+\/){1,2}/.exec(path)?.[0] ?? path;
}

function totals(counts: Count[], by: 'path' | 'area'): FoldedHits['where'] {
  const sums = new Map<string, number>();
  for (const count of counts) sums.set(count[by], (sums.get(count[by]) ?? 0) + count.lines);
  return [...sums]
    .map(([path, lines]) => ({ path, lines }))
    .sort((a, b) => b.lines - a.lines || compareText(a.path, b.path));
}

/** Markdown with no heading. Empty if there is nothing to say. */
export function formatTermReport(report: TermReport): string {
  return [...formatAbsent(report.absent), ...formatTermLines(report)].join('\n');
}

export function formatTermLines({ hits, folded, unsearched }: TermReport): string[] {
  const byFile = groupBy(hits, (hit) => hit.file);
  return [
    ...[...byFile].flatMap(([file, own]) => [codeSpan(file), ...formatLines(own)]),
    ...(folded.length > 0 ? [`More matching lines: ${folded.map(formatFolded).join('; ')}.`] : []),
    ...(unsearched.length > 0 ? [`Not searched: ${listSome(unsearched.map(codeSpan), 2)}.`] : []),
  ];
}

export function formatAbsent(absent: TermReport['absent']): string[] {
  const parts = absent.map(({ term, nearest }) => {
    const near = nearest.length > 0 ? ` (nearest: ${nearest.map(codeSpan).join(', ')})` : '';
    return codeSpan(oneLine(term, LONGEST_TERM)) + near;
  });
  return parts.length > 0 ? [`Absent from the project: ${parts.join('; ')}.`] : [];
}

function formatLines(hits: TermHit[]): string[] {
  const rows = hits.flatMap(({ symbol, lines }) =>
    lines
      .toSorted((a, b) => a.line - b.line)
      .map(({ line, text }, index) => {
        const isNamed =
          symbol &&
          symbol.kind !== 'module' &&
          index === 0 &&
          !(line === symbol.startLine && text.includes(symbol.name));
        return { line, row: `- ${line} ${codeSpan(text)}${isNamed ? ` in ${codeSpan(symbol.name)}` : ''}` };
      }),
  );
  return rows.sort((a, b) => a.line - b.line).map(({ row }) => row);
}

function formatFolded({ role, lines, files, where }: FoldedHits): string {
  const places = where.map((place) => codeSpan(place.path) + (place.lines === lines ? '' : ` ${place.lines}`));
  const isAll = where.reduce((sum, place) => sum + place.lines, 0) === lines;
  const detail = isAll ? places.join(', ') : [counted(files, 'file'), ...places].join(', ');
  return `${lines} in ${ROLE_NAMES[role]} (${detail})`;
}
