// The list that was asked for, as a map from old positions to new ones.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { VerificationError } from '../../../model/errors.ts';
import { nameText } from '../../lower/syntax.ts';
import { isFromJsDoc } from '../../symbols/syntax.ts';
import { isIdentifier, isReserved } from '../renaming.ts';

export interface Added {
  name: string;
  type: string | undefined;
  value: string;
}

/** An old position, or a new parameter. */
export type Slot = number | Added;

export interface Order {
  slots: Slot[];
  /** How many parameters there were, without a rest parameter. */
  count: number;
  /** Whether what comes after those stays. Only dropping a rest parameter takes it away. */
  keepsTail: boolean;
  /** Whether some declaration takes those further arguments: as a rest parameter, or as an override with more. */
  readsTail: boolean;
}

export type Signature = ts.Node & { parameters: ts.NodeArray<ts.ParameterDeclaration>; body?: ts.Node };

/** Those that take an argument, so without `this`. */
export function parametersOf({ parameters }: Signature): ts.ParameterDeclaration[] {
  return [...parameters].filter((it) => !isFromJsDoc(it) && nameText(it.name) !== 'this');
}

export function namesBoundBy({ name }: { name?: ts.Node | undefined }): ts.Identifier[] {
  if (!name) return [];
  if (name.kind === SyntaxKind.Identifier) return [name as ts.Identifier];
  return [...(name as ts.ObjectBindingPattern).elements].flatMap(namesBoundBy);
}

export function labelOf(parameter: ts.ParameterDeclaration, position: number): string {
  const names = namesBoundBy(parameter).map(({ text }) => text);
  return nameText(parameter.name) ?? `#${position + 1} { ${names.join(', ')} }`;
}

/** `all` are the declarations that share the list. */
export function orderOf(signature: Signature, all: Signature[], written: string[], refusal: string): Order {
  const parameters = parametersOf(signature);
  const count = parameters.filter((it) => !it.dotDotDotToken).length;
  const fail = (reason: string): never => {
    throw new VerificationError(`${refusal} ${reason}`);
  };
  const slots = written
    .map((it) => it.trim())
    .filter((it) => it !== 'this')
    .map((it) => positionOf(parameters, it) ?? parseAdded(it, fail) ?? fail(unknown(parameters, it)));
  const names = slots.map((it) =>
    typeof it === 'number' ? labelOf(parameters[it] as ts.ParameterDeclaration, it) : it.name,
  );
  const twice = names.find((it, index) => names.indexOf(it) !== index);
  if (twice !== undefined) fail(`${twice} is listed twice.`);
  if (slots.slice(0, -1).includes(count)) fail('A rest parameter has to stay last.');
  const keepsTail = count === parameters.length || slots.includes(count);
  const readsTail = keepsTail && all.some((it) => parametersOf(it).length > count);
  return { slots: slots.filter((it) => it !== count), count, keepsTail, readsTail };
}

function positionOf(parameters: ts.ParameterDeclaration[], written: string): number | undefined {
  const name = written.replace(/^\.\.\./, '');
  const position = parameters.findIndex(
    (it, index) => name === `#${index + 1}` || namesBoundBy(it).some(({ text }) => text === name),
  );
  return position < 0 ? undefined : position;
}

function unknown(parameters: ts.ParameterDeclaration[], written: string): string {
  const has = parameters.length > 0 ? `It has: ${parameters.map(labelOf).join(', ')}.` : 'It has none.';
  const byPosition = parameters.some(({ name }) => name.kind !== SyntaxKind.Identifier)
    ? ' Name a destructured one by its position, or by a name that it binds.'
    : '';
  return `It has no parameter ${JSON.stringify(written)}. ${has}${byPosition} To add one, write name=value or name:type=value.`;
}

/** The type ends at the first `=` that is outside its strings and is no arrow. */
const ADDED = /^([^:=]+?)\s*(?::((?:'[^']*'|"[^"]*"|=>|[^='"])+))?=(?!>)([^]*)$/;

function parseAdded(written: string, fail: (reason: string) => never): Added | undefined {
  const [, name, type, value] = ADDED.exec(written) ?? [];
  if (name === undefined || value === undefined) return undefined;
  if (!isIdentifier(name) || name.startsWith('#') || isReserved(name))
    fail(`${JSON.stringify(name)} cannot be the name of a parameter.`);
  if (value.trim() === '') fail(`${name} needs a value, to pass at every call.`);
  return { name, type: type?.trim(), value: value.trim() };
}

export function addedIn({ slots }: Order): Added[] {
  return slots.filter((it) => typeof it !== 'number');
}

export function keeps({ slots, count, keepsTail }: Order, position: number): boolean {
  return position < count ? slots.includes(position) : keepsTail;
}

export function isUnchanged(order: Order): boolean {
  return onlyDropsLast(order) && order.slots.length === order.count && order.keepsTail;
}

/** Then a caller that stays as it is passes only too much. */
export function onlyDropsLast({ slots, count, readsTail }: Order): boolean {
  return slots.every((it, index) => it === index) && (slots.length === count || !readsTail);
}

/** The new order of a list of `length` items. A position that it does not have is a hole. */
export function arrange({ slots, count, keepsTail }: Order, length: number): Slot[] {
  const tail = keepsTail ? Array.from({ length: Math.max(0, length - count) }, (_, index) => count + index) : [];
  const all = [...slots, ...tail];
  return all.slice(0, all.findLastIndex((it) => typeof it !== 'number' || it < length) + 1);
}

/** The order for a list whose items from `position` on are one block. None if the change reaches into that. */
export function before(order: Order, position: number): Order | undefined {
  const { slots, count, keepsTail } = order;
  if (position >= count) return order;
  const head = slots.slice(0, Math.max(0, slots.length - (count - position)));
  const block = slots.slice(head.length);
  const isIntact = block.length === count - position && block.every((it, index) => it === position + index);
  return isIntact && keepsTail ? { ...order, slots: head, count: position } : undefined;
}
