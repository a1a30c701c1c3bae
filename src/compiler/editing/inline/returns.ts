// Turns a body's `return` statements into something that can stand in its caller.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { stepsOf } from '../scope/evaluation.ts';
import { type Code, operandOf } from '../scope/parentheses.ts';
import type { Style } from '../style.ts';
import { commentsBefore } from './comments.ts';
import { bare, block, type Copier, joined } from './text.ts';

/** The statement that does, in the caller, what returning this value did. Empty if there is nothing to do. */
export type Sink = (value: ts.Node | undefined) => string;

export function returnsIn(node: ts.Node): ts.ReturnStatement[] {
  return stepsOf(node).filter((it): it is ts.ReturnStatement => it.kind === SyntaxKind.ReturnStatement);
}

function listOf(node: ts.Node | undefined): ts.Node[] {
  if (!node) return [];
  return node.kind === SyntaxKind.Block ? [...(node as ts.Block).statements] : [node];
}

export function alwaysLeaves(statements: readonly ts.Node[]): boolean {
  return statements.some((node) => {
    if (node.kind === SyntaxKind.ReturnStatement || node.kind === SyntaxKind.ThrowStatement) return true;
    if (node.kind === SyntaxKind.TryStatement) {
      const { tryBlock, catchClause } = node as ts.TryStatement;
      return alwaysLeaves(listOf(tryBlock)) && (!catchClause || alwaysLeaves(listOf(catchClause.block)));
    }
    if (node.kind === SyntaxKind.SwitchStatement) {
      const { clauses } = (node as ts.SwitchStatement).caseBlock;
      const breaks = stepsOf(node).some(({ kind }) => kind === SyntaxKind.BreakStatement);
      const hasDefault = clauses.some(({ kind }) => kind === SyntaxKind.DefaultClause);
      return hasDefault && !breaks && alwaysLeaves(clauses.at(-1)?.statements ?? []);
    }
    const { thenStatement, elseStatement } = node as Partial<ts.IfStatement>;
    return (
      node.kind === SyntaxKind.IfStatement && alwaysLeaves(listOf(thenStatement)) && alwaysLeaves(listOf(elseStatement))
    );
  });
}

/** Statements that only choose what to return, as one conditional expression of up to `depth` choices. */
export function asChoice(statements: readonly ts.Node[], copier: Copier, depth = 2): Code | undefined {
  const [first, ...rest] = statements;
  if (first?.kind === SyntaxKind.ReturnStatement && rest.length === 0) {
    const { expression } = first as ts.ReturnStatement;
    return expression && copier.code(expression);
  }
  if (first?.kind !== SyntaxKind.IfStatement || depth === 0) return undefined;
  const { expression, thenStatement, elseStatement } = first as ts.IfStatement;
  const yes = asChoice(listOf(thenStatement), copier, 0);
  const no = yes && asChoice([...listOf(elseStatement), ...rest], copier, depth - 1);
  if (!yes || !no) return undefined;
  return {
    text: `${operandOf('||', copier.code(expression))} ? ${operandOf('?', yes)} : ${operandOf('?', no)}`,
    operator: '?',
  };
}

/** The statements with each `return` given to the sink, and what followed an early one in an `else`. */
export function withoutReturns(
  statements: readonly ts.Node[],
  copier: Copier,
  sink: Sink,
  style: Style,
): string | undefined {
  const at = statements.findIndex((it) => returnsIn(it).length > 0);
  const first = statements[at];
  if (!first) return copyRuns(statements, copier);
  const rest = statements.slice(at + 1);
  // A function that is declared after a `return` can still be called before it.
  if (rest.some(({ kind }) => kind === SyntaxKind.FunctionDeclaration)) return undefined;
  const last = leaving(first, rest, copier, sink, style);
  if (last === undefined) return undefined;
  return joined([copyRuns(statements.slice(0, at), copier), last && [...commentsBefore(first), last].join('\n')]);
}

function copyRuns(statements: readonly ts.Node[], copier: Copier): string {
  const runs = [...new Set(statements.map(({ parent }) => parent))];
  return joined(runs.map((parent) => copier.statements(statements.filter((it) => it.parent === parent))));
}

function leaving(node: ts.Node, rest: ts.Node[], copier: Copier, sink: Sink, style: Style): string | undefined {
  const inner = (statements: ts.Node[]): string | undefined => withoutReturns(statements, copier, sink, style);
  if (node.kind === SyntaxKind.ReturnStatement) return sink((node as ts.ReturnStatement).expression);
  if (node.kind === SyntaxKind.TryStatement && rest.length === 0) {
    const { tryBlock, catchClause, finallyBlock } = node as ts.TryStatement;
    const [tried, caught] = [inner(listOf(tryBlock)), inner(listOf(catchClause?.block))];
    if (tried === undefined || caught === undefined || finallyBlock) return undefined;
    const error = catchClause?.variableDeclaration && `(${copier.code(catchClause.variableDeclaration).text}) `;
    return `try ${block(tried, style)} catch ${error ?? ''}${block(caught, style)}`;
  }
  if (node.kind !== SyntaxKind.IfStatement) return undefined;
  const { expression, thenStatement, elseStatement } = node as ts.IfStatement;
  const branches = [listOf(thenStatement), listOf(elseStatement)];
  const open = branches.filter((it) => !alwaysLeaves(it));
  // The rest is written once, and must not come to see a branch's variables.
  if (rest.length > 0 && (open.length > 1 || open.flat().some(declares))) return undefined;
  const [yes, no] = branches.map((it) => inner(open.includes(it) ? [...it, ...rest] : it));
  if (yes === undefined || no === undefined) return undefined;
  if (yes === '' && no !== '') return `if (${negated(bare(expression), copier)}) ${block(no, style)}`;
  const [only, ...others] = [...(branches[1] ?? []), ...(open.includes(branches[1] ?? []) ? rest : [])];
  const chains =
    only?.kind === SyntaxKind.IfStatement &&
    no.startsWith('if ') &&
    (others.length === 0 || returnsIn(only).length > 0);
  const otherwise = no && ` else ${chains ? no : block(no, style)}`;
  return `if (${copier.code(expression).text}) ${block(yes, style)}${otherwise}`;
}

function declares({ kind }: ts.Node): boolean {
  return [SyntaxKind.VariableStatement, SyntaxKind.FunctionDeclaration, SyntaxKind.ClassDeclaration].includes(kind);
}

const OPPOSITES: Record<string, string> = { '===': '!==', '!==': '===', '==': '!=', '!=': '==' };

export function isEquality(node: ts.Node): boolean {
  return (
    node.kind === SyntaxKind.BinaryExpression && (node as ts.BinaryExpression).operatorToken.getText() in OPPOSITES
  );
}

export function negated(condition: ts.Node, copier: Copier): string {
  const { operator, operand } = condition as ts.PrefixUnaryExpression;
  if (operator === SyntaxKind.ExclamationToken) return copier.code(operand).text;
  const { left, right, operatorToken } = condition as ts.BinaryExpression;
  const opposite = condition.kind === SyntaxKind.BinaryExpression ? OPPOSITES[operatorToken.getText()] : undefined;
  if (!opposite) return `!${operandOf('unary', copier.code(condition))}`;
  return `${operandOf('<', copier.code(left))} ${opposite} ${operandOf('<', copier.code(right))}`;
}
