// Checked against the source of next-safe-action 8.7.3.
import type { FlowReader, Value } from '../../../flow/api.ts';
import { chainOf } from '../../engine/call-chains.ts';
import type { Slot } from '../../engine/sources.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import { actionResult } from '../../families/file-routes/answers.ts';

const argument = {
  ctx: '$ctx',
  next: { $does: { merges: { $ctx: 'arg0.ctx' }, passes: true } },
  $rest: 'data',
} as const;

export const safeActionAccess: AccessRules = {
  objects: { ctx: {} },
  steps: { default: { params: [argument, 'data'], passes: 'next', returns: actionResult } },
  calls: [{ call: '<next-safe-action>.returnValidationErrors', throws: 400 }],
};

/** The middleware of the client that made an action. */
export function safeActionSteps(flow: FlowReader, action: Value): Slot[] {
  const chain = action.kind === 'library' && action.package === 'next-safe-action' ? chainOf(flow, action) : [];
  return chain.filter(({ name }) => name === 'use' || name === 'useValidated').map(({ given }) => given);
}
