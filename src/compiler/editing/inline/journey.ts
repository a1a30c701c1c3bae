// What inlined code needs, and what stops it, in a file that is not its own.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { loadedSpecifier } from '../../symbols/syntax.ts';
import { fileAt, formatOf, type Imported, importsIn, originOfImport } from '../imports/bound.ts';
import { type Needs, needsOf } from '../imports/needs.ts';
import { ImportWriter } from '../imports/writer.ts';
import { isSteady } from '../scope/variables.ts';
import { bindingAt, type FreeName, freeNames, type Reference, referencesIn } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { LiveFile, ProjectState, TextEdit } from '../state.ts';
import { Obstacle, type Use } from './use.ts';

const OF_THE_MODULE = /^(?:__dirname|__filename|module|exports)$/;

export function needsAt(state: ProjectState, use: Use, root: ts.Node, references: Reference[]): Needs {
  const { home: from, file: to, node: place } = use;
  const own = descendantsOf(root).find(
    (it) =>
      (it.kind === SyntaxKind.MetaProperty &&
        it.getText().startsWith('import') &&
        !/^env|^hot/.test(memberAfter(it))) ||
      isLoad(it, from, to),
  );
  const word = own ?? references.find(({ binding, node }) => !binding && OF_THE_MODULE.test(node.text))?.node;
  if (word) throw new Obstacle(`${word.getText()} would mean something else in this file`);
  const nodes = references.map(({ node }) => node);
  const names = freeNames(nodes);
  const offered = new Map(names.map((it) => [it, throughBarrel(state, use, it)]));
  const needs = needsOf(state, [root], { from, to, place, names: names.filter((it) => !offered.get(it)) });
  needs.imports.push(...[...offered.values()].filter((it) => it !== undefined));
  const [obstacle] = needs.obstacles;
  if (obstacle) throw new Obstacle(obstacle.message.replace(/^this /, 'the code '));
  const bound = new Set(importsIn(to.source).map(({ local }) => local));
  const fresh = needs.imports.find((it) => !bound.has(it.local) && !it.isType);
  if (formatOf(state, from) === 'commonjs') {
    const changing = references.find(({ binding, node }) => binding?.isTopLevel && !isSteady(from, node));
    if (changing)
      throw new Obstacle(`"${changing.node.text}" is assigned in ${from.path}, and require() would only copy it`);
    if (fresh && reaches(state, [from.path], to.path))
      throw new Obstacle(`"${fresh.local}" would be required in a cycle, before it is there`);
  }
  if (
    fresh &&
    !isLoadedBy(state, to, from.path) &&
    state.autoImports.namesOf(to.path, from.path, 'default').length === 0 &&
    /\b(?:import|require)\(/.test(to.source.text)
  )
    throw new Obstacle(`importing "${fresh.local}" here would load at once what is now loaded later`);
  const [hidden] = needs.exports;
  if (hidden !== undefined && state.layout.packageOf(from.path) !== state.layout.packageOf(to.path))
    throw new Obstacle(`the code uses "${hidden}", which its package does not export; export that first`);
  return needs;
}

/** A file that reaches the code's own file only through a barrel or a package takes a name the same way, if it can. */
function throughBarrel(state: ProjectState, { home, file, node }: Use, free: FreeName): Imported | undefined {
  const { name, binding, isWritten, isOnlyInTypes } = free;
  const imports = importsIn(file.source);
  if (!binding?.isTopLevel || isWritten || bindingAt(node, name, 'any')) return undefined;
  if (imports.some(({ specifier }) => fileAt(state, file.path, specifier) === home.path)) return undefined;
  if (freeNames([file.source]).some((it) => it.name === name)) return undefined;
  const barrel = imports.find(({ specifier, isType }) => {
    const origin = isType ? undefined : originOfImport(state, file.path, { specifier, exported: name });
    return origin?.path === home.path && origin.local === name;
  });
  return barrel && { local: name, exported: name, specifier: barrel.specifier, isType: isOnlyInTypes };
}

function memberAfter({ parent }: ts.Node): string {
  return (parent as Partial<ts.PropertyAccessExpression>).name?.text ?? '';
}

/** Of a relative path, which means another file from another folder. */
function isLoad(node: ts.Node, from: LiveFile, to: LiveFile): boolean {
  const folder = ({ path }: LiveFile): string => path.replace(/[^/]*$/, '');
  return loadedSpecifier(node)?.startsWith('.') === true && folder(from) !== folder(to);
}

function isLoadedBy(state: ProjectState, { path, source }: LiveFile, target: string): boolean {
  const loaded = importsIn(source).flatMap(({ specifier }) => fileAt(state, path, specifier) ?? []);
  return loaded.includes(target) || reaches(state, loaded, target);
}

function reaches(state: ProjectState, starts: string[], target: string): boolean {
  const reached = new Set(starts);
  for (const path of reached) {
    if (path === target) return true;
    if (state.texts.has(path)) for (const next of state.importsOf(path)) reached.add(next);
  }
  return false;
}

/** The names that a file imports and uses. */
export function usedImports({ source }: LiveFile): Set<string> {
  const used = new Set(referencesIn([source]).flatMap(({ node, binding }) => (binding?.isTopLevel ? [node.text] : [])));
  return new Set(importsIn(source).flatMap(({ local }) => (used.has(local) ? [local] : [])));
}

/** Drops those of `before` that are no longer used, such as a namespace. `gone` is the code that used them. */
export function spentImports(state: ProjectState, file: LiveFile, before: Set<string>, gone: ts.Node[]): TextEdit[] {
  const now = usedImports(file);
  const spent = importsIn(file.source).filter(({ local }) => before.has(local) && !now.has(local) && local !== 'React');
  if (spent.length === 0) return [];
  const writer = new ImportWriter(state, file);
  writer.remove(...spent.map(({ node }) => node));
  return writer.edits(gone);
}
