// The statements that stand in for the code: the call, and what is done with its result.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { groupBy } from '../../../model/collections.ts';
import { isAssignment, isFromJsDoc } from '../../symbols/syntax.ts';
import { freshName } from '../scope/free-names.ts';
import { spanInFile } from '../written.ts';
import { exitKey, guardBefore, objectOf, type Writing } from './body.ts';
import type { Declared } from './outputs.ts';
import { isGuarded } from './result.ts';

/** What stands in for an expression. */
export function callExpression({ region, result }: Writing, call: string): string {
  const { parent } = region.first;
  const value = resumed(region, call);
  const isChild = parent.kind === SyntaxKind.JsxElement || parent.kind === SyntaxKind.JsxFragment;
  if (isChild) return result.shape === 'box' ? `{(${value}).value}` : `{${value}}`;
  if (result.shape === 'box') return `(${value}).value`;
  const isAccess =
    parent.kind === SyntaxKind.PropertyAccessExpression || parent.kind === SyntaxKind.ElementAccessExpression;
  const isPower = (parent as ts.BinaryExpression).operatorToken?.kind === SyntaxKind.AsteriskAsteriskToken;
  const isOperand =
    parent.kind === SyntaxKind.ConditionalExpression ||
    (parent.kind === SyntaxKind.BinaryExpression && !isAssignment(parent));
  const needsParentheses = value !== call && (isAccess || isPower || (region.isGenerator && isOperand));
  return needsParentheses ? `(${value})` : value;
}

/** Without their semicolons. `taken` is the name of the new function. */
export function callStatements(writing: Writing, call: string, taken: string): string[] {
  const { region, result } = writing;
  const { shape, ways, ordinary, isRepeated } = result;
  if (shape === 'tail') return [`return ${region.isGenerator || isGuarded(region) ? resumed(region, call) : call}`];
  const value = resumed(region, call);
  const last = isRepeated && ordinary ? [ordinary] : [];
  if (shape === 'nothing') return [value, ...last];
  if (shape === 'flag') return [`if (${value}) ${ways.join()}`, ...last];
  const direct = ways.length === 0 ? received(writing, value) : undefined;
  if (direct) return [direct, ...last];
  const name = freshName('result', [region.top === region.first ? region.file.source : region.top], [taken]);
  return [`const ${name} = ${value}`, ...unpacked(writing, name), ...last];
}

function resumed({ isGenerator, isAsync }: Writing['region'], call: string): string {
  return isGenerator ? `yield* ${call}` : isAsync ? `await ${call}` : call;
}

/** None, if one statement cannot take the whole result. */
function received(writing: Writing, value: string): string | undefined {
  const { region, result, style } = writing;
  const { shape, changed, declared } = result;
  const names = changed.map((it) => it.name);
  if (declared.length === 0) {
    if (shape === 'one') return `${names.join()} = ${value}`;
    return `${guardBefore(region.first, region, style)}(${objectOf(names)} = ${value})`;
  }
  const [only] = declared;
  if (only && shape === 'one') return `${only.keyword} ${only.name}${annotationOf(writing, only)} = ${value}`;
  const isUniform = declared.every((it) => it.keyword === only?.keyword && !needsAnnotation(writing, it));
  return isUniform && names.length === 0
    ? `${only?.keyword} ${objectOf(declared.map((it) => it.name))} = ${value}`
    : undefined;
}

function unpacked(writing: Writing, result: string): string[] {
  const { region, style } = writing;
  const { shape, ways, changed, declared, values, ordinary } = writing.result;
  const isOpen = region.completes || ordinary !== undefined;
  const exit = `${result}${isOpen && changed.length + declared.length === 0 ? '?' : ''}.${exitKey(writing.result)}`;
  const sorted = [...ways.filter((it) => it === 'return'), ...ways.filter((it) => it !== 'return')];
  const jumps = sorted.map((way, index) => {
    const jump = way === 'return' && values.length > 0 ? `return ${result}.value` : way;
    if (!isOpen && index === sorted.length - 1) return jump;
    return `if (${shape === 'box' ? result : `${exit} === ${style.quote}${way}${style.quote}`}) ${jump}`;
  });
  const returns = jumps.splice(0, ways.includes('return') ? 1 : 0);
  const annotated = declared.filter((it) => needsAnnotation(writing, it));
  const plain = declared.filter((it) => !annotated.includes(it));
  return [
    ...returns,
    ...changed.map(({ name }) => `${name} = ${result}.${name}`),
    ...jumps,
    ...Array.from(
      groupBy(plain, (it) => it.keyword),
      ([keyword, own]) => `${keyword} ${objectOf(own.map((it) => it.name))} = ${result}`,
    ),
    ...annotated.map((it) => `${it.keyword} ${it.name}${annotationOf(writing, it)} = ${result}.${it.name}`),
  ];
}

/** A constant's type comes with its value, but a variable may later be given more. */
function needsAnnotation(writing: Writing, variable: Declared): boolean {
  return variable.keyword !== 'const' && annotationOf(writing, variable) !== '';
}

function annotationOf({ region }: Writing, { declaration }: Declared): string {
  const { kind, type } = declaration as ts.VariableDeclaration;
  if (kind !== SyntaxKind.VariableDeclaration || !type || isFromJsDoc(type)) return '';
  const { start, end } = spanInFile(type);
  return `: ${region.text.slice(start, end)}`;
}
