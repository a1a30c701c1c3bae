import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { NONE, Op, TYPE_PREFIX } from '../../model/flow-facts.ts';
import type { ClassFact, Decorated, FunctionFacts, Var } from '../../model/flow-facts.ts';
import { addCall, lowerCallee } from './calls.ts';
import { enter, lowerFunction, lowerFunctionBody, lowerThis, parameterVariable, valueParameters } from './functions.ts';
import type { FunctionNode } from './functions.ts';
import type { Lowering } from './lowering.ts';
import { addMember, memberValue, openObject } from './objects.ts';
import type { OpenObject } from './objects.ts';
import { Scope } from './scope.ts';
import { hasModifier, modifiersOf, nameText } from './syntax.ts';
import { declareTypeParameters, lowerType } from './types.ts';

type ClassNode = ts.ClassDeclaration | ts.ClassExpression;

interface ClassParts {
  node: ClassNode;
  fact: ClassFact;
  statics: OpenObject;
  prototype: OpenObject;
}

export function lowerClass(cx: Lowering, node: ClassNode): Var {
  const symbol = cx.symbols.indexOf(node);
  if (symbol === undefined) return NONE;
  const self = cx.temp();
  cx.trace?.literals.set(node, self);
  return cx.within({ scope: new Scope(cx.at.scope, cx.at.fn) }, () => {
    const name = nameText(node.name);
    for (const meaning of name === undefined ? [] : [name, TYPE_PREFIX + name]) {
      Object.assign(cx.at.scope.declare(meaning), { variable: self, fixed: true });
    }
    declareTypeParameters(cx, node.typeParameters);
    const prototype = openObject(cx);
    const abstract = hasModifier(node, SyntaxKind.AbstractKeyword);
    const fact: ClassFact = { symbol, construct: 0, prototype: prototype.variable, abstract, ...heritage(cx, node) };
    cx.emit([Op.Class, self, fact]);
    const statics: OpenObject = { variable: self, add: (member, value) => cx.emit([Op.Define, self, member, value]) };
    const parts = { node, fact, statics, prototype };
    lowerConstructor(cx, parts);
    for (const member of node.members) lowerMember(cx, parts, member);
    decorate(cx, node, { class: self });
    return self;
  });
}

function heritage(cx: Lowering, node: ClassNode): Pick<ClassFact, 'extends' | 'implements'> {
  const found = { extends: NONE, implements: [] as Var[] };
  for (const { token, types } of node.heritageClauses ?? []) {
    for (const type of types) {
      if (token === SyntaxKind.ExtendsKeyword) found.extends = cx.value(type);
      else found.implements.push(lowerType(cx, type));
    }
  }
  return found;
}

function lowerMember(cx: Lowering, { fact, statics, prototype }: ClassParts, member: ts.Node): void {
  const isStatic =
    member.kind === SyntaxKind.ClassStaticBlockDeclaration || hasModifier(member, SyntaxKind.StaticKeyword);
  const parent = { class: fact.extends, static: isStatic };
  const name = (member as ts.MethodDeclaration).name as ts.Node | undefined;
  const target: Decorated = {
    class: statics.variable,
    member: nameText(name) ?? '',
    ...(isStatic && { static: true }),
  };
  switch (member.kind) {
    case SyntaxKind.MethodDeclaration:
    case SyntaxKind.GetAccessor:
    case SyntaxKind.SetAccessor: {
      const home = isStatic ? statics : prototype;
      const method = cx.within({ parent }, () => lowerFunction(cx, member as FunctionNode, { home: home.variable }));
      if (method === NONE || !name) break;
      addMember(cx, home, name, method, member.kind);
      decorateFunction(cx, member as FunctionNode, { ...target, method });
      break;
    }
    case SyntaxKind.PropertyDeclaration: {
      const property = member as ts.PropertyDeclaration;
      if (isStatic) cx.within({ parent, self: statics.variable }, () => lowerField(cx, statics, property));
      decorate(cx, property, target, property.type);
      break;
    }
    case SyntaxKind.ClassStaticBlockDeclaration: {
      const { body } = member as ts.ClassStaticBlockDeclaration;
      cx.within({ parent, self: statics.variable }, () => cx.statements([body]));
      break;
    }
    default:
  }
}

function lowerField(cx: Lowering, object: OpenObject, { name, initializer, type }: ts.PropertyDeclaration): void {
  if (initializer) addMember(cx, object, name, memberValue(cx, initializer, NONE));
  const text = nameText(name);
  const declared = text === undefined ? NONE : lowerType(cx, type);
  if (text !== undefined && declared !== NONE) cx.emit([Op.DeclareField, object.variable, text, declared]);
}

/** Field initialisers run in the constructor. A class that has none gets one, under the class's own symbol. */
function lowerConstructor(cx: Lowering, { node, fact, statics }: ClassParts): void {
  const written = node.members.find(
    (member) => member.kind === SyntaxKind.Constructor && (member as ts.ConstructorDeclaration).body,
  ) as FunctionNode | undefined;
  const symbol = (written && cx.symbols.indexOf(written)) ?? fact.symbol;
  fact.construct = cx.functions.length;
  const fn = cx.addFunction(symbol, cx.at.fn.level + 1, written ? valueParameters(written).length : 1);
  cx.within({ ...enter(fn, cx.at.scope, false), parent: { class: fact.extends, static: false } }, () => {
    cx.trace?.enter(node, cx.at);
    const self = lowerThis(cx);
    const instance: OpenObject = { variable: self, add: (name, value) => cx.emit([Op.Store, self, name, value, 0]) };
    for (const member of node.members) {
      if (member.kind !== SyntaxKind.PropertyDeclaration || hasModifier(member, SyntaxKind.StaticKeyword)) continue;
      lowerField(cx, instance, member as ts.PropertyDeclaration);
    }
    if (written) {
      lowerFunctionBody(cx, written);
      storeParameterProperties(written, fn, instance);
    } else if (fact.extends !== NONE) {
      callSuperImplicitly(cx, node, fact.extends);
    }
  });
  if (written) decorateFunction(cx, written, { class: statics.variable });
}

function storeParameterProperties(written: FunctionNode, fn: FunctionFacts, instance: OpenObject): void {
  valueParameters(written).forEach((parameter, index) => {
    const isProperty = modifiersOf(parameter).some(({ kind }) => kind !== SyntaxKind.Decorator);
    if (isProperty) instance.add(nameText(parameter.name) ?? '', parameterVariable(fn, index));
  });
}

function callSuperImplicitly(cx: Lowering, node: ClassNode, parent: Var): void {
  const { fn, self } = cx.at;
  fn.rest = true;
  const args = [parameterVariable(fn, 0)];
  const line = cx.line(node.heritageClauses?.[0]?.types[0] ?? node);
  addCall(cx, { kind: 'super', line, text: 'super', callee: parent, receiver: self, args, spreadAt: 0, result: NONE });
}

function decorateFunction(cx: Lowering, node: FunctionNode, target: Decorated): void {
  decorate(cx, node, target);
  valueParameters(node).forEach((node, parameter) => decorate(cx, node, { ...target, parameter }, node.type));
}

function decorate(cx: Lowering, node: ts.Node, target: Decorated, type?: ts.Node): void {
  for (const modifier of modifiersOf(node)) {
    if (modifier.kind !== SyntaxKind.Decorator) continue;
    const decorates = type ? { ...target, type: lowerType(cx, type) } : target;
    const callee = lowerCallee(cx, (modifier as ts.Decorator).expression);
    addCall(cx, { kind: 'decorate', ...callee, args: decoratorArguments(cx, target), result: NONE, decorates });
  }
}

function decoratorArguments(cx: Lowering, target: Decorated): Var[] {
  if (target.member === undefined) return [target.class];
  const home = target.static ? target.class : cx.load(target.class, 'prototype');
  if (target.method === undefined || target.parameter !== undefined) return [home, cx.string(target.member)];
  const descriptor = openObject(cx);
  descriptor.add('value', target.method);
  return [home, cx.string(target.member), descriptor.variable];
}
