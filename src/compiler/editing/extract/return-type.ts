// The return type of the new function, where it is written out.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier } from '../../lower/syntax.ts';
import { isFunctionNode } from '../../symbols/syntax.ts';
import { exitKey, type Writing } from './body.ts';
import type { Variable } from './inputs.ts';
import { mayBeThenable } from './result.ts';
import type { TypeWriter } from './types.ts';

/** None, where it is best left to the checker. */
export function returnTypeOf(writing: Writing, types: TypeWriter): string | undefined {
  const { isGenerator, isAsync, container } = writing.region;
  const type = resultType(writing, types);
  if (!type || !isGenerator) return type && isAsync ? `Promise<${type}>` : type;
  const [yielded, , given] = typeArgumentsOf(container).map((it) => types.written(it));
  return yielded && `${isAsync ? 'Async' : ''}Generator<${[yielded, type, ...(given ? [given] : [])].join(', ')}>`;
}

/** Of the `Promise<…>` or `Generator<…>` that a function says it returns. */
function typeArgumentsOf(container: ts.Node): ts.Node[] {
  const annotation = isFunctionNode(container) ? container.type : undefined;
  return [...((annotation as ts.TypeReferenceNode | undefined)?.typeArguments ?? [])];
}

function resultType(writing: Writing, types: TypeWriter): string | undefined {
  const { region, result, style } = writing;
  const { shape, changed, declared, ways, values } = result;
  const member = (it: Variable): string => `${it.name}: ${types.ofOutput(it)}`;
  const object = (members: string[]): string => `{ ${members.join('; ')} }`;
  const outputs = [...changed, ...declared];
  const isOpen = !region.isExpression && (region.completes || result.ordinary !== undefined);
  if (shape === 'nothing') return isOpen ? 'void' : 'never';
  if (shape === 'flag') return 'boolean';
  if (shape === 'one') return outputs.map((it) => types.ofOutput(it)).join();
  if (shape === 'object') return object(outputs.map(member));
  const value = values.length > 0 ? valueType(writing, types) : 'never';
  if (shape === 'tail' || value === undefined) return value;
  if (shape === 'box') return `${object([`value: ${value}`])}${isOpen ? ' | undefined' : ''}`;
  const exit = exitKey(result);
  const exits = ways.map((way) => {
    const rest = way !== 'return' ? changed.map(member) : values.length > 0 ? [`value: ${value}`] : [];
    return object([`${exit}: ${style.quote}${way}${style.quote}`, ...rest]);
  });
  const ordinary = outputs.length > 0 ? object([`${exit}?: undefined`, ...outputs.map(member)]) : 'undefined';
  return [...exits, ...(isOpen ? [ordinary] : [])].join(' | ');
}

/** What the place of the values asks for, which is what gives callbacks and literals in them their types. */
function valueType({ region, result }: Writing, types: TypeWriter): string | undefined {
  const { checker } = types;
  const { container, isExpression, isAsync } = region;
  const first = result.values[0] as ts.Expression;
  const annotation = !isExpression && isFunctionNode(container) ? container.type : undefined;
  const asked = checker.getContextualType(first);
  if (isExpression || !hasModifier(container, SyntaxKind.AsyncKeyword)) {
    const isPlain =
      annotation &&
      annotation.kind !== SyntaxKind.TypePredicate &&
      !(container as ts.FunctionDeclaration).asteriskToken;
    return (isPlain ? types.written(annotation) : undefined) ?? (asked && types.of(asked));
  }
  const promised = typeArgumentsOf(container)[(container as ts.FunctionDeclaration).asteriskToken ? 1 : 0];
  const awaited = asked && checker.getAwaitedType(asked);
  const settled = (promised && types.written(promised)) ?? (awaited && types.of(awaited));
  if (!settled || (isAsync && result.shape === 'tail')) return settled;
  const promises = checker
    .getTypeAtLocation(result.values)
    .filter((it) => checker.getAwaitedType(it)?.id !== it.id && mayBeThenable(checker, it));
  if (promises.length === 0) return settled;
  return `${promises.length < result.values.length ? `${settled} | ` : ''}Promise<${settled}>`;
}
