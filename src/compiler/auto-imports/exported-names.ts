// The names that a scanned file offers, read from its syntax before there is a program.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier, literalText } from '../lower/syntax.ts';
import { declaredNames } from '../names/modules.ts';

export interface ExportedNames {
  names: { name: string; isType: boolean }[];
  /** The specifiers of `export *`. */
  stars: string[];
}

export function exportedNames({ statements }: ts.SourceFile): ExportedNames {
  const found: ExportedNames = { names: [], stars: [] };
  const add = (name: string, isType = false): unknown => found.names.push({ name, isType });
  for (const node of statements) {
    if (node.kind === SyntaxKind.ExportDeclaration) {
      const { exportClause, moduleSpecifier, isTypeOnly } = node as ts.ExportDeclaration;
      if (!exportClause) found.stars.push(literalText(moduleSpecifier) ?? '');
      else if (exportClause.kind === SyntaxKind.NamespaceExport) add(exportClause.name.text);
      else for (const element of exportClause.elements) add(element.name.text, isTypeOnly || element.isTypeOnly);
    } else if (node.kind === SyntaxKind.ExportAssignment || hasModifier(node, SyntaxKind.DefaultKeyword)) {
      add('default');
    } else if (hasModifier(node, SyntaxKind.ExportKeyword)) {
      const isType = node.kind === SyntaxKind.InterfaceDeclaration || node.kind === SyntaxKind.TypeAliasDeclaration;
      for (const name of declaredNames(node)) add(name, isType);
    }
  }
  return found;
}
