// From what the caller wrote to the lines that it means.
import { matchSymbols, normalisePath, suggestSymbols } from '../../graph/lookup.ts';
import { matchReference, matchRow, unwrap } from '../../graph/printed.ts';
import { distinct } from '../../model/collections.ts';
import type { UserKnowledge } from '../../model/outcome-graph.ts';
import type { MissedPick } from '../../model/picks.ts';
import { isFunctionKind, moduleId } from '../../model/symbols.ts';
import { loadKnowledge } from '../../outcomes/knowledge.ts';
import { matchSelector, tableUses } from '../../outcomes/selectors.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { CodeReader } from '../code-reader.ts';
import { leadInOf } from '../describe-node.ts';
import { looksLikeRoute } from '../routes.ts';

export interface Target {
  /** As the caller wrote it. */
  pick: string;
  symbol: StoredSymbol;
  firstLine: number;
  lastLine: number;
  source: string;
  /** Lines that belong to no symbol: top-level code, or part of a file that is not indexed. */
  isLoose?: boolean;
}

const PLACE = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/;
const LEADING_IMPORTS = /^(?:import\s[^;'"()]+from\s*['"][^'"\n]+['"];?\n+)+/;
const MOST_NEAREST = 3;
const LINES_AROUND = 10;
const LONGEST_STATEMENT_LINES = 60;
/** More than this on a symbol's lines is other code, as in a minified file. */
const MOST_OTHER_CHARS = 2000;

/** `otherFiles` are the project's files that are not indexed. A table stands for all that reads or writes it. */
export async function resolvePicks(
  code: CodeReader,
  picks: string[],
  otherFiles: string[],
): Promise<(Target | MissedPick)[]> {
  const isCode = (pick: string): boolean => matchReference(code.graph, pick).length > 0;
  const knowledge = picks.every(isCode) ? undefined : await loadKnowledge(code.root);
  const expanded = picks.flatMap((pick) => {
    const users = isCode(pick) ? [] : tableUses(code.store, pick).flatMap(({ symbol }) => code.symbol(symbol) ?? []);
    return users.length > 0 ? users.map((user) => code.ownerOf(user).id) : pick;
  });
  return [...new Set(expanded)].map((pick) => resolvePick(code, pick, otherFiles, knowledge));
}

function resolvePick(
  code: CodeReader,
  pick: string,
  otherFiles: string[],
  knowledge?: UserKnowledge,
): Target | MissedPick {
  const [, path = pick, from, to] = PLACE.exec(unwrap(pick)) ?? [];
  const line = from === undefined ? undefined : Number(from);
  const symbols = line === undefined ? symbolsNamed(code, pick, knowledge) : symbolsAt(code, pick, `${path}:${line}`);
  const [symbol] = symbols;
  if (symbols.length > 1) return { pick, problem: 'ambiguous', choices: symbols.map((each) => choiceFor(code, each)) };
  if (symbol?.kind === 'module' && line === undefined) return belowImports(code, whole(code, pick, symbol));
  if (symbol && (line === undefined || !isBetweenMembers(symbol, line))) {
    const last = Number(to ?? 0);
    return last > symbol.endLine ? looseLines(code, pick, symbol.file, line, last) : whole(code, pick, symbol);
  }
  const wanted = normalisePath(path);
  const files = otherFiles.includes(wanted) ? [wanted] : otherFiles.filter((file) => file.endsWith(`/${wanted}`));
  const file = symbol?.file ?? (files.length === 1 ? files[0] : undefined);
  const loose = file && looseLines(code, pick, file, line, to === undefined ? undefined : Number(to));
  if (loose && loose.firstLine <= loose.lastLine) return loose;
  if (files.length > 1) return { pick, problem: 'ambiguous', choices: files };
  return { pick, problem: 'unknown', choices: file || looksLikeRoute(pick) ? [] : nearestTo(code, pick) };
}

/** A field of a long class, like a top-level statement, does not stand for all that is around it. */
function isBetweenMembers({ kind, startLine, endLine }: StoredSymbol, line: number): boolean {
  return kind === 'module' || (kind === 'class' && line > startLine && endLine - startLine > LONGEST_STATEMENT_LINES);
}

function nearestTo(code: CodeReader, pick: string): string[] {
  const near = suggestSymbols(code.graph, pick).flatMap((id) => code.symbol(id) ?? []);
  return near.slice(0, MOST_NEAREST).map((symbol) => choiceFor(code, symbol));
}

/** The shortest selector that still says which one it is. */
function choiceFor(code: CodeReader, { id, name, kind }: StoredSymbol): string {
  return kind !== 'module' && code.graph.symbolsNamed(name).length === 1 ? name : id;
}

function symbolsNamed(code: CodeReader, pick: string, knowledge: UserKnowledge | undefined): StoredSymbol[] {
  const matches = matchSelector(code.store, pick, knowledge);
  const outsideTests = matches.filter(({ isTest }) => !isTest);
  return outsideTests.length > 0 ? outsideTests : matches;
}

function symbolsAt(code: CodeReader, pick: string, place: string): StoredSymbol[] {
  const there = matchSymbols(code.graph, place);
  // A printed row ends in a place too.
  const matches = there.length > 0 ? there : matchRow(code.graph, pick);
  // A line in a callback means the function around it. In a test file the callbacks are the cases.
  const owners = matches.map((symbol) => (symbol.isTest ? symbol : code.ownerOf(symbol)));
  return distinct(owners, ({ id }) => id);
}

function whole(code: CodeReader, pick: string, symbol: StoredSymbol): Target {
  const { file, startLine, endLine: lastLine, docLine } = symbol;
  const [leadIn] = symbol.anonymous && isFunctionKind(symbol.kind) ? leadInOf(code, symbol) : [];
  const firstLine = leadIn?.startLine ?? Math.min(docLine ?? startLine, startLine);
  if (code.linesOf(file, startLine, lastLine).join('\n').length > symbol.end - symbol.start + MOST_OTHER_CHARS) {
    return { pick, symbol, firstLine: startLine, lastLine, source: code.sourceOf(symbol) };
  }
  return { pick, symbol, firstLine, lastLine, source: code.linesOf(file, firstLine, lastLine).join('\n') };
}

/** The imports that a pick uses are listed with it, in fewer characters. */
function belowImports(code: CodeReader, file: Target): Target {
  const skipped = (LEADING_IMPORTS.exec(file.source)?.[0] ?? '').split('\n').length - 1;
  const firstLine = file.firstLine + skipped;
  if (firstLine > file.lastLine) return file;
  return { ...file, firstLine, source: code.linesOf(file.symbol.file, firstLine, file.lastLine).join('\n') };
}

function looseLines(code: CodeReader, pick: string, file: string, from?: number, to?: number): Target {
  const lines = code.linesOf(file, 1, 2 ** 31);
  if (lines.at(-1) === '') lines.pop();
  const [firstLine, end] = from === undefined ? [1, lines.length] : to ? [from, to] : statementAround(lines, from);
  const lastLine = Math.min(end, lines.length);
  const source = lines.slice(firstLine - 1, lastLine).join('\n');
  const place = {
    id: `${moduleId(file)}:${firstLine}`,
    name: '<module>',
    file,
    startLine: firstLine,
    endLine: lastLine,
  };
  const symbol: StoredSymbol = { ...place, kind: 'module', start: 0, end: 0, bodyHash: '', isTest: false };
  return { pick, symbol, firstLine, lastLine, source, isLoose: true };
}

/** From one line at the margin to the next, or else a few lines on each side. */
function statementAround(lines: string[], line: number): [first: number, last: number] {
  if (line < 1 || line > lines.length) return [1, 0];
  const opens = (text: string): boolean => /^(?!<\/)[^\s)\]}]/.test(text);
  const first = Math.max(1, lines.slice(0, line).findLastIndex(opens) + 1);
  const after = lines.slice(line).findIndex(opens);
  const last = lines.slice(0, after < 0 ? undefined : line + after).findLastIndex((text) => text.trim() !== '') + 1;
  if (last >= line && last - first < LONGEST_STATEMENT_LINES) return [first, last];
  return [Math.max(1, line - LINES_AROUND), line + LINES_AROUND];
}
