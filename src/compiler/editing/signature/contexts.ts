// What the code around an expression does with the function that it gives, from the syntax alone.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { calleeText, nameText, unwrap } from '../../lower/syntax.ts';
import { isAssignment, isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { isInTemplate } from '../components/syntax.ts';
import { callTaking } from '../holders.ts';
import { declarationOf } from '../scope/variables.ts';
import { descendantsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';

export interface Call {
  /** The expression that runs the arguments. */
  node: ts.CallExpression;
  /** What has the list: the call, or the array that `apply` is given. */
  holder: ts.Node;
  /** How many of the list's items come before the arguments. */
  skipped: number;
  /** More arguments follow at a later call, as after `bind`. */
  isPartial?: boolean;
}

export type Context =
  | { is: 'harmless' }
  | { is: 'call'; call: Call }
  /** `node` gives the same function. */
  | { is: 'passed'; node: ts.Node }
  /** The variable or the key `name` holds it from here on. */
  | { is: 'stored'; name: ts.Node }
  | { is: 'assigned'; value: ts.Node }
  /** `watched`: code looks at the arguments themselves, so even one too many or too few shows. */
  | { is: 'escaped' | 'watched'; how: string };

const HARMLESS: Context = { is: 'harmless' };
const COUNTED: Context = { is: 'watched', how: 'has its length read' };
const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken, CommaToken } = SyntaxKind;

/** These give a function that hands its arguments, as they are, to their first argument. */
const FORWARDS = /^(?:(?:React|_|lodash|Object)\.)?(?:useCallback|useEffectEvent|debounce|throttle|once|freeze)$/;
/** These compare a function or a class, and do not call it. */
const COMPARES = /(?:^|\.)(?:toBeInstanceOf|toThrow(?:Error)?|instance[oO]f|toBe|removeEventListener)$|^expect\.any$/;
const OF_A_MOCK = /^(?:mock(?:Implementation\w*)?|calls|args|withArgs|calledWith\w*|callsFake|getCalls?|\w+Call)$/;
export const LOOKS_AT_ARGUMENTS =
  /[cC]alled(?:Once|Exactly\w*)?With|\.mock\.(?:calls|lastCall)|\.(?:args|withArgs|argsFor|allArgs)\b|\.(?:mockImplementation\w*|callsFake|callFake)\(\s*(?!(?:async\s*)?\(\s*\))/;

export function isConstruction({ node }: Call): boolean {
  return (node as ts.Node).kind === SyntaxKind.NewExpression;
}

export function forwardedBy(node: ts.Node): ts.Node | undefined {
  if (node.kind !== SyntaxKind.CallExpression) return undefined;
  const { expression, arguments: given } = node as ts.CallExpression;
  if (FORWARDS.test(calleeText(expression))) return given[0];
  const callee = unwrap(expression) as ts.PropertyAccessExpression;
  return memberName(callee) === 'bind' && given.length <= 1 ? callee.expression : undefined;
}

/** A project's own `once` or `debounce` may return a function that passes on only some arguments. */
export function picksArguments(file: LiveFile, node: ts.Node): boolean {
  const callee = node.kind === SyntaxKind.CallExpression ? (node as ts.CallExpression).expression : undefined;
  const declaration = callee && FORWARDS.test(calleeText(callee)) ? declarationOf(file, callee) : undefined;
  if (!declaration || /\.\.\.|\barguments\b/.test(declaration.getText())) return false;
  return descendantsOf(declaration).filter(isFunctionNode).length > 1;
}

export function contextOf(file: LiveFile, expression: ts.Node): Context {
  const node = withWrappers(expression);
  const { parent } = node;
  switch (parent.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return inCall(file, node, parent as ts.CallExpression);
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
      return inAccess(parent);
    case SyntaxKind.BinaryExpression:
      return inBinary(node, parent as ts.BinaryExpression);
    case SyntaxKind.ConditionalExpression:
      return (parent as ts.ConditionalExpression).condition === node ? HARMLESS : { is: 'passed', node: parent };
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.PropertyDeclaration: {
      const { name } = parent as ts.VariableDeclaration;
      if (name.kind !== SyntaxKind.ObjectBindingPattern) return { is: 'stored', name };
      // A pattern takes properties of the function.
      return name.elements.some((it) => nameText(it.propertyName ?? it.name) === 'length') ? COUNTED : HARMLESS;
    }
    case SyntaxKind.PropertyAssignment:
    case SyntaxKind.ShorthandPropertyAssignment: {
      const call = callTaking(parent.parent);
      return call ? passedTo(file, call) : { is: 'stored', name: (parent as ts.PropertyAssignment).name };
    }
    case SyntaxKind.ArrayLiteralExpression:
      return isDependencyList(parent) ? HARMLESS : { is: 'escaped', how: 'is stored in an array' };
    case SyntaxKind.IfStatement:
    case SyntaxKind.TypeOfExpression:
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.VoidExpression:
    case SyntaxKind.DeleteExpression:
    case SyntaxKind.ExpressionStatement:
      return isInTemplate(file, node.end) && parent.kind === SyntaxKind.ExpressionStatement ? byTemplate() : HARMLESS;
    default:
      if (isInTemplate(file, node.end)) return byTemplate();
      return { is: 'escaped', how: ESCAPES[parent.kind] ?? 'is used as a value' };
  }
}

const ESCAPES: Partial<Record<SyntaxKind, string>> = {
  [SyntaxKind.JsxOpeningElement]: 'is rendered as a component',
  [SyntaxKind.JsxSelfClosingElement]: 'is rendered as a component',
  [SyntaxKind.JsxClosingElement]: 'is rendered as a component',
  [SyntaxKind.JsxExpression]: 'is given as a prop',
  [SyntaxKind.ReturnStatement]: 'is returned',
  [SyntaxKind.TaggedTemplateExpression]: 'is the tag of a template',
  [SyntaxKind.Decorator]: 'is a decorator',
};

/** React only compares what these hold. */
function isDependencyList(list: ts.Node): boolean {
  const call = list.parent as ts.CallExpression;
  if (call.kind !== SyntaxKind.CallExpression || call.arguments[0] === list) return false;
  return /^use(?:\w*Effect|Callback|Memo|ImperativeHandle)$/.test(calleeText(call.expression, 1));
}

function byTemplate(): Context {
  return { is: 'escaped', how: 'is handed over by the template' };
}

function passedTo(file: LiveFile, call: ts.CallExpression): Context {
  if (isInTemplate(file, call.end)) return byTemplate();
  const callee = calleeText(call.expression);
  const isSpied = /^(?:expect|assert)\b|(?:^|\.)(?:mocked|spy|fn)$|\.assert\./.test(callee);
  if (!isSpied) return { is: 'escaped', how: `is passed to ${callee}` };
  if (LOOKS_AT_ARGUMENTS.test(file.source.text))
    return { is: 'watched', how: `is passed to ${callee}, and this file looks at the arguments of calls` };
  return /(?:spy|fn)$/.test(callee) ? { is: 'escaped', how: `is passed to ${callee}` } : HARMLESS;
}

function inCall(file: LiveFile, node: ts.Node, call: ts.CallExpression): Context {
  if (call.expression === node) return { is: 'call', call: { node: call, holder: call, skipped: 0 } };
  if (forwardedBy(call) === node && !picksArguments(file, call)) return { is: 'passed', node: call };
  return COMPARES.test(calleeText(call.expression)) ? HARMLESS : passedTo(file, call);
}

function inAccess(access: ts.Node): Context {
  const name = memberName(access) ?? '';
  if (name === 'length') return COUNTED;
  if (OF_A_MOCK.test(name)) return { is: 'watched', how: 'is a mock that looks at its arguments' };
  if (!/^(?:call|apply|bind)$/.test(name)) return HARMLESS;
  const outer = withWrappers(access);
  const node = outer.parent as ts.CallExpression;
  if (node.kind !== SyntaxKind.CallExpression || node.expression !== outer)
    return { is: 'escaped', how: `has its ${name} handed on` };
  const [self, list] = node.arguments;
  if (self?.kind === SyntaxKind.SpreadElement) return { is: 'escaped', how: 'is called with spread arguments' };
  if (name === 'bind' && !list) return { is: 'passed', node };
  if (name !== 'apply') return { is: 'call', call: { node, holder: node, skipped: 1, isPartial: name === 'bind' } };
  return list && unwrap(list).kind === SyntaxKind.ArrayLiteralExpression
    ? { is: 'call', call: { node, holder: unwrap(list), skipped: 0 } }
    : { is: 'escaped', how: 'is applied to a list that is not written out' };
}

function inBinary(node: ts.Node, binary: ts.BinaryExpression): Context {
  const { left, right, operatorToken } = binary;
  if (isAssignment(binary)) {
    if (left === node) return { is: 'assigned', value: right };
    const target = unwrap(left);
    const name =
      target.kind === SyntaxKind.PropertyAccessExpression ? (target as ts.PropertyAccessExpression).name : target;
    const isLast = withWrappers(binary).parent.kind === SyntaxKind.ExpressionStatement;
    const isNamed = name.kind === SyntaxKind.Identifier || name.kind === SyntaxKind.PrivateIdentifier;
    return isLast && isNamed ? { is: 'stored', name } : { is: 'escaped', how: 'is stored' };
  }
  const passing =
    left === node
      ? [BarBarToken, QuestionQuestionToken]
      : [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken, CommaToken];
  return passing.includes(operatorToken.kind) ? { is: 'passed', node: binary } : HARMLESS;
}

/** The whole of `a.name` or `a['name']`, or else the name. */
export function expressionOf(name: ts.Node): ts.Node {
  const parent = name.parent as ts.Node &
    Partial<Record<'name' | 'argumentExpression' | 'right' | 'qualifier', ts.Node>>;
  const isPart =
    (parent.kind === SyntaxKind.PropertyAccessExpression && parent.name === name) ||
    (parent.kind === SyntaxKind.ElementAccessExpression && parent.argumentExpression === name) ||
    (parent.kind === SyntaxKind.QualifiedName && parent.right === name);
  return isPart ? parent : name;
}
