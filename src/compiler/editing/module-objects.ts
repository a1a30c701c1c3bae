// Follows the object of a module's exports (`import * as a`, `require()`) to where it is used as a whole.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../model/edits.ts';
import { dottedNames, oneLine, withWrappers } from '../symbols/syntax.ts';
import type { Family, ImportGraph } from './family.ts';
import { holdersAmong } from './holders.ts';
import { findNames } from './sites.ts';
import { type LiveFile, problemAt } from './state.ts';

export interface ModuleObjects {
  /** The files that export the name, or an object that has it. */
  carriers: Set<string>;
  /** Expressions whose value is such an object, and that are not there only to take a member of it. */
  wholeUses: Map<LiveFile, ts.Node[]>;
}

export function moduleObjectsOf(family: Family, imports: ImportGraph): ModuleObjects {
  const { state } = family.bindings.sites;
  /** Whether the object may be one of the file's exports, and not only the file's own object. */
  const isNested = new Map(family.exporters.map((path) => [path, false]));
  const wholeUses = new Map<LiveFile, ts.Node[]>();
  const pending = [...family.exporters];
  const carry = (path: string, nested: boolean): void => {
    if (isNested.get(path) === nested || isNested.get(path)) return;
    isNested.set(path, nested);
    pending.push(path);
  };
  for (const carrier of pending) {
    const nested = isNested.get(carrier) === true;
    for (const file of imports.importersOf(carrier).map((path) => state.file(path))) {
      const loads = loadsOf(file, carrier, family);
      for (const { exportClause, kind } of loads as ts.ExportDeclaration[]) {
        if (kind !== SyntaxKind.ExportDeclaration) continue;
        if (!exportClause) carry(file.path, nested);
        else if (nested || exportClause.kind === SyntaxKind.NamespaceExport) carry(file.path, true);
      }
      const values = loads
        .flatMap((load) => valuesOf(file, load, nested))
        .map(longestAccess)
        .filter(isWholeUse);
      if (values.some((value) => nested && isExported(value))) carry(file.path, true);
      const uses = holdersAmong(family, file, values);
      // What `import()` gives is followed no further, so its file is searched for computed keys.
      const promised = values.filter((it) => (it as ts.CallExpression).expression?.kind === SyntaxKind.ImportKeyword);
      if (uses.length + promised.length > 0) wholeUses.set(file, [...(wholeUses.get(file) ?? []), ...uses]);
      if (uses.length > 0) carry(file.path, true);
    }
  }
  return { carriers: new Set(isNested.keys()), wholeUses };
}

/** Where all of a module's exports go into a table or a list, which would silently lose one that is removed. A list keeps no names. */
export function copiesOfModule(family: Family, imports: ImportGraph, { onlyNames = false } = {}): Problem[] {
  const copies = onlyNames ? /^Object\.assign$/ : /^Object\.(?:values|assign)$/;
  return [...moduleObjectsOf(family, imports).wholeUses].flatMap(([file, nodes]) => {
    const { checker } = file.project;
    const isCopied = (node: ts.Node): boolean => {
      const { parent } = withWrappers(node);
      if (parent.kind === SyntaxKind.CallExpression)
        return copies.test(dottedNames((parent as ts.CallExpression).expression)?.join('.') ?? '');
      const value = parent.kind === SyntaxKind.SpreadAssignment ? parent.parent : node;
      // Any other type still names each export, so its uses are found.
      return (checker.getContextualType(value as ts.Expression)?.getIndexInfos().length ?? 0) > 0;
    };
    return nodes
      .filter(isCopied)
      .map((node) =>
        problemAt(file, node, `all the exports of ${oneLine(node)} are taken here, with "${family.name}"`),
      );
  });
}

/** The declarations and calls by which `file` loads `carrier`. */
function loadsOf(file: LiveFile, carrier: string, { bindings }: Family): ts.Node[] {
  const { state } = bindings.sites;
  return file.source.imports.flatMap((specifier) => {
    const target = state.resolve(file.path, (specifier as ts.StringLiteral).text);
    const leads = target.kind === 'file' && [target.file, state.layout.tree.typesOf(target.file)].includes(carrier);
    return leads && specifier.parent ? [specifier.parent] : [];
  });
}

function valuesOf(file: LiveFile, load: ts.Node, nested: boolean): ts.Node[] {
  let value = load;
  if (load.kind === SyntaxKind.CallExpression) {
    value = longestAccess(load.parent.kind === SyntaxKind.AwaitExpression ? load.parent : load);
    if (value.parent.kind !== SyntaxKind.VariableDeclaration) return [value];
  }
  const bound = boundNames(value, nested);
  // Most files only take members, which the text alone can show.
  const names = bound.map((it) => it.text).filter((name) => nested || isWrittenAlone(file, name));
  const found = names.length > 0 ? findNames(file, names) : [];
  return found
    .filter(
      ({ node, inComment }) =>
        !inComment && node.kind === SyntaxKind.Identifier && !bound.includes(node as ts.Identifier),
    )
    .map(({ node }) => node)
    .filter(
      (node) =>
        node.parent.kind !== SyntaxKind.PropertyAccessExpression ||
        (node.parent as ts.PropertyAccessExpression).name !== node,
    );
}

function isWrittenAlone({ source }: LiveFile, name: string): boolean {
  const alone = new RegExp(`(?<![\\w$/"'\`])(?<![^.]\\.)${name.replaceAll('$', '\\$')}(?![\\w$]|\\s*\\.[\\w$])`, 'g');
  return (source.text.match(alone)?.length ?? 0) > 1;
}

function boundNames(load: ts.Node, nested: boolean): ts.Identifier[] {
  if (load.kind === SyntaxKind.ImportDeclaration) {
    const { name, namedBindings: named } = (load as ts.ImportDeclaration).importClause ?? {};
    const listed = named?.kind === SyntaxKind.NamedImports && nested ? named.elements.map((it) => it.name) : [];
    return [...(name ? [name] : []), ...(named?.kind === SyntaxKind.NamespaceImport ? [named.name] : listed)];
  }
  const { kind, name } = load.parent as ts.VariableDeclaration | ts.ImportEqualsDeclaration;
  if (kind !== SyntaxKind.VariableDeclaration && kind !== SyntaxKind.ImportEqualsDeclaration) return [];
  if (name.kind === SyntaxKind.Identifier) return [name];
  const elements = [...(name as ts.ObjectBindingPattern).elements].filter((it) => nested || it.dotDotDotToken);
  return elements.flatMap((it) => (it.name?.kind === SyntaxKind.Identifier ? [it.name] : []));
}

function longestAccess(node: ts.Node): ts.Node {
  const outer = withWrappers(node);
  return outer.parent.kind === SyntaxKind.PropertyAccessExpression ? longestAccess(outer.parent) : outer;
}

function isWholeUse(node: ts.Node): boolean {
  const { kind, expression, name } = node.parent as ts.Node & { expression?: ts.Node; name?: ts.Node };
  if (kind === SyntaxKind.CallExpression || kind === SyntaxKind.NewExpression) return expression !== node;
  if (kind === SyntaxKind.ShorthandPropertyAssignment || kind === SyntaxKind.ExportSpecifier) return true;
  return name !== node && kind !== SyntaxKind.QualifiedName && kind !== SyntaxKind.TypeReference;
}

function isExported({ parent: { kind } }: ts.Node): boolean {
  return kind === SyntaxKind.ExportSpecifier || kind === SyntaxKind.ExportAssignment;
}
