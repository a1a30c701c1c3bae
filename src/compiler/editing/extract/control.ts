// How control passes through statements, from their syntax.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionNode, isLoop } from '../../symbols/syntax.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { siblingsOf } from './range.ts';

const OTHER_CONTAINERS = new Set([
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.ClassStaticBlockDeclaration,
  SyntaxKind.ModuleBlock,
  SyntaxKind.SourceFile,
]);

/** The function, field or file whose running runs this node. */
export function containerOf(node: ts.Node): ts.Node {
  for (let inner = node; inner.kind !== SyntaxKind.SourceFile; inner = inner.parent) {
    const isOutside = inner.kind === SyntaxKind.ComputedPropertyName || inner.kind === SyntaxKind.Decorator;
    if (!isOutside && (isFunctionNode(inner.parent) || OTHER_CONTAINERS.has(inner.parent.kind))) return inner.parent;
  }
  return node;
}

/** What gives `this` its meaning at this node. */
export function receiverScopeOf(node: ts.Node): ts.Node {
  const container = containerOf(node);
  return container.kind === SyntaxKind.ArrowFunction ? receiverScopeOf(container) : container;
}

/** The nodes around this one, inside its container, innermost first. */
export function around(node: ts.Node): ts.Node[] {
  const ancestors = ancestorsOf(node);
  return ancestors.slice(0, ancestors.indexOf(containerOf(node)));
}

export function isJump({ kind }: ts.Node): boolean {
  const { ReturnStatement, BreakStatement, ContinueStatement } = SyntaxKind;
  return kind === ReturnStatement || kind === BreakStatement || kind === ContinueStatement;
}

export function isUsing(node: ts.Node): boolean {
  return node.kind === SyntaxKind.VariableDeclarationList && (node.flags & NodeFlags.Using) !== 0;
}

export function isAwait(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.ForOfStatement) return (node as ts.ForOfStatement).awaitModifier !== undefined;
  return node.kind === SyntaxKind.AwaitExpression || (isUsing(node) && (node.flags & NodeFlags.Const) !== 0);
}

/** The statement that a `break` or `continue` names. A `return` has none. */
export function targetOf(jump: ts.Node): ts.Node | undefined {
  if (jump.kind === SyntaxKind.ReturnStatement) return undefined;
  const { label } = jump as ts.BreakStatement;
  return around(jump).find((node) =>
    label
      ? node.kind === SyntaxKind.LabeledStatement && (node as ts.LabeledStatement).label.text === label.text
      : isLoop(node) || (node.kind === SyntaxKind.SwitchStatement && jump.kind === SyntaxKind.BreakStatement),
  );
}

/** Whether control may reach the end of these statements. */
export function completes(statements: readonly ts.Node[]): boolean {
  return statements.every((node) => {
    if (isJump(node) || node.kind === SyntaxKind.ThrowStatement) return false;
    switch (node.kind) {
      case SyntaxKind.Block:
        return completes((node as ts.Block).statements);
      case SyntaxKind.IfStatement: {
        const { thenStatement, elseStatement } = node as ts.IfStatement;
        return !elseStatement || completes([thenStatement]) || completes([elseStatement]);
      }
      case SyntaxKind.TryStatement: {
        const { tryBlock, catchClause, finallyBlock } = node as ts.TryStatement;
        if (finallyBlock && !completes([finallyBlock])) return false;
        return completes([tryBlock]) || (catchClause !== undefined && completes([catchClause.block]));
      }
      case SyntaxKind.SwitchStatement: {
        const { clauses } = (node as ts.SwitchStatement).caseBlock;
        const hasDefault = clauses.some((it) => it.kind === SyntaxKind.DefaultClause);
        return !hasDefault || isBrokenOutOf(node) || completes(clauses.at(-1)?.statements ?? []);
      }
      case SyntaxKind.WhileStatement:
        return (node as ts.WhileStatement).expression.kind !== SyntaxKind.TrueKeyword || isBrokenOutOf(node);
      case SyntaxKind.ForStatement:
        return (node as ts.ForStatement).condition !== undefined || isBrokenOutOf(node);
      default:
        return true;
    }
  });
}

function isBrokenOutOf(statement: ts.Node): boolean {
  return descendantsOf(statement).some((it) => it.kind === SyntaxKind.BreakStatement && targetOf(it) === statement);
}

/** The function or loop whose body ends when this statement does. */
export function endedBy(statement: ts.Node): ts.Node | undefined {
  const { parent } = statement;
  if (isFunctionNode(parent) || isLoop(parent)) return parent;
  const isLast = parent.kind === SyntaxKind.Block && siblingsOf(statement)?.at(-1) === statement;
  const isBranch = parent.kind === SyntaxKind.IfStatement || parent.kind === SyntaxKind.CatchClause;
  const isTried = parent.kind === SyntaxKind.TryStatement && (parent as ts.TryStatement).finallyBlock !== statement;
  return isLast || isBranch || isTried ? endedBy(parent) : undefined;
}

/** The `try` statements of its container that go on to run code when this node throws. */
export function handlersOf(node: ts.Node): ts.Node[] {
  const path = [node, ...around(node)];
  return path.filter((it, index) => {
    if (it.kind !== SyntaxKind.TryStatement) return false;
    const { tryBlock, catchClause, finallyBlock } = it as ts.TryStatement;
    return path[index - 1] === tryBlock || (path[index - 1] === catchClause && finallyBlock !== undefined);
  });
}

/** Whether every path through these statements that reaches their end gives the name a value, by one of `writes`. */
export function alwaysAssign(statements: readonly ts.Node[], writes: readonly ts.Node[]): boolean {
  const all = (...branches: (ts.Node | undefined)[]): boolean =>
    branches.every((it) => it && alwaysAssign([it], writes));
  return statements.some((node) => {
    switch (node.kind) {
      case SyntaxKind.ReturnStatement:
      case SyntaxKind.ThrowStatement:
        return true;
      case SyntaxKind.ExpressionStatement:
        return writes.some((it) => it.parent.parent === node);
      case SyntaxKind.Block:
        return alwaysAssign((node as ts.Block).statements, writes);
      case SyntaxKind.IfStatement:
        return all((node as ts.IfStatement).thenStatement, (node as ts.IfStatement).elseStatement);
      case SyntaxKind.TryStatement: {
        const { tryBlock, catchClause } = node as ts.TryStatement;
        return all(tryBlock, catchClause?.block ?? tryBlock);
      }
      default:
        return false;
    }
  });
}

/** Whether its parent may run without it. */
export function isOptional(node: ts.Node): boolean {
  const parent = node.parent as ts.Node & Partial<Record<'expression' | 'condition' | 'left' | 'tryBlock', ts.Node>>;
  switch (parent.kind) {
    case SyntaxKind.BinaryExpression:
      return parent.left !== node && /^(?:&&|\|\||\?\?)/.test((parent as ts.BinaryExpression).operatorToken.getText());
    case SyntaxKind.ConditionalExpression:
      return parent.condition !== node;
    case SyntaxKind.TryStatement:
      return node.kind === SyntaxKind.CatchClause;
    case SyntaxKind.CaseBlock:
      return true;
    default:
      return (parent.kind === SyntaxKind.IfStatement || isLoop(parent)) && parent.expression !== node;
  }
}
