import type { Annotation, FunctionToAnnotate } from '../model/annotations.ts';
import { someOf } from '../model/plain-text.ts';
import type { AnnotationProvider } from './provider.ts';

const NAMED_AT_MOST = 3;

/** Needs no model: it takes the doc comment's first paragraph, or else says what the function calls and changes. */
export const staticProvider: AnnotationProvider = {
  name: 'static',
  annotate: (fn) => Promise.resolve(describe(fn)),
};

function describe(fn: FunctionToAnnotate): Annotation {
  return {
    action: fn.doc?.trim() ? firstParagraph(fn.doc) : describeFacts(fn),
    sideEffects: [...fn.effects, ...fn.writes.map((variable) => `changes ${variable}`)],
    errorConditions: fn.contract.throws.map((type) => `throws ${type}`),
    bodyHash: fn.bodyHash,
    annotatedAt: new Date().toISOString(),
    provider: 'static',
  };
}

function firstParagraph(doc: string): string {
  const [paragraph = ''] = doc.trim().split(/\n\s*\n/);
  return paragraph.replace(/\s+/g, ' ');
}

function describeFacts(fn: FunctionToAnnotate): string {
  const calls = [...fn.callees, ...fn.libraryCalls];
  const facts = [
    ...(fn.effects.length > 0 ? [someOf(fn.effects, NAMED_AT_MOST)] : []),
    ...(calls.length > 0 ? [`calls ${someOf(calls, NAMED_AT_MOST)}`] : []),
    ...(fn.writes.length > 0 ? [`changes ${someOf(fn.writes, NAMED_AT_MOST)}`] : []),
  ];
  return facts.length > 0 ? facts.join('; ') : 'no known calls';
}
