// What tRPC gives a request without credentials.
// Recognised: `createContext`, middleware and `meta`.
import { callsWith, partNamed } from '../../families/access/combining.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { copyFields } from '../../families/access/members.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import { NOTHING, object } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { hostRequest } from '../access/hosts.ts';

const NEXT = { $does: { merges: { $ctx: 'arg0.ctx' }, passes: true } } as const;

export const TRPC_ACCESS: AccessRules = {
  objects: { request: hostRequest('$nodeRequest'), ctx: {} },
  steps: {
    context: { params: [{ $rest: 'data', req: '$request' }, '$hono:context'], passes: 'always', into: '$ctx' },
    svelteContext: { params: ['$sveltekit:event'], passes: 'always', into: '$ctx' },
    default: { params: [{ $rest: 'data', ctx: '$ctx', meta, next: NEXT }], passes: 'next' },
  },
};

/** The notes of a procedure are the ids of the calls that give it metadata, first to last. */
function meta({ m }: Invocation): Val {
  const calls = callsWith(m, (m.task.notes ?? []) as string[]);
  const merged = object();
  for (const call of calls) {
    const [given = NOTHING] = m.statics.givenTo(call);
    copyFields(m, merged, call.site.fact.name === 'create' ? partNamed(m, given, 'defaultMeta') : given, true);
  }
  return merged;
}
