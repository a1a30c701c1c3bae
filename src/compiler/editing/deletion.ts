// What goes when symbols are deleted, and what stands in the way.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../model/edits.ts';
import { isComponent } from '../../model/extensions.ts';
import type { JsxFactory } from '../../workspace/jsx-settings.ts';
import { nameText } from '../lower/syntax.ts';
import { effectIn } from '../names/effects.ts';
import { opensJsx } from '../names/jsx-pragmas.ts';
import { isAmbientBlock } from '../names/scopes.ts';
import { rootDeclaration } from '../symbols/declarations.ts';
import { isAssignment, isFromJsDoc, lineAt, oneLine, shorten, startOf } from '../symbols/syntax.ts';
import { Bindings } from './bindings.ts';
import type { Family, ImportGraph } from './family.ts';
import { jsxRootsOf } from './jsx-uses.ts';
import { keptLoads } from './kept-loads.ts';
import { canRemove, removalEdits, widen } from './removal.ts';
import { isRequired, roleOf, statementDeclaring } from './roles.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf, Sites } from './sites.ts';
import type { LiveFile, ProjectState, TextEdit } from './state.ts';
import type { Target } from './targets.ts';
import { describe, isConstruction, type Place, referencesTo, usesOf } from './uses.ts';

export interface Deletion {
  edits: TextEdit[];
  /** For each target, in order. */
  families: Family[][];
  /** Uses that would be left, and code that cannot be taken out by itself. */
  obstacles: Problem[];
  /** For each target, in order: code that does something, and that goes with it. */
  effects: Problem[][];
  warnings: Problem[];
  /** Whether something that was found at this place goes too. */
  covers: (problem: Problem) => boolean;
}

/** `replaced` is code that used them until a moment ago. */
export function planDeletion(
  state: ProjectState,
  targets: Target[],
  imports: ImportGraph,
  factories: JsxFactory[],
  replaced: ts.Node[] = [],
): Deletion {
  const found = targets.map((target) => ({ target, ...usesOf(state, target, imports) }));
  const declared = targets.flatMap(({ file, entry }) =>
    [entry.declaration, ...(entry.overloads ?? [])].map((node) => ({ file, node })),
  );
  const isGone = ({ node }: Place, places: Place[]): boolean =>
    [node, ...ancestorsOf(node)].some((it) => places.some((place) => place.node === it));
  const doomed = [...declared];
  const obstacles: Problem[] = [];
  const warnings: Problem[] = [];
  for (const { target, families, uses, plumbing, comments } of found) {
    const twins = namesakesOf(target, families[0]).filter((it) => !isGone(it, declared));
    if (twins.length === 0) doomed.push(...plumbing);
    const left = uses.filter((use) => !isGone(use, declared) && isOfTarget(use, target, twins));
    obstacles.push(
      ...left.map((use) => describe(use, `uses ${target.entry.name}`)),
      ...constructions(state, target, imports, declared),
      ...augmentations(target, families)
        .filter((it) => !isGone(it, declared))
        .map((it) => describe(it, `adds to ${target.entry.name}`)),
    );
    const links = comments.filter((it) => !isGone(it, declared) && twins.length === 0);
    warnings.push(...links.map((it) => describe(it, `a comment links to ${target.entry.name}`)));
  }
  const edits: TextEdit[] = [];
  const removed: ts.Node[] = [];
  for (const file of new Set(doomed.map((it) => it.file))) {
    const own = widen(doomed.filter((it) => it.file === file).map(({ node }) => node));
    const orphans = orphanedImports(state, file, own, factories);
    const emptied = widen([...own, ...orphans]);
    const loads = keptLoads(state, file, emptied, [...own, ...replaced]);
    const nodes = emptied.filter((node) => !loads.has(node));
    removed.push(...nodes);
    const fixed = nodes.filter((node) => !canRemove(node) || isFromJsDoc(node));
    obstacles.push(
      ...fixed.map((node) => describe({ file, node }, 'is part of other code, and cannot be taken out by itself')),
    );
    edits.push(...loads.values(), ...removalEdits(file, nodes), ...keepModule(file, nodes, imports));
  }
  const covers = ({ file, line }: Problem): boolean =>
    declared.some(
      (it) => it.file.path === file && describe(it, '').line <= line && line <= lineAt(it.file.source, it.node.end),
    );
  const effects = targets.map((target) => lostEffects(target, removed));
  return { edits, families: found.map(({ families }) => families), obstacles, effects, warnings, covers };
}

const NAMESAKE_KINDS = [
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeAliasDeclaration,
  SyntaxKind.ModuleDeclaration,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.EnumDeclaration,
  SyntaxKind.VariableDeclaration,
];

/** Other declarations of the same name in the same scope, such as a type beside a constant. They keep the exports. */
function namesakesOf({ file, entry }: Target, family: Family | undefined): Place[] {
  return (family?.sites ?? [])
    .filter((site) => site.file === file && roleOf(site) === 'lexical' && nameOf(holderOf(site)) === site.node)
    .map((site) => ({ file, node: holderOf(site) }))
    .filter(({ node }) => NAMESAKE_KINDS.includes(node.kind) && node !== entry.declaration);
}

/** Of a type and a value that share a name, a use means only one. */
function isOfTarget({ node }: Place, { entry }: Target, twins: Place[]): boolean {
  const isType = ({ kind }: ts.Node): boolean =>
    kind === SyntaxKind.InterfaceDeclaration || kind === SyntaxKind.TypeAliasDeclaration;
  const isValue = ({ kind }: ts.Node): boolean =>
    kind === SyntaxKind.VariableDeclaration || kind === SyntaxKind.FunctionDeclaration;
  const opposite = isType(entry.declaration) ? isValue : isValue(entry.declaration) ? isType : undefined;
  if (twins.length === 0 || !opposite || !twins.every((twin) => opposite(twin.node))) return true;
  const user = ancestorsOf(node).find(
    ({ kind }) => kind !== SyntaxKind.QualifiedName && kind !== SyntaxKind.PropertyAccessExpression,
  );
  if (user?.kind === SyntaxKind.ExpressionWithTypeArguments || user?.kind === SyntaxKind.ImportType) return true;
  return (user?.kind === SyntaxKind.TypeReference) === isType(entry.declaration);
}

/** Without the declaration that they merge with, these would declare something new, and with no error. */
function augmentations({ entry }: Target, families: Family[]): Place[] {
  const isAugmenting = (node: ts.Node): boolean => ancestorsOf(node).some(isAmbientBlock);
  if (isAugmenting(entry.declaration)) return [];
  return families.flatMap(({ sites }) => sites.filter((site) => statementDeclaring(site) && isAugmenting(site.node)));
}

function constructions(state: ProjectState, target: Target, imports: ImportGraph, declared: Place[]): Problem[] {
  const { kind, declaration, name } = target.entry;
  if (kind !== 'constructor' || declared.some(({ node }) => node === declaration.parent)) return [];
  const own = descendantsOf(declaration.parent).filter(
    (node) => node.kind === SyntaxKind.ThisKeyword && isConstruction({ file: target.file, node }),
  );
  const places = [
    ...referencesTo(state, target, imports),
    ...own.map((node) => describe({ file: target.file, node }, '')),
  ];
  return places.map(({ file, line }) => ({ file, line, message: `uses ${name}` }));
}

/** Of a destructuring, the value is computed until the last name goes. */
function lostEffects({ file, entry }: Target, removed: ts.Node[]): Problem[] {
  const root = rootDeclaration(entry.declaration);
  const isWhole = [root, ...ancestorsOf(root)].some((node) => removed.includes(node));
  const effect = effectIn(isWhole ? root : entry.declaration, file.source);
  if (!effect) return [];
  const written = shorten(oneLine(effect), 40);
  return [describe({ file, node: effect }, `${written} runs when ${entry.name} is declared, and would go with it`)];
}

/** Imports that the removed code uses, and no other code does. */
export function orphanedImports(
  state: ProjectState,
  file: LiveFile,
  removed: ts.Node[],
  factories: JsxFactory[],
): ts.Node[] {
  const written = new Set(
    removed
      .flatMap(descendantsOf)
      .flatMap((node) => (node.kind === SyntaxKind.Identifier ? [(node as ts.Identifier).text] : [])),
  );
  const isRemoved = (node: ts.Node): boolean => [node, ...ancestorsOf(node)].some((it) => removed.includes(it));
  const nodes = descendantsOf(file.source);
  const hasJsx = nodes.some((node) => opensJsx(node) && !isRemoved(node));
  return nodes.filter(isImport).flatMap((declaration) => {
    const name = nameText(nameOf(declaration));
    // Older JSX settings call these with no mention of them.
    if (name === undefined || !written.has(name) || (hasJsx && jsxRootsOf(file, factories).includes(name))) return [];
    const bindings = new Bindings(new Sites(state, [name]));
    const own = bindings.sites.declaring(file.path, declaration);
    const uses = bindings.sites
      .inFile(file.path)
      .filter((site) => own && site.node !== own.node && bindings.meaningOf(site).includes(own.key));
    const isOrphan = uses.some((site) => isRemoved(site.node)) && uses.every((site) => isRemoved(site.node));
    const node = declaration.kind === SyntaxKind.ImportClause ? own?.node : declaration;
    return isOrphan && node && widen([node]).every(canRemove) ? [node] : [];
  });
}

function isImport(node: ts.Node): boolean {
  const { ImportClause, ImportSpecifier, NamespaceImport, ImportEqualsDeclaration } = SyntaxKind;
  if ([ImportClause, ImportSpecifier, NamespaceImport, ImportEqualsDeclaration].includes(node.kind))
    return !isFromJsDoc(node);
  const isVariable = node.kind === SyntaxKind.VariableDeclaration || node.kind === SyntaxKind.BindingElement;
  return isVariable && !isAssignment(node) && isRequired(node);
}

/** A file with no import or export left would stop being a module, and could not be imported. */
function keepModule({ path, source }: LiveFile, removed: ts.Node[], imports: ImportGraph): TextEdit[] {
  const marks = source.statements.filter((it) =>
    /^(?:@[^]*\s)?(?:import|export)\b/.test(source.text.slice(startOf(it), it.end)),
  );
  if (marks.length === 0 || !marks.every((it) => removed.includes(it)) || imports.importersOf(path).length === 0)
    return [];
  if (isComponent(path)) return [];
  const { text } = source;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const lead = text.endsWith('\n') || source.statements.every((it) => removed.includes(it)) ? '' : newline;
  return [{ file: path, start: text.length, end: text.length, text: `${lead}export {};${newline}` }];
}
