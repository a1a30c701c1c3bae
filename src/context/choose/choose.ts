// Has a model take the two steps that an agent takes by itself: guess terms, then pick from the candidates.
import { ModelClient, type ModelOptions } from '../../annotate/model-client.ts';
import { AnnotationError, ChainMapError } from '../../model/errors.ts';
import type { RunOptions } from '../../model/progress.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { formatRows, type Offer } from '../candidates-text.ts';
import { GUESS, listSchema, MOST_PICKS, MOST_TERMS, PICK, readList } from './prompts.ts';

/** What a model chose. After a failure both lists are empty, and the context is the ranking's. */
export interface ModelChoice {
  model: string;
  terms: string[];
  pick: SymbolId[];
  warning?: string;
}

const MAX_REPLY_TOKENS = 4000;
/** A term of one or two letters is in every function. A pattern is left out since a careless one can take minutes. */
const USABLE_TERM = /^(?!\/.*\/\w*$)[^\p{Cc}]{3,100}$/u;

export async function chooseWithModel(
  task: string,
  offerFor: (guesses: string[]) => Promise<Offer>,
  { signal, onProgress, model: settings = {} }: RunOptions & { model?: ModelOptions },
): Promise<ModelChoice> {
  const client = new ModelClient(settings);
  const { model } = client;
  const ask = async ({ field, instructions }: typeof GUESS, text: string): Promise<string[]> => {
    const question = { instructions, text, schema: listSchema(field), maxTokens: MAX_REPLY_TOKENS, isSimple: true };
    const list = readList(await client.ask({ ...question, signal }), field);
    if (!list) throw new AnnotationError('parse', 'The reply does not have the fields that were asked for.');
    return list;
  };

  const message = `Sending ${model} the task, then the candidates' rows: paths, names, doc phrases and matching lines.`;
  onProgress?.({ stage: 'choose', status: 'started', message });
  try {
    const guesses = task === '' ? [] : await ask(GUESS, task);
    const terms = guesses.filter((term) => USABLE_TERM.test(term)).slice(0, MOST_TERMS);
    const offer = await offerFor(terms);
    const rows = `Task:\n${task}\n\nCandidates:\n${formatRows(offer).join('\n')}`;
    const pick = offer.candidates.length === 0 ? [] : amongOffered(await ask(PICK, rows), offer);
    onProgress?.({ stage: 'choose', status: 'completed', message: `Picked ${pick.length}` });
    return { model, terms, pick };
  } catch (error) {
    // The caller's own request has been checked, so an invalid argument is one of the model's terms.
    if (!(error instanceof ChainMapError) || !['annotation', 'invalid_argument'].includes(error.code)) throw error;
    const warning = `The model did not choose, so the ranking is used. ${error.message}`;
    onProgress?.({ stage: 'choose', status: 'failed', message: warning });
    return { model, terms: [], pick: [], warning };
  }
}

/** A model may name only what it was shown. */
function amongOffered(names: string[], { candidates }: Offer): SymbolId[] {
  const ids = names.flatMap((name) => {
    const labelled = candidates.find(
      ({ label }) => name === label || name === `'${label}'` || name.startsWith(`${label} `),
    );
    const meant = labelled ? [labelled] : candidates.filter((each) => `.${each.name}`.endsWith(`.${name}`));
    return meant.length === 1 ? meant.map(({ id }) => id) : [];
  });
  if (ids.length === 0) throw new AnnotationError('parse', 'It picked none of the candidates.');
  return [...new Set(ids)].slice(0, MOST_PICKS);
}
