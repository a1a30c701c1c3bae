// Code that awaits on some paths only. Its call is awaited on all of them, so what follows no longer runs at once.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isFunctionNode, memberName, withWrappers } from '../../symbols/syntax.ts';
import { evaluationOfStep, stepsOf } from '../scope/evaluation.ts';
import { bindingAt, isWithin } from '../scope/free-names.ts';
import { problemAt, type ProjectState } from '../state.ts';
import { around, containerOf, isAwait, isLoop } from './control.ts';
import type { Region } from './region.ts';

const DELAY = 'these lines await only sometimes, but their call always will, so the code after them';

export function delaysBy(state: ProjectState, region: Region): { refusals: Problem[]; warnings: Problem[] } {
  const { file, container, own, isAsync, isGenerator } = region;
  const pause = own.find(isAwait);
  if (!pause || !isAsync || isGenerator || !isFunctionNode(container) || !delaysSomething(region, container.body)) {
    return { refusals: [], warnings: [] };
  }
  const refusals = file.project.languageService.getSignatureUsage(container).flatMap((usage) => {
    const call = usage.call?.resolve(file.project);
    const path = call && state.pathOf(call.getSourceFile().fileName);
    if (!call || path === undefined || isWaitedFor(call)) return [];
    const message = `${DELAY} would run after this caller has gone on; await it, or take in the rest of the function`;
    return [problemAt(state.file(path), call, message)];
  });
  return { refusals, warnings: [problemAt(file, pause, `${DELAY} may run a tick later`)] };
}

function delaysSomething(region: Region, body: ts.Node | undefined): boolean {
  const { file, first, last, nodes, container } = region;
  const steps = body ? stepsOf(body) : [];
  const isCertain = (pause: ts.Node): boolean =>
    [pause, ...around(pause)].every((it) => !isOptional(it) || isWithin(first, [it]));
  const firstJump = region.jumps.find((it) => it.kind !== SyntaxKind.ReturnStatement)?.pos ?? Infinity;
  if (steps.some((it) => isAwait(it) && it.pos < Math.min(last.end, firstJump) && isCertain(it))) return false;
  if (!region.completes && firstJump === Infinity) return false;
  const loops = around(first).filter(isLoop);
  const isLocal = (node: ts.Node): boolean => {
    const declaration = bindingAt(node, (node as ts.Identifier).text, 'value')?.declarations[0];
    return declaration !== undefined && containerOf(declaration) === container;
  };
  return steps
    .filter((it) => (it.pos >= last.end && !isWithin(it, nodes)) || isWithin(it, loops))
    .some((it) => evaluationOfStep(file, it) !== 'constant' && !(it.kind === SyntaxKind.Identifier && isLocal(it)));
}

/** Whether its parent may run without it. */
function isOptional(node: ts.Node): boolean {
  const parent = node.parent as ts.Node & Partial<Record<'expression' | 'condition' | 'left' | 'tryBlock', ts.Node>>;
  switch (parent.kind) {
    case SyntaxKind.BinaryExpression:
      return parent.left !== node && /^(?:&&|\|\||\?\?)/.test((parent as ts.BinaryExpression).operatorToken.getText());
    case SyntaxKind.ConditionalExpression:
      return parent.condition !== node;
    case SyntaxKind.TryStatement:
      return node.kind === SyntaxKind.CatchClause;
    case SyntaxKind.CaseBlock:
      return true;
    default:
      return (parent.kind === SyntaxKind.IfStatement || isLoop(parent)) && parent.expression !== node;
  }
}

function isWaitedFor(call: ts.Node): boolean {
  const { parent } = withWrappers(call);
  if (/^(?:then|catch|finally)$/.test(memberName(parent) ?? '')) return isWaitedFor(parent.parent);
  const { AwaitExpression, ReturnStatement, ArrowFunction } = SyntaxKind;
  return [AwaitExpression, ReturnStatement, ArrowFunction].includes(parent.kind);
}
