// Gives each matching line to its function, and scores the groups.
import { rarity } from '../../graph/keyword-ranking.ts';
import { lastSegment } from '../../graph/lookup.ts';
import { toCodeSymbol } from '../../graph/answers.ts';
import { compareText, groupBy } from '../../model/collections.ts';
import { standsAlone } from '../../model/search-documents.ts';
import { isFunctionKind } from '../../model/symbols.ts';
import type { FileRole, TermHit, TermLine } from '../../model/terms.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import { holdsSecrets, isProse } from '../../workspace/languages.ts';
import { type CodeReader, memoize } from '../code-reader.ts';
import { oneLine } from '../text.ts';
import type { Term } from './parse.ts';
import { LINE_END, type MatchedFile, type MatchedLine } from './scan.ts';

interface Group {
  file: MatchedFile;
  symbol?: StoredSymbol;
  lines: MatchedLine[];
}

/** Against a whole word in a line of code. */
const STRENGTH = { definition: 2.2, field: 1.8, inName: 1.5, declares: 1.3, inWord: 0.6, comment: 0.5, import: 0.15 };
const PER_FURTHER_TERM = 0.25;
const PER_DOUBLING_OF_LINES = 0.08;
const ROLE_SHARE: Record<FileRole, number> = { code: 1, text: 0.7, test: 0.3, locale: 0.2, generated: 0.1 };
const PROSE_SHARE = 0.5;
const LONGEST_LINE = 120;
const CHARS_BEFORE_MATCH = 40;
/** How far above a handler its route or its event may be written. */
const LEAD_IN_LINES = 8;

const LETTER = /[\w$]/;
const COMMENT = /^\s*(?:\/\/|\/?\*|<!--)/;
const IMPORT = /^\s*(?:import\b(?!\s*\()|export\s.*\bfrom\s*['"]|\}\s*from\s*['"])|=\s*require\(/;
const LISTED_NAME = /^\s*(?:type )?[\w$]+(?: as [\w$]+)?,?\s*$/;
const MODIFIERS = /^\s*(?:(?:public|private|protected|static|readonly|declare|override) )*$/;
const DECLARES = /\b(?:const|let|var|function|class|interface|type|enum|model)\s+$/;

export function isMinor(role: FileRole): boolean {
  return role !== 'code' && role !== 'text';
}

export function groupHits(code: CodeReader, files: MatchedFile[], fileCount: number): TermHit[] {
  const groups = files.flatMap((file) => (file.role === 'code' ? bySymbol(code, file) : [{ file, lines: file.lines }]));
  const holders = new Map<Term, number>();
  for (const { file, lines } of groups) {
    const held = new Set(lines.flatMap(({ matches }) => matches.map(({ term }) => term)));
    for (const term of held) holders.set(term, (holders.get(term) ?? 0) + (isMinor(file.role) ? 0 : 1));
  }
  const places = Math.max(fileCount, groups.length) + code.graph.counts().functions;
  const weightOf = memoize((term: Term): number => rarity(holders.get(term) ?? 0, places));
  const hits = groups.map((group) => toHit(group, weightOf)).sort(bestFirst);
  const best = hits.reduce((most, { score }) => Math.max(most, score), 0);
  for (const hit of hits) hit.score = Number((hit.score / best).toFixed(4));
  return hits;
}

function bestFirst(a: TermHit, b: TermHit): number {
  return Number(isMinor(a.role)) - Number(isMinor(b.role)) || b.score - a.score || compareText(a.file, b.file);
}

function bySymbol(code: CodeReader, file: MatchedFile): Group[] {
  const all = code.symbolsInFile(file.path);
  const byId = new Map(all.map((symbol) => [symbol.id, symbol]));
  const symbols = all.filter((symbol) => standsAlone(symbol, (id) => byId.get(id)));
  let source: string[] | undefined;
  const holderOf = (line: number): StoredSymbol | undefined => {
    const around = symbols.filter((each) => (each.docLine ?? each.startLine) <= line && line <= each.endLine);
    const inner = around.findLast(({ kind }) => isFunctionKind(kind)) ?? around.at(-1) ?? all[0];
    if (inner && isFunctionKind(inner.kind)) return inner;
    const next = symbols.find(({ startLine }) => startLine > line && startLine <= line + LEAD_IN_LINES);
    if (!next?.anonymous || !isFunctionKind(next.kind)) return inner;
    const between = (source ??= file.text.split(LINE_END)).slice(line - 1, next.startLine - 1);
    return between.every((text) => /[(,]\s*$/.test(text)) ? next : inner;
  };
  const lines = groupBy(file.lines, (line) => holderOf(line.line));
  return [...lines].map(([symbol, own]) => ({ file, symbol, lines: own }));
}

function toHit({ file, symbol, lines }: Group, weightOf: (term: Term) => number): TermHit {
  const strongest = new Map<Term, number>();
  const scored = lines.map((line) => {
    let score = 0;
    for (const match of line.matches) {
      const value = weightOf(match.term) * strengthOf(line, match, symbol);
      strongest.set(match.term, Math.max(value, strongest.get(match.term) ?? 0));
      score += value;
    }
    return { line, score };
  });
  const sum = [...strongest.values()].reduce((total, value) => total + value, 0);
  const together = 1 + PER_FURTHER_TERM * (strongest.size - 1);
  const often = 1 + PER_DOUBLING_OF_LINES * Math.min(3, Math.log2(lines.length));
  const isSecret = holdsSecrets(file.path);
  return {
    file: file.path,
    role: file.role,
    ...(symbol && { symbol: toCodeSymbol(symbol) }),
    terms: [...strongest.keys()].sort((a, b) => weightOf(b) - weightOf(a)).map(({ text }) => text),
    lines: scored.sort((a, b) => b.score - a.score).map(({ line }) => toTermLine(line, isSecret)),
    score: sum * together * often * ROLE_SHARE[file.role] * (isProse(file.path) ? PROSE_SHARE : 1),
  };
}

function strengthOf(
  { text, line }: MatchedLine,
  { term, start, end }: MatchedLine['matches'][number],
  symbol?: StoredSymbol,
): number {
  if (text.length > LONGEST_LINE * 10) return STRENGTH.comment;
  if (symbol?.kind === 'module' && (IMPORT.test(text) || LISTED_NAME.test(text))) return STRENGTH.import;
  if (COMMENT.test(text)) return STRENGTH.comment;
  const word = wordAround(text, start, end);
  const isWhole = word.length === end - start;
  const isOwnName = symbol && symbol.kind !== 'module' && !symbol.anonymous && word === lastSegment(symbol.name);
  // Decorators may stand between a symbol's first line and its name.
  if (isOwnName && line <= symbol.startLine + LEAD_IN_LINES) return isWhole ? STRENGTH.definition : STRENGTH.inName;
  const before = text.slice(0, start);
  const isField =
    symbol && !isFunctionKind(symbol.kind) && MODIFIERS.test(before) && /^[?!]?\s*[:=]/.test(text.slice(end));
  if (isWhole && isField) return STRENGTH.field;
  if (isWhole && DECLARES.test(before)) return STRENGTH.declares;
  return isWhole || term.isPattern ? 1 : STRENGTH.inWord;
}

function wordAround(text: string, start: number, end: number): string {
  const isLetter = (at: number): boolean => LETTER.test(text[at] ?? '');
  while (isLetter(start) && isLetter(start - 1)) start--;
  while (isLetter(end - 1) && isLetter(end)) end++;
  return text.slice(start, end);
}

function toTermLine({ line, text, matches }: MatchedLine, isSecret: boolean): TermLine {
  const terms = matches.map(({ term }) => term.text);
  if (isSecret)
    return { line, terms, text: `${/^\s*(?:export )?([A-Z_][A-Z\d_]{0,60}=)(?!=|$)/.exec(text)?.[1] ?? ''}(withheld)` };
  const { start = 0, end = 0 } = matches[0] ?? {};
  const fits = end - (text.length - text.trimStart().length) < LONGEST_LINE;
  const from = fits ? 0 : Math.max(0, start - CHARS_BEFORE_MATCH);
  const rest = text
    .slice(from)
    .trimStart()
    .slice(0, LONGEST_LINE * 2)
    .replace(/^[\udc00-\udfff]/, '');
  return { line, terms, text: oneLine((from > 0 ? '…' : '') + rest, LONGEST_LINE) };
}
