// Code that does something merely because the declaration around it is evaluated.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier, isFunctionLiteral, literalText, unwrap } from '../lower/syntax.ts';
import { afterExports, dottedNames, isFunctionNode, loadedPath, memberName, startOf } from '../symbols/syntax.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { declaredValue, WRAPS } from '../symbols/wrappers.ts';

/** These only compute a value, and run no function that they are given. */
const PURE_CALL = new RegExp(
  `^(?:${[
    'Symbol(?:\\.for)?|String|Boolean|BigInt|Number(?:\\.\\w+)?|Math\\.\\w+|parse(?:Int|Float)|Date\\.(?:now|parse|UTC)',
    'Object\\.(?:keys|values|entries|fromEntries|create)|Array\\.(?:of|isArray)|JSON\\.(?:parse|stringify)|String\\.raw',
    'Promise\\.resolve|path\\.(?:join|resolve|dirname|basename)|process\\.cwd|(?:React\\.)?(?:createContext|createRef|lazy)',
  ].join('|')})$`,
);
const PURE_CLASS =
  /^(?:(?:Weak)?(?:Map|Set)|Date|RegExp|URL(?:SearchParams)?|(?:Type|Range)?Error|Array|\w+\d+Array|Text(?:En|De)coder|Intl\.\w+)$/;
/** These change their first argument, which is harmless when it is written on the spot. */
const CHANGES_ARGUMENT = /^Object\.(?:freeze|seal|assign)$/;
/** `emitter.once(…)` and `program.action(…)` register their function, so a wrapper's owner has to be one of these. */
const WRAPPER_OWNER = /^(?:React|_|lodash|util)$/;
const ANNOTATED_PURE = /[@#]__PURE__\s*\*\/\s*$/;

/** The indexes of the symbols whose declarations have such code, and are evaluated when the file is loaded. */
export function actingSymbols(source: ts.SourceFile, table: SymbolTable): number[] {
  return table.entries.flatMap(({ parent, declaration, anonymous, kind }, index) => {
    const isLoaded = parent === 0 || table.entries[parent]?.kind === 'namespace';
    const effect = isLoaded && !anonymous ? effectIn(declaration, source) : undefined;
    // A member that acts keeps its namespace, and need not keep the other members.
    return effect && (kind !== 'namespace' || symbolAround(effect, table) === index) ? index : [];
  });
}

function symbolAround({ parent }: ts.Node, table: SymbolTable): number {
  return table.startedBy(parent) ?? symbolAround(parent, table);
}

/** The first such code in a declaration. The bodies of functions, and fields of instances, run only later. */
export function effectIn(declaration: ts.Node, source: ts.SourceFile): ts.Node | undefined {
  const pending = [declaration];
  for (const node of pending) {
    if (isEffect(node, declaration, source)) return node;
    const isLater =
      isFunctionNode(node) ||
      (node.kind === SyntaxKind.PropertyDeclaration && !hasModifier(node, SyntaxKind.StaticKeyword));
    node.forEachChild((child) => {
      const isEarly = child.kind === SyntaxKind.ComputedPropertyName || child.kind === SyntaxKind.Decorator;
      if (child.kind > SyntaxKind.LastToken && (!isLater || isEarly)) pending.push(child);
    });
  }
  return undefined;
}

function isEffect(node: ts.Node, declaration: ts.Node, source: ts.SourceFile): boolean {
  switch (node.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return !isPure(node as ts.CallExpression) && !ANNOTATED_PURE.test(source.text.slice(node.pos, startOf(node)));
    case SyntaxKind.TaggedTemplateExpression:
      return !/^(?:styled|css|keyframes|gql|String\.raw)\b/.test(source.text.slice(startOf(node), node.end));
    case SyntaxKind.BinaryExpression: {
      const { left, operatorToken } = node as ts.BinaryExpression;
      const assigns =
        operatorToken.kind >= SyntaxKind.FirstAssignment && operatorToken.kind <= SyntaxKind.LastAssignment;
      return assigns && node !== declaration && !isOwn(left, declaration);
    }
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression: {
      const { operator, operand } = node as ts.PrefixUnaryExpression;
      const counts = operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken;
      return counts && !isOwn(operand, declaration);
    }
    case SyntaxKind.Decorator:
      // A member's decorator matters only while its class does, and is judged with the member's name.
      return node.parent !== declaration || declaration.kind === SyntaxKind.ClassDeclaration;
    case SyntaxKind.AwaitExpression:
    case SyntaxKind.DeleteExpression:
    case SyntaxKind.ThrowStatement:
      return true;
    default:
      return false;
  }
}

function isPure(call: ts.CallExpression): boolean {
  const names = dottedNames(call.expression) ?? [];
  const callee = names.join('.');
  if (call.kind !== SyntaxKind.CallExpression) return PURE_CLASS.test(callee);
  const first = call.arguments[0] && unwrap(call.arguments[0]);
  if (PURE_CALL.test(callee) || (callee === 'require' && loadedPath(call)?.[0].endsWith('.json'))) return true;
  if (CHANGES_ARGUMENT.test(callee)) return first !== undefined && dottedNames(first) === undefined;
  const method = memberName(unwrap(call.expression));
  const receiver =
    method === undefined ? undefined : unwrap((unwrap(call.expression) as ts.PropertyAccessExpression).expression);
  if (method === 'bind' || (receiver && literalText(receiver) !== undefined && !call.arguments.some(isFunctionLiteral)))
    return true;
  const isWrapper = WRAPS.test(names.at(-1) ?? '') && (names.length === 1 || WRAPPER_OWNER.test(names[0] ?? ''));
  return isWrapper && first !== undefined && (declaredValue(first, 'local') ?? dottedNames(first)) !== undefined;
}

/** A static block may set up its own class, and `const a = (exports.a = 1)` only exports. */
function isOwn(target: ts.Node, declaration: ts.Node): boolean {
  const names = dottedNames(target);
  if (afterExports(names)) return true;
  if (target.kind !== SyntaxKind.PropertyAccessExpression || declaration.kind !== SyntaxKind.ClassDeclaration)
    return false;
  const { expression } = target as ts.PropertyAccessExpression;
  const name = (declaration as ts.ClassDeclaration).name?.text;
  return expression.kind === SyntaxKind.ThisKeyword || (names?.length === 2 && names[0] === name);
}
