// Counted on syntax rather than on blocks, where a `finally` is copied and a constant test has only one edge.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionKind, type SymbolId } from '../../model/symbols.ts';
import { type FileText, mapParsed } from '../client/parse.ts';
import { isFunctionNode, lineAt, startOf } from '../symbols/syntax.ts';
import { symbolTableOf } from '../symbols/table.ts';
import { evaluatedChildren, isOptional, operatorOf, shortCircuitAssignmentOf, shortCircuitOf } from './syntax.ts';

export interface FunctionComplexity {
  id: SymbolId;
  line: number;
  complexity: number;
}

/** The cyclomatic complexity of every function in some texts, file by file and in source order. */
export function complexitiesOf(root: string, files: FileText[]): FunctionComplexity[] {
  return mapParsed(root, files, (source, { path }) =>
    symbolTableOf(source, path)
      .entries.filter(({ kind }) => isFunctionKind(kind))
      .map(({ id, node }) => ({
        id,
        line: lineAt(source, startOf(node)),
        complexity: complexityOf(node),
      })),
  ).flat();
}

/** Of a function, or of a file's top-level code. */
export function complexityOf(unit: ts.Node): number {
  const pending = isFunctionNode(unit) ? [...unit.parameters, ...(unit.body ? [unit.body] : [])] : [unit];
  let complexity = 1;
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isDecision(node)) complexity++;
    for (const child of evaluatedChildren(node)) pending.push(child);
  }
  return complexity;
}

function isDecision(node: ts.Node): boolean {
  switch (node.kind) {
    case SyntaxKind.IfStatement:
    case SyntaxKind.ConditionalExpression:
    case SyntaxKind.WhileStatement:
    case SyntaxKind.DoStatement:
    case SyntaxKind.ForStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
    case SyntaxKind.CaseClause:
    case SyntaxKind.CatchClause:
      return true;
    case SyntaxKind.Parameter:
    case SyntaxKind.BindingElement:
      return (node as ts.BindingElement).initializer !== undefined;
    case SyntaxKind.ShorthandPropertyAssignment:
      return (node as ts.ShorthandPropertyAssignment).objectAssignmentInitializer !== undefined;
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
    case SyntaxKind.CallExpression:
      return isOptional(node);
    case SyntaxKind.BinaryExpression:
      if (operatorOf(node) === SyntaxKind.EqualsToken) return isPartOfPattern(node);
      return (shortCircuitOf(node) ?? shortCircuitAssignmentOf(node)) !== undefined;
    default:
      return false;
  }
}

const PATTERN_PARTS = new Set([
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.SpreadElement,
  SyntaxKind.SpreadAssignment,
]);

/** The default in `[a = 1] = list` is parsed as an assignment inside an array. */
function isPartOfPattern(node: ts.Node): boolean {
  let pattern = node;
  while (PATTERN_PARTS.has(pattern.parent.kind)) pattern = pattern.parent;
  if (pattern === node) return false;
  const { parent } = pattern;
  if (operatorOf(parent) === SyntaxKind.EqualsToken) return (parent as ts.BinaryExpression).left === pattern;
  const isLoop = parent.kind === SyntaxKind.ForOfStatement || parent.kind === SyntaxKind.ForInStatement;
  return isLoop && (parent as ts.ForOfStatement).initializer === pattern;
}
