// Whether the new function's name is free.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Type } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import { nameText } from '../../lower/syntax.ts';
import { memberName } from '../../symbols/syntax.ts';
import { bindingAt, referencesIn } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import { isOfClass } from './methods.ts';
import { isStatic, type Place } from './places.ts';
import type { Region } from './region.ts';
import { nodesNear } from './spelled.ts';

/** The language calls a method of this name by itself. */
const PROTOCOL = /^(?:constructor|prototype|then|toJSON)$/;

/** `dependents` are the files that may extend a class of this one. */
export function clashesOf(
  state: ProjectState,
  region: Region,
  place: Place,
  name: string,
  dependents: string[],
): Problem[] {
  const { file, first } = region;
  if (place.kind === 'method' && isOfClass(place.anchor))
    return memberClashes(state, file, place.anchor, name, dependents);
  if (name.startsWith('#')) return [problemAt(file, first, 'only a method of a class can have a "#" in its name')];
  if (place.kind === 'method') return keyClashes(state, file, place.anchor, name, dependents);
  const [declaration] = bindingAt(first, name, 'any')?.declarations ?? [];
  if (declaration) return [problemAt(file, declaration, `"${name}" is declared here already`)];
  return referencesIn([file.source])
    .filter(({ node, binding }) => node.text === name && !binding)
    .map(({ node }) => problemAt(file, node, `this "${name}" would come to mean the new function`));
}

/** An object has no declared shape, so any key or member with the name may be one of its own. */
function keyClashes(
  state: ProjectState,
  file: LiveFile,
  member: ts.Node,
  name: string,
  dependents: string[],
): Problem[] {
  if (PROTOCOL.test(name)) return [problemAt(file, member, `"${name}" has a meaning in any object`)];
  const isKey = (it: ts.Node): boolean =>
    it.parent?.kind === SyntaxKind.ObjectLiteralExpression && nameText((it as ts.PropertyAssignment).name) === name;
  return dependents.flatMap((path) =>
    nodesNear(state, [path], name)
      .filter(
        (it) =>
          memberName(it) === name ||
          (path === file.path && (isKey(it) || (nameText(it) === name && it.kind === SyntaxKind.StringLiteral))),
      )
      .map((it) => problemAt(state.file(path), it, `this "${name}" may be a member of the same object`)),
  );
}

function memberClashes(
  state: ProjectState,
  file: LiveFile,
  member: ts.Node,
  name: string,
  dependents: string[],
): Problem[] {
  const owner = member.parent;
  const { checker } = file.project;
  const own = mentionIn(owner, name);
  if (own) return [problemAt(file, own, `the class has a "${name}" already`)];
  if (name.startsWith('#')) return [];
  const symbol = checker.getTypeAtLocation(owner).getSymbol();
  const side = symbol && (isStatic(member) ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol));
  if (PROTOCOL.test(name) || (side && checker.getPropertyOfType(side, name))) {
    return [problemAt(file, owner, `"${name}" has a meaning in this class already`)];
  }
  const mentioning = dependents.filter((path) => state.texts.get(path)?.includes(name)).map((path) => state.file(path));
  return mentioning.flatMap((other) =>
    descendantsOf(other.source)
      .filter((it) => it.kind === SyntaxKind.ClassDeclaration || it.kind === SyntaxKind.ClassExpression)
      .flatMap((heir) => {
        const mention = mentionIn(heir, name);
        const isHeir = mention && derives(other, other.project.checker.getTypeAtLocation(heir), owner);
        return isHeir
          ? problemAt(other, mention, `this "${name}" of a subclass would take the new method's place`)
          : [];
      }),
  );
}

function mentionIn(owner: ts.Node, name: string): ts.Node | undefined {
  return descendantsOf(owner).find((node) => {
    if (memberName(node) === name)
      return (node as ts.PropertyAccessExpression).expression.kind === SyntaxKind.ThisKeyword;
    const isOfConstructor = node.kind === SyntaxKind.Parameter && node.parent.kind === SyntaxKind.Constructor;
    return (node.parent === owner || isOfConstructor) && nameText((node as ts.MethodDeclaration).name) === name;
  });
}

/** Two programs have a node each for one class, so it is known by its place. */
export function derives(file: LiveFile, type: Type, base: ts.Node): boolean {
  if (type.isIntersectionType()) return type.getTypes().some((it) => derives(file, it, base));
  const symbol = type.getSymbol();
  if (!symbol) return false;
  const isBase = (node: ts.Node | undefined): boolean =>
    node?.pos === base.pos && node.getSourceFile().fileName === base.getSourceFile().fileName;
  if (symbol.declarations.some((it) => isBase(it.resolve(file.project)))) return true;
  const bases = file.project.checker.getDeclaredTypeOfSymbol(symbol).getBaseTypes() ?? [];
  return bases.some((it) => derives(file, it, base));
}
