// Scripts and expressions as Babel reads them, for what an adapter has to know before the compiler runs.
import type { ParserOptions } from '@babel/parser';
import type { Expression, Node, Program } from '@babel/types';
import { parser, reasonOf } from './parsers.ts';
import type { Language, Span } from './translation.ts';
import type { Writer } from './writer.ts';

const PLUGINS: Record<Language, ParserOptions['plugins']> = {
  js: ['jsx', 'decorators-legacy'],
  ts: ['typescript', 'decorators-legacy'],
  tsx: ['typescript', 'jsx', 'decorators-legacy'],
};

/** With the file's own offsets. Notes why, if it cannot be read. */
export function parseProgram(out: Writer, span: Span): Program | undefined {
  try {
    return parser('@babel/parser').parse(out.text.slice(span.start, span.end), optionsAt(out, span.start)).program;
  } catch (error) {
    out.skip((error as { pos?: number }).pos ?? span.start, reasonOf(error));
    return undefined;
  }
}

/** `text` stands at `start`. Undefined if it is not one expression. */
export function tryExpression(out: Writer, text: string, start: number): Expression | undefined {
  try {
    return parser('@babel/parser').parseExpression(text, optionsAt(out, start));
  } catch {
    return undefined;
  }
}

export function spanOf({ start, end }: Node): Span {
  return { start: start ?? 0, end: end ?? 0 };
}

/** The compiler reports what Babel can recover from. */
function optionsAt({ language }: Writer, start: number): ParserOptions {
  return {
    sourceType: 'module',
    plugins: PLUGINS[language],
    errorRecovery: true,
    allowReturnOutsideFunction: true,
    attachComment: false,
    startIndex: start,
    startColumn: start,
  };
}
