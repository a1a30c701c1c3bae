// What Passport's `AuthGuard` does with a request without credentials. Checked against @nestjs/passport 12.0.2.
import type { Value } from '../../../flow/api.ts';
import { THIS_SLOT, variable } from '../../../model/flow-facts.ts';
import { demand } from '../../families/access/combining.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { write } from '../../families/access/members.ts';
import { awaited, promising } from '../../families/access/promises.ts';
import { data, list, plain, singles, unknown } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';
import { userOf } from '../passport.ts';
import { passportOf, strategiesOf } from './guards.ts';
import { classOf } from './values.ts';

/** Runs a guard. One that has no `canActivate` of its own may have Passport's. */
export function runGuard(call: Invocation, callee: Val): Val {
  return callee.kind !== 'function' && guardOf(call) ? activate(call) : call.m.invoke(callee, call);
}

export function activate(call: Invocation): Val {
  const { m } = call;
  const guard = guardOf(call);
  const passport = guard && passportOf(m.flow, guard);
  if (!passport) return unknown('unseen', call.text);
  const names = strategiesOf(m.world.found, passport).map((name) => plain(name));
  const owner = classOf(guard);
  const own = owner && m.flow.methods(owner).get('handleRequest');
  return promising(m, () => {
    const found = userOf(call, names.length > 0 ? list(names) : data());
    const args = [plain(null), found, data(), m.shape('$nestjs:context', call), data()];
    const receiver = owner && m.statics.valueOf(m.flow.instances(owner).slice(0, 1), 'this');
    const user = own
      ? awaited(m, m.invoke(m.statics.valueOf([own]), { args, receiver, text: 'handleRequest', isStep: true }))
      : m.each(found, (it) => (it.kind === 'plain' && it.value === undefined ? it : demand(m, it)));
    write(m, m.shape('$nestjs:request', call), 'user', user);
    return plain(true);
  });
}

/** The guard that is asked: by Nest, by another guard, or through `super`. */
function guardOf({ m, receiver, site }: Invocation): Value | undefined {
  const { flow, step } = m;
  const found = [step.runs.self ?? [], step.runs.values].flat().flatMap((id) => m.find(id) ?? []);
  const candidates = [
    ...singles(receiver).flatMap((it) => (it.kind === 'object' && it.solved) || []),
    ...(site
      ? [...flow.values(site.subject), ...flow.variable(site.frame, variable(site.frame.fn.facts.level, THIS_SLOT))]
      : []),
    ...found.filter((it) => 'kind' in it),
  ];
  return candidates.find((it) => passportOf(flow, it));
}
