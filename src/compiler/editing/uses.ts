// Sorts the sites of a symbol into uses, and imports and exports that only pass it on.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../model/edits.ts';
import { isComponent } from '../../model/extensions.ts';
import { hasModifier, nameText } from '../lower/syntax.ts';
import { afterExports, dottedNames, isAssignment, lineAt, startOf } from '../symbols/syntax.ts';
import { Bindings } from './bindings.ts';
import { elementOfAttribute, sitesAtWord } from './components/syntax.ts';
import { type Family, familyOf, type ImportGraph } from './family.ts';
import { isCommonJsExport, isRequired, roleOf, statementDeclaring } from './roles.ts';
import { ancestorsOf, holderOf, nameOf, type Site, Sites } from './sites.ts';
import { type LiveFile, problemAt, type ProjectState } from './state.ts';
import { familyOfTarget, findTarget, type Target } from './targets.ts';

export interface Place {
  file: LiveFile;
  node: ts.Node;
}

export interface Uses {
  /** The symbol's own, then one for each other name that it is imported or exported by. */
  families: Family[];
  uses: Place[];
  /** Specifiers, keys and statements that do nothing else than import or export it. */
  plumbing: Place[];
  comments: Place[];
}

export function usesOf(state: ProjectState, target: Target, imports: ImportGraph): Uses {
  const defaultOf = isDefaultExport(target.entry.declaration) ? target.file : undefined;
  return usesOfFamily(state, familyOfTarget(state, target, imports), imports, defaultOf);
}

/** `defaultOf` is a file whose default export it is, by its declaration. */
export function usesOfFamily(
  state: ProjectState,
  own: Family | undefined,
  imports: ImportGraph,
  defaultOf?: LiveFile,
): Uses {
  const found: Uses = { families: own ? [own] : [], uses: [], plumbing: [], comments: [] };
  const seen = new Set<ts.Node>();
  const addAlias = (file: LiveFile, name: ts.Node): void => {
    if (seen.has(name)) return;
    const sites = new Sites(state, [(name as ts.Identifier).text]);
    const start = sites.at(file.path, name).at(-1);
    seen.add(name);
    if (start) found.families.push(familyOf(new Bindings(sites), start, imports));
  };
  const addDefault = ({ path }: LiveFile): void => {
    found.uses.push(...automaticUsesOfDefault(state, path, imports));
    for (const { file, node } of defaultImportsOf(state, path, imports)) {
      if (node.kind === SyntaxKind.Identifier) addAlias(file, node);
      (node.kind === SyntaxKind.Identifier ? found.plumbing : found.uses).push({ file, node });
    }
  };
  if (defaultOf) addDefault(defaultOf);
  for (const site of iterate(found.families)) {
    const { file, node } = site;
    const plumbing = site.inComment ? undefined : plumbingOf(site);
    if (site.inComment) found.comments.push(site);
    else if (!plumbing && !isDeclaring(site) && !restatesDeclaration(site, found.families)) found.uses.push(site);
    if (!plumbing) continue;
    found.plumbing.push({ file, node: plumbing });
    const alias = nameOf(plumbing);
    if (isDefaultExport(plumbing)) addDefault(file);
    else if (alias && alias !== node && nameText(alias) !== site.name && isOrigin(site, alias)) addAlias(file, alias);
  }
  return found;
}

export function referencesTo(state: ProjectState, target: Target, imports: ImportGraph): Omit<Problem, 'message'>[] {
  const { entry, file } = target;
  if (entry.kind === 'module') return loadsOf(state, file.path, imports).map(placeOf);
  const owner =
    entry.kind === 'constructor' ? findTarget(state, file.path, entry.id.replace(/\.constructor$/, '')) : undefined;
  const { uses, plumbing } = usesOf(state, owner ?? target, imports);
  return (owner ? uses.filter(isConstruction) : [...uses, ...plumbing]).map(placeOf);
}

/** Of the name that `importer` gives the default export of `path`, if that is the first of `names`. */
export function familyOfDefaultImport(
  state: ProjectState,
  importer: string,
  path: string,
  names: string[],
  imports: ImportGraph,
): Family | undefined {
  const bound = defaultImportsOf(state, path, { importersOf: () => [importer] });
  const sites = new Sites(state, names);
  const start = sites.at(importer, bound.find(({ node }) => nameText(node) === names[0])?.node).at(-1);
  return start && familyOf(new Bindings(sites), start, imports);
}

export function isConstruction({ node }: Place): boolean {
  const [parent, above] = ancestorsOf(node);
  const { kind } =
    (parent?.kind === SyntaxKind.PropertyAccessExpression && nameOf(parent) === node ? above : parent) ?? node;
  return kind === SyntaxKind.NewExpression || kind === SyntaxKind.ExpressionWithTypeArguments;
}

export function describe({ file, node }: Place, message: string): Problem {
  return problemAt(file, node, message);
}

function placeOf({ file, node }: Place): Omit<Problem, 'message'> {
  return { file: file.path, line: lineAt(file.source, startOf(node)) };
}

/** It also visits the families that are added on the way. */
function* iterate(families: Family[]): Generator<Site> {
  for (const family of families) yield* family.sites;
}

/** In `a as b` only `a` leads on to the other name. */
function isOrigin({ node }: Site, alias: ts.Node): boolean {
  return (alias.parent as ts.ImportSpecifier).propertyName !== alias && node !== alias && nameOf(node.parent) !== node;
}

function isDeclaring(site: Site): boolean {
  const holder = holderOf(site);
  const role = roleOf(site);
  if (isComponent(site.file.path) && elementOfAttribute(site)) return false;
  if (role === 'member' || role === 'key' || isCommonJsExport(site)) return true;
  return role === 'lexical' && nameOf(holder) === site.node && !ONLY_USE_NAMES.has(holder.kind);
}

/** In JavaScript these can declare a property, so they have a name. A variable in that position is only used. */
const ONLY_USE_NAMES = new Set([
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.BinaryExpression,
  SyntaxKind.CallExpression,
  SyntaxKind.ElementAccessExpression,
]);

/** A translation may use a name where the file only declares it, as for Svelte's `export let`. */
function restatesDeclaration(site: Site, [family]: Family[]): boolean {
  if (!family || !isComponent(site.file.path) || elementOfAttribute(site)) return false;
  return sitesAtWord(family.bindings.sites, site).some((it) => roleOf(it) === 'lexical' && statementDeclaring(it));
}

export function isDefaultExport(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.ExportAssignment || hasModifier(node, SyntaxKind.DefaultKeyword)) return true;
  if (node.kind === SyntaxKind.ExportSpecifier) return nameText(nameOf(node)) === 'default';
  return isAssignment(node) && afterExports(dottedNames(node.left))?.length === 0;
}

function plumbingOf(site: Site): ts.Node | undefined {
  const { file, node } = site;
  const holder = holderOf(site);
  switch (holder.kind) {
    case SyntaxKind.ImportSpecifier:
    case SyntaxKind.ExportSpecifier:
    case SyntaxKind.ExportAssignment:
      return holder;
    case SyntaxKind.BindingElement:
      return isRequired(holder) && (holder as ts.BindingElement).initializer !== node ? holder : undefined;
    case SyntaxKind.ShorthandPropertyAssignment:
    case SyntaxKind.PropertyAssignment: {
      const initializer =
        holder.kind === SyntaxKind.PropertyAssignment ? (holder as ts.PropertyAssignment).initializer : node;
      const key: Site = {
        ...site,
        file,
        node: nameOf(holder) ?? node,
        half: initializer === nameOf(holder) ? 'left' : 'whole',
      };
      return initializer === node && isCommonJsExport(key) ? holder : undefined;
    }
    default: {
      const isExport =
        isAssignment(holder) && holder.right === node && (afterExports(dottedNames(holder.left))?.length ?? 2) < 2;
      return isExport && holder.parent.kind === SyntaxKind.ExpressionStatement ? holder : undefined;
    }
  }
}

function loadsOf(state: ProjectState, path: string, imports: Pick<ImportGraph, 'importersOf'>): Place[] {
  return imports.importersOf(path).flatMap((importer) => {
    const file = state.file(importer);
    return file.source.imports.flatMap((specifier) => {
      const target = state.resolve(importer, (specifier as ts.StringLiteral).text);
      return target.kind === 'file' && target.file === path ? [{ file, node: specifier.parent }] : [];
    });
  });
}

/** A framework imports a default export under a name that it takes from the file's. */
function automaticUsesOfDefault(state: ProjectState, path: string, imports: ImportGraph): Place[] {
  return imports
    .importersOf(path)
    .filter((importer) => state.texts.has(importer))
    .flatMap((importer) => {
      const names = state.autoImports.namesOf(importer, path, 'default');
      return names.length > 0 ? new Sites(state, names).inFile(importer) : [];
    })
    .filter((site) => !site.inComment && ['lexical', 'specified'].includes(roleOf(site)));
}

/** The names that a default import binds. Any other way to the default export counts as a use. */
function defaultImportsOf(state: ProjectState, path: string, imports: Pick<ImportGraph, 'importersOf'>): Place[] {
  return loadsOf(state, path, imports).flatMap(({ file, node }) => {
    if (node.kind !== SyntaxKind.ImportDeclaration && node.kind !== SyntaxKind.ExportDeclaration)
      return [{ file, node }];
    const { importClause, exportClause } = node as ts.ImportDeclaration & Pick<ts.ExportDeclaration, 'exportClause'>;
    const list = importClause?.namedBindings ?? exportClause;
    const isList = list?.kind === SyntaxKind.NamedImports || list?.kind === SyntaxKind.NamedExports;
    const named = isList ? [...list.elements].filter((it) => nameText(it.propertyName ?? it.name) === 'default') : [];
    const viaObject = list && !isList && /\.default\b/.test(file.source.text) ? [list] : [];
    return [...(importClause?.name ? [importClause.name] : []), ...named, ...viaObject].map((it) => ({
      file,
      node: it,
    }));
  });
}
