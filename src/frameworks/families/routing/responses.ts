// Responses that are no call on the framework's own objects.
import type { Frame, Value } from '../../../flow/api.ts';
import type { Evidence } from '../../../model/behaviour.ts';
import type { Match } from '../../engine/calls.ts';
import { effectRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { ROUTES } from './router-rows.ts';
import type { Step } from './router-rows.ts';

const RESPONSE = { category: 'http_response', target: '' } as const;
export const WEB_RESPONSES = ['<global>.Response', '<global>.Response.{json,redirect,error}'];

/** What a handler returns is sent, unless it sends a response itself. */
export const RETURNS = rowKind<EffectRow>('routing/returns');

/** Those of the handlers that may pass a request on. Most edits change some effect, but none of these. */
const PASSING_RESPONSES = rowKind<EffectRow>('routing/passing responses');

/** For frameworks whose handlers return the platform's `Response`. `match` is one of `WEB_RESPONSES`. */
export function addWebResponse(file: FileScan, match: Match, library: string): void {
  for (const effect of webResponse(file, match, library)) file.emit(EFFECTS, effect);
}

export function webResponse(file: FileScan, match: Match, library: string): EffectRow[] {
  const { site, result, construct } = match.call;
  // `new Response(stream).text()` only reads a stream.
  const sites = file.flow.sites(site.frame);
  const isRead = sites.some(({ fact }) => fact.receiver === site.fact.result && fact.name !== undefined);
  if (isRead || !result) return [];
  const operation = construct ? 'send' : (match.member ?? '');
  return [effectRow(match, { ...RESPONSE, operation, callee: site.fact.text, rule: `${library}/response` })];
}

/** Rows of `RETURNS`, for frameworks that send whatever the handler returns. */
export function returnsOf(file: FileScan, handlers: readonly Value[], rule: string): EffectRow[] {
  return (file.handler(handlers)?.frames ?? []).map((frame) =>
    effectRow({ frame, line: firstLine(frame) }, { ...RESPONSE, operation: 'return', callee: 'return', rule }),
  );
}

/** Adds the responses that handlers return, and picks out those that the join of routes asks about. */
export function joinResponses(found: Join): void {
  const responses = found.rows(EFFECTS).filter(({ category }) => category === 'http_response');
  const responding = new Set(responses.map(({ clone }) => clone));
  for (const effect of found.rows(RETURNS)) {
    if (responding.has(effect.clone)) continue;
    found.emit(EFFECTS, effect);
    responses.push(effect);
    responding.add(effect.clone);
  }
  const passing = new Set(found.rows(ROUTES).flatMap((route) => route.passing?.frames ?? []));
  for (const effect of responses) if (passing.has(effect.clone)) found.emit(PASSING_RESPONSES, effect);
}

export function responsesOf(found: Join, { frames }: Step): EffectRow[] {
  return found.rows(PASSING_RESPONSES).filter(({ clone }) => frames.includes(clone));
}

/** A guard's last word is `next()` or a refusal. A handler passes on what is not its own, and then answers. */
export function endsInAnswer(responses: EffectRow[], { lastNext = 0 }: Step, evidence: Evidence[]): boolean {
  return responses.some(
    ({ line, callee }) =>
      line > lastNext && !/status/i.test(callee) && !evidence.some((it) => it.kind === 'refuses' && it.line === line),
  );
}

export function firstLine({ fn }: Pick<Frame, 'fn'>): number {
  return fn.unit.facts.symbols[fn.facts.symbol]?.startLine ?? 1;
}
