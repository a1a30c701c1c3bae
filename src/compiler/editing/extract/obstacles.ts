// Code that means something else in any other function.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import { escapeRegExp } from '../../../model/plain-text.ts';
import { hasModifier, isFunctionLiteral, isNamed, nameText, unwrap } from '../../lower/syntax.ts';
import { rootDeclaration } from '../../symbols/declarations.ts';
import { dottedNames, isAssignment, isJsx, withWrappers } from '../../symbols/syntax.ts';
import { isWithin, referencesIn } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import { problemAt } from '../state.ts';
import { spanInFile } from '../written.ts';
import { containerOf, isAwait, isJump, isUsing } from './control.ts';
import { isBare, isRune } from './inputs.ts';
import type { Declared } from './outputs.ts';
import { isDirective, isReactive, macroAround } from './places.ts';
import { isStatement, siblingsOf } from './range.ts';
import { isEsModule, type Region } from './region.ts';

type Obstacle = [node: ts.Node, message: string];

const MACRO =
  /^(?:define(?:Props|Emits|Expose|Options|Slots|Model|Page|PageMeta|RouteRules)|withDefaults|\$props|\$bindable|\$host)$/;
const LEAVE_OUT = 'leave it out of the range';

export function obstaclesTo(region: Region, declared: Declared[]): Problem[] {
  return [
    ...region.nodes.flatMap((it) => inStatement(region, it)),
    ...region.own.flatMap((it) => inNode(region, it)),
    ...declared.flatMap((it) => inDeclaration(region, it)),
    ...inComponent(region, declared),
    ...inScope(region),
    ...withNothingToRun(region),
    ...withBorrowedName(region),
  ].map(([node, message]) => problemAt(region.file, node, message));
}

/** React follows a hook through any function, but its lint rules and its compiler go by the name. */
export function hookWarnings({ own, file }: Region, name: string): Problem[] {
  const isHook = (it: string): boolean => /^use(?:[A-Z\d]|$)/.test(it);
  const isReact = descendantsOf(file.source).some(isJsx) || /['"]p?react(?:\/hooks)?['"]/.test(file.source.text);
  const hook = own.find((it) => isHook(calleeName(it)));
  if (!isReact || !hook || isHook(name)) return [];
  return [problemAt(file, hook, `${calleeName(hook)} is a hook, so the new function's name should start with "use"`)];
}

function calleeName(node: ts.Node): string {
  if (node.kind !== SyntaxKind.CallExpression) return '';
  const { expression } = node as ts.CallExpression;
  const isOfReact = isNamed((expression as ts.PropertyAccessExpression).expression ?? expression, 'React');
  return nameText(isOfReact ? (expression as ts.PropertyAccessExpression).name : expression) ?? '';
}

function inStatement(region: Region, node: ts.Node): Obstacle[] {
  if (region.isExpression) return [];
  const { start, end } = spanInFile(node);
  const word = /^(?:import(?!\s*[(.])|export|declare(?= \w)|namespace(?= \w))\b/.exec(region.text.slice(start, end));
  if (word) return [[node, `a function cannot hold this "${word[0]}"; ${LEAVE_OUT}`]];
  if (isDirective(node)) return [[node, `this directive is about the code around it; ${LEAVE_OUT}`]];
  if (isReactive(node, region)) return [[node, `"$:" works only at the top of the script; ${LEAVE_OUT}`]];
  const isOnlyJump = region.nodes.length === 1 && isJump(node) && !(node as ts.ReturnStatement).expression;
  return isOnlyJump ? [[node, 'this only jumps; take in the lines before it']] : [];
}

function inNode({ nodes, last, file }: Region, node: ts.Node): Obstacle[] {
  if (
    node.kind === SyntaxKind.CallExpression &&
    (node as ts.CallExpression).expression.kind === SyntaxKind.SuperKeyword
  ) {
    return [[node, `only a constructor can call super(); ${LEAVE_OUT}`]];
  }
  if (isUsing(node) && node.parent.kind === SyntaxKind.VariableStatement && nodes.includes(node.parent)) {
    const isToTheEnd = siblingsOf(last)?.at(-1) === last;
    return isToTheEnd
      ? []
      : [[node, 'this would be disposed of sooner; take in the rest of its block, or leave it out']];
  }
  const name = calleeName(node);
  const isMacro = frameworkOf(file.path) !== undefined && MACRO.test(name);
  if (isMacro) return [[node, `${name} works only at the top of the script; ${LEAVE_OUT}`]];
  const rune =
    node.kind === SyntaxKind.CallExpression ? dottedNames((node as ts.CallExpression).expression)?.join('.') : '';
  const isLoose = nodes.includes(node) || isAssignment(node.parent);
  return isLoose && /^\$(?:state(?:\.raw)?|derived(?:\.by)?)$/.test(rune ?? '')
    ? [[node, `${rune} works only as the value of a declaration; ${LEAVE_OUT}`]]
    : [];
}

function inDeclaration(
  { nodes, file }: Region,
  { name, declaration, uses, binding, isUsedOutside, mustStay }: Declared,
): Obstacle[] {
  const outside = uses.filter(({ node }) => !isWithin(node, nodes));
  const because = (reason: string): Obstacle[] => [[declaration, `"${name}" ${reason}; ${LEAVE_OUT}`]];
  if (outside.some((it) => it.meaning !== 'value' && it.isInType)) return because('is a type that other lines name');
  if (isUsedOutside && isRune(declaration)) return because('would stop being reactive for the lines that use it');
  const isLifted =
    !macroAround({ first: declaration, file }) && outside.some(({ node }) => macroAround({ first: node, file }));
  if (isLifted) return because('is read by a macro, which needs it to be a plain constant');
  const root = rootDeclaration(declaration);
  if (root.kind === SyntaxKind.VariableDeclaration) {
    return mustStay && isUsing(root.parent) ? because('is used by other lines while these run') : [];
  }
  if (!binding.declarations.every((it) => isWithin(it, nodes))) return because('is also declared outside these lines');
  return mustStay ? because('may be used before these lines have ended') : [];
}

function inComponent(region: Region, declared: Declared[]): Obstacle[] {
  const { file, top, first, nodes, text } = region;
  const framework = frameworkOf(file.path);
  if (!framework) return [];
  if (!isStatement(top)) return [[first, 'this is in the markup; move it to the script first']];
  if (framework === 'svelte') {
    return declared
      .filter(({ name }) => new RegExp(`(?<![\\w$])\\$${escapeRegExp(name)}(?![\\w$(])`).test(text))
      .map(({ name, declaration }) => [declaration, `$${name} needs its store at the top of the script; ${LEAVE_OUT}`]);
  }
  if (framework !== 'vue' || region.container !== containerOf(top)) return [];
  // Vue gives the component back after each `await` at the top of the script, and after no other.
  const pause = region.own.filter(isAwait).sort((a, b) => a.end - b.end)[0];
  const later = nodes.flatMap((it) => descendantsOf(it)).find((it) => pause && it.pos >= pause.end && calleeName(it));
  return later
    ? [[later, 'after an await in a function, this would not find its component; end the range before it']]
    : [];
}

function withNothingToRun({ nodes, first }: Region): Obstacle[] {
  const isIdle = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.VariableStatement && (it as ts.VariableStatement).declarationList.declarations.every(isBare);
  return nodes.every(isIdle) ? [[first, 'this only declares; take in the lines that give it a value']] : [];
}

/** A function or class without a name takes that of what it is given to. */
function withBorrowedName({ first, isExpression, text }: Region): Obstacle[] {
  const [value, { parent }] = [unwrap(first), withWrappers(first)];
  const isClass = value.kind === SyntaxKind.ClassExpression;
  if (!isExpression || !(isClass || isFunctionLiteral(value)) || (value as ts.FunctionExpression).name) return [];
  const name = nameText(isAssignment(parent) ? parent.left : (parent as Partial<ts.VariableDeclaration>).name);
  return name !== undefined && (isClass || text.includes(`${name}.name`))
    ? [[first, `this would no longer be named "${name}"; choose lines inside it, or the whole statement`]]
    : [];
}

function inScope({ container, own, nodes, file }: Region): Obstacle[] {
  const references = referencesIn([container]).filter((it) => !it.binding);
  const evals = references.filter(({ node }) => calleeName(node.parent) === 'eval');
  if (evals[0]) return [[evals[0].node, 'eval may use any variable here; replace it first']];
  if (isEsModule(file.source)) return [];
  const outside = new Set(references.filter(({ node }) => !isWithin(node, nodes)).map(({ node }) => node.text));
  return own
    .filter((it) => it.kind === SyntaxKind.FunctionDeclaration && !hasModifier(it, SyntaxKind.AsyncKeyword))
    .filter((it) => outside.has(nameText((it as ts.FunctionDeclaration).name) ?? ''))
    .map((it) => [it, `this function is used outside its block; ${LEAVE_OUT}`]);
}
