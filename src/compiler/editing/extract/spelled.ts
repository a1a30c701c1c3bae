// Uses of a name by its spelling alone, which also finds those that untyped code makes.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { memberName, withWrappers } from '../../symbols/syntax.ts';
import { descendantsOf } from '../sites.ts';
import type { ProjectState } from '../state.ts';

/** All nodes of those files that have the word. */
export function nodesNear(state: ProjectState, paths: Iterable<string>, word: string): ts.Node[] {
  return [...paths]
    .filter((path) => state.texts.get(path)?.includes(word))
    .flatMap((path) => descendantsOf(state.file(path).source));
}

/** Each `something.name`. */
export function accessesOf(state: ProjectState, paths: Iterable<string>, name: string): ts.Node[] {
  return nodesNear(state, paths, name).filter((it) => memberName(it) === name);
}

/** The call whose callee this is. */
export function callOn(callee: ts.Node): ts.CallExpression | undefined {
  const whole = withWrappers(callee);
  const call = whole.parent as ts.CallExpression;
  return call.kind === SyntaxKind.CallExpression && call.expression === whole ? call : undefined;
}

/** The member access whose object this is. */
export function accessOn(object: ts.Node): ts.Node | undefined {
  const whole = withWrappers(object);
  const access = whole.parent as ts.PropertyAccessExpression;
  return memberName(access) !== undefined && access.expression === whole ? access : undefined;
}

/** An import or export of a name, in either module system, which does nothing with its value. */
export function isHandedOver({ parent }: ts.Node): boolean {
  const { ImportSpecifier, ImportClause, ExportSpecifier, BindingElement, ShorthandPropertyAssignment } = SyntaxKind;
  if (parent.kind === ShorthandPropertyAssignment) {
    return (parent.parent.parent as Partial<ts.BinaryExpression>).left?.getText() === 'module.exports';
  }
  const { propertyName, initializer } = parent as Partial<ts.BindingElement>;
  const isListed = [ImportSpecifier, ImportClause, ExportSpecifier, BindingElement].includes(parent.kind);
  return isListed && !propertyName && !initializer;
}
