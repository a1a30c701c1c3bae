// What evaluating an expression involves, and so whether it may move, go or be written twice.
// Reading a property is taken to have no effect, unless it is known to run a getter that has one.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags, type Type, TypeFlags } from 'typescript/sync';
import { isFunctionLiteral, unwrap } from '../../lower/syntax.ts';
import { effectIn } from '../../names/effects.ts';
import { dottedNames, isAssignment, isFunctionNode, isJsx } from '../../symbols/syntax.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { countAssignments, isChangedObject, isReassignedMember } from './changes.ts';
import { runsGetter } from './getters.ts';
import { declarationOf, functionAround, isReference, isSteady, writesTo } from './variables.ts';

/** A `constant` gives an equal value whenever it runs. One that `reads` depends on state, and one that `acts` may change it. */
export type Evaluation = 'constant' | 'reads' | 'acts';

/** Harmless to drop, but they give another value each time, or may throw. */
const UNSTEADY = /^(?:Math\.random|Date(?:\.now)?|JSON\.\w+|URL|BigInt|Object\.assign)$/;
const READING_METHOD = /^(?:has|includes|indexOf|lastIndexOf|at|slice|concat|join|getTime|hasOwnProperty)$/;
const COMPARES = new Set([
  SyntaxKind.EqualsEqualsEqualsToken,
  SyntaxKind.ExclamationEqualsEqualsToken,
  SyntaxKind.AmpersandAmpersandToken,
  SyntaxKind.BarBarToken,
  SyntaxKind.QuestionQuestionToken,
  SyntaxKind.CommaToken,
]);

export function evaluationOf(file: LiveFile, expression: ts.Node): Evaluation {
  const steps = stepsOf(expression).map((node) => evaluationOfStep(file, node));
  return steps.includes('acts') ? 'acts' : steps.includes('reads') ? 'reads' : 'constant';
}

export function canDrop(file: LiveFile, expression: ts.Node): boolean {
  return evaluationOf(file, expression) !== 'acts';
}

/** Whether it may be evaluated again, at any later time, in place of keeping its value. */
export function canRepeat(file: LiveFile, expression: ts.Node): boolean {
  return evaluationOf(file, expression) === 'constant' && !hasIdentity(file, expression);
}

/** Whether two expressions of one file may be evaluated in either order. */
export function canSwap(file: LiveFile, first: ts.Node, second: ts.Node): boolean {
  const [a, b] = [evaluationOf(file, first), evaluationOf(file, second)];
  if (a === 'constant' || b === 'constant' || (a === 'reads' && b === 'reads')) return true;
  if (a === b) return false;
  return a === 'reads' ? isOutOfReach(file, first, second) : isOutOfReach(file, second, first);
}

/** Whether `reader` reads only variables that nothing but their own function assigns, and `actor` does not. */
export function isOutOfReach(file: LiveFile, reader: ts.Node, actor?: ts.Node): boolean {
  return stepsOf(reader).every((node) => {
    if (evaluationOfStep(file, node) === 'constant') return true;
    const declaration = node.kind === SyntaxKind.Identifier ? declarationOf(file, node) : undefined;
    if (!declaration || declaration.getSourceFile() !== file.source) return false;
    const home = functionAround(declaration);
    if (functionAround(node) !== home) return false;
    return writesTo(declaration).every(
      (write) => functionAround(write) === home && !(actor && ancestorsOf(write).includes(actor)),
    );
  });
}

/** Whether each evaluation may give a new object, which can be told from the last. */
export function hasIdentity(file: LiveFile, expression: ts.Node): boolean {
  const creates = ({ kind }: ts.Node): boolean => CREATES.has(kind);
  return stepsOf(expression).some((it) => creates(it) || isJsx(it)) && !isPrimitive(file, expression);
}

const CREATES = new Set([
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.RegularExpressionLiteral,
  SyntaxKind.ArrowFunction,
  SyntaxKind.FunctionExpression,
  SyntaxKind.ClassExpression,
  SyntaxKind.NewExpression,
  SyntaxKind.CallExpression,
  SyntaxKind.TaggedTemplateExpression,
]);

/** A symbol does not count, since each is unlike every other. */
export function isPrimitive({ project }: LiveFile, expression: ts.Node): boolean {
  const { StringLike, NumberLike, BigIntLike, BooleanLike, EnumLike, Null, Undefined, Void } = TypeFlags;
  const flags = StringLike | NumberLike | BigIntLike | BooleanLike | EnumLike | Null | Undefined | Void;
  const holds = (type: Type): boolean =>
    (type.flags & flags) !== 0 || (type.isUnionType() && type.getTypes().every(holds));
  return holds(project.checker.getTypeAtLocation(expression));
}

/** The nodes that run when this one does, each after its operands. Types and the bodies of functions are left out. */
export function stepsOf(root: ts.Node): ts.Node[] {
  const steps: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (node.kind >= SyntaxKind.FirstTypeNode && node.kind <= SyntaxKind.LastTypeNode) return;
    if (!isFunctionNode(node)) node.forEachChild(visit);
    else if ((node as { name?: ts.Node }).name?.kind === SyntaxKind.ComputedPropertyName)
      visit((node as ts.MethodDeclaration).name);
    steps.push(node);
  };
  visit(root);
  return steps;
}

/** Of the node's own operation, whatever its operands do. */
export function evaluationOfStep(file: LiveFile, node: ts.Node): Evaluation {
  const coerces = (...operands: ts.Node[]): Evaluation =>
    operands.every((it) => isPrimitive(file, it) || (isUntyped(file, it) && !isChangedObject(it)))
      ? 'constant'
      : 'reads';
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return !isReference(node) || isSteady(file, node) ? 'constant' : 'reads';
    case SyntaxKind.PropertyAccessExpression:
      if (runsGetter(file, node)) return 'acts';
      return isFixedMember(file, node as ts.PropertyAccessExpression) ? 'constant' : 'reads';
    case SyntaxKind.ElementAccessExpression:
      return runsGetter(file, node) ? 'acts' : 'reads';
    case SyntaxKind.ObjectBindingPattern:
      return (node as ts.ObjectBindingPattern).elements.some((it) => runsGetter(file, it)) ? 'acts' : 'reads';
    case SyntaxKind.SpreadAssignment:
    case SyntaxKind.JsxSpreadAttribute:
      return 'reads';
    case SyntaxKind.SpreadElement: {
      // Spreading an iterator uses it up.
      const { checker } = file.project;
      return checker.isArrayLikeType(checker.getTypeAtLocation((node as ts.SpreadElement).expression))
        ? 'reads'
        : 'acts';
    }
    case SyntaxKind.TemplateSpan:
      return coerces((node as ts.TemplateSpan).expression);
    case SyntaxKind.BinaryExpression: {
      const { left, right, operatorToken } = node as ts.BinaryExpression;
      if (isAssignment(node)) return 'acts';
      if (operatorToken.kind === SyntaxKind.InKeyword) return 'reads';
      return COMPARES.has(operatorToken.kind) ? 'constant' : coerces(left, right);
    }
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression:
      return isCounting(node) ? 'acts' : 'constant';
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return evaluationOfCall(file, node as ts.CallExpression);
    case SyntaxKind.ClassExpression:
      return effectIn(node, file.source) ? 'acts' : 'reads';
    case SyntaxKind.TaggedTemplateExpression:
    case SyntaxKind.ArrayBindingPattern:
    case SyntaxKind.AwaitExpression:
    case SyntaxKind.YieldExpression:
    case SyntaxKind.DeleteExpression:
    case SyntaxKind.ThrowStatement:
      return 'acts';
    default:
      return 'constant';
  }
}

function isUntyped({ project }: LiveFile, node: ts.Node): boolean {
  return (project.checker.getTypeAtLocation(node).flags & TypeFlags.Any) !== 0;
}

function evaluationOfCall(file: LiveFile, call: ts.CallExpression): Evaluation {
  const given = [...(call.arguments ?? [])];
  const callee = unwrap(call.expression);
  if (UNSTEADY.test(dottedNames(callee)?.join('.') ?? '') || given.some((it) => isFunctionLiteral(unwrap(it))))
    return 'acts';
  const isBuiltIn = isFromLibrary(file, callee);
  const result = given.every((it) => isPrimitive(file, it)) ? 'constant' : 'reads';
  if (isBuiltIn && callee.kind === SyntaxKind.PropertyAccessExpression) {
    const { expression, name } = callee as ts.PropertyAccessExpression;
    if (isPrimitive(file, expression)) return result === 'reads' && name.text.startsWith('replace') ? 'acts' : result;
    if (READING_METHOD.test(name.text)) return 'reads';
  }
  if (effectIn(call, file.source)) return 'acts';
  return isBuiltIn ? result : 'reads';
}

/** Whether the language's own library declares it. */
function isFromLibrary({ project }: LiveFile, node: ts.Node): boolean {
  const [declaration] = project.checker.getSymbolAtLocation(node)?.declarations ?? [];
  return /\/lib\.(?:es|decorators)[\w.]*\.d\.ts$/.test(declaration?.path ?? '');
}

/** A member of an enum or a module, or one of the language's own constants and methods. */
function isFixedMember(file: LiveFile, access: ts.PropertyAccessExpression): boolean {
  const { checker } = file.project;
  const symbol = checker.getSymbolAtLocation(access);
  if (!symbol) return false;
  if (symbol.flags & SymbolFlags.EnumMember) return true;
  if (isFromLibrary(file, access))
    return (symbol.flags & SymbolFlags.Method) !== 0 || /^(?:Math|Number|Symbol)$/.test(access.expression.getText());
  if (!(symbol.flags & (SymbolFlags.Variable | SymbolFlags.Function))) return false;
  return isSteady(file, access) && !isChangingExport(file, access);
}

/** The checker takes `exports.count = 0` for a variable, though only assignments to a member change it. */
function isChangingExport(file: LiveFile, access: ts.PropertyAccessExpression): boolean {
  const [home, name] = [declarationOf(file, access) ?? access, access.name.text];
  const elsewhere = home.getSourceFile() === file.source ? 0 : countAssignments(access, name);
  return elsewhere > 0 || countAssignments(home, name) > 1 || isReassignedMember(home, name);
}

function isCounting(node: ts.Node): boolean {
  const { operator } = node as ts.PrefixUnaryExpression;
  return operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken;
}
