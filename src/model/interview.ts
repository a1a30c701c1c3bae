import type { EntryCategory } from './behaviour.ts';
import type { SymbolId } from './symbols.ts';

export const ANSWERS_FILE = 'chain-map.answers.json';

export type QuestionKind = 'orphan' | 'unreachable' | 'gap' | 'fan_out' | 'long' | 'request';

export type AnswerChoice =
  | 'dead_code'
  | 'external'
  | 'missing_link'
  | 'external_trigger'
  | 'event_driven'
  | 'scheduled'
  | 'explain'
  | 'intended';

/** A detail that goes with an answer, and how to ask for it. */
export interface AnswerDetail {
  prompt: string;
  required: boolean;
}

export interface Choice {
  answer: AnswerChoice;
  label: string;
  symbol?: AnswerDetail;
  note?: AnswerDetail;
}

export interface Question {
  /** It holds no line number, so it survives edits. */
  key: string;
  kind: QuestionKind;
  label: string;
  /** The code that it is about. */
  subject: SymbolId;
  file: string;
  line: number;
  observation: string;
  question: string;
  choices: Choice[];
}

export interface Questions {
  /** At most 10. */
  questions: Question[];
  /** How many more are open. */
  remaining: number;
  /** The keys of stored answers whose link or trigger names a symbol that is gone, and so has no effect. */
  stale: string[];
}

export interface Answer {
  key: string;
  answer: AnswerChoice;
  /** An id, a name, `Class.method` or `file:line`. */
  symbol?: string;
  note?: string;
}

/** An answer as the answers file holds it, under its key. */
export interface StoredAnswer {
  answer: string;
  subject: SymbolId;
  note?: string;
  link?: { from: SymbolId; to: SymbolId };
  trigger?: { symbol: SymbolId; label: string; category: EntryCategory };
}
