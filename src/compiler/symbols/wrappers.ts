// Tells `const save = debounce(() => …)`, which declares a function, from `const ids = rows.map(() => …)`.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionLiteral, unwrap } from '../lower/syntax.ts';
import { assignedValue, dottedNames, memberName } from './syntax.ts';

/** By convention these give back a function that stands for the one they take. */
export const WRAPS =
  /^(?:memo|memoi[sz]e\w*|forwardRef|observer|action|use\w*Callback|useEvent|debounce|throttle|once|curry|promisify|catchAsync|asyncHandler)$/;

/** These run or keep their callback, and give back something else. */
const CONSUMES = new RegExp(
  `^(?:${[
    'map|flatMap|filter|reduce|reduceRight|find(?:Last)?(?:Index)?|some|every|sort|toSorted|forEach|from|fromAsync',
    'replace|replaceAll|times|mapValues|mapKeys|(?:group|key|sort|order|uniq|pick|omit|sum|min|max|count)By|parse|stringify',
    'then|catch|finally|set(?:Timeout|Interval|Immediate)|request(?:AnimationFrame|IdleCallback)',
    'on|addListener|addEventListener|subscribe|listen|watch|connect|create\\w*(?:Server|Store)|create|use[A-Z]\\w*',
    'lazy|suspend|computed|pipe|gen|sync|run\\w*|refine|superRefine|transform|preprocess|custom',
  ].join('|')})$`,
);

/**
 * The function or class that a declaration's value is, or wraps. Inside a function most calls that take a callback
 * compute something with it, so there only well-known wrappers count.
 */
export function declaredValue(initializer: ts.Node | undefined, place: 'shared' | 'local'): ts.Node | undefined {
  if (!initializer) return undefined;
  const value = assignedValue(initializer);
  if (isFunctionLiteral(value) || value.kind === SyntaxKind.ClassExpression) return value;
  if (value.kind !== SyntaxKind.CallExpression) return undefined;
  const call = value as ts.CallExpression;
  const callee = unwrap(call.expression);
  if (memberName(callee) === 'bind') return declaredValue((callee as ts.PropertyAccessExpression).expression, place);
  const wrapped = call.arguments.flatMap((argument) => declaredValue(argument, place) ?? []);
  return wrapped.length === 1 && isWrapper(callee, place) ? wrapped[0] : undefined;
}

function isWrapper(callee: ts.Node, place: 'shared' | 'local'): boolean {
  if (callee.kind === SyntaxKind.CallExpression)
    return isWrapper(unwrap((callee as ts.CallExpression).expression), place);
  const names = dottedNames(callee);
  const name = names?.at(-1);
  if (!names || name === undefined) return false;
  return WRAPS.test(name) || (place === 'shared' && names.length <= 2 && !CONSUMES.test(name));
}
