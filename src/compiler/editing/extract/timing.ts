// The call of code that awaits is a pause of its own, and other code may run in it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { dottedNames, isFunctionNode, isLoop, memberName } from '../../symbols/syntax.ts';
import { evaluationOfStep, stepsOf } from '../scope/evaluation.ts';
import { isAssigned, isReference } from '../scope/variables.ts';
import { bindingAt, isWithin } from '../scope/free-names.ts';
import { problemAt, type ProjectState } from '../state.ts';
import { around, containerOf, isAwait, isOptional } from './control.ts';
import type { Region } from './region.ts';
import { isGuarded } from './result.ts';
import { accessOn, callOn } from './spelled.ts';
import { firstImpatient } from './waiting.ts';

const DELAY = 'these lines await only sometimes, but their call always will, so the code after them would run later';
const CHANGES = /^(?:set|add|delete|clear|push|pop|shift|unshift|splice)$/;

/** None, where the pause changes no order, or nothing else is left to run in it. */
export function doubtsAboutTiming(state: ProjectState, region: Region): Problem[] {
  const { file, container, own, isAsync, isGenerator } = region;
  const pause = own.find(isAwait);
  if (!pause || !isAsync || isGenerator || !isFunctionNode(container) || !container.body) return [];
  const steps = stepsOf(container.body);
  const isDelayed = delaysSomething(region, steps);
  const raced = isDelayed ? undefined : partedUse(region, steps);
  const impatient = isDelayed || raced ? firstImpatient(state, container) : undefined;
  if (!impatient) return [];
  const cause = raced
    ? problemAt(
        file,
        raced,
        `another call could use "${raced.getText()}" between those lines and this; take this in too`,
      )
    : problemAt(file, pause, `${DELAY}; take in the rest of the function, or only the branch that awaits`);
  const path = state.pathOf(impatient.getSourceFile().fileName) ?? file.path;
  const reason = isFunctionNode(impatient)
    ? 'what calls this may not wait for it'
    : 'this does not wait for the result';
  return [cause, problemAt(state.file(path), impatient, reason)];
}

/** A later use of shared state that now follows one in the code without a pause, where either changes it. */
function partedUse(region: Region, steps: ts.Node[]): ts.Node | undefined {
  const { nodes, last, container } = region;
  if (!region.completes) return undefined;
  const isPause = (it: ts.Node): boolean => it.kind === SyntaxKind.AwaitExpression && isCertain(region, it);
  const inside = steps.filter((it) => isWithin(it, nodes));
  const later = steps.filter((it) => it.pos >= last.end);
  const lastPause = inside.findLastIndex(isPause);
  const resumed = inside.slice((lastPause < 0 ? inside.findIndex(isAwait) : lastPause) + 1);
  const nextPause = later.findIndex(isPause);
  const isShared = (node: ts.Node): boolean => {
    const names = node.kind !== SyntaxKind.Identifier || isReference(node) ? dottedNames(node) : undefined;
    if (!names?.[0]) return false;
    const declaration = bindingAt(node, names[0], 'value')?.declarations[0];
    if (declaration?.kind === SyntaxKind.Parameter && containerOf(declaration) === container) return names.length > 1;
    return !declaration || containerOf(declaration) !== container;
  };
  const pathOf = (node: ts.Node): string | undefined => dottedNames(node)?.join('.');
  // The target of `total += await next` is written after the pause, though it stands before it.
  const targets = resumed.flatMap((it) => (it as Partial<ts.BinaryExpression>).left ?? []).filter(isAssigned);
  const before = [...resumed, ...targets].filter(isShared);
  return later
    .slice(0, nextPause < 0 ? undefined : nextPause)
    .filter(isShared)
    .find((use) => before.some((it) => pathOf(it) === pathOf(use) && (isChanged(it) || isChanged(use))));
}

function isChanged(node: ts.Node): boolean {
  const { kind, expression } = node.parent as ts.ElementAccessExpression;
  if (kind === SyntaxKind.ElementAccessExpression && expression === node) return isAssigned(node.parent);
  const access = accessOn(node);
  return isAssigned(node) || (access !== undefined && CHANGES.test(memberName(access) ?? '') && !!callOn(access));
}

/** Whether it runs whenever the code does, unless that jumps. */
function isCertain({ first }: Region, pause: ts.Node): boolean {
  return [pause, ...around(pause)].every((it) => !isOptional(it) || isWithin(first, [it]));
}

function delaysSomething(region: Region, steps: ts.Node[]): boolean {
  const { file, first, last, nodes, container } = region;
  // Only a `finally` or a disposal runs after a `return`.
  const firstJump =
    region.jumps.find((it) => it.kind !== SyntaxKind.ReturnStatement || isGuarded(region))?.pos ?? Infinity;
  if (steps.some((it) => isAwait(it) && it.pos < Math.min(last.end, firstJump) && isCertain(region, it))) return false;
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
