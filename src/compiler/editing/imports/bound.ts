// What a file imports and exports at its top level, in ES modules and CommonJS alike.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { perObject } from '../../../model/collections.ts';
import { fixedFormatOf, isJavaScript, isNodeModule } from '../../../model/extensions.ts';
import { hasModifier, literalText, nameText, unwrap } from '../../lower/syntax.ts';
import { keyOfElement, requiredByImport } from '../../names/scopes.ts';
import { afterExports, dottedNames, isAssignment, isFromJsDoc, loadedPath } from '../../symbols/syntax.ts';
import { nameOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';

/** A name that a file takes, or is to take, from a module. */
export interface Imported {
  local: string;
  specifier: string;
  /** `*` for the whole module, and `=` for the whole as `import a = require()` takes it. */
  exported: string;
  isType: boolean;
  /** As written: `with { type: 'json' }`. */
  attributes?: string | undefined;
}

export interface BoundImport extends Imported {
  /** What goes if the name does. */
  node: ts.Node;
  statement: ts.Node;
}

export interface Exported {
  /** `*` for `export *`, and `=` for `export =` and a `module.exports` that is no list of names. */
  exported: string;
  /** The name in this file. An expression has none. */
  local?: string | undefined;
  /** Of a re-export. */
  from?: { specifier: string; exported: string };
  isType: boolean;
  /** A specifier or a property, or else the statement. */
  node: ts.Node;
  statement: ts.Node;
}

export const importsIn = perObject(({ statements }: ts.SourceFile): BoundImport[] =>
  statements.filter((it) => !isFromJsDoc(it)).flatMap(importsOfStatement),
);

export const exportsIn = perObject(({ statements }: ts.SourceFile): Exported[] =>
  statements.filter((it) => !isFromJsDoc(it)).flatMap(exportsOfStatement),
);

/** Undefined for a file that shows neither format, in a place where either would run. */
export function formatOf(state: ProjectState, { path, source }: LiveFile): 'esm' | 'commonjs' | undefined {
  if (!isJavaScript(path) || isNodeModule(path, state.layout.packageOf(path)?.manifest.type)) return 'esm';
  if (fixedFormatOf(path) === 'commonjs') return 'commonjs';
  if (source.statements.some(isModuleSyntax)) return 'esm';
  return /\brequire\(|\bexports\b/.test(source.text) ? 'commonjs' : undefined;
}

export function isModuleSyntax(statement: ts.Node): boolean {
  const { ImportDeclaration, ExportDeclaration, ExportAssignment, ExportKeyword } = SyntaxKind;
  if (isFromJsDoc(statement)) return false;
  return (
    [ImportDeclaration, ExportDeclaration, ExportAssignment].includes(statement.kind) ||
    hasModifier(statement, ExportKeyword)
  );
}

/** The project's file that a specifier leads to. */
export function fileAt(state: ProjectState, importer: string, specifier: string): string | undefined {
  const target = state.resolve(importer, specifier);
  return target.kind === 'file' && state.texts.has(target.file) ? target.file : undefined;
}

/** The names that a statement, or one variable of it, declares. */
export function namesDeclaredBy(node: ts.Node): string[] {
  if (node.kind === SyntaxKind.VariableStatement)
    return (node as ts.VariableStatement).declarationList.declarations.flatMap(namesDeclaredBy);
  const { name } = node as { name?: ts.Node };
  if (name?.kind === SyntaxKind.Identifier) return [(name as ts.Identifier).text];
  return [...((name as ts.ObjectBindingPattern | undefined)?.elements ?? [])].flatMap(namesDeclaredBy);
}

/** The assignment of `exports.a = …` or `module.exports = …`, and the names after `exports`. */
export function exportAssignedBy(statement: ts.Node): { names: string[]; value: ts.Node } | undefined {
  const { expression } = statement as ts.ExpressionStatement;
  if (statement.kind !== SyntaxKind.ExpressionStatement || !isAssignment(expression)) return undefined;
  const names = afterExports(dottedNames(expression.left));
  return names && { names, value: unwrap(expression.right) };
}

/** Where a name is declared. `local` is `*` for a whole module, and `path` a specifier if that is not the project's. */
export interface Origin {
  path: string;
  local: string;
}

export function originOfImport(
  state: ProjectState,
  importer: string,
  { specifier, exported }: Pick<Imported, 'specifier' | 'exported'>,
  seen = new Set<string>(),
): Origin | undefined {
  const path = fileAt(state, importer, specifier);
  const local = exported === '=' ? '*' : exported;
  if (path !== undefined) return local === '*' ? { path, local } : originOfExport(state, path, exported, seen);
  const outside = specifier.startsWith('.')
    ? new URL(specifier, `file:///${importer}`).href
    : specifier.replace(/^node:/, '');
  return { path: outside, local };
}

export function originOfExport(
  state: ProjectState,
  path: string,
  name: string,
  seen = new Set<string>(),
): Origin | undefined {
  if (seen.has(`${name} ${path}`)) return undefined;
  seen.add(`${name} ${path}`);
  const { source } = state.file(path);
  const own = exportsIn(source).find((it) => it.exported === name);
  if (own) {
    const from = own.from ?? importsIn(source).find((it) => it.local === own.local);
    return from ? originOfImport(state, path, from, seen) : { path, local: own.local ?? name };
  }
  for (const { exported, from } of name === 'default' ? [] : exportsIn(source)) {
    const next = exported === '*' && from ? fileAt(state, path, from.specifier) : undefined;
    const origin = next === undefined ? undefined : originOfExport(state, next, name, seen);
    if (origin) return origin;
  }
  return undefined;
}

function importsOfStatement(statement: ts.Node): BoundImport[] {
  if (statement.kind === SyntaxKind.VariableStatement)
    return (statement as ts.VariableStatement).declarationList.declarations.flatMap((it) => required(it, statement));
  if (statement.kind === SyntaxKind.ImportEqualsDeclaration) {
    const { name, isTypeOnly: isType } = statement as ts.ImportEqualsDeclaration;
    const specifier = requiredByImport(statement as ts.ImportEqualsDeclaration);
    return specifier ? [{ local: name.text, specifier, exported: '=', isType, node: statement, statement }] : [];
  }
  if (statement.kind !== SyntaxKind.ImportDeclaration) return [];
  const { importClause: clause, moduleSpecifier, attributes } = statement as ts.ImportDeclaration;
  const common = {
    specifier: literalText(moduleSpecifier) ?? '',
    isType: clause?.phaseModifier === SyntaxKind.TypeKeyword,
    attributes: attributes?.getText(),
    statement,
  };
  const first = clause?.name ? [{ ...common, local: clause.name.text, exported: 'default', node: clause.name }] : [];
  const list = clause?.namedBindings;
  if (list?.kind === SyntaxKind.NamespaceImport)
    return [...first, { ...common, local: list.name.text, exported: '*', node: list }];
  const named = Array.from(list?.elements ?? [], (node) => ({
    ...common,
    local: node.name.text,
    exported: (node.propertyName ?? node.name).text,
    isType: common.isType || node.isTypeOnly,
    node,
  }));
  return [...first, ...named];
}

function required(declaration: ts.VariableDeclaration, statement: ts.Node): BoundImport[] {
  const { name, initializer } = declaration;
  const [specifier, ...members] = loadedPath(initializer) ?? [];
  if (specifier === undefined || members.length > 1 || /\bawait\b/.test(initializer?.getText() ?? '')) return [];
  const common = { specifier, isType: false, statement };
  if (name.kind === SyntaxKind.Identifier)
    return [{ ...common, local: name.text, exported: members[0] ?? '*', node: declaration }];
  const elements = name.kind === SyntaxKind.ObjectBindingPattern && members.length === 0 ? [...name.elements] : [];
  const bound = elements.flatMap((node) => {
    const [local, exported] = [nameText(node.name), keyOfElement(node)];
    return local === undefined || exported === undefined || node.initializer
      ? []
      : { ...common, local, exported, node };
  });
  return bound.length === elements.length ? bound : [];
}

function exportsOfStatement(statement: ts.Node): Exported[] {
  const common = { isType: false, node: statement, statement };
  if (statement.kind === SyntaxKind.ExportDeclaration) return listedExports(statement as ts.ExportDeclaration);
  if (statement.kind === SyntaxKind.ExportAssignment) {
    const { expression, isExportEquals } = statement as ts.ExportAssignment;
    return [{ ...common, exported: isExportEquals ? '=' : 'default', local: identifierText(expression) }];
  }
  if (hasModifier(statement, SyntaxKind.DefaultKeyword))
    return [{ ...common, exported: 'default', local: namesDeclaredBy(statement)[0] }];
  if (hasModifier(statement, SyntaxKind.ExportKeyword))
    return namesDeclaredBy(statement).map((local) => ({ ...common, exported: local, local }));
  const { names, value } = exportAssignedBy(statement) ?? {};
  if (!names || !value || names.length > 1) return [];
  if (names[0] !== undefined || value.kind !== SyntaxKind.ObjectLiteralExpression)
    return [{ ...common, exported: names[0] ?? '=', ...assigned(value, names.length === 0) }];
  return (value as ts.ObjectLiteralExpression).properties.flatMap((node): Exported[] => {
    if (node.kind === SyntaxKind.SpreadAssignment) {
      const { from } = assigned(node.expression, true);
      return from?.exported === '*' ? [{ ...common, node, exported: '*', from }] : [];
    }
    const exported = nameText(nameOf(node));
    const given = node.kind === SyntaxKind.ShorthandPropertyAssignment ? node.name : undefined;
    const written = node.kind === SyntaxKind.PropertyAssignment ? node.initializer : given;
    return exported === undefined ? [] : [{ ...common, node, exported, ...(written && assigned(written, false)) }];
  });
}

function assigned(value: ts.Node, isWhole: boolean): Partial<Exported> {
  const [specifier, member = '*', ...deeper] = loadedPath(value) ?? [];
  if (specifier === undefined || deeper.length > 0) return { local: identifierText(value) };
  return { from: { specifier, exported: member }, ...(isWhole && member === '*' && { exported: '*' }) };
}

function listedExports(statement: ts.ExportDeclaration): Exported[] {
  const { exportClause: list, moduleSpecifier, isTypeOnly } = statement;
  const specifier = literalText(moduleSpecifier);
  const source = (exported: string): Partial<Exported> =>
    specifier === undefined ? { local: exported } : { from: { specifier, exported } };
  if (list?.kind !== SyntaxKind.NamedExports)
    return [{ exported: list?.name.text ?? '*', ...source('*'), isType: isTypeOnly, node: statement, statement }];
  return list.elements.map((node) => ({
    exported: node.name.text,
    ...source((node.propertyName ?? node.name).text),
    isType: isTypeOnly || node.isTypeOnly,
    node,
    statement,
  }));
}

function identifierText(node: ts.Node): string | undefined {
  return node.kind === SyntaxKind.Identifier ? (node as ts.Identifier).text : undefined;
}
