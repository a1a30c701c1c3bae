// The variables from outside that the code uses, and whether a copy of each would do.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionLiteral } from '../../lower/syntax.ts';
import { type Binding, isVar } from '../../names/scopes.ts';
import { rootDeclaration } from '../../symbols/declarations.ts';
import { dottedNames, isLoop } from '../../symbols/syntax.ts';
import { bindingAt, type FreeName, isWithin, type Reference, referencesIn } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { alwaysAssign, around, containerOf, handlersOf } from './control.ts';
import { isEsModule, isOfTheCall, type Region } from './region.ts';

export interface Variable {
  name: string;
  declaration: ts.Node;
  /** In the whole file. */
  uses: Reference[];
}

export interface Input extends Variable {
  /** The code assigns it. */
  isWritten: boolean;
  /** Otherwise the code does not depend on the value that it had. */
  isPassed: boolean;
  /** Other code may read what this code assigns. */
  isReturned: boolean;
}

/** None, if the code must have the variable itself. */
export function inputOf(region: Region, { name, isWritten }: FreeName, binding: Binding): Input | undefined {
  const variable = { name, declaration: binding.declarations[0] as ts.Node, uses: region.usesOf(binding, name) };
  if (mayBeUnset(region, variable) || isRune(variable.declaration)) return undefined;
  if (!isWritten) {
    const holds = holdsStill(region, variable, binding);
    return holds ? { ...variable, isWritten, isPassed: true, isReturned: false } : undefined;
  }
  if (region.isExpression || !isWrittenUnseen(region, variable)) return undefined;
  const isReturned = isReadLater(region, variable);
  if (isReturned && region.jumps.some((it) => !canCarry(region, it, variable))) return undefined;
  return { ...variable, isWritten, isPassed: needsValue(region, variable, binding), isReturned };
}

export function isHoisted(declaration: ts.Node): boolean {
  const { parent } = rootDeclaration(declaration);
  return parent.kind === SyntaxKind.VariableDeclarationList && isVar(parent);
}

/** `let name;` */
export function isBare(declaration: ts.Node): boolean {
  const { kind, initializer, parent } = declaration as ts.VariableDeclaration;
  return kind === SyntaxKind.VariableDeclaration && !initializer && parent.parent.kind === SyntaxKind.VariableStatement;
}

/** Svelte compiles each use of such a variable, so its value is not the variable. */
export function isRune(declaration: ts.Node): boolean {
  const { initializer } = rootDeclaration(declaration) as Partial<ts.VariableDeclaration>;
  const callee = initializer?.kind === SyntaxKind.CallExpression && (initializer as ts.CallExpression).expression;
  return callee !== false && /^\$(?:state|derived|props)$/.test(dottedNames(callee)?.[0] ?? '');
}

/** The loops around the code whose turns share the variable. */
export function sharingLoops({ first }: Region, declaration: ts.Node): ts.Node[] {
  const isFresh = (loop: ts.Node): boolean =>
    isWithin(declaration, [loop.kind === SyntaxKind.ForStatement ? (loop as ts.ForStatement).statement : loop]);
  return around(first).filter((it) => isLoop(it) && (isHoisted(declaration) || !isFresh(it)));
}

/** Passing it would read it at once, where the code reads it later or not at all. */
function mayBeUnset({ first, container }: Region, { declaration }: Variable): boolean {
  if (declaration.kind === SyntaxKind.FunctionDeclaration || declaration.kind === SyntaxKind.FunctionExpression) {
    return false;
  }
  const root = rootDeclaration(declaration);
  const { initializer } = root as ts.VariableDeclaration;
  if (root.end > first.pos) return !(initializer && isFunctionLiteral(initializer) && isWithin(first, [initializer]));
  if (root.kind !== SyntaxKind.VariableDeclaration && root.kind !== SyntaxKind.ClassDeclaration) return false;
  const clause = (root.kind === SyntaxKind.ClassDeclaration ? root : root.parent.parent).parent;
  const isClause = clause.kind === SyntaxKind.CaseClause || clause.kind === SyntaxKind.DefaultClause;
  if (isClause && !isWithin(first, [clause])) return true;
  const home = containerOf(root);
  const inner = ancestorsOf(first).find((it) => it.kind === SyntaxKind.FunctionDeclaration && containerOf(it) === home);
  if (home === container || !inner) return false;
  const isLaterFunction = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.FunctionDeclaration && it.pos >= root.end && containerOf(it) === home;
  return referencesIn([home]).some((it) => it.node.end <= root.end && it.binding?.declarations.some(isLaterFunction));
}

/** Whether it keeps its value for as long as the code, or a function that the code makes, may read it. */
function holdsStill(region: Region, { declaration, uses }: Variable, binding: Binding): boolean {
  const { first, nodes, container } = region;
  const home = containerOf(declaration);
  const writes = [...uses.filter((it) => it.writes).map((it) => it.node), ...binding.declarations.filter(isHoisted)];
  if (writes.some((it) => containerOf(it) !== home)) return false;
  const isCaptured = uses.some(({ node }) => isWithin(node, nodes) && containerOf(node) !== container);
  // Outside strict mode, `arguments[0]` is the parameter itself.
  const mayBeAliased = declaration.kind === SyntaxKind.Parameter && !isEsModule(region.file.source);
  if (isCaptured && mayBeAliased && descendantsOf(home).some(isOfTheCall)) return false;
  if (!isCaptured && (home === container || !(region.isAsync || region.isGenerator))) return true;
  // A declared function may be called before the statements above it have run.
  const path = ancestorsOf(first).filter((it) => it !== home && isWithin(it, [home]));
  const start = path.some((it) => it.kind === SyntaxKind.FunctionDeclaration) ? 0 : first.pos;
  return writes.every((it) => it.end <= start && !isWithin(it, path.filter(isLoop)));
}

/** Whether nothing can look at it between an assignment in the code and the code's end. */
function isWrittenUnseen(region: Region, { declaration, uses }: Variable): boolean {
  const { first, container } = region;
  if (containerOf(declaration) !== container || uses.some((it) => containerOf(it.node) !== container)) return false;
  const isParameter = declaration.kind === SyntaxKind.Parameter;
  if (isParameter && descendantsOf(container).some(isOfTheCall)) return false;
  const outlives = (handler: ts.Node): boolean => isHoisted(declaration) || !isWithin(declaration, [handler]);
  const loops = sharingLoops(region, declaration);
  return !handlersOf(first).some((handler) => {
    const { tryBlock, catchClause } = handler as ts.TryStatement;
    const from = catchClause && isWithin(first, [catchClause]) ? catchClause.end : tryBlock.end;
    const again = loops.filter((it) => isWithin(handler, [it]));
    return outlives(handler) && uses.some(({ node, reads }) => reads && (node.end > from || isWithin(node, again)));
  });
}

function isReadLater(region: Region, { declaration, uses }: Variable): boolean {
  if (!region.completes && region.jumps.every((it) => it.kind === SyntaxKind.ReturnStatement)) return false;
  const loops = sharingLoops(region, declaration);
  return uses.some(({ node, reads }) => reads && (node.end > region.last.end || isWithin(node, loops)));
}

/** A jump hands back the value that the name has at the jump, which a `finally` on its way may still change. */
function canCarry({ nodes }: Region, jump: ts.Node, { name, declaration }: Variable): boolean {
  const hasFinally = (it: ts.Node): boolean => (it as ts.TryStatement).finallyBlock !== undefined;
  if (handlersOf(jump).some((it) => isWithin(it, nodes) && hasFinally(it))) return false;
  return bindingAt(jump, name, 'value')?.declarations[0] === declaration;
}

function needsValue(region: Region, { declaration, uses }: Variable, binding: Binding): boolean {
  const { first, nodes, jumps } = region;
  const isUnset = isBare(declaration) && binding.declarations.length === 1;
  const isSetBefore = uses.some(({ node, writes }) => writes && node.end <= first.pos);
  if (isUnset && !isSetBefore && sharingLoops(region, declaration).length === 0) return false;
  if (jumps.length > 0) return true;
  const inside = uses.filter(({ node }) => isWithin(node, nodes));
  const firstRead = inside.find((it) => it.reads)?.node.end ?? Infinity;
  const writes = inside.filter((it) => !it.reads).map((it) => it.node);
  const early = nodes.filter((it) => it.end < firstRead);
  const leavesEarly = region.own.some((it) => it.kind === SyntaxKind.BreakStatement);
  return leavesEarly || !alwaysAssign(early, writes);
}
