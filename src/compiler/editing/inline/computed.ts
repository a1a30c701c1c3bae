// A `computed` of Vue that only reads is its getter's expression, wherever its value is read.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { memberName } from '../../symbols/syntax.ts';
import { importsIn } from '../imports/bound.ts';
import { canDrop, hasIdentity } from '../scope/evaluation.ts';
import { bindingAt, isWithin, referencesIn } from '../scope/free-names.ts';
import { isAssigned, isSteady } from '../scope/variables.ts';
import type { LiveFile } from '../state.ts';
import type { Place } from '../uses.ts';
import { initializerOf, isInVueTemplate, VUE_GLOBALS } from './components.ts';
import { contextualIn, isCallee } from './order.ts';
import { bare } from './text.ts';
import { cast, keepsTypes } from './types.ts';
import { copierFor, replacing, type Rewrite, TYPING, type Use } from './use.ts';

export interface Computed {
  value: ts.Node;
  type: ts.Node | undefined;
}

/** None if some use needs the ref itself, or could tell that its value is no longer kept. */
export function computedOf(home: LiveFile, written: ts.Node, uses: Place[]): Computed | undefined {
  if (written.kind !== SyntaxKind.CallExpression) return undefined;
  const { expression, arguments: given, typeArguments } = written as ts.CallExpression;
  const getter = given[0] as ts.ArrowFunction | undefined;
  if (!isVueComputed(home, expression) || getter?.kind !== SyntaxKind.ArrowFunction || getter.parameters.length > 0)
    return undefined;
  const value = returnedBy(getter);
  if (!value || getter.modifiers?.length || contextualIn(value).length > 0) return undefined;
  const reads = ({ file, node }: Place): boolean =>
    file === home &&
    (isInVueTemplate(file, node) || memberName(node.parent) === 'value') &&
    !isAssigned(readAt(file, node)) &&
    !isCallee(readAt(file, node));
  if (!uses.every(reads) || !canDrop(home, value) || hasIdentity(home, value)) return undefined;
  return { value, type: typeArguments?.[0] ?? getter.type };
}

function isVueComputed({ path, source }: LiveFile, callee: ts.Node): boolean {
  const name = callee.getText();
  const binding = bindingAt(callee, name, 'value');
  if (!binding) return name === 'computed' && frameworkOf(path) === 'vue';
  const imported = binding.isTopLevel ? importsIn(source).find(({ local }) => local === name) : undefined;
  return imported?.specifier === 'vue' && imported.exported === 'computed';
}

function returnedBy({ body }: ts.ArrowFunction): ts.Node | undefined {
  if (body.kind !== SyntaxKind.Block) return bare(body);
  const [only] = (body as ts.Block).statements;
  return only?.kind === SyntaxKind.ReturnStatement ? (only as ts.ReturnStatement).expression : undefined;
}

function readAt(file: LiveFile, node: ts.Node): ts.Node {
  return isInVueTemplate(file, node) ? node : node.parent;
}

export function rewriteComputedUse({ value, type }: Computed, use: Use): Rewrite {
  const copier = copierFor(use);
  const isCast = type && keepsTypes(use) && use.typing > TYPING.none;
  const code = cast(copier.code(value), isCast ? copier.code(type).text : undefined);
  const patches = [replacing(use.file, readAt(use.file, use.node), code)];
  return { patches, names: copier.names, doubt: doubtAbout(value, use) };
}

function doubtAbout(value: ts.Node, { home, node: place }: Use): string | undefined {
  const { ObjectLiteralExpression, ArrayLiteralExpression, NewExpression } = SyntaxKind;
  const untracked = referencesIn([value]).find((reference) => {
    const { node, binding, isInType } = reference;
    if (isInType || binding?.declarations.every((it) => isWithin(it, [value]))) return false;
    if (!binding) return !VUE_GLOBALS.test(node.text);
    const kind = initializerOf(reference)?.kind ?? SyntaxKind.Unknown;
    return !isSteady(home, node) || [ObjectLiteralExpression, ArrayLiteralExpression, NewExpression].includes(kind);
  });
  if (untracked) return `"${untracked.node.text}" may change without Vue noticing, and would now be read afresh`;
  return !isInVueTemplate(home, place) && /\bwatch\w*Effect\(|\bonUpdated\(/.test(home.source.text)
    ? 'an effect that reads it would run whenever its sources change, even if its value does not'
    : undefined;
}
