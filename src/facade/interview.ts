import { ChainMapError } from '../model/errors.ts';
import type { Answer, Question, Questions } from '../model/interview.ts';
import type { RunOptions } from '../model/progress.ts';
import type { SymbolId } from '../model/symbols.ts';
import { loadAnswers, saveAnswers } from '../outcomes/interview/answers-file.ts';
import { requireAnswers, subjectOfGap, toStoredAnswer } from '../outcomes/interview/answers.ts';
import { isRecord, parseJson, readText } from '../outcomes/interview/json.ts';
import { openQuestions } from '../outcomes/interview/questions.ts';
import { withCurrentKeys } from '../outcomes/interview/redacted-keys.ts';
import type { Store } from '../store/store.ts';
import { relativeToRoot, requireText } from './arguments.ts';
import { readOutcomeGraph } from './outcomes.ts';
import type { Project } from './project.ts';

const BATCH_SIZE = 10;

export interface QuestionOptions extends RunOptions {
  /** The keys of questions to leave for later. */
  skip?: string[];
}

export interface InterviewMethods {
  /** The next batch of questions that have no answer. */
  questions(options?: QuestionOptions): Promise<Questions>;
  /** Stores all the answers, or none if one is wrong. They are given as a list, or as the path of a JSON file with one. */
  answer(answers: Answer[] | string, options?: RunOptions): Promise<{ saved: number }>;
}

export function interviewMethods(project: Project): InterviewMethods {
  const { root } = project;
  // So that saving the answer to a question just asked does not trace every pathway again.
  const subjects = new Map<string, SymbolId>();
  async function findQuestions(store: Store): Promise<Question[]> {
    const questions = openQuestions((await readOutcomeGraph(store, project)).validation);
    for (const { key, subject } of questions) subjects.set(key, subject);
    return questions;
  }

  return {
    async questions(options = {}) {
      const { skip = [] } = options;
      if (!Array.isArray(skip)) throw new ChainMapError('invalid_argument', 'The keys to skip must be a list.');
      return project.read(options, async (store) => {
        const open = (await findQuestions(store)).filter(({ key }) => !skip.includes(key));
        const stale = [...(await loadAnswers(root))].filter(([, { link, trigger }]) =>
          [link?.from, link?.to, trigger?.symbol].some((id) => id !== undefined && !store.graph.symbol(id)),
        );
        const questions = open.slice(0, BATCH_SIZE);
        return { questions, remaining: open.length - questions.length, stale: stale.map(([key]) => key) };
      });
    },
    async answer(given, options = {}) {
      const answers = typeof given === 'string' ? await readAnswerList(given) : given;
      requireAnswers(answers);
      return project.read(options, async (store) => {
        const before = withCurrentKeys(await loadAnswers(root));
        if (answers.some(({ key }) => !subjects.has(key) && !before.has(key))) await findQuestions(store);
        const stored = answers.map(({ symbol, ...answer }) => {
          const subject =
            subjects.get(answer.key) ?? before.get(answer.key)?.subject ?? subjectOfGap(store.graph, answer.key);
          const relative = { ...answer, symbol: symbol && relativeToRoot(root, symbol) };
          return [answer.key, toStoredAnswer(store.graph, relative, subject)] as const;
        });
        if (stored.length > 0) await saveAnswers(root, new Map(stored));
        return { saved: stored.length };
      });
    },
  };
}

async function readAnswerList(file: string): Promise<unknown> {
  requireText('answers file', file);
  const { value } = await parseJson(readText(file, 'invalid_argument'), file, 'invalid_argument');
  return isRecord(value) ? value.answers : value;
}
