// An import that loses its last name may still be what makes its module run.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isComponent, isJavaScript } from '../../model/extensions.ts';
import { literalText } from '../lower/syntax.ts';
import { effectIn } from '../names/effects.ts';
import { dottedNames, isAssignment, loadedPath } from '../symbols/syntax.ts';
import { descendantsOf } from './sites.ts';
import type { LiveFile, ProjectState, TextEdit } from './state.ts';
import { spanInFile } from './written.ts';

const IN_TYPES = new Set([SyntaxKind.TypeReference, SyntaxKind.TypeQuery, SyntaxKind.QualifiedName]);

/** For each of the `emptied` statements that has to stay, the edit that leaves only its load. `gone` is what used it. */
export function keptLoads(
  state: ProjectState,
  file: LiveFile,
  emptied: ts.Node[],
  gone: ts.Node[],
): Map<ts.Node, TextEdit> {
  const kept = new Map<ts.Node, TextEdit>();
  for (const node of emptied) {
    const load = loadOf(node, file, gone);
    const target = load && state.resolve(file.path, load.specifier);
    if (!load || target?.kind !== 'file' || !actsWhenLoaded(state, target.file)) continue;
    kept.set(node, {
      file: file.path,
      start: spanInFile(node).start,
      end: spanInFile(load.rest).start,
      text: load.lead,
    });
  }
  return kept;
}

/** `lead` and the statement from `rest` on load the module, and bind nothing. */
function loadOf(
  node: ts.Node,
  file: LiveFile,
  gone: ts.Node[],
): { specifier: string; lead: string; rest: ts.Node } | undefined {
  if (node.kind === SyntaxKind.VariableStatement) {
    const [only, ...others] = (node as ts.VariableStatement).declarationList.declarations;
    const specifier = others.length === 0 ? loadedPath(only?.initializer)?.[0] : undefined;
    return specifier === undefined || !only?.initializer ? undefined : { specifier, lead: '', rest: only.initializer };
  }
  if (node.kind !== SyntaxKind.ImportDeclaration && node.kind !== SyntaxKind.ExportDeclaration) return undefined;
  const { moduleSpecifier: rest } = node as ts.ExportDeclaration;
  const specifier = literalText(rest);
  const runs = isJavaScript(file.source.fileName) || isUsedAsValue(node, gone);
  return rest && specifier !== undefined && runs ? { specifier, lead: 'import ', rest } : undefined;
}

/** TypeScript erases an import that gives no value, and keeping that would add a load. */
function isUsedAsValue(statement: ts.Node, gone: ts.Node[]): boolean {
  if (/^\w+\s+type\b/.test(statement.getText())) return false;
  if (statement.kind === SyntaxKind.ExportDeclaration) return true;
  const identifiers = (node: ts.Node): ts.Identifier[] =>
    descendantsOf(node).filter((it): it is ts.Identifier => it.kind === SyntaxKind.Identifier);
  const bound = identifiers(statement).map(({ text }) => text);
  return gone
    .filter((node) => node !== statement)
    .flatMap(identifiers)
    .some(({ text, parent }) => bound.includes(text) && !IN_TYPES.has(parent.kind));
}

/** Whether it, or a file that it imports, has a statement that is there for what it does. */
function actsWhenLoaded(state: ProjectState, start: string): boolean {
  const paths = new Set([start]);
  for (const path of paths) {
    if (!state.texts.has(path)) continue;
    const { source } = state.file(path);
    // A component's script runs when it is rendered.
    if (!isComponent(path) && source.statements.some((statement) => acts(statement, source))) return true;
    for (const next of state.importsOf(path)) paths.add(next);
  }
  return false;
}

export function acts(statement: ts.Node, source: ts.SourceFile): boolean {
  if (statement.kind === SyntaxKind.ImportDeclaration) return !(statement as ts.ImportDeclaration).importClause;
  // A value is nearly always computed for its own sake.
  if (statement.kind === SyntaxKind.VariableStatement || statement.kind === SyntaxKind.ExportAssignment) return false;
  const { expression } = statement as ts.ExpressionStatement;
  if (statement.kind === SyntaxKind.ExpressionStatement && isAssignment(expression)) {
    return !/^(?:module|exports|[A-Z]\w*)$/.test(dottedNames(expression.left)?.[0] ?? '');
  }
  return effectIn(statement, source) !== undefined;
}
