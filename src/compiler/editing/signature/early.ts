// Runs some of a call's arguments before its statement, where nothing can tell the difference.
import { getLeadingCommentRanges, NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText } from '../../components/translation.ts';
import { unwrap } from '../../lower/syntax.ts';
import { isAssignment, isFunctionNode, memberName, oneLine } from '../../symbols/syntax.ts';
import { isInTemplate } from '../components/syntax.ts';
import { isReassignedMember } from '../scope/changes.ts';
import { canSwap } from '../scope/evaluation.ts';
import { freshName } from '../scope/free-names.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { indentAt, styleOf } from '../style.ts';
import { isWrittenAsCode, spanInFile, triviaStart } from '../written.ts';
import type { Call } from './contexts.ts';
import type { Part, Splice } from './splices.ts';

export interface Early {
  node: ts.Node;
  /** Wanted for its temporary. None if only its effect is. */
  name: string | undefined;
}

export const HOLDS_STATEMENTS = new Set([SyntaxKind.SourceFile, SyntaxKind.Block, SyntaxKind.ModuleBlock]);
/** These run their one operand, always and first. */
const TRANSPARENT = new Set([
  SyntaxKind.ParenthesizedExpression,
  SyntaxKind.AsExpression,
  SyntaxKind.SatisfiesExpression,
  SyntaxKind.NonNullExpression,
  SyntaxKind.AwaitExpression,
  SyntaxKind.VoidExpression,
  SyntaxKind.PrefixUnaryExpression,
  SyntaxKind.PropertyAccessExpression,
  SyntaxKind.VariableStatement,
  SyntaxKind.ExpressionStatement,
  SyntaxKind.ReturnStatement,
  SyntaxKind.ThrowStatement,
  SyntaxKind.ExportAssignment,
  SyntaxKind.IfStatement,
  SyntaxKind.SwitchStatement,
]);

export function runEarly(
  file: LiveFile,
  call: Call,
  early: Early[],
  takenIn: (scope: ts.Node) => Set<string>,
): { splices: Splice[]; names: Map<ts.Node, string> } | undefined {
  const found = pathTo(call);
  if (!found || !isWrittenAsCode(found.statement) || isInTemplate(file, call.node.end)) return undefined;
  const { statement, earlier } = found;
  const isBlocked = ({ node, name }: Early): boolean =>
    node.kind === SyntaxKind.SpreadElement ||
    (name === undefined && /^(?:[^\w$]|function\b|class\b)/.test(oneLine(node))) ||
    earlier.some((it) => !canSwap(file, it, node));
  if (early.some(isBlocked)) return undefined;
  const text = originalText(file.source);
  const start = startWithComments(text, statement);
  const indent = indentAt(text, start);
  const startsLine = text.slice(0, start).endsWith(`\n${indent}`) || start === indent.length;
  const semicolon = /[([`+\-/<]/.test(text.charAt(spanInFile(statement).start)) ? ';' : styleOf(file.source).semicolon;
  const ending = startsLine ? `${semicolon}\n${indent}` : '; ';
  const scope = ancestorsOf(statement).find(isFunctionNode) ?? file.source;
  const [names, taken] = [new Map<ts.Node, string>(), takenIn(scope)];
  const parts = early.flatMap(({ node, name }): Part[] => {
    if (name === undefined) return [spanInFile(node), ending];
    const fresh = freshName(name, [scope], taken);
    taken.add(fresh);
    names.set(node, fresh);
    return [`const ${fresh} = `, spanInFile(node), ending];
  });
  // It spans the statement, so that the calls inside the arguments are changed where they land.
  const { end } = spanInFile(statement);
  return { splices: [{ start, end, parts: [...parts, { start, end }] }], names };
}

/** A doc comment or a directive has to stay right above its statement. */
function startWithComments(text: string, statement: ts.Node): number {
  const last = getLeadingCommentRanges(text, triviaStart(statement))?.at(-1);
  const isBound = last && /^\/\*\*|@ts-(?:ignore|expect)|-next-line|-ignore/.test(text.slice(last.pos, last.end));
  return isBound ? last.pos : spanInFile(statement).start;
}

/** The statement that runs the call exactly once, and all that it evaluates before the call's arguments. */
function pathTo({ node, holder, skipped }: Call): { statement: ts.Node; earlier: ts.Node[] } | undefined {
  if (node.flags & NodeFlags.OptionalChain) return undefined;
  const earlier = [...receiverOf(node), ...[...node.arguments].slice(0, holder === node ? skipped : 1)];
  let at: ts.Node = node;
  for (; !HOLDS_STATEMENTS.has(at.parent.kind); at = at.parent) {
    const operands = operandsBefore(at);
    if (!operands) return undefined;
    earlier.push(...operands);
  }
  return { statement: at, earlier };
}

/** An argument is taken not to replace the method that it is for, unless the file is seen to. */
function receiverOf({ expression }: ts.CallExpression): ts.Node[] {
  const callee = unwrap(expression);
  if (callee.kind === SyntaxKind.SuperKeyword) return [];
  const name = memberName(callee);
  return [
    name === undefined || isReassignedMember(callee, name)
      ? callee
      : (callee as ts.PropertyAccessExpression).expression,
  ];
}

/** None if its parent may run it later, twice or not at all. */
function operandsBefore(node: ts.Node): ts.Node[] | undefined {
  const { parent } = node;
  const siblings: ts.Node[] = [];
  parent.forEachChild((child) => void siblings.push(child));
  const before = siblings.slice(0, siblings.indexOf(node));
  const isStatement = node.kind >= SyntaxKind.FirstStatement && node.kind <= SyntaxKind.LastStatement;
  if (isStatement) return undefined;
  if (TRANSPARENT.has(parent.kind)) return [];
  switch (parent.kind) {
    case SyntaxKind.VariableDeclaration:
      return (parent as ts.VariableDeclaration).initializer === node ? [] : undefined;
    case SyntaxKind.VariableDeclarationList:
    case SyntaxKind.ConditionalExpression:
      return before.length === 0 ? [] : undefined;
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      if (before.length === 0) return [];
      return parent.flags & NodeFlags.OptionalChain
        ? undefined
        : [...receiverOf(parent as ts.CallExpression), ...before.slice(1)];
    case SyntaxKind.BinaryExpression: {
      const { left, operatorToken } = parent as ts.BinaryExpression;
      if (left === node) return [];
      if (/^(?:&&|\|\||\?\?)/.test(oneLine(operatorToken))) return undefined;
      if (!isAssignment(parent) || operatorToken.kind !== SyntaxKind.EqualsToken) return [left];
      if (left.kind === SyntaxKind.Identifier) return [];
      return memberName(left) === undefined ? undefined : [(left as ts.PropertyAccessExpression).expression];
    }
    case SyntaxKind.ArrayLiteralExpression:
    case SyntaxKind.ObjectLiteralExpression:
    case SyntaxKind.PropertyAssignment:
    case SyntaxKind.TemplateExpression:
    case SyntaxKind.TemplateSpan:
      return before;
    default:
      return undefined;
  }
}
