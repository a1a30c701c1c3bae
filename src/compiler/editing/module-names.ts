// The names that pass between ES modules when the code runs.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags } from 'typescript/sync';
import type { ProjectState } from './state.ts';

/** Undefined where they cannot be listed: for a script, CommonJS, or `export *` from outside the project. */
export function exportedValues(state: ProjectState, path: string): Set<string> | undefined {
  if (!state.texts.has(path)) return undefined;
  const { source, project } = state.file(path);
  const isOpen = starSpecifiers(source).some((it) => state.resolve(path, it).kind !== 'file');
  const { checker } = project;
  const module = isOpen || source.commonJsModuleIndicator ? undefined : checker.getSymbolAtLocation(source);
  if (!module) return undefined;
  const values = checker.getExportsOfModule(module).filter((symbol) => {
    const { flags } = symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return flags & SymbolFlags.Value;
  });
  return new Set(values.map(({ name }) => name));
}

/** What `importer` takes from `file`, with `*` for the whole module. */
export function importedValues(state: ProjectState, importer: string, file: string): Set<string> {
  const specifiers = state.texts.has(importer) ? (state.file(importer).source.imports as ts.StringLiteral[]) : [];
  const leading = specifiers.filter(({ text }) => {
    const target = state.resolve(importer, text);
    return target.kind === 'file' && target.file === file;
  });
  return new Set(leading.flatMap(({ parent }) => namesTakenBy(parent)));
}

/** The file, and all whose exports it passes on with `export *`. A script counts with the declarations beside it. */
export function starClosure(state: ProjectState, path: string): string[] {
  const files = new Set([path, state.layout.tree.typesOf(path)]);
  for (const file of files) {
    if (!/\bexport\s*(?:type\s*)?\*/.test(state.texts.get(file) ?? '')) continue;
    for (const specifier of starSpecifiers(state.file(file).source)) {
      const target = state.resolve(file, specifier);
      if (target.kind === 'file') files.add(target.file);
    }
  }
  return [...files];
}

function starSpecifiers({ statements }: ts.SourceFile): string[] {
  return statements.flatMap((statement) => {
    if (statement.kind !== SyntaxKind.ExportDeclaration) return [];
    const { exportClause, moduleSpecifier } = statement as ts.ExportDeclaration;
    return exportClause || !moduleSpecifier ? [] : [(moduleSpecifier as ts.StringLiteral).text];
  });
}

function namesTakenBy(load: ts.Node): string[] {
  if (load.kind === SyntaxKind.ExportDeclaration) {
    const { exportClause, isTypeOnly } = load as ts.ExportDeclaration;
    return isTypeOnly ? [] : namesIn(exportClause);
  }
  if (load.kind !== SyntaxKind.ImportDeclaration) return ['*'];
  const clause = (load as ts.ImportDeclaration).importClause;
  if (!clause || clause.phaseModifier === SyntaxKind.TypeKeyword) return [];
  return [...(clause.name ? ['default'] : []), ...(clause.namedBindings ? namesIn(clause.namedBindings) : [])];
}

function namesIn(list: ts.Node | undefined): string[] {
  if (list?.kind !== SyntaxKind.NamedImports && list?.kind !== SyntaxKind.NamedExports) return ['*'];
  const { elements } = list as ts.NamedImports;
  return elements.filter((it) => !it.isTypeOnly).map(({ name, propertyName }) => (propertyName ?? name).text);
}
