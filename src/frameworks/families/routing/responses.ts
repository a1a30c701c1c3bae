// Responses that are no call on the framework's own objects.
import type { Frame } from '../../../flow/core/frames.ts';
import type { Value } from '../../../flow/core/values.ts';
import type { Recognition } from '../../engine/recognition.ts';

/** For frameworks whose handlers return the platform's `Response`. */
export function addWebResponses(cx: Recognition, library: string): void {
  for (const match of cx.calls(library, ['<global>.Response', '<global>.Response.{json,redirect,error}'])) {
    const { site, result, construct } = match.call;
    // `new Response(stream).text()` only reads a stream.
    const isRead = site.frame.sites.some(({ fact }) => fact.receiver === site.fact.result && fact.name !== undefined);
    if (isRead || !result) continue;
    const operation = construct ? 'send' : (match.member ?? '');
    cx.addEffect(match, {
      category: 'http_response',
      target: '',
      operation,
      callee: site.fact.text,
      rule: `${library}/response`,
    });
  }
}

/** For frameworks that send whatever the handler returns. One that sends a response itself is left as it is. */
export function addReturnedResponse(cx: Recognition, handlers: readonly Value[], rule: string): void {
  for (const frame of cx.handler(handlers)?.frames ?? []) {
    if (cx.effects.some(({ clone, category }) => clone === frame.id && category === 'http_response')) continue;
    cx.addEffect(
      { frame, line: firstLine(frame) },
      { category: 'http_response', target: '', operation: 'return', callee: 'return', rule },
    );
  }
}

export function firstLine({ fn }: Pick<Frame, 'fn'>): number {
  return fn.unit.facts.symbols[fn.facts.symbol]?.startLine ?? 1;
}
