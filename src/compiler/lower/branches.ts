// `if` and `switch` on names. Values ignore them; only which calls they enclose is recorded.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Condition, Operand } from '../../model/branches.ts';
import { NONE } from '../../model/flow-facts.ts';
import type { Lowering } from './lowering.ts';
import { isNamed, literalText, unwrap } from './syntax.ts';

/** Generated code chains thousands of operands. */
const MAX_DEPTH = 12;
/** How many `else if`s are followed. */
const MAX_CHAIN = 64;
const EQUALS = new Set([SyntaxKind.EqualsEqualsEqualsToken, SyntaxKind.EqualsEqualsToken]);
const DIFFERS = new Set([SyntaxKind.ExclamationEqualsEqualsToken, SyntaxKind.ExclamationEqualsToken]);
const JUMPS = new Set([
  SyntaxKind.ReturnStatement,
  SyntaxKind.ThrowStatement,
  SyntaxKind.BreakStatement,
  SyntaxKind.ContinueStatement,
]);

/** Records that the calls made since `start` run only if `condition` holds. */
export function noteBranch(cx: Lowering, start: number, condition: Condition): void {
  const { fn } = cx.at;
  if (condition && fn.calls.length > start) (fn.branches ??= []).push([start, fn.calls.length, condition]);
}

export function inBranch(cx: Lowering, condition: Condition, lower: () => void): void {
  const start = cx.at.fn.calls.length;
  lower();
  noteBranch(cx, start, condition);
}

export function not(condition: Condition): Condition {
  return condition && ['not', condition];
}

/** What holds after `if (…) return`, also where that is in an `else` or inside another `if`. */
export function conditionAfter(cx: Lowering, node: ts.Node | undefined, depth = 0): Condition {
  if (!node || depth === MAX_CHAIN) return null;
  if (node.kind === SyntaxKind.Block && depth > 0) {
    // Only a block that declares nothing has the same names as the code after it.
    const { statements } = node as ts.Block;
    if (statements.some(({ kind }) => kind === SyntaxKind.VariableStatement)) return null;
    return join(
      'all',
      statements.flatMap((it) => [conditionAfter(cx, it, depth + 1)].filter(Boolean)),
    );
  }
  if (node.kind !== SyntaxKind.IfStatement) return null;
  const { expression, thenStatement, elseStatement } = node as ts.IfStatement;
  const [afterThen, afterElse] = [thenStatement, elseStatement].map((it) => conditionAfter(cx, it, depth + 1));
  if (!jumps(thenStatement) && !jumps(elseStatement) && !afterThen && !afterElse) return null;
  const test = conditionOf(cx, expression);
  const way = (taken: Condition, after: Condition = null): Condition => (after ? join('all', [taken, after]) : taken);
  return join('any', [
    ...(jumps(thenStatement) ? [] : [way(test, afterThen)]),
    ...(jumps(elseStatement) ? [] : [way(not(test), afterElse)]),
  ]);
}

/** What holds in each clause, which may also be entered from the one above. */
export function clauseConditions(cx: Lowering, { expression, caseBlock }: ts.SwitchStatement): Condition[] {
  const clauses = [...caseBlock.clauses];
  const tests = clauses.map((clause) =>
    clause.kind === SyntaxKind.CaseClause ? compare(cx, 'equals', expression, clause.expression) : undefined,
  );
  const otherwise = not(
    join(
      'any',
      tests.filter((test) => test !== undefined),
    ),
  );
  let entered: Condition[] = [];
  return clauses.map(({ statements }, index) => {
    const test = tests[index];
    entered = [...entered, test === undefined ? otherwise : test];
    const condition = statements.length > 0 ? join('any', entered) : null;
    if (jumps(statements.at(-1))) entered = [];
    return condition;
  });
}

function jumps(node: ts.Node | undefined): boolean {
  if (node?.kind === SyntaxKind.Block) return jumps((node as ts.Block).statements.at(-1));
  if (node?.kind === SyntaxKind.TryStatement) {
    const { tryBlock, catchClause } = node as ts.TryStatement;
    return jumps(tryBlock) && (!catchClause || jumps(catchClause.block));
  }
  if (node?.kind === SyntaxKind.IfStatement)
    return jumps((node as ts.IfStatement).thenStatement) && jumps((node as ts.IfStatement).elseStatement);
  return node !== undefined && JUMPS.has(node.kind);
}

export function conditionOf(cx: Lowering, written: ts.Node, depth = 0): Condition {
  const node = unwrap(written);
  if (depth === MAX_DEPTH || cx.at.fn.level === 0) return null;
  if (node.kind === SyntaxKind.PropertyAccessExpression && (node as ts.PropertyAccessExpression).questionDotToken) {
    const subject = operandOf(cx, node);
    return subject?.length === 3 ? ['has', subject] : null;
  }
  if (node.kind === SyntaxKind.Identifier) return earlierMatch(cx, node as ts.Identifier);
  if (node.kind === SyntaxKind.CallExpression) return match(cx, node) ?? membership(cx, node as ts.CallExpression);
  if (node.kind === SyntaxKind.PrefixUnaryExpression) {
    const { operator, operand } = node as ts.PrefixUnaryExpression;
    return operator === SyntaxKind.ExclamationToken ? not(conditionOf(cx, operand, depth + 1)) : null;
  }
  if (node.kind !== SyntaxKind.BinaryExpression) return null;
  const { left, right, operatorToken } = node as ts.BinaryExpression;
  const { kind } = operatorToken;
  if (EQUALS.has(kind)) return compare(cx, 'equals', left, right);
  if (DIFFERS.has(kind)) return not(compare(cx, 'equals', left, right));
  if (kind !== SyntaxKind.AmpersandAmpersandToken && kind !== SyntaxKind.BarBarToken) return null;
  const operands = [left, right].map((operand) => conditionOf(cx, operand, depth + 1));
  return join(kind === SyntaxKind.BarBarToken ? 'any' : 'all', operands);
}

function join(test: 'all' | 'any', operands: Condition[]): Condition {
  if (operands.every((operand) => operand === null)) return null;
  return operands.length === 1 ? (operands[0] ?? null) : [test, operands];
}

/** `text.match(/…/)`, `/…/.test(text)` or `/…/.exec(text)`. */
function match(cx: Lowering, node: ts.Node | undefined): Condition {
  if (node?.kind !== SyntaxKind.CallExpression) return null;
  const {
    expression,
    arguments: [argument],
  } = node as ts.CallExpression;
  if (expression.kind !== SyntaxKind.PropertyAccessExpression || !argument) return null;
  const { name, expression: receiver } = expression as ts.PropertyAccessExpression;
  const [text, pattern] = name.text === 'match' ? [receiver, argument] : [argument, receiver];
  const subject = pattern.kind === SyntaxKind.RegularExpressionLiteral && operandOf(cx, text);
  return subject ? ['matches', subject, [cx.string((pattern as ts.RegularExpressionLiteral).text)]] : null;
}

/** `if (found)`, where the same block has `const found = text.match(/…/)`. */
function earlierMatch(cx: Lowering, name: ts.Identifier): Condition {
  let statement: ts.Node = name;
  while (statement.kind !== SyntaxKind.IfStatement || statement.parent.kind === SyntaxKind.IfStatement) {
    if (statement.kind === SyntaxKind.Block || statement.kind === SyntaxKind.SourceFile) return null;
    statement = statement.parent;
  }
  if (statement.parent.kind !== SyntaxKind.Block) return null;
  for (const other of (statement.parent as ts.Block).statements) {
    if (other.kind !== SyntaxKind.VariableStatement) continue;
    const { declarations, flags } = (other as ts.VariableStatement).declarationList;
    const declared = declarations.find((it) => isNamed(it.name, name.text));
    if (declared) return flags & NodeFlags.Const ? match(cx, declared.initializer) : null;
  }
  return null;
}

function membership(cx: Lowering, { expression, arguments: [item] }: ts.CallExpression): Condition {
  if (expression.kind !== SyntaxKind.PropertyAccessExpression || !item) return null;
  const { name, expression: written } = expression as ts.PropertyAccessExpression;
  const subject = unwrap(written);
  if (name.text === 'startsWith') return compare(cx, 'startsWith', subject, item);
  if (name.text !== 'includes') return null;
  if (subject.kind !== SyntaxKind.ArrayLiteralExpression) return compare(cx, 'includes', subject, item);
  const { elements } = subject as ts.ArrayLiteralExpression;
  return join(
    'any',
    elements.map((element) => compare(cx, 'equals', item, element)),
  );
}

function compare(cx: Lowering, test: 'equals' | 'includes' | 'startsWith', left: ts.Node, right: ts.Node): Condition {
  const other = cx.at.fn.level > 0 && operandOf(cx, right);
  const subject = other && operandOf(cx, left);
  return subject && other ? [test, subject, other] : null;
}

function operandOf(cx: Lowering, written: ts.Node): Operand | undefined {
  const fields: string[] = [];
  let node = unwrap(written);
  for (
    ;
    node.kind === SyntaxKind.PropertyAccessExpression;
    node = unwrap((node as ts.PropertyAccessExpression).expression)
  ) {
    fields.unshift((node as ts.PropertyAccessExpression).name.text);
  }
  const text = literalText(node);
  const binding = node.kind === SyntaxKind.Identifier ? cx.at.scope.find((node as ts.Identifier).text) : undefined;
  const root = binding ? cx.read(binding) : text === undefined ? NONE : cx.string(text);
  return root === NONE || fields.includes('length') ? undefined : [root, ...fields];
}
