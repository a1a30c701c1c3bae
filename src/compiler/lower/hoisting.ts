// Names exist from the start of their scope, so they are declared before its statements are lowered.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { Lowering } from './lowering.ts';
import { declareImport } from './modules.ts';
import { forEachName } from './patterns.ts';
import { hasModifier, nameText } from './syntax.ts';
import { isUnfollowed } from './types.ts';

export function declareNames(cx: Lowering, statements: readonly ts.Node[]): void {
  for (const statement of statements) {
    switch (statement.kind) {
      case SyntaxKind.VariableStatement:
        // `declare const x` names a global that something else provides.
        if (isAmbientGlobal(statement)) break;
        declareVariables(cx, (statement as ts.VariableStatement).declarationList);
        break;
      case SyntaxKind.FunctionDeclaration:
        if (!isAmbientGlobal(statement)) declareFixed(cx, statement, '');
        break;
      case SyntaxKind.ModuleDeclaration:
      case SyntaxKind.EnumDeclaration:
      case SyntaxKind.ClassDeclaration:
        // `declare global` adds to the global object, and must not hide it.
        if (isAmbientGlobal(statement) && nameText((statement as ts.ModuleDeclaration).name) === 'global') break;
        declareFixed(cx, statement, '');
        declareFixed(cx, statement, TYPE_PREFIX);
        break;
      case SyntaxKind.InterfaceDeclaration:
      case SyntaxKind.TypeAliasDeclaration:
      case SyntaxKind.JSTypeAliasDeclaration:
        declareFixed(cx, statement, TYPE_PREFIX);
        break;
      case SyntaxKind.ImportDeclaration:
      case SyntaxKind.JSImportDeclaration:
      case SyntaxKind.ImportEqualsDeclaration:
        declareImport(cx, statement as ts.ImportDeclaration | ts.ImportEqualsDeclaration);
        break;
      default:
    }
  }
}

function isAmbientGlobal(statement: ts.Node): boolean {
  return hasModifier(statement, SyntaxKind.DeclareKeyword) && !hasModifier(statement, SyntaxKind.ExportKeyword);
}

function declareFixed(cx: Lowering, declaration: ts.Node, prefix: string): void {
  const name = nameText((declaration as ts.ClassDeclaration).name);
  if (name !== undefined) cx.at.scope.declare(prefix + name).fixed = true;
}

/** Declares `let`, `const` and `using`. A `var` belongs to its function: see `hoistVars`. */
export function declareVariables(cx: Lowering, list: ts.VariableDeclarationList): void {
  if (!(list.flags & NodeFlags.BlockScoped)) return;
  const fixed = cx.at.fn.level === 0 && (list.flags & NodeFlags.Const) !== 0;
  for (const declaration of list.declarations) {
    forEachName(declaration.name, (name) => {
      const binding = cx.at.scope.declare(name);
      binding.fixed = fixed;
      if (isUnfollowed(declaration.type)) binding.variable = NONE;
    });
  }
}

export function hoistVars(cx: Lowering, body: ts.Node): void {
  if (!cx.hasVar) return;
  const visit = (node: ts.Node): void => {
    if (node.kind === SyntaxKind.VariableDeclarationList) {
      if (node.flags & (NodeFlags.BlockScoped | NodeFlags.Ambient)) return;
      for (const { name } of (node as ts.VariableDeclarationList).declarations) {
        forEachName(name, (text) => (cx.at.scope.declare(text).fixed ??= cx.at.fn.level === 0));
      }
    } else if (mayHoldVar(node.kind)) {
      node.forEachChild(visit);
    }
  };
  body.forEachChild(visit);
}

function mayHoldVar(kind: SyntaxKind): boolean {
  switch (kind) {
    case SyntaxKind.Block:
    case SyntaxKind.CaseBlock:
    case SyntaxKind.CaseClause:
    case SyntaxKind.DefaultClause:
    case SyntaxKind.CatchClause:
      return true;
    default:
      return kind >= SyntaxKind.FirstStatement && kind <= SyntaxKind.LastStatement;
  }
}
