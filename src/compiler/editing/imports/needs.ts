// What code that goes to another file needs there: imports, exports from the file that it leaves, and other spellings.
import { posix } from 'node:path';
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isComponent } from '../../../model/extensions.ts';
import { folderOf } from '../../../model/paths.ts';
import { isFromJsDoc, memberName } from '../../symbols/syntax.ts';
import { bindingAt, type FreeName, freeNames, freshName, referencesIn } from '../scope/free-names.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import { exportsIn, fileAt, formatOf, type Imported, importsIn, type Origin, originOfImport } from './bound.ts';
import { specifierFor } from './specifiers.ts';

export interface Needs {
  /** For the writer of the file that the code goes to. */
  imports: Imported[];
  /** Names that the file which it leaves has to export, and does not yet. */
  exports: string[];
  /** Nodes of the code that have to be written otherwise there, since a name is taken or is another. */
  respelled: Map<ts.Node, string>;
  obstacles: Problem[];
}

export interface Journey {
  from: LiveFile;
  to: LiveFile;
  /** The node of `to` in whose stead the code will stand. The top of the file, unless given. */
  place?: ts.Node;
  /** The code's free names, where the caller knows better than `freeNames`. */
  names?: FreeName[];
}

/** Names that are not of the top level of `from`, such as parameters, are the caller's to deal with. */
export function needsOf(state: ProjectState, nodes: ts.Node[], journey: Journey): Needs {
  const { from, to, place = to.source, names = freeNames(nodes) } = journey;
  const needs: Needs = { imports: [], exports: [], respelled: new Map(), obstacles: [] };
  const globals = new Set(freeNames([to.source]).map(({ name }) => name));
  for (const free of names) {
    const { name, binding, references } = free;
    const refuse = (message: string): void =>
      void needs.obstacles.push(problemAt(from, references[0]?.node ?? from.source, message));
    const there = bindingAt(place, name, 'any');
    if (!binding) {
      if (bindingAt(place, name, free.meaning) && !isSameAutomatic(state, journey, name))
        refuse(`this is the global "${name}", and ${to.path} has its own; rename that one first`);
      continue;
    }
    if (!binding.isTopLevel || binding.declarations.every(isFromJsDoc)) continue;
    if (free.isWritten) refuse(`this assigns to "${name}", which stays in ${from.path}, and an import is read-only`);
    else if (formatOf(state, from) === 'commonjs' && isReassigned([from.source], name))
      refuse(`"${name}" is assigned in ${from.path}, and require() would take a copy of it`);
    const imported = importOf(state, free, journey);
    if (!imported) {
      refuse(`this uses "${name}", which only its component has; make that a parameter, or move it first`);
      continue;
    }
    const own = importsIn(from.source).find((it) => it.local === name);
    const origin = own ? originOfImport(state, from.path, own) : { path: from.path, local: name };
    if (origin?.path === to.path && takeDirectly(free, origin, place, nodes, needs)) continue;
    const known = importsIn(to.source).find(
      (it) => isSame(originOfImport(state, to.path, it), origin) && isVisible(it.local, free, place),
    );
    const taken = needs.imports.map(({ local }) => local);
    const isFree = !there && !globals.has(name) && !taken.includes(name);
    const local = known?.local ?? (isFree ? name : freshName(name, [to.source, ...nodes], [name, ...taken]));
    if (local !== name) respell(free, local, needs);
    needs.imports.push({ ...(known ?? imported), local, isType: imported.isType });
    if (!own && !known && exportedAs(from, name) === undefined) needs.exports.push(name);
  }
  return needs;
}

/** The same module, as `to` would ask for it. */
export function rebased(state: ProjectState, specifier: string, from: string, to: string): string {
  const file = /[?!]/.test(specifier) ? undefined : fileAt(state, from, specifier);
  const isRelative = specifier.startsWith('.');
  if (!isRelative && (file === undefined || fileAt(state, to, specifier) === file)) return specifier;
  if (file !== undefined && folderOf(from) !== folderOf(to)) return specifierFor(state, to, file, specifier);
  return relativeFrom(specifier, from, to);
}

/** A relative path, of whatever kind of file, as seen from the folder of `to`. */
export function relativeFrom(path: string, from: string, to: string): string {
  if (folderOf(from) === folderOf(to)) return path;
  // Any depth will do for the root, as long as the path cannot climb above it.
  const root = '/_'.repeat(path.length);
  const relative = posix.relative(`${root}/${folderOf(to)}`, posix.join(root, folderOf(from), path));
  const lead = /^\.\.(?:\/|$)/.test(relative) ? relative : `./${relative}`;
  return path.endsWith('/') && !lead.endsWith('/') ? `${lead}/` : lead;
}

/** The name under which a file gives out one of its own, as a value if it is one. */
export function exportedAs({ source }: LiveFile, local: string): string | undefined {
  const names = exportsIn(source).filter((it) => it.local === local && (!it.isType || isOnlyType(source, local)));
  return (names.find((it) => it.exported === local) ?? names[0])?.exported;
}

export function isReassigned(nodes: ts.Node[], name: string): boolean {
  return referencesIn(nodes).some(({ node, writes, binding }) => writes && node.text === name && binding?.isTopLevel);
}

export function isOnlyType(source: ts.SourceFile, name: string): boolean {
  return !bindingAt(source, name, 'value');
}

function importOf(state: ProjectState, free: FreeName, { from, to }: Journey): Imported | undefined {
  const { name: local, isOnlyInTypes } = free;
  const own = importsIn(from.source).find((it) => it.local === local);
  // The metadata of a decorator turns a type into a use of the value.
  const isType = isOnlyInTypes && !free.references.some(({ node }) => isInDecoratedClass(node));
  if (own) {
    const specifier = rebased(state, own.specifier, from.path, to.path);
    const marksTypes = /\bimport\s+type\b|[{,]\s*type\s+\w+\s*[,}]/.test(from.source.text);
    return { ...own, specifier, isType: own.isType || (isType && marksTypes) };
  }
  if (isComponent(from.path)) return undefined;
  const exported = exportedAs(from, local) ?? local;
  const specifier = specifierFor(state, to.path, from.path);
  const whole = from.source.statements.some((it) => (it as ts.ExportAssignment).isExportEquals) ? '=' : '*';
  return {
    local,
    specifier,
    exported: exported === '=' ? whole : exported,
    isType: isType || isOnlyType(from.source, local),
  };
}

function isInDecoratedClass(node: ts.Node | undefined): boolean {
  if (!node) return false;
  return node.kind === SyntaxKind.ClassDeclaration
    ? /(?:^|[\s(])@\w+\(/.test(node.getText())
    : isInDecoratedClass(node.parent);
}

/** What came from the very file that the code goes to needs no import there. */
function takeDirectly(free: FreeName, { local }: Origin, place: ts.Node, nodes: ts.Node[], needs: Needs): boolean {
  if (local !== '*') {
    if (!isVisible(local, free, place)) return false;
    if (local !== free.name) respell(free, local, needs);
    return true;
  }
  const source = place.getSourceFile();
  const spellings = free.references.map(({ node: { parent } }): [ts.Node, string | undefined] => {
    const member =
      parent.kind === SyntaxKind.QualifiedName ? (parent as ts.QualifiedName).right.text : memberName(parent);
    const own = exportsIn(source).find((it) => it.exported === member)?.local;
    const isClear = own !== undefined && isVisible(own, free, place) && !nodes.some((it) => it === parent);
    return [parent, isClear ? own : undefined];
  });
  if (spellings.some(([, text]) => text === undefined)) return false;
  for (const [node, text] of spellings) needs.respelled.set(node, text ?? '');
  return true;
}

/** Whether a top-level name of the new file is hidden neither at the place, nor by the code itself. */
function isVisible(local: string, { references }: FreeName, place: ts.Node): boolean {
  const isTop = bindingAt(place, local, 'any')?.isTopLevel === true;
  const isTag = references.some(({ node }) => (node.parent as { tagName?: ts.Node }).tagName === node);
  return (
    isTop &&
    !(isTag && /^[a-z]/.test(local)) &&
    references.every(({ node }) => bindingAt(node, local, 'any')?.isTopLevel !== false)
  );
}

function respell({ name, references }: FreeName, local: string, { respelled }: Needs): void {
  for (const { node } of references) {
    const isShorthand = node.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
    respelled.set(node, isShorthand ? `${name}: ${local}` : local);
  }
}

function isSame(a: Origin | undefined, b: Origin | undefined): boolean {
  return a !== undefined && a.path === b?.path && a.local === b.local;
}

/** A framework imported the name by itself, from the file that the code goes to. */
function isSameAutomatic(state: ProjectState, { from, to }: Journey, name: string): boolean {
  return state.autoImports.exporterOf(from.path, name) === to.path;
}
