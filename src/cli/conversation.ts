// The interview in a terminal. Each answer is stored as it is given, so stopping loses none.
import { CANCEL_SYMBOL, confirm, intro, log, outro, select, text } from '@clack/prompts';
import { ChainMapError } from '../model/errors.ts';
import { ANSWERS_FILE, type AnswerDetail, type Choice, type Question, type Questions } from '../model/interview.ts';
import { counted } from '../model/plain-text.ts';
import type { Session } from './session.ts';
import { harmless, oneLine } from '../text/terminal.ts';

const HEADINGS: Record<Question['kind'], string> = {
  orphan: 'Entry point with no outcome',
  unreachable: 'Outcome with no entry point',
  gap: 'Gap in the graph',
  fan_out: 'Listener with no outcome',
  long: 'Long pathway',
  request: 'Request that fits no route',
};

/** The user can put these right by answering again. */
const MISTAKES = new Set(['invalid_argument', 'unknown_symbol', 'ambiguous_symbol']);

export async function converse(session: Session, skipped: string[]): Promise<void> {
  const skip = [...skipped];
  async function nextBatch(): Promise<Questions> {
    const batch = await session.map.outcomes.questions({ skip, ...session.run });
    // Printing nothing takes the progress bar away.
    session.print(batch, () => '');
    return batch;
  }

  let batch = await nextBatch();
  intro('chain-map interview');
  for (const key of batch.stale) log.warn(plain(`The answer to ${key} names a symbol that is gone.`));
  let saved = 0;
  while (batch.questions.length > 0) {
    const { questions } = batch;
    for (const [index, question] of questions.entries()) {
      // An earlier answer may have settled this one too.
      if (!batch.questions.some(({ key }) => key === question.key)) continue;
      const { kind, label, file, line, observation } = question;
      const heading = `${index + 1}/${questions.length} ${HEADINGS[kind]}: ${label}`;
      log.step([heading, `${file}:${line}`, observation].map(plain).join('\n'));
      const choice = await ask(session, question);
      if (choice) saved++;
      else skip.push(question.key);
      const isGapNext = kind !== 'gap' && questions[index + 1]?.kind === 'gap';
      if (choice?.symbol ?? (choice?.note?.required || isGapNext)) batch = await nextBatch();
    }
    batch = await nextBatch();
    const open = batch.questions.length + batch.remaining;
    if (open > 0 && !unlessCancelled(await confirm({ message: `${counted(open, 'question')} left. Go on?` }))) break;
  }
  const open = batch.questions.length + batch.remaining + skip.length;
  const kept = saved > 0 ? `${counted(saved, 'answer')} saved in ${ANSWERS_FILE}. ` : '';
  outro(`${kept}${open > 0 ? counted(open, 'question') : 'No questions'} left.`);
}

/** Gives the choice that was stored, or nothing if the question was skipped. */
async function ask({ map, run }: Session, { key, question, choices }: Question): Promise<Choice | undefined> {
  const options = [...choices, { answer: 'skip', label: 'Skip for now' }].map((it) => ({ ...it, value: it.answer }));
  for (;;) {
    const picked = unlessCancelled(await select({ message: question, options }));
    const choice = choices.find(({ answer }) => answer === picked);
    if (!choice) return undefined;
    const note = await askDetail(choice.note, '');
    const symbol = await askDetail(choice.symbol, 'a name, Class.method or file:line');
    try {
      await map.outcomes.answer([{ key, answer: choice.answer, note, symbol }], { signal: run.signal });
      return choice;
    } catch (error) {
      if (!(error instanceof ChainMapError) || !MISTAKES.has(error.code)) throw error;
      log.error(harmless(error.message));
    }
  }
}

async function askDetail(detail: AnswerDetail | undefined, placeholder: string): Promise<string | undefined> {
  if (!detail) return undefined;
  const { prompt, required } = detail;
  const validate = (value = ''): string | undefined =>
    required && !value.trim() ? 'This needs an answer.' : undefined;
  return unlessCancelled(await text({ message: required ? prompt : `${prompt} (optional)`, placeholder, validate }));
}

function unlessCancelled<Value>(value: Value | typeof CANCEL_SYMBOL): Value {
  if (value === CANCEL_SYMBOL) throw new ChainMapError('cancelled', 'Cancelled.');
  return value;
}

function plain(words: string): string {
  return harmless(oneLine(words));
}
