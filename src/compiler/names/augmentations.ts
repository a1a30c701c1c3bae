// Inside `declare module './a'`, the exports of that module are in scope with no import.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { declaredNames, type ModuleContext } from './modules.ts';

export interface Augmentation {
  specifier: ts.StringLiteral;
  /** The index of the block's symbol. */
  from: number;
}

/** Records that each declaration in the block adds to the export of its name. Any other statement gives nothing. */
export function readAugmentation(context: ModuleContext, statement: ts.Node, from: number): Augmentation | undefined {
  if (statement.kind !== SyntaxKind.ModuleDeclaration) return undefined;
  const { name, body, parent } = statement as ts.ModuleDeclaration;
  // In a script, and with a wildcard, it describes a module instead of adding to one.
  const isModule = (parent as ts.SourceFile).externalModuleIndicator;
  if (!isModule || name.kind !== SyntaxKind.StringLiteral || name.text.includes('*')) return undefined;
  const augmentation = { specifier: name, from };
  for (const declaration of (body as ts.ModuleBlock | undefined)?.statements ?? []) {
    for (const merged of declaredNames(declaration)) readAugmented(context, augmentation, declaration, [merged]);
  }
  return augmentation;
}

export function readAugmented(
  { names }: ModuleContext,
  { specifier, from }: Augmentation,
  node: ts.Node,
  members: string[],
): void {
  names.loads.push({ specifier: specifier.text, node: specifier, when: 'never' });
  names.uses.push({ origin: specifier.text, members, node, from, usage: 'type' });
}
