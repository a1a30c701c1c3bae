// What takes the place of one use of a constant.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionLiteral, nameText, unwrap } from '../../lower/syntax.ts';
import { dottedNames, memberName, withWrappers } from '../../symbols/syntax.ts';
import { importsIn } from '../imports/bound.ts';
import { type Evaluation, evaluationOfStep, hasIdentity, isPrimitive, stepsOf } from '../scope/evaluation.ts';
import { functionAround, isAssigned } from '../scope/variables.ts';
import { bindingAt, isWithin, referencesIn } from '../scope/free-names.ts';
import type { LiveFile } from '../state.ts';
import { runsOnce } from './functions.ts';
import {
  contextualIn,
  heaviest,
  isCallee,
  isTriedIn,
  ownerOfThis,
  runsLaterIn,
  runsOnceIn,
  stepsBefore,
  weightOf,
} from './order.ts';
import { isMember } from './slots.ts';
import { bare } from './text.ts';
import { annotation, cast, keepsTypes, typeAt, typeText } from './types.ts';
import { copierFor, isInMarkup, Obstacle, replacing, type Rewrite, statementAround, TYPING, type Use } from './use.ts';

export interface Constant {
  declaration: ts.VariableDeclaration;
  value: ts.Node;
  weight: Evaluation;
  /** Each evaluation makes another object, and some use could tell. */
  isUnique: boolean;
  /** Of the uses that are not in types. */
  count: number;
}

export function constantOf(
  home: LiveFile,
  declaration: ts.VariableDeclaration,
  initializer: ts.Node,
  uses: Pick<Use, 'file' | 'node'>[],
): Constant {
  const value = bare(initializer);
  const running = uses.filter(({ node }) => node.parent.kind !== SyntaxKind.TypeQuery);
  const weight = heaviest(
    stepsOf(value).map((step) => (isFixed(home, step) ? 'constant' : evaluationOfStep(home, step))),
  );
  const isUnique = hasIdentity(home, value) && !running.every(({ file, node }) => onlyReads(file, node, value, home));
  return { declaration, value, weight, isUnique, count: running.length };
}

/** A collection that is made from a literal, what a build fills in, or a property of an object that is `as const`. */
function isFixed(home: LiveFile, step: ts.Node): boolean {
  if (contentsOf(step) !== step) return evaluationOfStep(home, step) !== 'acts';
  if (isFromToolbox(home, step) || /^import\.meta\.env(?:\.\w+)?$/.test(step.getText())) return true;
  const { checker } = home.project;
  const symbol = step.kind === SyntaxKind.PropertyAccessExpression ? checker.getSymbolAtLocation(step) : undefined;
  return symbol?.valueDeclaration?.kind === SyntaxKind.PropertyAssignment && checker.isReadonlySymbol(symbol);
}

/** A member of one of Node's modules that have no state, and whose functions need no `this`. */
function isFromToolbox({ source }: LiveFile, node: ts.Node): boolean {
  const [root] = node.kind === SyntaxKind.PropertyAccessExpression ? (dottedNames(node) ?? []) : [];
  if (root === undefined || !bindingAt(node, root, 'value')?.isTopLevel) return false;
  return importsIn(source).some(({ local, specifier }) => local === root && /^(?:node:)?(?:path|url)$/.test(specifier));
}

/** The literal inside `new Set([…])` or `Object.freeze({…})`, or else the node. */
function contentsOf(node: ts.Node): ts.Node {
  if (node.kind !== SyntaxKind.NewExpression && node.kind !== SyntaxKind.CallExpression) return node;
  const { expression, arguments: given } = node as ts.NewExpression;
  const first = given?.length === 1 && given[0] ? unwrap(given[0]) : undefined;
  const isLiteral =
    first?.kind === SyntaxKind.ArrayLiteralExpression || first?.kind === SyntaxKind.ObjectLiteralExpression;
  return first && isLiteral && /^(?:Set|Map|Object\.freeze)$/.test(expression.getText()) ? first : node;
}

const SEARCHES = /^(?:includes|indexOf|lastIndexOf|join|has|get|at|slice|concat)$/;
const VISITS = /^(?:map|flatMap|filter|forEach|some|every|find|findIndex)$/;

/** Whether a use neither changes the object, nor lets it or a part of it be kept or compared. */
function onlyReads(file: LiveFile, use: ts.Node, written: ts.Node, home: LiveFile): boolean {
  const node = withWrappers(use);
  const parent = node.parent as ts.Node & { expression?: ts.Node };
  const value = contentsOf(unwrap(written));
  const method = parent.expression === node && isCallee(parent) ? memberName(parent) : undefined;
  const taker = parent.kind === SyntaxKind.CallExpression && parent.expression !== node ? parent.expression : undefined;
  if (value.kind === SyntaxKind.RegularExpressionLiteral) {
    // With `g` or `y` it remembers where it last matched.
    const flags = value.getText().replace(/^.*\//s, '');
    if (method) return /^(?:test|exec)$/.test(method) && !/[gy]/.test(flags);
    return (
      taker !== undefined &&
      /^(?:replace|replaceAll|match|matchAll|split|search)$/.test(memberName(taker) ?? '') &&
      !flags.includes('y')
    );
  }
  if (value.kind !== SyntaxKind.ArrayLiteralExpression && value.kind !== SyntaxKind.ObjectLiteralExpression)
    return false;
  const parts = stepsOf(value).slice(0, -1);
  if (parts.some((it) => it.kind === SyntaxKind.MethodDeclaration || it.kind === SyntaxKind.GetAccessor)) return false;
  const isMap = /^new Map\b/.test(unwrap(written).getText()) && /^(?:has|get)$/.test(method ?? '');
  const isFlat = !parts.some(
    (it) =>
      (isMap ? it.parent.parent : it.parent) === value &&
      hasIdentity(home, (it as Partial<ts.PropertyAssignment>).initializer ?? it),
  );
  if (method !== undefined) {
    const [callback] = (withWrappers(parent).parent as ts.CallExpression).arguments;
    // A callback's third parameter is the array itself.
    const isBlind =
      callback !== undefined &&
      isFunctionLiteral(callback) &&
      callback.parameters.length < 3 &&
      !callback.parameters.some((it) => it.dotDotDotToken);
    return (
      isFlat &&
      value.kind === SyntaxKind.ArrayLiteralExpression &&
      (SEARCHES.test(method) || (VISITS.test(method) && isBlind))
    );
  }
  if (isMember(parent) && parent.expression === node) {
    let whole: ts.Node = withWrappers(parent);
    while (
      !isPrimitive(file, whole) &&
      isMember(whole.parent) &&
      (whole.parent as ts.PropertyAccessExpression).expression === whole
    )
      whole = withWrappers(whole.parent);
    return !isAssigned(whole) && !isCallee(whole) && (isFlat || isPrimitive(file, whole));
  }
  if (taker)
    return isFlat && /^(?:Object\.(?:keys|values|entries)|JSON\.stringify)$/.test(dottedNames(taker)?.join('.') ?? '');
  if (parent.kind === SyntaxKind.BinaryExpression) {
    const { right, operatorToken } = parent as ts.BinaryExpression;
    return right === node && operatorToken.kind === SyntaxKind.InKeyword;
  }
  const { SpreadElement, SpreadAssignment, ForOfStatement, ForInStatement } = SyntaxKind;
  return isFlat && [SpreadElement, SpreadAssignment, ForOfStatement, ForInStatement].includes(parent.kind);
}

export function rewriteConstantUse(constant: Constant, use: Use): Rewrite {
  const { declaration, value } = constant;
  const { file, home, node } = use;
  const copier = copierFor(use);
  const type = keepsTypes(use) ? declaration.type : undefined;
  if (node.parent.kind === SyntaxKind.TypeQuery) {
    const text = type ? copier.code(type).text : typeText(file, file.project.checker.getTypeAtLocation(node), node);
    if (text === undefined) throw new Obstacle('a type is taken from it; write the type out first');
    return { patches: [replacing(file, node.parent, typeAt(text, node.parent))], names: copier.names };
  }
  if (node.parent.kind === SyntaxKind.QualifiedName)
    throw new Obstacle('a type is taken from it; write the type out first');
  if ((node.parent as { tagName?: ts.Node }).tagName) throw new Obstacle('JSX needs a name here');
  if (isCallee(node) && isMember(value) && !isFromToolbox(home, value))
    throw new Obstacle('calling the value here would give it a "this"');
  const [context] = contextualIn(value);
  if (context && (file !== home || ownerOfThis(node) !== ownerOfThis(value)))
    throw new Obstacle(`"${context.getText()}" would mean something else here`);
  const doubt = checkTiming(constant, use);
  const part =
    use.typing === TYPING.none && !constant.isUnique && constant.weight !== 'acts' ? partAt(node, value) : undefined;
  if (part) return { patches: [replacing(file, node.parent, copier.code(part))], names: copier.names, doubt };
  const code = cast(copier.code(value), type && use.typing > TYPING.none ? copier.code(type).text : undefined);
  const typed = use.typing === TYPING.none ? annotation(use, node, type, value, copier) : [];
  return { patches: [...typed, replacing(file, node, code)], names: copier.names, doubt };
}

/** The value that `LIMITS.max` reads, so that the rest of the object need not be copied. */
function partAt(use: ts.Node, written: ts.Node): ts.Node | undefined {
  const object = contentsOf(unwrap(written));
  const key = (use.parent as Partial<ts.PropertyAccessExpression>).expression === use && memberName(use.parent);
  if (!key || key === '__proto__' || object.kind !== SyntaxKind.ObjectLiteralExpression) return undefined;
  const properties = [...(object as ts.ObjectLiteralExpression).properties] as ts.PropertyAssignment[];
  if (!properties.every((it) => it.kind === SyntaxKind.PropertyAssignment && nameText(it.name) !== undefined))
    return undefined;
  return properties.findLast(({ name }) => nameText(name) === key)?.initializer;
}

function isLaterVariable(other: ts.Node, declaration: ts.Node): boolean {
  const isLater = other.kind === SyntaxKind.VariableDeclaration && other.pos >= declaration.end;
  return isLater && functionAround(other) === functionAround(declaration);
}

/** Refuses a use at which the value could differ. Returns a doubt if that rests only on state staying as it is. */
function checkTiming({ declaration, value, weight, isUnique, count }: Constant, use: Use): string | undefined {
  const { file, home, node } = use;
  const isOnce = count === 1 && runsOnce(declaration, use);
  if (weight === 'acts' && !isOnce)
    throw new Obstacle(
      'its value is computed once, with effects, and would be computed at each use; it has to stay a variable',
    );
  if (isUnique && !isOnce)
    throw new Obstacle(
      'its value is one object, and this use would get a new one each time; it has to stay a variable',
    );
  const early = referencesIn(stepsOf(value).filter(({ kind }) => kind === SyntaxKind.Identifier)).find(({ binding }) =>
    binding?.declarations.some((it) => isLaterVariable(it, declaration)),
  );
  if (early) return `"${early.node.text}" is read before it is given its value, and may have that here`;
  if (weight === 'constant') return undefined;
  const root = statementAround(declaration)?.parent;
  const isNear =
    root &&
    file === home &&
    isWithin(node, [root]) &&
    node.pos >= declaration.end &&
    !runsLaterIn(root, node) &&
    !isInMarkup(file, node);
  const between = isNear
    ? heaviest(
        stepsBefore(root, node)
          .filter((it) => it.pos >= declaration.end)
          .map((it) => weightOf(file, it)),
      )
    : 'acts';
  if (weight === 'reads' && between !== 'acts' && root && isTriedIn(root, node) && stepsOf(value).some(isMember))
    return 'its value would be read inside this "try", which would then see it throw';
  if (weight === 'reads')
    return between === 'acts'
      ? 'what its value is made from would be read here, and may have changed since the declaration'
      : undefined;
  if (!root || between !== 'constant' || !runsOnceIn(root, node))
    throw new Obstacle('its value is computed with effects, which would happen later, or not at all');
  return undefined;
}
