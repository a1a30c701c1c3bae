import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE, Op } from '../../model/flow-facts.ts';
import type { CallFact, Var } from '../../model/flow-facts.ts';
import { isRejectionHandled } from './errors.ts';
import { lowerThis } from './functions.ts';
import type { Lowering } from './lowering.ts';
import { importModule, requireModule } from './modules.ts';
import { isModuleExports } from './patterns.ts';
import type { Binding } from './scope.ts';
import { calleeText, isFunctionLiteral, isNamed, literalText, renderedBy, unwrap } from './syntax.ts';

type Callee = Pick<CallFact, 'line' | 'text' | 'callee' | 'receiver' | 'name' | 'key' | 'hint' | 'fixed'>;

export function addCall(cx: Lowering, call: CallFact, node?: ts.Node): void {
  if (node) cx.trace?.calls.set(node, call);
  if (cx.at.caught) {
    call.caught = true;
  }
  cx.at.fn.calls.push(call);
}

export function lowerCall(cx: Lowering, node: ts.CallExpression, wanted: boolean): Var {
  const callee = node.expression;
  const element = renderedBy(node);
  if (element) return lowerElement(cx, element, wanted);
  const loaded = lowerModuleLoad(cx, node);
  if (loaded !== undefined) return loaded;
  if (callee.kind !== SyntaxKind.SuperKeyword) return finish(cx, node, 'call', lowerCallee(cx, callee), wanted);
  const parent = { line: cx.line(callee), text: 'super', callee: cx.at.parent?.class ?? NONE, receiver: lowerThis(cx) };
  return finish(cx, node, 'super', parent, false);
}

export function lowerNew(cx: Lowering, node: ts.NewExpression): Var {
  return finish(cx, node, 'new', lowerPlainCallee(cx, node.expression), true);
}

/** A tag is called with the template's text, then its values. The text is one string, with a hole for each value. */
export function lowerTaggedTemplate(cx: Lowering, node: ts.TaggedTemplateExpression): Var {
  const { tag, template } = node;
  const callee = lowerCallee(cx, tag);
  const spans = template.kind === SyntaxKind.TemplateExpression ? [...template.templateSpans] : [];
  const head = template.kind === SyntaxKind.TemplateExpression ? template.head.text : template.text;
  const text = cx.string([head, ...spans.map(({ literal }) => literal.text)].join('?'));
  const args = [text, ...spans.map(({ expression }) => cx.value(expression))];
  const result = cx.temp();
  addCall(cx, { kind: 'call', ...callee, args, result, tagged: true }, node);
  return result;
}

/** An element of a translated template. */
function lowerElement(cx: Lowering, node: ts.CallExpression, wanted: boolean): Var {
  const [tag, [props]] = [node.expression, node.arguments];
  const host = literalText(tag);
  const callee =
    host === undefined
      ? lowerPlainCallee(cx, tag)
      : { line: cx.line(tag), text: `<${host}>`, callee: cx.global(`<${host}>`), receiver: NONE };
  const result = wanted ? cx.temp() : NONE;
  const passesFunction = (props as ts.ObjectLiteralExpression | undefined)?.properties.some(
    (prop) => prop.kind === SyntaxKind.PropertyAssignment && isFunctionLiteral(unwrap(prop.initializer)),
  );
  const args = props ? [cx.value(props)] : [];
  addCall(cx, { kind: 'render', ...callee, args, result, ...(passesFunction && { passesFunction }) }, node);
  return result;
}

/** `import('x')` and `require('x')` with a literal specifier; `undefined` for any other call. */
function lowerModuleLoad(cx: Lowering, node: ts.CallExpression): Var | undefined {
  const isImport = node.expression.kind === SyntaxKind.ImportKeyword;
  if (!isImport && !isNamed(node.expression, 'require')) return undefined;
  const specifier = literalText(node.arguments[0]);
  if (specifier !== undefined) return isImport ? importModule(cx, specifier) : requireModule(cx, specifier);
  if (!isImport) return undefined;
  const callee = { line: cx.line(node.expression), text: 'import', callee: cx.global('import'), receiver: NONE };
  return finish(cx, node, 'call', callee, true);
}

function finish(
  cx: Lowering,
  node: ts.CallExpression | ts.NewExpression,
  kind: CallFact['kind'],
  callee: Callee,
  wanted: boolean,
): Var {
  const call: CallFact = { kind, ...callee, args: [], result: wanted ? cx.temp() : NONE };
  for (const argument of node.arguments ?? []) {
    if (argument.kind === SyntaxKind.SpreadElement) {
      call.spreadAt ??= call.args.length;
      call.args.push(cx.value((argument as ts.SpreadElement).expression));
      continue;
    }
    if (holdsFunction(argument)) call.passesFunction = true;
    if (argument.kind === SyntaxKind.TrueKeyword || argument.kind === SyntaxKind.FalseKeyword)
      (call.flags ??= {})[call.args.length] = argument.kind === SyntaxKind.TrueKeyword;
    if (argument.kind === SyntaxKind.RegularExpressionLiteral && call.args.length === 0 && node.arguments?.[1])
      call.pattern = (argument as ts.RegularExpressionLiteral).text;
    const value = cx.value(argument);
    call.args.push(call.spreadAt === undefined ? value : cx.array([value]));
  }
  if (cx.at.caught && node.parent.kind === SyntaxKind.AwaitExpression) call.awaited = true;
  if (isRejectionHandled(node)) call.caught = call.awaited = true;
  addCall(cx, call, node);
  return call.result;
}

function holdsFunction(argument: ts.Node): boolean {
  const node = unwrap(argument);
  if (node.kind !== SyntaxKind.ObjectLiteralExpression) return isFunctionLiteral(node);
  return (node as ts.ObjectLiteralExpression).properties.some(
    (property) =>
      property.kind === SyntaxKind.MethodDeclaration ||
      (property.kind === SyntaxKind.PropertyAssignment && isFunctionLiteral(unwrap(property.initializer))),
  );
}

/** A callee that is evaluated to a value, with no receiver. */
export function lowerPlainCallee(cx: Lowering, written: ts.Node): Callee {
  const node = unwrap(written);
  const found: Callee = { line: cx.line(node), text: calleeText(node), callee: cx.value(written), receiver: NONE };
  if (isFunctionLiteral(node) || rootBinding(cx, node)?.fixed) found.fixed = true;
  return found;
}

export function lowerCallee(cx: Lowering, written: ts.Node): Callee {
  const node = unwrap(written);
  if (node.kind === SyntaxKind.ElementAccessExpression)
    return lowerComputedCallee(cx, node as ts.ElementAccessExpression);
  if (node.kind !== SyntaxKind.PropertyAccessExpression) return lowerPlainCallee(cx, written);
  const access = node as ts.PropertyAccessExpression;
  if (isModuleExports(cx, access)) return lowerPlainCallee(cx, written);
  const { expression, name } = access;
  const found: Callee = { line: cx.line(node), text: calleeText(node), callee: NONE, receiver: NONE, name: name.text };
  if (expression.kind === SyntaxKind.SuperKeyword) {
    return { ...found, callee: cx.load(lowerSuper(cx), name.text), receiver: lowerThis(cx), fixed: true };
  }
  found.receiver = cx.value(expression);
  const root = rootBinding(cx, expression);
  if (root?.fixed) found.fixed = true;
  if (needsChecker(cx, expression, root)) found.hint = cx.ask(name);
  return found;
}

/** Members of modules and of globals such as `Object` are found by flow alone, and they are most member calls. */
function needsChecker(cx: Lowering, receiver: ts.Node, root: Binding | undefined): boolean {
  if (receiver.kind !== SyntaxKind.Identifier) return true;
  return root ? !root.namespace : cx.format === 'script';
}

function lowerComputedCallee(cx: Lowering, node: ts.ElementAccessExpression): Callee {
  const found = { line: cx.line(node), text: calleeText(node), callee: NONE, receiver: cx.value(node.expression) };
  const name = literalText(node.argumentExpression);
  return name === undefined ? { ...found, key: cx.value(node.argumentExpression) } : { ...found, name };
}

/** The object that `super.x` reads from. */
export function lowerSuper(cx: Lowering): Var {
  const { parent } = cx.at;
  if (!parent || parent.class === NONE) return NONE;
  if (parent.static) return parent.class;
  const prototype = cx.temp();
  cx.emit([Op.Load, prototype, parent.class, 'prototype', 0]);
  return prototype;
}

/** The binding at the start of `a.b.c`. */
function rootBinding(cx: Lowering, node: ts.Node): Binding | undefined {
  while (node.kind === SyntaxKind.PropertyAccessExpression) node = (node as ts.PropertyAccessExpression).expression;
  return node.kind === SyntaxKind.Identifier ? cx.at.scope.find((node as ts.Identifier).text) : undefined;
}
