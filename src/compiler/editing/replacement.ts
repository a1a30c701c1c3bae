// What a symbol's source declares, so that new source can be held to the same.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText } from '../components/translation.ts';
import { hasModifier } from '../lower/syntax.ts';
import { declaredNames } from '../names/modules.ts';
import { rangeOf } from '../symbols/records.ts';
import { dottedNames, isAssignment } from '../symbols/syntax.ts';
import { nameOf } from './sites.ts';
import type { Target } from './targets.ts';
import { spanInFile } from './written.ts';

/** What the target's source declares, and the text from its start to `end` in `after` does not. */
export function lostDeclarations({ entry, start }: Target, after: ts.SourceFile, end: number): string[] {
  const kept = new Set(nodesWithin(after, start, end).flatMap(declarationsIn));
  return declarationsIn(rangeOf(entry)).filter((it) => !kept.has(it));
}

/** The outermost nodes that start in a span. One may end after it, by taking the semicolon that follows. */
function nodesWithin(around: ts.Node, start: number, end: number): ts.Node[] {
  const nodes: ts.Node[] = [];
  around.forEachChild((child) => {
    const span = spanInFile(child);
    if (span.end <= start || span.start >= end) return;
    if (span.start >= start) nodes.push(child);
    if (span.start < start || span.end > end) nodes.push(...nodesWithin(child, start, end));
  });
  return nodes;
}

/** In words that can follow "it does not". */
function declarationsIn(node: ts.Node): string[] {
  switch (node.kind) {
    case SyntaxKind.FunctionExpression:
    case SyntaxKind.ClassExpression:
      return [];
    case SyntaxKind.Constructor:
      return ['declare a constructor'];
    case SyntaxKind.ExpressionStatement:
      return declarationsIn((node as ts.ExpressionStatement).expression).filter((it) => it.startsWith('assign'));
    case SyntaxKind.VariableDeclarationList:
      return (node as ts.VariableDeclarationList).declarations.flatMap(declarationsIn);
    case SyntaxKind.ExportAssignment:
      return [(node as ts.ExportAssignment).isExportEquals ? 'have "export ="' : 'have "export default"'];
    case SyntaxKind.ExportDeclaration:
      return listedExports(node as ts.ExportDeclaration).map(exporting);
    default:
  }
  if (isAssignment(node)) {
    const target = dottedNames(node.left)
      ?.join('.')
      .replace(/^module\.(?=exports\.)/, '');
    return [
      `assign to ${target ?? node.left.getText()}`,
      ...declarationsIn(node.right).filter((it) => it.startsWith('assign')),
    ];
  }
  const computed = (node as ts.MethodDeclaration).name?.kind === SyntaxKind.ComputedPropertyName;
  const names = computed
    ? [
        nameOf(node)
          ?.getText()
          .replace(/^['"`]|['"`]$/g, '') ?? '',
      ]
    : declaredNames(node);
  const exported = hasModifier(node, SyntaxKind.DefaultKeyword) ? ['default'] : names;
  return [...names.map((name) => `declare ${name}`), ...(isExported(node) ? exported.map(exporting) : [])];
}

/** Svelte's `export let` is a prop, so the translation leaves the word out. */
function isExported(node: ts.Node): boolean {
  const { start, end } = spanInFile(node);
  return (
    hasModifier(node, SyntaxKind.ExportKeyword) ||
    /^export\s+(?!default\b)/.test(originalText(node.getSourceFile()).slice(start, end))
  );
}

function listedExports({ exportClause }: ts.ExportDeclaration): string[] {
  return exportClause?.kind === SyntaxKind.NamedExports ? exportClause.elements.map(({ name }) => name.text) : [];
}

function exporting(name: string): string {
  return name === 'default' ? 'have "export default"' : `export ${name}`;
}
