import type { CodeSymbol } from './symbols.ts';

/** `code` is indexed source. `text` is any other file that people write: a template, a style, config or a document. */
export type FileRole = 'code' | 'text' | 'test' | 'locale' | 'generated';

export interface TermLine {
  line: number;
  /** Trimmed, and cut around the match if it is long. */
  text: string;
  terms: string[];
}

/** The lines of one function, declaration or file that hold a term. */
export interface TermHit {
  file: string;
  role: FileRole;
  /** Only in `code`. A `module` stands for its file's top-level code. */
  symbol?: CodeSymbol;
  /** The terms that it holds, rarest first. */
  terms: string[];
  /** The most telling first. */
  lines: TermLine[];
  /** From 0 to 1, against the best hit. */
  score: number;
}

/** A term, or an identifier of the task, that no file holds. */
export interface AbsentTerm {
  term: string;
  nearest: string[];
}

/** Every line that holds a term. */
export interface TermSearch {
  /** Those that occur, and on how many lines. */
  found: { term: string; lines: number; files: number }[];
  absent: AbsentTerm[];
  /** Best first. Tests, locale files and generated files come last. */
  hits: TermHit[];
  /** Files that could not be read, or were too large to search. */
  unsearched: string[];
}

/** Matching lines that an answer only counts. */
export interface FoldedHits {
  role: FileRole;
  lines: number;
  files: number;
  /** The files or folders that hold the most. */
  where: { path: string; lines: number }[];
}

/** What a search found, besides the lines that the rest of an answer shows. */
export interface TermReport extends Pick<TermSearch, 'absent' | 'unsearched'> {
  hits: TermHit[];
  folded: FoldedHits[];
}
