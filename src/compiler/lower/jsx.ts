// An element is a call of its component with one object of props.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE } from '../../model/flow-facts.ts';
import type { CallFact, Var } from '../../model/flow-facts.ts';
import { addCall, lowerPlainCallee } from './calls.ts';
import type { Lowering } from './lowering.ts';
import { openObject, spread } from './objects.ts';
import { isFunctionLiteral, nameText, unwrap } from './syntax.ts';

/** The props of a host element that the host may call. */
const HOST_CALLBACK = /^(on[A-Z]|ref$|action$|formAction$)/;
/** Those that say where a form is sent. */
const FORM_TARGET = /^(method|formMethod|formmethod|formaction)$/;

type Tag = ts.JsxOpeningElement | ts.JsxSelfClosingElement;

export function lowerJsx(cx: Lowering, tag: Tag, children: readonly ts.Node[]): void {
  const name = tag.tagName.kind === SyntaxKind.JsxNamespacedName ? 'namespaced' : nameText(tag.tagName);
  const host = name !== undefined && /^[a-z]/.test(name) ? `<${name}>` : undefined;
  const props: [string, Var][] = [];
  const sources: Var[] = [];
  let passesFunction = false;
  const add = (prop: string, written: ts.Node | undefined): void => {
    const node = written?.kind === SyntaxKind.JsxExpression ? (written as ts.JsxExpression).expression : written;
    if (!node || (host && !HOST_CALLBACK.test(prop) && !FORM_TARGET.test(prop))) return cx.effect(node);
    passesFunction ||= HOST_CALLBACK.test(prop) || isFunctionLiteral(unwrap(node));
    const value = cx.value(node);
    if (value !== NONE) props.push([prop, value]);
  };
  for (const attribute of tag.attributes.properties) {
    if (attribute.kind === SyntaxKind.JsxSpreadAttribute) sources.push(cx.value(attribute.expression));
    else add(nameText(attribute.name) ?? '', attribute.initializer);
  }
  for (const child of children) if (child.kind !== SyntaxKind.JsxText) add('children', child);
  if (host && props.length + sources.length === 0) return;

  const object = openObject(cx);
  for (const [prop, value] of props) object.add(prop, value);
  for (const source of sources) spread(cx, object.variable, source);
  const callee = host
    ? { line: cx.line(tag.tagName), text: host, callee: cx.global(host), receiver: NONE }
    : lowerPlainCallee(cx, tag.tagName);
  const call: CallFact = { kind: 'render', ...callee, args: [object.variable], result: NONE };
  if (passesFunction) call.passesFunction = true;
  addCall(cx, call);
}
