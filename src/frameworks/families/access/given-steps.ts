// A step may be among a call's arguments only for some settings, as in `isPrivate ? [guard] : []`.
import type { FlowReader, Site, Value } from '../../../flow/api.ts';
import type { Expression, OrderedFunction } from '../../../model/ordered-code.ts';
import { callNumber } from '../../engine/ids.ts';
import { indexOf, partsOf } from './code-index.ts';
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Machine } from './machine.ts';
import { fieldOf } from './members.ts';
import { REST } from './values.ts';
import type { Scope, Single, Val } from './values.ts';

/** An option that holds a list of lists. */
const MAX_DEPTH = 3;

export function mayChooseAt(flow: FlowReader, code: OrderedFunction | undefined, site: Site): boolean {
  const isWritten = partsOf(argumentsAt(code, site)).some(
    (it) => it.is === 'choice' || it.is === 'spread' || (it.is === 'binary' && it.operator === '&&'),
  );
  return isWritten || listsAt(flow, site).length > 0;
}

/** The arguments, spread or not. Undefined if they cannot hold a choice. */
export function choicesAt(m: Machine, scope: Scope, code: OrderedFunction, site: Site): Val[] | undefined {
  if (!mayChooseAt(m.flow, code, site)) return undefined;
  const args = argumentsAt(code, site);
  return m.statics.quietly('argument', () => args.map((it) => m.evaluate(scope, it.is === 'spread' ? it.of : it)));
}

/** The paths on which one of `values` is among `given`. Where it is never seen, nothing is known against it. */
export function whenGiven(m: Machine, given: Val[], values: Value[]): When {
  const isIt = (it: Single): boolean =>
    values.some((value) =>
      it.kind === 'function'
        ? value.kind === 'closure' && value.fn === it.fn
        : it.kind === 'unknown' && value.kind === 'library' && it.libraries?.includes(value) === true,
    );
  let isSeen = false;
  const among = (parts: Val[], depth: number): When =>
    parts
      .flatMap((part) => m.alternatives(part))
      .reduce((all, [when, it]) => m.sets.or(all, m.sets.and(when, within(it, depth))), NEVER);
  const within = (it: Single, depth: number): When => {
    if (isIt(it)) {
      isSeen = true;
      return ALWAYS;
    }
    if (it.kind !== 'object' || it.solved || depth === MAX_DEPTH) return NEVER;
    const names = depth === 0 ? [...it.fields.keys()].filter((name) => name !== REST && name !== 'schema') : [];
    return among(it.items ?? names.map((name) => fieldOf(m, it, name)), depth + 1);
  };
  const when = m.statics.quietly('argument', () => among(given, 0));
  return isSeen ? when : ALWAYS;
}

/** The calls that add one of `values` to a list that is given at `site`, in the function that makes the list. */
export function pushesOf(m: Machine, site: Site, values: Value[]): Site[] {
  const { flow } = m;
  return listsAt(flow, site).flatMap((list) =>
    (list.kind === 'object' && list.frame ? flow.sites(list.frame) : []).filter(
      ({ fact, frame, args }) =>
        /^(?:push|unshift)$/.test(fact.name ?? '') &&
        flow.variable(frame, fact.receiver).includes(list) &&
        args.cells.some((cell) => flow.values(cell).some((it) => values.includes(it))),
    ),
  );
}

function argumentsAt(code: OrderedFunction | undefined, site: Site): Expression[] {
  return (code && indexOf(code).sites.get(callNumber(site))?.args) ?? [];
}

function listsAt(flow: FlowReader, { frame, fact }: Site): Value[] {
  return fact.args.flatMap((v) => flow.variable(frame, v)).filter((it) => it.kind === 'object' && it.shape === 'array');
}
