// Whether anything else is left to run while a function is paused.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { nameText } from '../../lower/syntax.ts';
import { dottedNames, isAssignment, isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { descendantsOf } from '../sites.ts';
import type { ProjectState } from '../state.ts';
import { containerOf } from './control.ts';
import { siblingsOf } from './range.ts';
import { accessesOf, accessOn, callOn, isHandedOver } from './spelled.ts';

/** These wait for the function that they are given. */
const TEST = /^(?:it|test|(?:before|after)(?:Each|All)?)$/;
const CHAINS = /^(?:then|catch|finally)$/;

/**
 * The first place on the way up from `callable` that goes on without waiting, or whose callers are out of sight.
 * None, if every way up ends in a program that waits.
 */
export function firstImpatient(state: ProjectState, callable: ts.Node): ts.Node | undefined {
  const reached = new Set([callable]);
  for (const current of reached) {
    if (current.kind === SyntaxKind.SourceFile || isTest(current)) continue;
    const uses = isFunctionNode(current) ? usesOf(state, current) : [];
    if (uses.length === 0) return current;
    for (const use of uses) {
      const call = callOn(use) ?? chainGiven(use);
      if (!call || !isWaitedFor(call)) return use;
      reached.add(containerOf(call));
    }
  }
  // What only tests call is there for callers that the project does not have.
  return [...reached].some((it) => it.kind === SyntaxKind.SourceFile) ? undefined : callable;
}

/** The expressions whose value it is. */
function usesOf(state: ProjectState, callable: ts.Node): ts.Node[] {
  const { parent } = withWrappers(callable);
  const isValue = callable.kind === SyntaxKind.ArrowFunction || callable.kind === SyntaxKind.FunctionExpression;
  const holder = isValue ? parent : callable;
  if (holder.kind !== SyntaxKind.FunctionDeclaration && holder.kind !== SyntaxKind.VariableDeclaration) {
    const key = isAssignment(holder) ? memberName(holder.left) : nameText((holder as ts.MethodDeclaration).name);
    if (key === undefined) return isValue ? [callable] : [];
    return accessesOf(state, state.texts.keys(), key).filter((it) => it.parent !== holder);
  }
  const path = state.pathOf(callable.getSourceFile().fileName);
  if (path === undefined) return [];
  const { project } = state.file(path);
  return project.languageService
    .getSignatureUsage(holder)
    .flatMap((it) => it.name.resolve(project) ?? [])
    .filter((it) => !isHandedOver(it))
    .map((it) => ((it.parent as ts.PropertyAccessExpression).name === it && memberName(it.parent) ? it.parent : it));
}

function isTest({ parent }: ts.Node): boolean {
  const isGiven = parent.kind === SyntaxKind.CallExpression;
  return isGiven && TEST.test(dottedNames((parent as ts.CallExpression).expression)?.[0] ?? '');
}

/** The `then` that this function is given to, whose result waits for it. */
function chainGiven({ parent }: ts.Node): ts.Node | undefined {
  const isGiven = parent.kind === SyntaxKind.CallExpression;
  return isGiven && CHAINS.test(memberName((parent as ts.CallExpression).expression) ?? '') ? parent : undefined;
}

function isWaitedFor(call: ts.Node): boolean {
  const access = accessOn(call);
  const chained = access && CHAINS.test(memberName(access) ?? '') && callOn(access);
  if (chained) return isWaitedFor(chained);
  const { parent } = withWrappers(call);
  if (parent.kind === SyntaxKind.VoidExpression) return isWaitedFor(parent);
  const { AwaitExpression, ReturnStatement, ArrowFunction } = SyntaxKind;
  return [AwaitExpression, ReturnStatement, ArrowFunction].includes(parent.kind) || endsTheScript(parent);
}

function endsTheScript(statement: ts.Node): boolean {
  if (statement.kind !== SyntaxKind.ExpressionStatement || statement.parent.kind !== SyntaxKind.SourceFile)
    return false;
  const later = (siblingsOf(statement) ?? []).filter((it) => it.pos >= statement.end);
  const runs = (it: ts.Node): boolean => it.kind === SyntaxKind.CallExpression && containerOf(it) === statement.parent;
  return !later.some((it) => descendantsOf(it).some(runs) || it.kind === SyntaxKind.ExpressionStatement);
}
