// The answers that a team commits. Each is a few lines under its key, in sorted order, so that branches merge.
import fs from 'node:fs';
import path from 'node:path';
import { ENTRY_CATEGORIES } from '../../model/behaviour.ts';
import { ChainMapError } from '../../model/errors.ts';
import { ANSWERS_FILE, type StoredAnswer } from '../../model/interview.ts';
import { writeFileAtomically } from '../../workspace/write.ts';
import { CHOICES, choicesFor } from './choices.ts';
import { isRecord, parseJson, readText } from './json.ts';
import { changedKeys, withCurrentIds } from './redacted-keys.ts';

const VERSION = 1;
const FIELDS = ['answer', 'subject', 'note', 'link', 'trigger'];
const EMPTY = `{\n  "version": ${VERSION},\n  "answers": {}\n}\n`;

export async function loadAnswers(root: string): Promise<Map<string, StoredAnswer>> {
  const text = readAnswersFile(root);
  return text === EMPTY ? new Map() : parseAnswers(text);
}

/** Edits the file's text rather than writing it anew, which keeps its comments and line ends. */
export async function saveAnswers(root: string, answers: Map<string, StoredAnswer>): Promise<void> {
  const { applyEdits, modify } = await import('jsonc-parser');
  let text = readAnswersFile(root);
  const stored = await parseAnswers(text);
  const formattingOptions = { insertSpaces: true, tabSize: 2, eol: text.includes('\r\n') ? '\r\n' : '\n' };
  for (const [replaced, key] of changedKeys([...stored.keys()])) {
    if (answers.has(key))
      text = applyEdits(text, modify(text, ['answers', replaced], undefined, { formattingOptions }));
  }
  for (const [key, answer] of answers) {
    const getInsertionIndex = (keys: string[]): number => keys.filter((other) => other < key).length;
    text = applyEdits(text, modify(text, ['answers', key], answer, { formattingOptions, getInsertionIndex }));
  }
  writeFileAtomically(path.join(root, ANSWERS_FILE), text);
}

function readAnswersFile(root: string): string {
  const file = path.join(root, ANSWERS_FILE);
  const text = fs.existsSync(file) ? readText(file, 'invalid_settings') : '';
  return text.trim() === '' ? EMPTY : text;
}

async function parseAnswers(text: string): Promise<Map<string, StoredAnswer>> {
  const { value, lineOf } = await parseJson(text, ANSWERS_FILE, 'invalid_settings');
  const invalid = (at: string[], problem: string): ChainMapError =>
    new ChainMapError('invalid_settings', `${ANSWERS_FILE}:${lineOf(at)}: ${problem}.`);
  const { version, answers } = isRecord(value) ? value : {};
  if (typeof version === 'number' && version > VERSION) {
    const problem = `it has version ${version}, and this chain-map reads version ${VERSION}. Upgrade chain-map`;
    throw invalid(['version'], problem);
  }
  if (version !== VERSION || !isRecord(answers)) {
    throw invalid([], `it must have "version": ${VERSION} and "answers": {…}`);
  }
  for (const [key, answer] of Object.entries(answers)) {
    const problem = problemWith(key, answer);
    if (problem !== undefined) throw invalid(['answers', key], `${JSON.stringify(key)} ${problem}`);
  }
  return new Map(Object.entries(answers as Record<string, StoredAnswer>).map(([key, it]) => [key, withCurrentIds(it)]));
}

/** A misspelt field or answer would otherwise count as an answer that does nothing. */
function problemWith(key: string, answer: unknown): string | undefined {
  const unknown = isRecord(answer) ? Object.keys(answer).find((field) => !FIELDS.includes(field)) : undefined;
  if (unknown !== undefined) return `has ${JSON.stringify(unknown)}, but the fields are ${FIELDS.join(', ')}`;
  if (!hasTexts(answer, ['answer', 'subject'])) return 'must have an "answer" and a "subject"';
  const choices = choicesFor(key).map((choice) => choice.answer);
  if (choices.length === 0) return `must start with one of ${Object.keys(CHOICES).join(', ')}, and a colon`;
  if (!choices.some((choice) => choice === answer.answer)) return `must be answered by one of ${choices.join(', ')}`;
  const { link, trigger } = answer;
  if (link !== undefined && !hasTexts(link, ['from', 'to'])) return 'must have a "from" and a "to" in its link';
  if (trigger === undefined) return undefined;
  if (!hasTexts(trigger, ['symbol', 'label'])) return 'must have a "symbol" and a "label" in its trigger';
  if (ENTRY_CATEGORIES.some((category) => category === trigger.category)) return undefined;
  return `must have a "category" in its trigger: one of ${ENTRY_CATEGORIES.join(', ')}`;
}

function hasTexts(value: unknown, fields: string[]): value is Record<string, unknown> {
  return isRecord(value) && fields.every((field) => typeof value[field] === 'string');
}
