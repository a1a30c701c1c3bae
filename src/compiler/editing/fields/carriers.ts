// Objects that carry a field though their type does not show it: `this` in a base class, and whatever has a keeper.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { nameText } from '../../lower/syntax.ts';
import { withWrappers } from '../../symbols/syntax.ts';
import type { Family, ImportGraph } from '../family.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import type { Place } from '../uses.ts';
import { transfersIn } from './transfers.ts';

function classAround(node: ts.Node): ts.Node | undefined {
  return ancestorsOf(node).find(isClass);
}

function isClass({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.ClassDeclaration || kind === SyntaxKind.ClassExpression;
}

/** The project's classes from which those with the field inherit, and which do not have it themselves. */
export function baseClassesOf({ sites, bindings }: Family): Place[] {
  const { state } = bindings.sites;
  const classes = new Map<ts.Node, LiveFile>();
  for (const site of sites) {
    const holder = holderOf(site);
    const isOwn =
      holder.kind === SyntaxKind.PropertyDeclaration ||
      holder.kind === SyntaxKind.Parameter ||
      (holder as ts.PropertyAccessExpression).expression?.kind === SyntaxKind.ThisKeyword;
    const owner = isOwn ? classAround(holder) : undefined;
    if (owner) classes.set(owner, site.file);
  }
  const owners = classes.size;
  for (const [node, { project }] of classes) {
    const clause = (node as ts.ClassDeclaration).heritageClauses?.find((it) => it.token === SyntaxKind.ExtendsKeyword);
    const base = (clause?.types[0] as ts.ExpressionWithTypeArguments | undefined)?.expression;
    for (const handle of (base && project.checker.getTypeAtLocation(base).getSymbol()?.declarations) ?? []) {
      const path = state.pathOf(handle.path);
      const home = path === undefined ? undefined : state.file(path);
      const declaration = home && (handle.resolve(home.project) as ts.Node | undefined);
      if (declaration && isClass(declaration)) classes.set(declaration, home);
    }
  }
  return Array.from(classes, ([node, file]) => ({ file, node })).slice(owners);
}

export function thisIn(owner: ts.Node): ts.Node[] {
  return descendantsOf(owner)
    .filter((it) => it.kind === SyntaxKind.ThisKeyword && classAround(it) === owner)
    .map(withWrappers);
}

export function setterIn(owner: ts.Node, name: string): ts.Node | undefined {
  return (owner as ts.ClassDeclaration).members.find(
    (it) => it.kind === SyntaxKind.SetAccessor && nameText(nameOf(it)) === name,
  );
}

/** Where an object that has the property `name` is handed on whole. */
export function ownersOf({ bindings }: Family, imports: ImportGraph, home: LiveFile, name: ts.Node): Place[] {
  const { parent, text } = name as ts.Identifier;
  if (name.kind !== SyntaxKind.Identifier || nameOf(parent) !== name) return [];
  const isAccess = parent.kind === SyntaxKind.PropertyAccessExpression;
  if (!isAccess && parent.kind !== SyntaxKind.Parameter) return [];
  const { checker } = home.project;
  const type = checker.getTypeAtLocation(
    isAccess ? (parent as ts.PropertyAccessExpression).expression : parent.parent.parent,
  );
  const keys = bindings.propertyOf(checker, type, text);
  return (keys.length > 0 ? imports.dependentsOf([home.path]) : []).flatMap((path) => {
    const file = bindings.sites.state.file(path);
    const transfers = transfersIn(file);
    const types = new Set(transfers.map((it) => it.type));
    const owning = [...types].filter((it) =>
      bindings.propertyOf(file.project.checker, it, text).some((key) => keys.includes(key)),
    );
    return transfers.filter((it) => owning.includes(it.type)).map(({ value }) => ({ file, node: withWrappers(value) }));
  });
}
