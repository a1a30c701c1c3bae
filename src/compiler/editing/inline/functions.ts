// What takes the place of one use of a function.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { memberName, withWrappers } from '../../symbols/syntax.ts';
import { functionAround } from '../scope/variables.ts';
import { referencesIn } from '../scope/free-names.ts';
import { operandOf } from '../scope/parentheses.ts';
import { descendantsOf } from '../sites.ts';
import { type Callee, checkContext, literalOf, thisIn } from './callee.ts';
import { lostComments } from './comments.ts';
import { isHandler, isInVueTemplate } from './components.ts';
import { Expansion } from './expansion.ts';
import { isCallee, loopAround, runsLaterIn } from './order.ts';
import { hoistWhereNeeded, slotsOf } from './slots.ts';
import { Copier, spanOf, withParentheses } from './text.ts';
import { cast, keepsTypes } from './types.ts';
import {
  copierFor,
  isInMarkup,
  Obstacle,
  replacing,
  type Rewrite,
  settled,
  statementAround,
  TYPING,
  type Use,
} from './use.ts';

/** These call the function that they are given, and do not compare or keep it for anyone else. */
const ONLY_CALLS =
  /^(?:map|flatMap|filter|forEach|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|(?:toS|s)ort(?:ed)?|from|replace(?:All)?|then|catch|finally|set(?:Timeout|Interval|Immediate)|queueMicrotask|Promise)$/;

export function rewriteFunctionUse(callee: Callee, use: Use, isMethod: boolean): Rewrite {
  const node = withParentheses(use.node);
  const call =
    isCallee(node) && node.parent.kind === SyntaxKind.CallExpression ? (node.parent as ts.CallExpression) : undefined;
  if (!call && isMethod) throw new Obstacle('the method is used as a value, not called');
  const rewrite = call ? rewriteCall(callee, use, call, isMethod) : rewriteValue(callee, use);
  const lost = lostComments([callee.node, ...(call ? [call] : [])], rewrite.patches.map(({ text }) => text).join('\n'));
  const statement = statementAround(use.node);
  if (lost.length === 0 || !statement || isInMarkup(use.file, use.node)) return rewrite;
  const start = Math.min(spanOf(statement).start, ...rewrite.patches.map((it) => it.start));
  const comments = settled(use.file, statement.parent, { start, end: start, text: `${lost.join('\n')}\n` });
  return { ...rewrite, patches: [comments, ...rewrite.patches] };
}

function rewriteCall(callee: Callee, use: Use, call: ts.CallExpression, isMethod: boolean): Rewrite {
  const object = isMethod ? (use.node as Partial<ts.PropertyAccessExpression>).expression : undefined;
  if (isMethod && !object) throw new Obstacle('the method is called without its object');
  if (object && use.node.flags & NodeFlags.OptionalChain)
    throw new Obstacle('the call may be skipped by "?."; write the test out first');
  if (object?.kind === SyntaxKind.SuperKeyword) throw new Obstacle('it is called through "super"');
  if (!isMethod && thisIn(callee).length > 0)
    throw new Obstacle('the function uses "this", which the call does not give it');
  checkContext(callee, use, object);
  for (const repeats of callee.needsFunction || use.typing >= TYPING.signature ? [] : [false, true]) {
    const slots = slotsOf(callee, use, call, object);
    if (slots) hoistWhereNeeded(callee, use, slots, repeats);
    const rewrite = slots && new Expansion(callee, use, call, slots).rewrite();
    if (rewrite) return rewrite;
  }
  return calledAtOnce(callee, use, call, object);
}

function calledAtOnce(callee: Callee, use: Use, call: ts.CallExpression, object: ts.Node | undefined): Rewrite {
  checkTemplate(callee, use);
  const copier = copierFor(use);
  const isIdle =
    object?.kind === SyntaxKind.ThisKeyword || (object?.kind === SyntaxKind.Identifier && thisIn(callee).length === 0);
  const self = isIdle ? undefined : object;
  const { text } = literalOf(callee, use, copier, self !== undefined, false);
  const caller = new Copier(use.file, use.file);
  const given = [...(self ? [self] : []), ...call.arguments].map((it) => operandOf('=', caller.code(it)));
  const types =
    call.typeArguments && keepsTypes(use) ? `<${call.typeArguments.map((it) => it.getText()).join(', ')}>` : '';
  const code = { text: `(${text})${types}(${given.join(', ')})`, operator: 'call' };
  return {
    patches: [replacing(use.file, call, code)],
    names: copier.names,
    dependsOnStatement: true,
    warning: 'the body stays a function here, called at once, since nothing plainer is sure to do the same',
  };
}

function rewriteValue(callee: Callee, use: Use): Rewrite {
  const node = withWrappers(use.node);
  const parent = node.parent as ts.Node & Partial<Record<'expression' | 'tagName', ts.Node>>;
  if (parent.tagName) throw new Obstacle('it is a component, with an identity and a state of its own');
  if (parent.kind === SyntaxKind.TypeQuery) throw new Obstacle('a type is taken from it; write the type out first');
  const isRead =
    parent.expression === node && (memberName(parent) !== undefined || parent.kind === SyntaxKind.NewExpression);
  if (isRead && !/^(?:call|apply|bind)$/.test(memberName(parent) ?? ''))
    throw new Obstacle('it is used as an object, not only called');
  const taker =
    parent.kind === SyntaxKind.CallExpression || parent.kind === SyntaxKind.NewExpression
      ? parent.expression
      : undefined;
  const isOnlyCalled =
    isRead ||
    isCallee(node) ||
    isHandler(use.file, use.node) ||
    isKeptForCalls(node) ||
    (taker !== undefined && ONLY_CALLS.test(memberName(taker) ?? taker.getText()));
  if (!isOnlyCalled && !(use.isOnly && runsOnce(callee.node, use)))
    throw new Obstacle(
      'it is passed as a value, and a copy would be another function each time; if nothing compares it, pass an arrow that calls it',
    );
  checkTemplate(callee, use);
  checkContext(callee, use, undefined);
  const copier = copierFor(use);
  const literal = literalOf(callee, use, copier, false, thisIn(callee).length > 0);
  const { type } = callee.node.parent as Partial<ts.VariableDeclaration>;
  const code = cast(literal, type && keepsTypes(use) && use.typing > TYPING.none ? copier.code(type).text : undefined);
  return { patches: [replacing(use.file, use.node, code)], names: copier.names };
}

/** Vue takes some variables that are declared inside a template's expression for the component's. */
function checkTemplate({ body }: Callee, { file, node }: Use): void {
  if (isInVueTemplate(file, node) && descendantsOf(body).some(({ kind }) => kind === SyntaxKind.VariableDeclaration))
    throw new Obstacle('its body declares variables, which do not belong in a template; inline those first');
}

/** As in `const pick = wide ? a : b`, where `pick` is only ever called. */
function isKeptForCalls(value: ts.Node): boolean {
  const { parent } = withWrappers(value);
  if (parent.kind === SyntaxKind.ConditionalExpression) return isKeptForCalls(parent);
  const { kind, name } = parent as ts.VariableDeclaration;
  const scope = functionAround(parent);
  if (
    kind !== SyntaxKind.VariableDeclaration ||
    name.kind !== SyntaxKind.Identifier ||
    scope.kind === SyntaxKind.SourceFile
  )
    return false;
  return referencesIn([scope]).every(({ node, binding }) => !binding?.declarations.includes(parent) || isCallee(node));
}

/** Whether the use is evaluated at most once for each time that the declaration is. */
export function runsOnce(declaration: ts.Node, { file, home, node }: Use): boolean {
  const scope = file === home ? functionAround(declaration) : file.source;
  const root = (scope as { body?: ts.Node }).body ?? scope;
  const around = file === home ? (statementAround(declaration)?.parent ?? root) : root;
  // A component's script runs for each instance.
  const isPerInstance = file !== home && frameworkOf(file.path) !== undefined;
  return !isPerInstance && !isInMarkup(file, node) && !runsLaterIn(root, node) && !loopAround(around, node);
}
