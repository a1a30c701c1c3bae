import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE } from '../../model/flow-facts.ts';
import type { Expression, Loop, Statement } from '../../model/ordered-code.ts';
import { literalText, nameText } from '../lower/syntax.ts';
import { isLoop } from '../symbols/syntax.ts';
import { orderClass } from './classes.ts';
import type { Ordering } from './ordering.ts';
import { assigned, declared, keyOf } from './patterns.ts';

/** Blocks are flattened, since every binding has its own number. Functions come first, as they are hoisted. */
export function orderStatements(cx: Ordering, nodes: readonly ts.Node[]): Statement[] {
  const isHoisted = ({ kind }: ts.Node): boolean => kind === SyntaxKind.FunctionDeclaration;
  return [...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node))].flatMap((node) => order(cx, node));
}

function order(cx: Ordering, node: ts.Node | undefined): Statement[] {
  return node ? cx.inScopeOf(node, () => orderStatement(cx, node)) : [];
}

function orderStatement(cx: Ordering, node: ts.Node): Statement[] {
  switch (node.kind) {
    case SyntaxKind.Block:
      return orderStatements(cx, (node as ts.Block).statements);
    case SyntaxKind.ExpressionStatement:
    case SyntaxKind.ExportAssignment:
      return [{ is: 'do', value: cx.expression((node as ts.ExpressionStatement).expression), at: cx.at(node) }];
    case SyntaxKind.VariableStatement:
      return orderVariables(cx, (node as ts.VariableStatement).declarationList);
    case SyntaxKind.FunctionDeclaration:
      return (node as ts.FunctionDeclaration).body ? define(cx, node, cx.closure(node)) : [];
    case SyntaxKind.ClassDeclaration:
      return define(cx, node, orderClass(cx, node as ts.ClassDeclaration));
    case SyntaxKind.EnumDeclaration:
      return define(cx, node, orderEnum(cx, node as ts.EnumDeclaration));
    case SyntaxKind.ImportDeclaration:
      noteImport(cx, node as ts.ImportDeclaration);
      return [];
    case SyntaxKind.ReturnStatement:
    case SyntaxKind.ThrowStatement: {
      const is = node.kind === SyntaxKind.ReturnStatement ? 'return' : 'throw';
      return [{ is, value: cx.expression((node as ts.ReturnStatement).expression), at: cx.at(node) }];
    }
    case SyntaxKind.IfStatement: {
      const { expression, thenStatement: yes, elseStatement: no } = node as ts.IfStatement;
      return [{ is: 'if', at: cx.at(node), test: cx.expression(expression), yes: order(cx, yes), no: order(cx, no) }];
    }
    case SyntaxKind.BreakStatement:
    case SyntaxKind.ContinueStatement: {
      const label = nameText((node as ts.BreakStatement).label);
      return [{ is: node.kind === SyntaxKind.BreakStatement ? 'break' : 'continue', ...(label && { label }) }];
    }
    case SyntaxKind.LabeledStatement: {
      const { label, statement } = node as ts.LabeledStatement;
      const body = order(cx, statement);
      const last = body.at(-1);
      if (last?.is === 'loop') last.label = label.text;
      return [{ is: 'labelled', label: label.text, body }];
    }
    case SyntaxKind.SwitchStatement:
      return [orderSwitch(cx, node as ts.SwitchStatement)];
    case SyntaxKind.TryStatement:
      return [orderTry(cx, node as ts.TryStatement)];
    default:
      return isLoop(node) ? orderLoop(cx, node) : [];
  }
}

function define(cx: Ordering, node: ts.Node, value: Expression): Statement[] {
  const { name } = node as ts.FunctionDeclaration;
  return [{ is: 'let', to: declared(cx, name), value, at: cx.at(node) }];
}

function orderVariables(cx: Ordering, list: ts.VariableDeclarationList): Statement[] {
  const isBare = (list.flags & NodeFlags.BlockScoped) === 0;
  return list.declarations.flatMap((node) =>
    isBare && !node.initializer
      ? []
      : { is: 'let', to: declared(cx, node.name), value: cx.expression(node.initializer), at: cx.at(node) },
  );
}

function orderEnum(cx: Ordering, { members }: ts.EnumDeclaration): Expression {
  let next = 0;
  const parts = members.map(({ name, initializer }) => {
    const value: Expression = initializer ? cx.expression(initializer) : { is: 'constant', value: next };
    if (value.is === 'constant' && typeof value.value === 'number') next = value.value + 1;
    return { key: keyOf(cx, name), value };
  });
  return { is: 'object', v: NONE, parts };
}

function noteImport(cx: Ordering, { moduleSpecifier, importClause }: ts.ImportDeclaration): void {
  const from = literalText(moduleSpecifier) ?? '';
  const { name: main, namedBindings } = importClause ?? {};
  if (main) cx.note(cx.binding(main.text), { from: [from, 'default'] });
  if (namedBindings?.kind !== SyntaxKind.NamedImports) return;
  for (const { name, propertyName = name } of namedBindings.elements)
    cx.note(cx.binding(name.text), { from: [from, propertyName.text] });
}

function orderSwitch(cx: Ordering, { expression, caseBlock }: ts.SwitchStatement): Statement {
  const clauses = caseBlock.clauses.map((clause) => ({
    ...(clause.kind === SyntaxKind.CaseClause && { test: cx.expression(clause.expression) }),
    body: orderStatements(cx, clause.statements),
  }));
  return { is: 'switch', on: cx.expression(expression), clauses };
}

function orderTry(cx: Ordering, { tryBlock, catchClause, finallyBlock }: ts.TryStatement): Statement {
  const body = order(cx, tryBlock);
  const handler = catchClause && {
    to: cx.inScopeOf(catchClause.block, () => declared(cx, catchClause.variableDeclaration?.name)),
    body: order(cx, catchClause.block),
  };
  return { is: 'try', body, ...(handler && { handler }), last: order(cx, finallyBlock) };
}

/** What a loop declares is in the scope of its body. */
function orderLoop(cx: Ordering, node: ts.Node): Statement[] {
  const { statement, expression } = node as ts.WhileStatement;
  return cx.inScopeOf(statement, () => {
    const loop: Loop = { is: 'loop', body: order(cx, statement) };
    if (node.kind === SyntaxKind.DoStatement) loop.testsLast = true;
    if (node.kind < SyntaxKind.ForStatement) return [{ ...loop, test: cx.expression(expression) }];
    const { initializer, condition, incrementor } = node as ts.ForStatement;
    const list =
      initializer?.kind === SyntaxKind.VariableDeclarationList
        ? (initializer as ts.VariableDeclarationList)
        : undefined;
    if (node.kind !== SyntaxKind.ForStatement && initializer) {
      const to = list ? declared(cx, list.declarations[0]?.name) : assigned(cx, initializer);
      return [
        { ...loop, each: { to, of: cx.expression(expression), isKeys: node.kind === SyntaxKind.ForInStatement } },
      ];
    }
    const start: Statement[] = list
      ? orderVariables(cx, list)
      : [{ is: 'do', value: cx.expression(initializer), at: cx.at(node) }];
    return [
      ...start,
      { ...loop, ...(condition && { test: cx.expression(condition) }), update: cx.expression(incrementor) },
    ];
  });
}
