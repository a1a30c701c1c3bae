import { AnnotationError } from '../model/errors.ts';
import { ModelClient, type ModelOptions } from './model-client.ts';
import {
  INSTRUCTIONS,
  MAX_REPLY_TOKENS,
  PROMPT_VERSION,
  questionFor,
  readDescription,
  REPLY_SCHEMA,
} from './prompt.ts';
import type { AnnotationProvider } from './provider.ts';

/** Asks a Claude model about one function at a time. It sends that function's source to the API. */
export function anthropicProvider(options: ModelOptions = {}): AnnotationProvider {
  const client = new ModelClient(options);
  return {
    name: 'anthropic',
    version: `${client.model} prompt ${PROMPT_VERSION}`,
    async annotate(fn, run) {
      const { bodyHash } = fn;
      const question = {
        instructions: INSTRUCTIONS,
        text: questionFor(fn),
        schema: REPLY_SCHEMA,
        maxTokens: MAX_REPLY_TOKENS,
        isSimple: true,
      };
      const description = readDescription(await client.ask({ ...run, ...question, bodyHash }));
      if (!description)
        throw new AnnotationError('parse', 'The reply does not have the fields that were asked for.', { bodyHash });
      return { ...description, bodyHash, annotatedAt: new Date().toISOString(), provider: 'anthropic' };
    },
  };
}
