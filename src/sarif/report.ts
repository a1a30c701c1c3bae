// What a command has to say, before it takes the shape of SARIF.
import type { DiffPlace } from '../model/behaviour-diff.ts';
import { codeSpan } from '../model/plain-text.ts';
import type { OutOfSight } from '../model/sight.ts';

/** The most serious first. */
export const LEVELS = ['error', 'warning', 'note'] as const;
export type Level = (typeof LEVELS)[number];

export interface Rule {
  title: string;
  description: string;
  help: string;
  level: Level;
}

export interface Result {
  rule: string;
  level: Level;
  sentences: string[];
  place: DiffPlace;
  related: (DiffPlace & { text: string })[];
  /** What makes it the same result after an edit elsewhere, so never a line. The rule and the file are added. */
  identity: unknown[];
  isUncertain: boolean;
}

export interface Report {
  /** An upload replaces the one before it of the same category. */
  category: string;
  rules: Record<string, Rule>;
  results: Result[];
  outOfSight: OutOfSight[];
}

const LONGEST_QUOTE = 400;

/** For all text from the project. GitHub reads a plain message as Markdown. */
export function quote(text: string): string {
  return codeSpan(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' '), LONGEST_QUOTE);
}
