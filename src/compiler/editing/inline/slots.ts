// Pairs a call's arguments with the parameters, and decides which of them can stand where the parameter does.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Type, TypeFlags } from 'typescript/sync';
import { isFunctionLiteral, isNamed, nameText, unwrap } from '../../lower/syntax.ts';
import { dottedNames } from '../../symbols/syntax.ts';
import { canRepeat, canSwap, type Evaluation, evaluationOf, hasIdentity, isOutOfReach } from '../scope/evaluation.ts';
import { isAssigned } from '../scope/variables.ts';
import { isWithin, referencesIn } from '../scope/free-names.ts';
import { type Callee, thisIn } from './callee.ts';
import {
  contextualIn,
  heaviest,
  isCallee,
  loopAround,
  ownerOfThis,
  pathTo,
  runsLaterIn,
  runsOnceIn,
  stepsBefore,
  weightOf,
} from './order.ts';
import { bare, isTyped } from './text.ts';
import type { Use } from './use.ts';

export interface Slot {
  /** A parameter or an element of one. The object of a method and an extra argument have none. */
  declaration?: ts.ParameterDeclaration | ts.BindingElement;
  /** One, unless it is missing or the rest. */
  given: ts.Node[];
  isRest: boolean;
  /** The default, if it may apply. */
  fallback?: ts.Node;
  places: ts.Node[];
  weight: Evaluation;
  /** It is evaluated before the body, into a variable if anything reads it. */
  isHoisted: boolean;
}

export function isPattern({ declaration }: Slot): boolean {
  return declaration?.name !== undefined && declaration.name.kind !== SyntaxKind.Identifier;
}

/** In the order of evaluation. None if a spread hides which argument is which. */
export function slotsOf(
  callee: Callee,
  use: Use,
  call: ts.CallExpression,
  receiver: ts.Node | undefined,
): Slot[] | undefined {
  const slot = (declaration: Slot['declaration'], written: ts.Node[], own?: ts.Node[]): Slot => {
    const isRest = declaration?.dotDotDotToken !== undefined;
    const given = written.map(bare).filter((it) => isRest || !isNamed(it, 'undefined'));
    const fallback = given.every((it) => mayBeUndefined(use, it)) ? declaration?.initializer : undefined;
    const mine = callee.references.filter(({ binding }) => declaration && binding?.declarations[0] === declaration);
    const weight = heaviest(given.map((it) => evaluationOf(use.file, it)));
    return {
      declaration,
      given,
      isRest,
      fallback,
      places: own ?? mine.map(({ node }) => node),
      weight,
      isHoisted: false,
    };
  };
  const slots = receiver ? [slot(undefined, [receiver], thisIn(callee))] : [];
  const left = [...call.arguments];
  for (const parameter of callee.parameters) {
    const given = left.splice(0, parameter.dotDotDotToken ? left.length : 1);
    if (!parameter.dotDotDotToken && given[0]?.kind === SyntaxKind.SpreadElement) return undefined;
    const parts = parameter.dotDotDotToken ? undefined : matchedParts(parameter, given[0]);
    slots.push(...(parts?.map(([element, value]) => slot(element, value)) ?? [slot(parameter, given)]));
  }
  if (left.some((it) => it.kind === SyntaxKind.SpreadElement)) return undefined;
  return [...slots, ...left.map((it) => slot(undefined, [it]))];
}

/** `f({ a: 1 })` gives `function f({ a })` a value for each name, so no object is needed. */
function matchedParts(
  { name, initializer }: ts.ParameterDeclaration,
  given: ts.Node | undefined,
): [ts.BindingElement | undefined, ts.Node[]][] | undefined {
  if (name.kind !== SyntaxKind.ObjectBindingPattern) return undefined;
  const isLiteral = given ? given.kind === SyntaxKind.ObjectLiteralExpression : initializer?.getText() === '{}';
  if (!isLiteral) return undefined;
  const properties = [...((given as ts.ObjectLiteralExpression | undefined)?.properties ?? [])] as ts.Node[];
  const keys = properties.map((it) => nameText((it as ts.PropertyAssignment).name));
  const elements = new Map(name.elements.map((it) => [nameText(it.propertyName ?? it.name), it]));
  const isPlain =
    properties.every(
      ({ kind }) => kind === SyntaxKind.PropertyAssignment || kind === SyntaxKind.ShorthandPropertyAssignment,
    ) &&
    name.elements.every((it) => !it.dotDotDotToken && it.name?.kind === SyntaxKind.Identifier) &&
    [...keys, ...elements.keys()].every((key) => key !== undefined && !(key in Object.prototype)) &&
    new Set(keys).size === keys.length &&
    elements.size === name.elements.length;
  // Defaults run in the pattern's order, which the argument need not have.
  const hasPlainDefaults = name.elements.every((it) => !it.initializer || referencesIn([it.initializer]).length === 0);
  if (!isPlain || !hasPlainDefaults) return undefined;
  const valueOf = (it: ts.Node): ts.Node =>
    (it as Partial<ts.PropertyAssignment>).initializer ?? (it as ts.PropertyAssignment).name;
  return [
    ...properties.map((it, at): [ts.BindingElement | undefined, ts.Node[]] => [elements.get(keys[at]), [valueOf(it)]]),
    ...[...elements].flatMap(([key, it]): [ts.BindingElement, ts.Node[]][] => (keys.includes(key) ? [] : [[it, []]])),
  ];
}

function mayBeUndefined({ file }: Use, node: ts.Node): boolean {
  const { checker, program } = file.project;
  const inner = unwrap(node);
  if (
    /Literal(?:Expression)?$|^(?:True|False|Null)Keyword|^(?:Template|New|PrefixUnary)Expression|Function/.test(
      SyntaxKind[inner.kind],
    )
  )
    return false;
  if (/^(?:['"`\d])/.test(inner.getText()) && inner.kind <= SyntaxKind.LastToken) return false;
  const { strict, strictNullChecks = strict } = program.getCompilerOptions();
  // A type does not say that an index is out of range.
  if (!isTyped(file) || strictNullChecks === false || inner.kind === SyntaxKind.ElementAccessExpression) return true;
  const flags = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Undefined | TypeFlags.Void | TypeFlags.TypeParameter;
  const admits = (type: Type): boolean =>
    (type.flags & flags) !== 0 || (type.isUnionType() && type.getTypes().some(admits));
  return admits(checker.getTypeAtLocation(inner));
}

/** Whether its default or its pattern has to run after all the arguments, as statements of their own. */
export function isLate(callee: Callee, use: Use, slot: Slot): boolean {
  const { fallback, given } = slot;
  if (isPattern(slot)) return true;
  if (!fallback) return false;
  const usesOwn = referencesIn([fallback]).some(({ binding }) =>
    binding?.declarations.some((it) => isWithin(it, [callee.node])),
  );
  if (usesOwn || contextualIn(fallback).length > 0 || !canRepeat(use.home, fallback)) return true;
  return given.length > 0 && !(slot.weight === 'constant' && given[0]?.kind === SyntaxKind.Identifier);
}

/** Sets `isHoisted`. With `repeats`, what does nothing may be written several times in place of a variable. */
export function hoistWhereNeeded(callee: Callee, use: Use, slots: Slot[], repeats: boolean): void {
  const hasLate = slots.some((it) => isLate(callee, use, it));
  for (const slot of slots) {
    const isUnused = slot.places.length === 0 && slot.weight !== 'acts';
    slot.isHoisted =
      isLate(callee, use, slot) ||
      (!isUnused &&
        ((hasLate && slot.weight !== 'constant' && !isUntouched(use, slot)) ||
          !canStandIn(callee, use, slot, repeats)));
  }
  const matters = (slot: Slot): boolean => slot.places.length > 0 || slot.isHoisted;
  const conflicts = (a: Slot, b: Slot): boolean =>
    matters(a) && matters(b) && a.given.some((first) => b.given.some((second) => !canSwap(use.file, first, second)));
  const staysBefore = (a: Slot, b: Slot): boolean =>
    !b.isHoisted &&
    a.places.every((first) => b.places.every((second) => first.end <= second.pos && !loopAround(callee.body, first)));
  // Backwards, since hoisting one can only force out those before it.
  for (const [at, slot] of [...slots.entries()].reverse())
    slot.isHoisted ||= slots.slice(at + 1).some((later) => conflicts(slot, later) && !staysBefore(slot, later));
}

function isUntouched({ file }: Use, { given, weight }: Slot): boolean {
  return weight === 'reads' && given.every((it) => isOutOfReach(file, it));
}

function canStandIn(callee: Callee, use: Use, slot: Slot, repeats: boolean): boolean {
  const { body } = callee;
  const { given, places, weight, isRest } = slot;
  const [value] = given;
  const isName = value?.kind === SyntaxKind.Identifier && !isRest;
  if (places.length === 0 || places.some((it) => isAssigned(it) || needsVariable(it, value, isName))) return false;
  const isLater = places.some((it) => !isWithin(it, [body]) || runsLaterIn(body, it));
  const isOnce = places.length === 1 && !isLater && places.every((it) => !loopAround(body, it));
  const isFresh = isRest || given.some((it) => hasIdentity(use.file, it));
  const isShort =
    !value ||
    (!slot.fallback &&
      (value.kind <= SyntaxKind.LastToken ||
        /^-\d+$/.test(value.getText()) ||
        (weight === 'constant' && dottedNames(value) !== undefined)));
  if (!isOnce && (isFresh || !(isShort || repeats))) return false;
  const isElsewhere = places.some((it) => ownerOfThis(it) !== ownerOfThis(body));
  if (isElsewhere && given.some((it) => contextualIn(it).length > 0)) return false;
  if (weight === 'constant') return true;
  if (isLater) return false;
  if (isUntouched(use, slot)) return true;
  const before = heaviest(places.flatMap((it) => stepsBefore(body, it)).map((it) => weightOf(use.home, it)));
  if (weight === 'acts') return isOnce && before === 'constant' && places.every((it) => runsOnceIn(body, it));
  const isGuarded = places.some((it) => pathTo(it, body).some(({ kind }) => kind === SyntaxKind.TryStatement));
  return before !== 'acts' && (isName || !isGuarded);
}

function needsVariable(place: ts.Node, value: ts.Node | undefined, isName: boolean): boolean {
  const { parent } = place;
  if ((parent as { tagName?: ts.Node }).tagName === place) return !isName || !/^[A-Z]/.test(value?.getText() ?? '');
  if (parent.kind === SyntaxKind.TypeQuery || parent.kind === SyntaxKind.QualifiedName) return !isName;
  // Calling `a.b` would give it a `this`.
  return value !== undefined && isCallee(place) && (isMember(value) || isFunctionLiteral(unwrap(value)));
}

export function isMember(node: ts.Node): boolean {
  const { kind } = unwrap(node);
  return kind === SyntaxKind.PropertyAccessExpression || kind === SyntaxKind.ElementAccessExpression;
}
