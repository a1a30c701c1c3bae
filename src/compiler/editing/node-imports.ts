// Node adds no extension and no `index` to an ES module's import, and no compiler says so of unchecked JavaScript.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../model/edits.ts';
import { hasSourceExtension, isJavaScript, isNodeModule } from '../../model/extensions.ts';
import { problemAt, type ProjectState } from './state.ts';

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*['"](\.{1,2}(?:\/[^'"\n]*)?)['"]/g;

/** A package that leaves out an extension already is run by something that adds it. */
export function newIncompleteImports(before: ProjectState, after: ProjectState, path: string): Problem[] {
  const { layout } = after;
  const owner = layout.packageOf(path);
  if (!isNodeModule(path, owner?.manifest.type) || layout.own.configOf(path)) return [];
  const file = after.file(path);
  const incomplete = (file.source.imports as ts.StringLiteral[]).filter(
    (it) => isLoad(it.parent) && isIncomplete(after, path, it.text),
  );
  if (incomplete.length === 0) return [];
  const habits = [...before.texts]
    .filter(([it]) => isJavaScript(it) && layout.packageOf(it) === owner)
    .flatMap(([it, text]) => [...text.matchAll(RELATIVE_IMPORT)].map(([, to = '']) => isIncomplete(before, it, to)));
  const mayBeBundled = habits.length > 0 ? habits.includes(true) : (owner?.dependencies.size ?? 0) > 0;
  return mayBeBundled
    ? []
    : incomplete.map((it) => problemAt(file, it, `Node needs the whole file name in '${it.text}'`));
}

function isLoad(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.CallExpression)
    return (node as ts.CallExpression).expression.kind === SyntaxKind.ImportKeyword;
  return node.kind === SyntaxKind.ImportDeclaration || node.kind === SyntaxKind.ExportDeclaration;
}

function isIncomplete(state: ProjectState, importer: string, specifier: string): boolean {
  return (
    specifier.startsWith('.') && !hasSourceExtension(specifier) && state.resolve(importer, specifier).kind === 'file'
  );
}
