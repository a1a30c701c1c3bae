// Flow ignores `instanceof` and merges a generic helper's callers. The checker does neither, so it rules values out.
import type { MemberHint } from '../../model/flow-facts.ts';
import type { Closure, Holder, Value } from '../core/values.ts';
import { descendsFrom } from './hierarchy.ts';

const COLLECTIONS = [Array, Map, Set];

export function receiverFits(receiver: Value, name: string, { bodies, owners, outside }: MemberHint): boolean {
  if (receiver.kind === 'string') return outside === 'builtIn';
  if (receiver.kind === 'library') return bodies.length === 0 || owners.length === 0;
  if (receiver.kind !== 'object' || receiver.owner?.kind !== 'class') return true;
  if (outside === 'builtIn') return !(name in String.prototype);
  return bodies.length === 0 || owners.length === 0 || descendsFrom(receiver.owner, owners);
}

export function memberFits(member: Value, receiver: Holder, name: string, hint: MemberHint): boolean {
  if (member.kind !== 'closure') return true;
  // Stores under computed keys can leave any function in a field called `set` or `add`.
  const isCollectionMethod = hint.outside === 'builtIn' && COLLECTIONS.some(({ prototype }) => name in prototype);
  if (isCollectionMethod && member.fn.name !== name) return false;
  return !isUnrelatedMethod(member, receiver, hint);
}

/** An object that instances were copied into seems to have all their classes' methods. The checker says which is meant. */
function isUnrelatedMethod(member: Closure, receiver: Holder, { bodies, owners, outside }: MemberHint): boolean {
  if (outside !== 'builtIn' && (bodies.length === 0 || owners.length === 0)) return false;
  const home = member.home.values[0];
  if (home?.kind !== 'object' || home.owner?.kind !== 'class') return false;
  const own = receiver.kind === 'object' ? receiver.owner : undefined;
  if (own?.kind === 'class' && descendsFrom(own, [home.owner.id])) return false;
  return outside === 'builtIn' || !descendsFrom(home.owner, owners);
}
