// What a function takes and gives, as its signature and doc comment say.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { harmlessCode } from '../../model/redaction.ts';
import type { Contract, Parameter } from '../../model/symbols.ts';
import { hasModifier, isNamed, nameText } from '../lower/syntax.ts';
import type { DocComment, DocTag, ParameterTag } from './docs.ts';
import { isFromJsDoc, oneLine, shorten } from './syntax.ts';
import type { FunctionNode } from './syntax.ts';
import type { SymbolEntry } from './table.ts';
import { writtenTypeText } from './type-text.ts';

const MAX_DEFAULT = 60;
const MAX_PATTERN_NAMES = 8;

/** Has no return type unless one is written. */
export function contractOf(entry: SymbolEntry, doc: DocComment | undefined): Contract {
  const fn = entry.node as FunctionNode;
  const tags = doc?.parameters.filter(({ name }) => !name.includes('.')) ?? [];
  const parameters = parametersOf(fn).map((node, index) => describeParameter(node, tags, index));
  const contract: Contract = { parameters, throws: [...new Set(doc?.throws)], arity: arityOf(entry, parameters) };
  const returnType = typeText(fn.type ?? signatureOfVariable(entry)?.type, doc?.returns);
  if (returnType) contract.returnType = returnType;
  if (doc?.returns?.text) contract.returnDoc = doc.returns.text;
  if (hasModifier(fn, SyntaxKind.AsyncKeyword)) contract.async = true;
  if (fn.asteriskToken) contract.generator = true;
  return contract;
}

function parametersOf({ parameters }: Pick<FunctionNode, 'parameters'>): ts.ParameterDeclaration[] {
  const all = [...parameters];
  return all[0] && isNamed(all[0].name, 'this') ? all.slice(1) : all;
}

/** In `const f: (a: A) => B = …` the variable declares the signature. */
function signatureOfVariable({ declaration, node }: SymbolEntry): ts.FunctionTypeNode | undefined {
  const type = declaration === node ? undefined : (declaration as ts.VariableDeclaration).type;
  return type?.kind === SyntaxKind.FunctionType && node.parent === declaration
    ? (type as ts.FunctionTypeNode)
    : undefined;
}

function describeParameter(node: ts.ParameterDeclaration, tags: ParameterTag[], index: number): Parameter {
  const name = nameText(node.name);
  const tag = name === undefined ? tags[index] : tags.find((candidate) => candidate.name === name);
  const parameter: Parameter = { name: name ?? patternText(node.name as ts.BindingPattern) };
  const type = typeText(node.type, tag);
  const { initializer } = node;
  const fallback = initializer ? oneLine(initializer) : tag?.default;
  if (type) parameter.type = type;
  if (initializer || node.questionToken || (tag?.optional && !node.type)) parameter.optional = true;
  if (node.dotDotDotToken) parameter.rest = true;
  if (fallback) parameter.default = shorten(harmlessCode(fallback), MAX_DEFAULT);
  if (tag?.text) parameter.doc = tag.text;
  return parameter;
}

function typeText(type: ts.Node | undefined, tag: DocTag | undefined): string | undefined {
  const written = type && !(tag?.type && isFromJsDoc(type)) ? oneLine(type) : tag?.type;
  return written && writtenTypeText(written);
}

function patternText(pattern: ts.BindingPattern): string {
  const names = (pattern.elements as readonly ts.BindingElement[]).map(({ dotDotDotToken, propertyName, name }) => {
    const key = propertyName ?? name;
    return key ? `${dotDotDotToken ? '...' : ''}${nameText(key) ?? '…'}` : '';
  });
  const list = (names.length > MAX_PATTERN_NAMES ? [...names.slice(0, MAX_PATTERN_NAMES), '…'] : names).join(', ');
  if (pattern.kind === SyntaxKind.ArrayBindingPattern) return `[${list}]`;
  return list ? `{ ${list} }` : '{}';
}

function arityOf(entry: SymbolEntry, parameters: Parameter[]): Contract['arity'] {
  const { node, declaration, overloads } = entry;
  const declared = signatureOfVariable(entry);
  // A wrapper or a variable's type decides what callers may pass, and the function's own parameters do not tell.
  const isHeld = declaration !== node && !declared;
  if (isHeld && (node.parent.kind === SyntaxKind.CallExpression || (declaration as ts.VariableDeclaration).type))
    return { min: 0 };
  const signatures = (declared ? [declared] : overloads)?.map((signature) =>
    parametersOf(signature).map((parameter, index) => describeParameter(parameter, [], index)),
  ) ?? [parameters];
  const min = Math.min(...signatures.map((list) => list.findLastIndex(isRequired) + 1));
  if (signatures.some((list) => list.at(-1)?.rest) || (!overloads && usesArguments(node))) return { min };
  return { min, max: Math.max(...signatures.map((list) => list.length)) };
}

function isRequired({ optional, rest, type }: Parameter): boolean {
  return !optional && !rest && !/(?:^|\| )void(?: \||$)/.test(type ?? '');
}

function usesArguments(fn: ts.Node): boolean {
  if (fn.kind === SyntaxKind.ArrowFunction || !fn.getFullText().includes('arguments')) return false;
  const search = (node: ts.Node): boolean | undefined => {
    if (node.kind === SyntaxKind.FunctionExpression || node.kind === SyntaxKind.FunctionDeclaration) return false;
    if (isNamed(node, 'arguments')) return (node.parent as ts.PropertyAccessExpression).name !== node;
    return node.forEachChild(search);
  };
  return fn.forEachChild(search) ?? false;
}
