// Checks what the user answers, and turns it into what is stored.
import { resolveSymbol } from '../../graph/lookup.ts';
import { ChainMapError } from '../../model/errors.ts';
import type { Answer, StoredAnswer } from '../../model/interview.ts';
import { isFunctionKind, type SymbolId } from '../../model/symbols.ts';
import type { GraphReader } from '../../store/graph-reader.ts';
import { type ChoiceRule, choicesFor } from './choices.ts';
import { isRecord } from './json.ts';

const FIELDS = ['key', 'answer', 'symbol', 'note'];

/** Callers may be plain JavaScript, or hand over a parsed file. */
export function requireAnswers(answers: unknown): asserts answers is Answer[] {
  if (!Array.isArray(answers)) throw invalid('The answers must be a list of { "key", "answer" } objects.');
  const keys = new Set<unknown>();
  for (const [index, answer] of answers.entries()) {
    const which = `Answer ${index + 1}`;
    if (!isRecord(answer) || typeof answer.key !== 'string' || typeof answer.answer !== 'string') {
      throw invalid(`${which} must be an object with a "key" and an "answer".`);
    }
    for (const [field, value] of Object.entries(answer)) {
      if (!FIELDS.includes(field)) throw invalid(`${which} has "${field}", but the fields are ${FIELDS.join(', ')}.`);
      if (value !== undefined && typeof value !== 'string') throw invalid(`${which}: "${field}" must be text.`);
    }
    if (keys.has(answer.key)) throw invalid(`${answer.key} is answered twice.`);
    keys.add(answer.key);
  }
}

/** Only a function that leads to an effect is asked about, but the user may know what runs any other. */
export function subjectOfGap(reader: GraphReader, key: string): SymbolId | undefined {
  const symbol = key.startsWith('gap:') ? reader.symbol(key.slice('gap:'.length)) : undefined;
  return symbol && isFunctionKind(symbol.kind) ? symbol.id : undefined;
}

export function toStoredAnswer(reader: GraphReader, answer: Answer, subject: SymbolId | undefined): StoredAnswer {
  if (subject === undefined) throw invalid(`No open question or stored answer has the key ${answer.key}.`);
  const choice = choiceOf(answer);
  const [selector, note] = [answer.symbol?.trim(), answer.note?.trim()];
  const which = `The answer ${choice.answer} to ${answer.key}`;
  if (selector && !choice.symbol) throw invalid(`${which} takes no "symbol".`);
  if (!selector && choice.symbol?.required) throw invalid(`${which} needs a "symbol". ${choice.symbol.prompt}`);
  if (!note && choice.note?.required) throw invalid(`${which} needs a "note". ${choice.note.prompt}`);

  const stored: StoredAnswer = { answer: choice.answer, subject, ...(note && { note }) };
  const other = selector ? runnable(reader, selector) : undefined;
  if (choice.link && other !== undefined) {
    if (other === subject) throw invalid(`${subject} cannot be linked to itself.`);
    stored.link = choice.link === 'to' ? { from: subject, to: other } : { from: other, to: subject };
  } else if (choice.trigger && note) {
    stored.trigger = { symbol: other ?? subject, label: note, category: choice.trigger };
  }
  return stored;
}

function choiceOf({ key, answer }: Answer): ChoiceRule {
  const choices = choicesFor(key);
  const choice = choices.find((each) => each.answer === answer);
  if (choice) return choice;
  throw invalid(`"${answer}" does not answer ${key}. Use one of: ${choices.map((it) => it.answer).join(', ')}.`);
}

function runnable(reader: GraphReader, selector: string): SymbolId {
  const { id, kind } = resolveSymbol(reader, selector);
  if (isFunctionKind(kind) || kind === 'module' || kind === 'class') return id;
  throw invalid(`${id} (${kind}) has no code to run. Name a function.`);
}

function invalid(message: string): ChainMapError {
  return new ChainMapError('invalid_argument', message);
}
