// Where a variable is declared and assigned, and so whether it keeps its value.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags } from 'typescript/sync';
import { isDeclaration } from '../../../model/extensions.ts';
import { rootDeclaration } from '../../symbols/declarations.ts';
import { isFunctionNode, withWrappers } from '../../symbols/syntax.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { isAssignedGlobal } from './changes.ts';
import { bindingAt, useOf } from './free-names.ts';

/** Whether an identifier stands for a variable, and is not the name of a property, a label or a declaration. */
export function isReference(node: ts.Node): boolean {
  const parent = node.parent as ts.Node & Partial<Record<'name' | 'propertyName' | 'label' | 'right', ts.Node>>;
  if (parent.kind === SyntaxKind.ShorthandPropertyAssignment) return true;
  if (parent.kind === SyntaxKind.QualifiedName) return parent.right !== node;
  const isTag = (parent as { tagName?: ts.Node }).tagName === node;
  if (isTag && /^[a-z]/.test((node as ts.Identifier).text)) return false;
  return parent.name !== node && parent.propertyName !== node && parent.label !== node;
}

/** Past any import. */
export function declarationOf({ project: { checker } }: LiveFile, node: ts.Node): ts.Node | undefined {
  const isShorthand = node.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
  const own = isShorthand ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node);
  const target = own && own.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(own) : own;
  const handle = target?.valueDeclaration ?? target?.declarations[0] ?? own?.declarations[0];
  // A `declare var`, such as `console`, is taken to keep its value.
  return handle && !isDeclaration(handle.path) ? handle.resolve() : undefined;
}

/** Whether a name keeps the value that it was first given. */
export function isSteady(file: LiveFile, name: ts.Node): boolean {
  if (name.kind === SyntaxKind.Identifier && isAssignedGlobal(name as ts.Identifier)) return false;
  const declaration = declarationOf(file, name);
  if (!declaration) return name.kind === SyntaxKind.Identifier;
  const root = rootDeclaration(declaration);
  if (root.kind === SyntaxKind.VariableDeclaration) {
    if (root.parent.flags & NodeFlags.Const) return true;
    // A `var` in a loop is one variable for all its rounds, and a component's markup may assign a `let`.
    const isVar = (root.parent.flags & NodeFlags.BlockScoped) === 0 && root.parent.kind !== SyntaxKind.CatchClause;
    if (isVar && !isPlainVar(root)) return false;
    if (/\.svelte\b/.test(root.getSourceFile().fileName)) return false;
  }
  return writesTo(declaration).length === 0;
}

/** Whether a `var` is declared once, by a statement of its function or file that is in no other. */
export function isPlainVar(declaration: ts.Node): boolean {
  const { kind, parent: around } = declaration.parent.parent;
  const isAtTop = around.kind === SyntaxKind.SourceFile || isFunctionNode(around.parent);
  const name = (declaration as ts.VariableDeclaration).name.getText();
  const isAgain = (bindingAt(declaration, name, 'value')?.declarations.length ?? 0) > 1;
  return kind === SyntaxKind.VariableStatement && isAtTop && !isAgain;
}

/** By name, so one to an inner variable of that name counts too. */
export function writesTo(declaration: ts.Node): ts.Node[] {
  const name = (declaration as { name?: ts.Identifier }).name?.text;
  if (name === undefined) return [];
  return descendantsOf(functionAround(declaration)).filter(
    (it) =>
      it.kind === SyntaxKind.Identifier && (it as ts.Identifier).text === name && isReference(it) && isAssigned(it),
  );
}

export function functionAround(node: ts.Node): ts.Node {
  return ancestorsOf(node).find(isFunctionNode) ?? node.getSourceFile();
}

/** Whether an expression is the target of an assignment, a count, a `delete` or a loop. */
export function isAssigned(expression: ts.Node): boolean {
  return useOf(expression) !== 'read' || withWrappers(expression).parent.kind === SyntaxKind.DeleteExpression;
}
