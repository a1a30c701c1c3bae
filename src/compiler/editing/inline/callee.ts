// The function that is being inlined, and its text as an expression.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier } from '../../lower/syntax.ts';
import { isVar } from '../../names/scopes.ts';
import { type FunctionNode, isFunctionNode } from '../../symbols/syntax.ts';
import { stepsOf } from '../scope/evaluation.ts';
import { freshName, type Reference, referencesIn } from '../scope/free-names.ts';
import type { Code } from '../scope/parentheses.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { contextualIn, ownerOfThis } from './order.ts';
import { type Copier, isTyped, word } from './text.ts';
import { Obstacle, type Use } from './use.ts';

export interface Callee {
  node: FunctionNode & { typeParameters?: readonly ts.TypeParameterDeclaration[] };
  body: ts.Node;
  /** Without one that only gives `this` a type. */
  parameters: ts.ParameterDeclaration[];
  references: Reference[];
  /** Its `this`, `super`, `arguments` and `new.target`. */
  contextual: ts.Node[];
  /** Whether `this` is the object that it is called on. */
  bindsThis: boolean;
  isAsync: boolean;
  hasVar: boolean;
  /** It has something that only a function can hold. */
  needsFunction: boolean;
}

export function calleeOf(node: FunctionNode, body: ts.Node): Callee {
  const parameters = node.parameters.filter((it) => it.name.getText() !== 'this');
  // The `it` of `it is string` is not evaluated.
  const references = referencesIn([node]).filter((it) => it.node.parent.kind !== SyntaxKind.TypePredicate);
  const contextual = [...parameters, body].flatMap(contextualIn);
  const steps = stepsOf(body);
  const lists = steps.filter((it) => it.kind === SyntaxKind.VariableDeclarationList);
  const isRedeclared = references.some(
    ({ binding }) =>
      binding && binding.declarations.length > 1 && parameters.some((it) => binding.declarations.includes(it)),
  );
  return {
    node,
    body,
    parameters,
    references,
    contextual,
    bindsThis: node.kind !== SyntaxKind.ArrowFunction || node.parent.kind === SyntaxKind.PropertyDeclaration,
    isAsync: hasModifier(node, SyntaxKind.AsyncKeyword),
    hasVar: lists.some(isVar),
    needsFunction:
      node.asteriskToken !== undefined ||
      contextual.some(isArguments) ||
      isRedeclared ||
      lists.some((it) => (it.flags & NodeFlags.Using) !== 0) ||
      steps.some((it) => it.kind === SyntaxKind.LabeledStatement),
  };
}

function isArguments({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.Identifier || kind === SyntaxKind.MetaProperty;
}

export function thisIn({ contextual, bindsThis }: Callee): ts.Node[] {
  return bindsThis ? contextual.filter((it) => it.kind === SyntaxKind.ThisKeyword) : [];
}

function classAround(node: ts.Node): ts.Node[] {
  return ancestorsOf(node).filter(
    ({ kind }) => kind === SyntaxKind.ClassDeclaration || kind === SyntaxKind.ClassExpression,
  );
}

/** Refuses a use at which the function's `this`, `super` or private names would mean something else. */
export function checkContext(callee: Callee, use: Use, receiver: ts.Node | undefined): void {
  const { node, contextual, bindsThis } = callee;
  const [first] = contextual;
  if (first && !bindsThis && (use.file !== use.home || ownerOfThis(use.node) !== ownerOfThis(node)))
    throw new Obstacle(`"${first.getText()}" would mean something else here`);
  const [owner] = classAround(node);
  const isSibling = owner !== undefined && ownerOfThis(use.node)?.parent === owner;
  const usesSuper = bindsThis && contextual.some((it) => it.kind === SyntaxKind.SuperKeyword);
  if (usesSuper && !(isSibling && receiver?.kind === SyntaxKind.ThisKeyword))
    throw new Obstacle('the body uses "super", which would mean something else here');
  if (!owner || classAround(use.node).includes(owner)) return;
  const hidden = descendantsOf(node).find((it) => it.kind === SyntaxKind.PrivateIdentifier);
  if (hidden) throw new Obstacle(`the body uses ${hidden.getText()}, which is private to its class`);
}

/** The function as an expression. With a `self`, it takes the object of a method as its first argument. */
export function literalOf(callee: Callee, use: Use, copier: Copier, takesSelf: boolean, keepsThis: boolean): Code {
  const { node, body, parameters, contextual, isAsync } = callee;
  const isArrow = !node.asteriskToken && !keepsThis && !(callee.bindsThis && contextual.some(isArguments));
  if (!isArrow && !keepsThis && contextual.some((it) => !isArguments(it)))
    throw new Obstacle('the method needs both its object and a function of its own');
  const typed = isTyped(use.home) && isTyped(use.file);
  const list = (keepsThis && typed ? [...node.parameters] : parameters).map((it) => copier.code(it).text);
  if (takesSelf) {
    const self = freshName('self', [node]);
    for (const it of thisIn(callee)) copier.swaps.set(it, word(self));
    list.splice(0, list.length, self, ...parameters.map((it) => copier.code(it).text));
  }
  const generics = typed ? (node.typeParameters ?? []).map((it) => copier.code(it).text).join(', ') : '';
  const angles = generics && `<${generics}${isArrow && use.file.path.endsWith('x') ? ',' : ''}>`;
  const head = `${angles}(${list.join(', ')})${typed && node.type ? `: ${copier.code(node.type).text}` : ''}`;
  const lead = isAsync ? 'async ' : '';
  if (!isArrow) return word(`${lead}function${node.asteriskToken ? '*' : ''} ${head} ${copier.code(body).text}`);
  const [only, ...others] = body.kind === SyntaxKind.Block ? (body as ts.Block).statements : [];
  const isShort = only?.kind === SyntaxKind.ReturnStatement && others.length === 0;
  const value = (isShort ? (only as ts.ReturnStatement).expression : undefined) ?? body;
  const { text, operator } = copier.code(value);
  const isWrapped = value.kind !== SyntaxKind.Block && (text.startsWith('{') || operator === ',');
  return { text: `${lead}${head} => ${isWrapped ? `(${text})` : text}`, operator: '=' };
}

export function functionIn(node: ts.Node): Callee | undefined {
  return isFunctionNode(node) && node.body ? calleeOf(node, node.body) : undefined;
}
