// The new list of one declaration, and what in its code stands in the way.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isJavaScript } from '../../../model/extensions.ts';
import { isFunctionLiteral, nameText } from '../../lower/syntax.ts';
import { isFromJsDoc, isFunctionNode, oneLine } from '../../symbols/syntax.ts';
import { canDrop, canSwap } from '../scope/evaluation.ts';
import { bindingAt, freshName, isWithin, referencesIn } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { spanInFile } from '../written.ts';
import { retagged } from './doc-tags.ts';
import { type Item, itemOf, type List, listAt, relisted } from './lists.ts';
import {
  type Added,
  addedIn,
  arrange,
  before,
  keeps,
  namesBoundBy,
  type Order,
  parametersOf,
  type Signature,
  type Slot,
} from './order.ts';
import type { Part, Splice } from './splices.ts';

export interface Declared {
  file: LiveFile;
  signature: Signature;
  /** It is called as its own type, so it has to take all that a call passes. */
  isCalled: () => boolean;
  typeOf: (added: Added) => string;
}

export function droppedParameters(signature: Signature, order: Order): ts.ParameterDeclaration[] {
  const parameters = parametersOf(signature);
  return parameters.filter((it, index) => !keeps(order, index) && (!it.dotDotDotToken || index >= order.count));
}

/** `names` are those of the declaration that was asked for, by position. */
export function redeclared(declared: Declared, whole: Order, names: (string | undefined)[]): Splice[] | Problem {
  const { file, signature } = declared;
  const parameters = parametersOf(signature);
  const rest = parameters.findIndex((it) => it.dotDotDotToken);
  const order = rest < 0 ? whole : before(whole, rest);
  if (!order) return problemAt(file, signature, 'this takes the arguments as a rest parameter: write them out first');
  const list = listOf(file, signature);
  if (!list) return problemAt(file, signature, 'these parameters are not written as a list');
  const isTyped = !isJavaScript(file.source.fileName);
  const slots = slotsOf(declared, order, isTyped);
  const isRequired = (slot: Slot): boolean => {
    const parameter = typeof slot === 'number' ? parameters[slot] : undefined;
    return typeof slot !== 'number' || (parameter !== undefined && !isOptional(parameter));
  };
  const lastRequired = slots.findLastIndex(isRequired);
  const early = slots.slice(0, Math.max(0, lastRequired)).filter((it) => typeof it === 'number');
  const required = new Set(early.filter((it) => parameters[it]?.questionToken));
  const isAnnotated = isTyped && !takesTypesFromContext(signature);
  const own = list.items.slice(0, list.items.length - parameters.length);
  const items = slots.map((slot, index): Item => {
    if (typeof slot !== 'number') return itemOf(isAnnotated ? `${slot.name}: ${declared.typeOf(slot)}` : slot.name);
    const [parameter, item] = [parameters[slot], list.items[own.length + slot]];
    if (parameter && item) return required.has(slot) && isTyped ? { ...item, parts: asRequired(parameter) } : item;
    const name = freshName(`${signature.body ? '_' : ''}${names[slot] ?? 'unused'}`, [signature]);
    const type = `${index > lastRequired ? '?' : ''}: ${signature.body ? 'unknown' : 'undefined'}`;
    return itemOf(isAnnotated ? name + type : name);
  });
  const isBare = list.start === spanInFile(parameters[0] ?? signature).start;
  const staysBare = isBare && items.length === 1 && !isAnnotated;
  const splice = relisted(staysBare ? { ...list, opening: '', closing: '' } : list, [...own, ...items]);
  return [splice, ...retagged(signature, slots, required)];
}

/** A function that takes fewer parameters than it is given goes on ignoring the last. */
function slotsOf({ signature, isCalled }: Declared, order: Order, isTyped: boolean): Slot[] {
  const { length } = parametersOf(signature);
  const slots = arrange(order, length);
  if (length >= order.count || !signature.body || (isTyped && isCalled())) return slots;
  return slots.slice(0, slots.findLastIndex((it) => typeof it === 'number' && it < length) + 1);
}

function listOf({ source }: LiveFile, signature: Signature): List | undefined {
  const written = [...signature.parameters].filter((it) => !isFromJsDoc(it));
  const [only] = written;
  const isBare =
    signature.kind === SyntaxKind.ArrowFunction && only && /^\s*=>/.test(source.text.slice(only.end, only.end + 80));
  if (!isBare) return listAt(source, signature.parameters.pos, written);
  const span = spanInFile(only);
  return { ...span, items: [itemOf(span)], gaps: [''], hasLastComma: false, opening: '(', closing: ')', indent: '' };
}

export function isOptional({ questionToken, initializer, dotDotDotToken }: ts.ParameterDeclaration): boolean {
  return Boolean(questionToken ?? initializer ?? dotDotDotToken);
}

function takesTypesFromContext(signature: Signature): boolean {
  const parameters = parametersOf(signature);
  const isLiteral = isFunctionLiteral(signature) || signature.parent.kind === SyntaxKind.ObjectLiteralExpression;
  return isLiteral && parameters.some((it) => !it.type && !it.initializer) && parameters.every((it) => !it.type);
}

/** `a?: T` cannot come before a required parameter. */
function asRequired(parameter: ts.ParameterDeclaration): Part[] {
  const { type, questionToken = parameter } = parameter;
  const [{ start, end }, mark] = [spanInFile(parameter), spanInFile(questionToken)];
  const name = { start, end: mark.start };
  const members = type?.kind === SyntaxKind.UnionType ? [...(type as ts.UnionTypeNode).types] : type ? [type] : [];
  if (!type || members.some((it) => /^(?:undefined|any|unknown)$/.test(oneLine(it))))
    return [name, { start: mark.end, end }];
  const isLoose = [SyntaxKind.FunctionType, SyntaxKind.ConstructorType, SyntaxKind.ConditionalType].includes(type.kind);
  return [name, ': ', ...(isLoose ? ['(', spanInFile(type), ')'] : [spanInFile(type)]), ' | undefined'];
}

/** `gone` is all the code that the change removes, in which a use does not count. */
export function obstaclesIn(file: LiveFile, signature: Signature, order: Order, gone: ts.Node[]): Problem[] {
  const dropped = droppedParameters(signature, order);
  const references = referencesIn([signature]).filter(({ node }) => !isWithin(node, gone));
  const at = (node: ts.Node, message: string): Problem => problemAt(file, node, message);
  const predicates = descendantsOf(
    (signature as Partial<ts.FunctionDeclaration>).type ?? signature.parameters[0] ?? signature,
  )
    .filter((it) => it.kind === SyntaxKind.TypePredicate && it.parent === signature)
    .map((it) => (it as ts.TypePredicateNode).parameterName)
    .filter((it) => dropped.some(({ name }) => nameText(name) === nameText(it)));
  const uses = references.filter(({ binding }) => binding?.declarations.some((it) => isWithin(it, dropped)));
  const isOwnArguments = (node: ts.Identifier): boolean =>
    node.text === 'arguments' &&
    ancestorsOf(node).find((it) => isFunctionNode(it) && it.kind !== SyntaxKind.ArrowFunction) === signature;
  return [
    ...[...uses.map(({ node }) => node), ...predicates].map((it) =>
      at(it, `uses ${nameText(it)}, which would be dropped`),
    ),
    ...references
      .filter(({ node }) => isOwnArguments(node))
      .map(({ node }) => at(node, 'reads "arguments", which would change')),
    ...addedIn(order).flatMap(({ name }) => {
      const hidden = references.filter(
        ({ node, binding, meaning }) =>
          node.text === name && meaning !== 'type' && !binding?.declarations.every((it) => isWithin(it, [signature])),
      );
      const kept = parametersOf(signature).filter((it) => !dropped.includes(it));
      const [first] = (signature.body as Partial<ts.Block> | undefined)?.statements ?? [];
      const locals = (first && bindingAt(first, name, 'value')?.declarations) ?? [];
      const taken = [
        ...kept.flatMap(namesBoundBy).filter(({ text }) => text === name),
        ...locals.filter((it) => signature.body && isWithin(it, [signature.body])),
      ];
      return [
        ...hidden.map(({ node }) => at(node, `the new parameter would hide this "${name}": choose another name`)),
        ...taken.map((node) => at(node, `"${name}" is declared here already: choose another name`)),
      ];
    }),
    ...defaultsInTheWay(file, signature, order),
  ];
}

/** Defaults run in the order of the parameters, and see only those before them. */
function defaultsInTheWay(file: LiveFile, signature: Signature, order: Order): Problem[] {
  const parameters = parametersOf(signature);
  const slots = arrange(order, parameters.length);
  const defaults = parameters.map((parameter) =>
    descendantsOf(parameter)
      .filter((it) => it === parameter || it.kind === SyntaxKind.BindingElement)
      .flatMap((it) => (it as ts.BindingElement).initializer ?? []),
  );
  return defaults.flatMap((values, index) => {
    if (!keeps(order, index)) {
      const acting = values.filter((it) => !canDrop(file, it));
      return acting.map((it) => problemAt(file, it, 'this default does something, and would go with its parameter'));
    }
    const passed = parameters.flatMap((_, other) =>
      other < index && slots.indexOf(other) > slots.indexOf(index) ? other : [],
    );
    const later = passed.flatMap((other) => parameters[other] ?? []);
    const early = referencesIn(values).filter(
      ({ node, binding, isInType }) =>
        !isInType &&
        ancestorsOf(node).find(isFunctionNode) === signature &&
        binding?.declarations.some((it) => isWithin(it, later)),
    );
    const swapped = values.filter((it) =>
      passed.some((other) => defaults[other]?.some((one) => !canSwap(file, one, it))),
    );
    return [
      ...early.map(({ node }) => problemAt(file, node, `this default reads ${node.text}, which has to stay before it`)),
      ...swapped.map((it) => problemAt(file, it, 'this default would run before another that it may affect')),
    ];
  });
}
