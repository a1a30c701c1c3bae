// What a file is seen to change, where neither a declaration nor a type shows it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionNode, memberName } from '../../symbols/syntax.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { bindingAt, useOf } from './free-names.ts';

interface Changes {
  globals: Set<string>;
  /** The accesses that are assigned. */
  members: ts.PropertyAccessExpression[];
  /** The expressions that have a member assigned, or a method called that changes them. */
  objects: ts.Node[];
}

const CHANGES = /^(?:set(?:[A-Z]\w*)?|add|append|delete|clear|push|pop|shift|unshift|splice|sort|reverse|fill)$/;
const changes = new WeakMap<ts.Node, Changes>();

function changesBeside(node: ts.Node): Changes {
  const source = node.getSourceFile();
  const known = changes.get(source);
  if (known) return known;
  const nodes = descendantsOf(source);
  const isWritten = (it: ts.Node): boolean => useOf(it) !== 'read';
  const accesses = nodes.filter((it) => memberName(it) !== undefined) as ts.PropertyAccessExpression[];
  const members = accesses.filter(isWritten);
  const names = nodes.filter((it) => it.kind === SyntaxKind.Identifier && isWritten(it)) as ts.Identifier[];
  const found = {
    globals: new Set([
      ...names.filter((it) => it.text !== 'exports' && !bindingAt(it, it.text, 'value')).map(({ text }) => text),
      ...members
        .filter(({ expression }) => /^(?:globalThis|global|window)$/.test(expression.getText()))
        .flatMap((it) => memberName(it) ?? []),
    ]),
    members,
    objects: [...members, ...accesses.filter((it) => CHANGES.test(memberName(it) ?? ''))].map((it) => it.expression),
  };
  changes.set(source, found);
  return found;
}

export function isAssignedGlobal(name: ts.Identifier): boolean {
  return changesBeside(name).globals.has(name.text) && !bindingAt(name, name.text, 'value');
}

/** Whether a function in the file of `beside` assigns a member of that name, which may then differ after any call. */
export function isReassignedMember(beside: ts.Node, name: string | undefined): boolean {
  return changesBeside(beside).members.some(
    (it) =>
      memberName(it) === name && memberName(it.expression) !== 'prototype' && ancestorsOf(it).some(isFunctionNode),
  );
}

/** How many assignments to a member of that name the file of `beside` has. */
export function countAssignments(beside: ts.Node, name: string): number {
  return changesBeside(beside).members.filter((it) => memberName(it) === name).length;
}

/** Whether a variable is treated as an object that changes. */
export function isChangedObject(node: ts.Node): boolean {
  if (node.kind !== SyntaxKind.Identifier) return false;
  const { text } = node as ts.Identifier;
  const declarationAt = (it: ts.Node): ts.Node | undefined => bindingAt(it, text, 'value')?.declarations[0];
  return changesBeside(node).objects.some(
    (it) => it.kind === node.kind && (it as ts.Identifier).text === text && declarationAt(it) === declarationAt(node),
  );
}
