// When an expression runs, compared with the code around it.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags } from 'typescript/sync';
import { isDeclaration } from '../../../model/extensions.ts';
import { isAssignment, isFunctionNode, isLoop, memberName, startOf, withWrappers } from '../../symbols/syntax.ts';
import { isReassignedMember } from '../scope/changes.ts';
import { type Evaluation, evaluationOfStep, isOutOfReach, stepsOf } from '../scope/evaluation.ts';
import { isWithin } from '../scope/free-names.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';

const MAY_SKIP = new Set([
  SyntaxKind.WhileStatement,
  SyntaxKind.DoStatement,
  SyntaxKind.TryStatement,
  SyntaxKind.CaseBlock,
  SyntaxKind.BindingElement,
  SyntaxKind.LabeledStatement,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.ClassExpression,
  SyntaxKind.EnumDeclaration,
]);
const JUMPS = new Set([SyntaxKind.ReturnStatement, SyntaxKind.BreakStatement, SyntaxKind.ContinueStatement]);

export function holdsStatementList({ kind }: ts.Node): boolean {
  const { SourceFile, Block, ModuleBlock, CaseClause, DefaultClause } = SyntaxKind;
  return [SourceFile, Block, ModuleBlock, CaseClause, DefaultClause].includes(kind);
}

export function isStatement({ kind }: ts.Node): boolean {
  return (
    (kind >= SyntaxKind.FirstStatement && kind <= SyntaxKind.LastStatement) || kind === SyntaxKind.ExportAssignment
  );
}

export function isArrowBody(node: ts.Node): boolean {
  return node.parent.kind === SyntaxKind.ArrowFunction && (node.parent as ts.ArrowFunction).body === node;
}

export function isCallee(expression: ts.Node): boolean {
  const node = withWrappers(expression);
  const { kind, expression: callee, tag } = node.parent as ts.Node & { expression?: ts.Node; tag?: ts.Node };
  return kind === SyntaxKind.CallExpression ? callee === node : tag === node;
}

/** The node and those around it, up to but without `root`. */
export function pathTo(node: ts.Node, root: ts.Node): ts.Node[] {
  const path = [node, ...ancestorsOf(node)];
  const at = path.indexOf(root);
  return path.slice(0, at < 0 ? -1 : at);
}

/** Whether it runs exactly once whenever its parent runs. */
function followsParent(node: ts.Node): boolean {
  const parent = node.parent as ts.Node & Partial<Record<'expression' | 'condition' | 'initializer', ts.Node>>;
  if (MAY_SKIP.has(parent.kind) || isFunctionNode(parent)) return false;
  switch (parent.kind) {
    case SyntaxKind.BinaryExpression: {
      const { left, operatorToken } = parent as ts.BinaryExpression;
      if (left !== node) return !/^(?:&&|\|\||\?\?)/.test(operatorToken.getText());
      const isPattern = [SyntaxKind.ArrayLiteralExpression, SyntaxKind.ObjectLiteralExpression].includes(node.kind);
      return !(isAssignment(parent) && isPattern);
    }
    case SyntaxKind.ConditionalExpression:
      return parent.condition === node;
    case SyntaxKind.ForStatement:
      return parent.initializer === node;
    case SyntaxKind.IfStatement:
    case SyntaxKind.SwitchStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
      return parent.expression === node;
    default:
      return (parent.flags & NodeFlags.OptionalChain) === 0 || parent.expression === node;
  }
}

export function runsOnceIn(root: ts.Node, node: ts.Node): boolean {
  return pathTo(node, root).every(followsParent);
}

/** Whether a `try` inside `root` sees it throw. */
export function isTriedIn(root: ts.Node, node: ts.Node): boolean {
  return pathTo(node, root).some((it) => it.parent !== root && (it.parent as Partial<ts.TryStatement>).tryBlock === it);
}

/** Whether a body pauses before any of its ways out. */
export function alwaysAwaits(body: ts.Node): boolean {
  const steps = stepsOf(body);
  const exit = steps.findIndex(({ kind }) => kind === SyntaxKind.ReturnStatement);
  const isSure = (it: ts.Node): boolean => followsParent(it) || (it.parent as Partial<ts.TryStatement>).tryBlock === it;
  return steps
    .slice(0, exit < 0 ? undefined : exit)
    .some((it) => it.kind === SyntaxKind.AwaitExpression && pathTo(it, body).every(isSure));
}

/** Whether it is in a function or a class that `root` holds, and so may run at any time. */
export function runsLaterIn(root: ts.Node, node: ts.Node): boolean {
  const defers = (it: ts.Node): boolean => isFunctionNode(it) || it.kind === SyntaxKind.PropertyDeclaration;
  return pathTo(node, root).slice(1).some(defers) || (root !== node && defers(root));
}

/** The outermost loop inside `root` that may run it again. */
export function loopAround(root: ts.Node, node: ts.Node): ts.Node | undefined {
  return pathTo(node, root).findLast((it) => isLoop(it.parent) && !followsParent(it))?.parent;
}

/** What may have run in `root` by the time that `node` does. */
export function stepsBefore(root: ts.Node, node: ts.Node): ts.Node[] {
  const loop = loopAround(root, node);
  const patterns = ancestorsOf(node).flatMap((it) =>
    it.kind === SyntaxKind.VariableDeclaration ? [(it as ts.VariableDeclaration).name] : [],
  );
  const end = loop?.end ?? startOf(node);
  return stepsOf(root).filter((it) => it.end <= end && (loop !== undefined || !isWithin(it, patterns)));
}

/** A step's part in the order of events. Naming a target is none, and nor is looking up a method. */
export function weightOf(file: LiveFile, step: ts.Node): Evaluation {
  if (JUMPS.has(step.kind)) return 'reads';
  const { parent } = step;
  if (isAssignment(parent) && parent.left === step && parent.operatorToken.kind === SyntaxKind.EqualsToken)
    return 'constant';
  return step.kind === SyntaxKind.PropertyAccessExpression && isSettled(file, step)
    ? 'constant'
    : evaluationOfStep(file, step);
}

/** A method, a function of a library, or a `readonly` field of a class outside its constructor. */
function isSettled({ project: { checker } }: LiveFile, access: ts.Node): boolean {
  if (isCallee(access) && isReassignedMember(access, memberName(access))) return false;
  const symbol = checker.getSymbolAtLocation(access);
  if (!symbol) return isCallee(access);
  const { kind, path = '' } = symbol.valueDeclaration ?? {};
  if (isCallee(access) && (symbol.flags & SymbolFlags.Method || isDeclaration(path))) return true;
  const isField = (kind === SyntaxKind.PropertyDeclaration || kind === SyntaxKind.Parameter) && !isDeclaration(path);
  return isField && checker.isReadonlySymbol(symbol) && ownerOfThis(access)?.kind !== SyntaxKind.Constructor;
}

export function heaviest(weights: Evaluation[]): Evaluation {
  return weights.includes('acts') ? 'acts' : weights.includes('reads') ? 'reads' : 'constant';
}

/** The statement, or the body of an arrow, before which code of this weight may run instead of at `node`. */
export function anchorFor(file: LiveFile, node: ts.Node, weight: Evaluation): ts.Node | undefined {
  const anchor = [node, ...ancestorsOf(node).slice(0, -1)].find((it) => isStatement(it) || isArrowBody(it));
  if (!anchor || anchor.parent.kind === SyntaxKind.LabeledStatement || !runsOnceIn(anchor, node)) return undefined;
  const before = stepsBefore(anchor, node);
  // What moves may use a variable that the same statement has just declared.
  if (before.some((it) => it.kind === SyntaxKind.VariableDeclaration)) return undefined;
  const allows = (step: ts.Node): boolean => {
    const own = weightOf(file, step);
    if (own !== 'reads') return own === 'constant';
    return weight === 'reads' || isOutOfReach(file, step, node);
  };
  return weight === 'constant' || before.every(allows) ? anchor : undefined;
}

/** The function or class member that gives `this` its meaning at a node. */
export function ownerOfThis(node: ts.Node): ts.Node | undefined {
  const { ArrowFunction, PropertyDeclaration, ClassStaticBlockDeclaration } = SyntaxKind;
  return ancestorsOf(node).find((it) =>
    isFunctionNode(it)
      ? it.kind !== ArrowFunction
      : [PropertyDeclaration, ClassStaticBlockDeclaration].includes(it.kind),
  );
}

/** `this`, `super`, `arguments` and `new.target`, where they mean the same as at `root` itself. */
export function contextualIn(root: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    const isWord = node.kind === SyntaxKind.Identifier || node.kind === SyntaxKind.MetaProperty;
    const isKeyword = node.kind === SyntaxKind.ThisKeyword || node.kind === SyntaxKind.SuperKeyword;
    const isNamed =
      isWord && /^(?:arguments|new\.target)$/.test(node.getText()) && (node.parent as { name?: ts.Node }).name !== node;
    if ((isKeyword || isNamed) && ownerOfThis(node) === ownerOfThis(root)) found.push(node);
    node.forEachChild(visit);
  };
  visit(root);
  return found;
}
