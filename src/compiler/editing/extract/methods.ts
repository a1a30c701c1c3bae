// The class, object or prototype that can take the new function as a method. `this.name()` must find it there, and
// nothing may notice that an object has one key more.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { nameText } from '../../lower/syntax.ts';
import { dottedNames, isAssignment, isFunctionNode, memberName } from '../../symbols/syntax.ts';
import { isWithin, useOf } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { ProjectState } from '../state.ts';
import { around as nodesAround, containerOf, isOptional, receiverScopeOf } from './control.ts';
import { siblingsOf } from './range.ts';
import type { Region } from './region.ts';
import { accessesOf, accessOn, callOn, isHandedOver, nodesNear } from './spelled.ts';

/** `dependents` are the region's file and those that can see it. */
export interface Surroundings {
  state: ProjectState;
  dependents: string[];
}

/** What a base brings is not known, so any new name might hide something. */
const INHERITS = /\b(?:inherits|setPrototypeOf|__proto__|mixins)\b|\bextends:|\.prototype\s*=\s*[^\s{=]/;

/** The member, property or assignment that the new method goes after. */
export function memberAround(around: Surroundings, region: Region, name: string): ts.Node | undefined {
  const { first, file, text } = region;
  const scope = receiverScopeOf(first);
  // It says that it runs on something other than its owner.
  if (scope === file.source || (isFunctionNode(scope) && nameText(scope.parameters[0]?.name) === 'this'))
    return undefined;
  if (isOfClass(scope)) return isBorrowed(around, scope) || mayLackThis(around, region, scope) ? undefined : scope;
  if (INHERITS.test(text) || name in Object.prototype) return undefined;
  const member = scope.kind === SyntaxKind.FunctionExpression ? scope.parent : scope;
  if (isAssignment(member)) {
    const fits = isPrototype((member.left as Partial<ts.PropertyAccessExpression>).expression);
    const isSafe = fits && siblingsOf(member.parent) && suitsPrototype(around, memberName(member.left));
    return isSafe ? member.parent : undefined;
  }
  const object = member.parent;
  if (object.kind !== SyntaxKind.ObjectLiteralExpression) return undefined;
  const { parent } = object;
  const key = nameText((member as ts.MethodDeclaration).name);
  if (frameworkOf(file.path) === 'vue' && nameText((parent as ts.PropertyAssignment).name) === 'methods') return member;
  if (isAssignment(parent) && isPrototype(parent.left)) return suitsPrototype(around, key) ? member : undefined;
  const isAccessor = member.kind === SyntaxKind.GetAccessor || member.kind === SyntaxKind.SetAccessor;
  return isNeverListed(around, object) && (isAccessor || isOnlyCalled(around, key)) ? member : undefined;
}

export function isOfClass({ parent }: ts.Node): boolean {
  return parent.kind === SyntaxKind.ClassDeclaration || parent.kind === SyntaxKind.ClassExpression;
}

/** `Owner.prototype`, for the statement that gives it a method. */
export function prototypeOf(member: ts.Node): string | undefined {
  if (member.kind !== SyntaxKind.ExpressionStatement) return undefined;
  const { left } = (member as ts.ExpressionStatement).expression as ts.BinaryExpression;
  return (left as ts.PropertyAccessExpression).expression.getText();
}

function isPrototype(node: ts.Node | undefined): boolean {
  return node !== undefined && memberName(node) === 'prototype' && dottedNames(node) !== undefined;
}

/** `Owner.prototype.run.call(other)`, and the like, run it on an object that would lack the new method. */
function isBorrowed({ state, dependents }: Surroundings, member: ts.Node): boolean {
  const [owner, key] = [member.parent, member].map((it) => nameText((it as ts.ClassDeclaration).name));
  if (key === undefined || member.kind === SyntaxKind.PropertyDeclaration) return false;
  const isMethod = member.kind === SyntaxKind.MethodDeclaration;
  const prototype = `${owner}.prototype`;
  const isTaken = (access: ts.Node): boolean => {
    const object = (access as ts.PropertyAccessExpression).expression.getText();
    if (object.endsWith(prototype)) return true;
    if (!isMethod || callOn(access)) return false;
    const outer = accessOn(access);
    if (!outer) return object === owner || access.parent.kind === SyntaxKind.PropertyAssignment;
    const receiver = callOn(outer)?.arguments[0]?.getText();
    return /^(?:call|apply|bind)$/.test(memberName(outer) ?? '') && receiver !== object;
  };
  const isOpened = (it: ts.Node): boolean =>
    memberName(it) === 'prototype' &&
    it.getText() === prototype &&
    (it.parent.kind === SyntaxKind.VariableDeclaration || it.parent.kind === SyntaxKind.CallExpression);
  return accessesOf(state, dependents, key).some(isTaken) || nodesNear(state, dependents, prototype).some(isOpened);
}

/** The call would need `this` at once, where the code needs it later or only sometimes. */
function mayLackThis({ state, dependents }: Surroundings, { first, nodes, own }: Region, member: ts.Node): boolean {
  if (member.kind === SyntaxKind.Constructor) {
    const isSuperCall = (it: ts.Node): boolean => it.kind === SyntaxKind.SuperKeyword && callOn(it) !== undefined;
    return descendantsOf(member).some(
      (it) => isSuperCall(it) && containerOf(it) === member && it.parent.end > first.pos,
    );
  }
  const key = nameText((member as ts.MethodDeclaration).name);
  const isCertain = (it: ts.Node): boolean =>
    ![it, ...nodesAround(it)].some((outer) => isWithin(outer.parent, nodes) && isOptional(outer));
  const needsThis = own.some((it) => it.kind === SyntaxKind.ThisKeyword && isCertain(it));
  if (needsThis || key === undefined || member.kind !== SyntaxKind.MethodDeclaration) return false;
  return nodesNear(state, dependents, key).some((it) => {
    const { kind, propertyName, name } = it as ts.BindingElement;
    if (kind === SyntaxKind.BindingElement) return nameText(propertyName ?? name) === key;
    return memberName(it) === key && useOf(it) === 'read' && !callOn(it) && !accessOn(it);
  });
}

function isOnlyCalled({ state, dependents }: Surroundings, key: string | undefined): boolean {
  return key !== undefined && accessesOf(state, dependents, key).every((it) => callOn(it) ?? useOf(it) === 'write');
}

/** Only `for…in` lists the keys that an object inherits. */
function suitsPrototype(around: Surroundings, key: string | undefined): boolean {
  const loops = nodesNear(around.state, around.dependents, ' in ');
  return isOnlyCalled(around, key) && !loops.some((it) => it.kind === SyntaxKind.ForInStatement);
}

/** Whether code only ever takes named members of it. */
function isNeverListed({ state, dependents }: Surroundings, object: ts.Node): boolean {
  const { kind, name: declared } = object.parent as ts.VariableDeclaration;
  const name = kind === SyntaxKind.VariableDeclaration ? nameText(declared) : undefined;
  if (name === undefined) return false;
  const selves = descendantsOf(object).filter((it) => it.kind === SyntaxKind.ThisKeyword);
  const uses = nodesNear(state, dependents, name)
    .filter((it) => it.kind === SyntaxKind.Identifier && (it as ts.Identifier).text === name && it !== declared)
    .map((it) => ((it.parent as ts.PropertyAccessExpression).name === it && memberName(it.parent) ? it.parent : it));
  return [...selves, ...uses].every((it) => accessOn(it) ?? isHandedOver(it));
}
