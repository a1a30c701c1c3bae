// The options of an instance that was made before the request came, as in `new Gate(true)`.
import type { ClassValue, Frame, Value } from '../../../flow/api.ts';
import { THIS_SLOT, variable } from '../../../model/flow-facts.ts';
import type { Expression, Statement } from '../../../model/ordered-code.ts';
import { storesOf } from './code-index.ts';
import type { Machine } from './machine.ts';
import { fieldOf } from './members.ts';
import { NO_REQUEST } from './task.ts';
import { list, object } from './values.ts';
import type { Scope, Val } from './values.ts';
import { bind } from './variables.ts';

/** The solver sees no booleans, so it may have one instance for several `new` that differ in them. */
export function standsForSeveral(m: Machine, instance: Value | undefined): boolean {
  const frames = constructorsOf(m, instance).filter(({ fn }) => fn.facts.parameters > 0);
  return frames.flatMap((frame) => m.flow.callers(frame)).length > 1;
}

/** One of those several, which has the fields that `args` give it. */
export function madeWith(m: Machine, shared: Val, { construct }: ClassValue, args: Val[]): Val {
  if (shared.kind !== 'object' || !standsForSeveral(m, shared.solved)) return shared;
  const scope = m.statics.newScope(construct.fn, constructorsOf(m, shared.solved)[0]);
  const params = scope?.code.functions[scope.index]?.params;
  if (!scope || !params) return shared;
  bind(m, scope, params, list(args), true);
  return object({ solved: shared.solved, missing: (name) => assigned(m, scope, name) ?? fieldOf(m, shared, name) });
}

/** The constant that the constructor was given for a field. It is the same for every request, and is worked out apart. */
export function constructedField(m: Machine, instance: Value, name: string): Val | undefined {
  if (instance.kind !== 'object' || instance.shape !== 'instance') return undefined;
  if (m.task !== NO_REQUEST) return m.world.constructed(instance, name);
  const [frame, other] = constructorsOf(m, instance);
  const scope = other ? undefined : m.statics.scopeOf(frame);
  return scope && assigned(m, scope, name);
}

function constructorsOf({ flow }: Machine, instance: Value | undefined): Frame[] {
  if (instance?.kind !== 'object' || instance.shape !== 'instance' || instance.owner?.kind !== 'class') return [];
  const { construct } = instance.owner;
  const self = variable(construct.fn.facts.level, THIS_SLOT);
  return flow.framesOf(construct).filter((frame) => flow.variable(frame, self).includes(instance));
}

/** Only a field that nothing else assigns to is known. */
function assigned(m: Machine, scope: Scope, name: string): Val | undefined {
  if (m.flow.isReassigned(name) || storesOf(scope.fn).filter((it) => it === name).length > 1) return undefined;
  const [given] = scope.code.functions[scope.index]?.body.flatMap((it) => assignedBy(it, name)) ?? [];
  // A default may be overwritten unseen, as by `Object.assign(this, options)`.
  if (!given || given.is === 'constant') return undefined;
  const value = m.statics.quietly('argument', () => m.evaluate(scope, given));
  return value.kind === 'plain' ? value : undefined;
}

function assignedBy(statement: Statement, name: string): Expression[] {
  if (statement.is !== 'do' || statement.value.is !== 'assign') return [];
  const { to, value } = statement.value;
  return to.is === 'member' && to.of.is === 'this' && to.key.is === 'constant' && to.key.value === name ? [value] : [];
}
