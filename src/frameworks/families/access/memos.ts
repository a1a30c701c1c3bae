// Maps whose keys are requests.
import type { Invocation } from './machine.ts';
import { NOTHING, unknown } from './values.ts';
import type { Val } from './values.ts';

/** A function that keeps its results by request gives the same whether or not it finds one. */
export function isMemo({ args: [key], site }: Invocation): boolean {
  if (!site || key?.kind !== 'object' || !key.isRequest) return false;
  const [, store] = /^(.*)\.(?:get|has|set)$/.exec(site.fact.text) ?? [];
  const calls = site.frame.fn.facts.calls.map(({ text }) => text);
  return store !== undefined && calls.includes(`${store}.get`) && calls.includes(`${store}.set`);
}

/** A method of a weak map. It refuses nobody, but other code may have kept anything in it for this request. */
export function keptBeside(call: Invocation): Val {
  const [key] = call.args;
  if (isMemo(call)) return NOTHING;
  return unknown(key?.kind === 'object' && key.isRequest ? 'unseen' : 'data', `${call.text}()`);
}
