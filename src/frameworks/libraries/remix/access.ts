// What React Router and Remix give a request without credentials.
import type { Frame, Site } from '../../../flow/api.ts';
import type { Invocation } from '../../families/access/machine.ts';
import type { AccessRules } from '../../families/access/rules.ts';
import { NOTHING, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { answer } from '../../families/file-routes/answers.ts';

/** How many calls down middleware is searched for what it sets. */
const MAX_DEPTH = 3;
const STORAGE = ['$package.create*SessionStorage()', '$package.SessionStorage#'];
const params = ['$arguments', { $does: { passes: true } } as const];

export const access: AccessRules = {
  objects: {
    arguments: { request: '$webRequest', url: '$url', params: '$params', context: '$context', $rest: 'data' },
    context: { get: { $does: { gives: fromContext } }, set: { $does: { gives: intoContext } } },
  },
  steps: {
    default: { params, passes: 'nothing' },
    loader: { params, passes: 'always', isData: true },
  },
  calls: [
    { call: ['$package.{redirect,redirectDocument,replace}', '<remix-typedjson>.redirect'], gives: answer(302) },
    { call: ['$package.{data,json,defer}', '<remix-typedjson>.typedjson'], gives: answer('arg1.status|arg1|200') },
    { call: '<remix-utils/*>.redirectBack', gives: answer(302) },
    { call: STORAGE.map((path) => `${path}.getSession`), gives: '$session' },
    { call: '$package.createCookie().parse', gives: '$cookies.{made0}' },
  ],
};

function keyOf({ args: [key] }: Invocation): string {
  return `context ${key?.kind === 'unknown' ? key.text : ''}`;
}

function fromContext(call: Invocation): Val {
  const { m } = call;
  const known = m.objects.get(keyOf(call));
  if (known) return known;
  // Middleware that has met a client without credentials has left the default in place.
  return m.looked && isSetByMiddleware(call) ? m.shape('null', call) : unknown('unseen', `${call.text}()`);
}

/** Any other key is filled by the server's `getLoadContext`, mostly with a service. */
function isSetByMiddleware({ m: { flow, task }, site }: Invocation): boolean {
  const keys = flow.values(site?.args.cells[0]);
  const sets = ({ fact, args }: Site): boolean =>
    fact.name === 'set' && flow.values(args.cells[0]).some((key) => keys.includes(key));
  const starts = task.steps.flatMap(({ clones }) => clones.flatMap((id) => flow.frame(id) ?? []));
  const depths = new Map<Frame, number>(starts.map((frame) => [frame, 0]));
  for (const [frame, depth] of depths) {
    if (flow.sites(frame).some(sets)) return true;
    for (const target of depth < MAX_DEPTH ? flow.sites(frame).flatMap((it) => flow.targets(it)) : [])
      if (!depths.has(target.frame)) depths.set(target.frame, depth + 1);
  }
  return false;
}

function intoContext(call: Invocation): Val {
  const { m, args } = call;
  m.objects.set(keyOf(call), m.either(m.paths, args[1] ?? NOTHING, fromContext(call)));
  return NOTHING;
}
