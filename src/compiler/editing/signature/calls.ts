// The new arguments of one call, evaluated in the old order.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isNamed } from '../../lower/syntax.ts';
import { oneLine, shorten } from '../../symbols/syntax.ts';
import { canDrop, canSwap } from '../scope/evaluation.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { spanInFile } from '../written.ts';
import type { Call } from './contexts.ts';
import { type Early, runEarly } from './early.ts';
import { itemOf, listAt, relisted } from './lists.ts';
import { type Added, arrange, before, keeps, onlyDropsLast, type Order, type Slot } from './order.ts';
import type { Splice } from './splices.ts';

export interface CallChange {
  order: Order;
  /** By old position: the parameter's name, and whether a call may still leave it out. */
  names: (string | undefined)[];
  mayOmit: (position: number) => boolean;
  valueOf: (added: Added) => string;
  /** The temporaries that a function, or the top of a file, has been given so far. */
  takenIn: (scope: ts.Node) => Set<string>;
}

export interface Recalled {
  splices: Splice[];
  /** The arguments that are no longer evaluated. */
  gone: ts.Node[];
}

export function recalled(file: LiveFile, call: Call, change: CallChange): Recalled | Problem {
  const { node, holder, skipped } = call;
  const written =
    holder.kind === SyntaxKind.ArrayLiteralExpression
      ? (holder as ts.ArrayLiteralExpression).elements
      : (node as ts.Node as ts.NewExpression).arguments;
  const given = [...(written ?? [])].slice(skipped);
  const spread = given.findIndex(({ kind }) => kind === SyntaxKind.SpreadElement);
  const open = spread >= 0 ? spread : call.isPartial ? given.length : undefined;
  const order = open === undefined ? change.order : before(change.order, open);
  if (!order) {
    if (onlyDropsLast(change.order)) return { splices: [], gone: [] };
    return problemAt(
      file,
      node,
      spread >= 0 ? 'the arguments are spread: write them out first' : 'only some of the arguments are bound here',
    );
  }
  const slots = withoutFillers(arrange(order, given.length), given, change, call);
  if (slots.length === given.length && slots.every((it, index) => it === index)) return { splices: [], gone: [] };
  const end = spanInFile(node).end;
  const list = written
    ? listAt(file.source, written.pos, written)
    : { start: end, end, items: [], gaps: [], hasLastComma: false, opening: '(', closing: ')', indent: '' };
  if (!list || (written?.length ?? 0) < skipped)
    return problemAt(file, node, 'the arguments of this call are not written out');
  const early = earlyArguments(file, given, slots, order, change.names);
  const hoisted =
    early.length > 0 ? runEarly(file, call, early, change.takenIn) : { splices: [], names: new Map<ts.Node, string>() };
  if (!hoisted) return problemAt(file, node, whyEarly(early));
  const items = slots.map((slot) => {
    if (typeof slot !== 'number') return itemOf(change.valueOf(slot));
    const [argument, item] = [given[slot], list.items[skipped + slot]];
    if (!argument || !item || argument.kind === SyntaxKind.OmittedExpression) return itemOf('undefined');
    const name = hoisted.names.get(argument);
    return name === undefined ? item : { ...item, parts: [name] };
  });
  return {
    splices: [...hoisted.splices, relisted(list, [...list.items.slice(0, skipped), ...items])],
    gone: given.filter((it, index) => !keeps(order, index) && !early.some(({ node: kept }) => kept === it)),
  };
}

/** An `undefined` that only held a place is not needed at the end. */
function withoutFillers(slots: Slot[], given: ts.Node[], { mayOmit }: CallChange, { isPartial }: Call): Slot[] {
  const isFiller = (slot: Slot): boolean =>
    typeof slot === 'number' &&
    (slot >= given.length ||
      (slot < given.length - 1 && mayOmit(slot) && isNamed(given[slot] as ts.Node, 'undefined')));
  return isPartial ? slots : slots.slice(0, slots.findLastIndex((it) => !isFiller(it)) + 1);
}

/** The arguments that have to run before the call does, in their order. */
function earlyArguments(
  file: LiveFile,
  given: ts.Node[],
  slots: Slot[],
  order: Order,
  names: CallChange['names'],
): Early[] {
  const early: Early[] = [];
  for (const [index, node] of [...given.entries()].reverse()) {
    if (!keeps(order, index)) {
      if (!canDrop(file, node)) early.unshift({ node, name: undefined });
      continue;
    }
    const overtakes = (other: ts.Node, at: number): boolean =>
      at > index &&
      (early.some((it) => it.node === other) || (slots.includes(at) && slots.indexOf(at) < slots.indexOf(index)));
    if (given.some((other, at) => overtakes(other, at) && !canSwap(file, node, other)))
      early.unshift({ node, name: names[index] ?? 'argument' });
  }
  return early;
}

function whyEarly(early: Early[]): string {
  const { node, name } = early.at(-1) as Early;
  const written = shorten(oneLine(node), 40);
  return name === undefined
    ? `${written} does something, and would no longer run: take it out of the call first`
    : `${written} would run after an argument that it may affect: put it in a variable first`;
}
