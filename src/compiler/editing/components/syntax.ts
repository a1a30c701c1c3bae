// What a site is in a component, from the syntax of its translation alone.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { pascalCase } from '../../../model/plain-text.ts';
import { originalText, type Shorthand, translationOf } from '../../components/translation.ts';
import { hasModifier, nameText, renderedBy, unwrap } from '../../lower/syntax.ts';
import { dottedNames, isFunctionNode, memberName, startOf, withWrappers } from '../../symbols/syntax.ts';
import { ownerOf, roleOf } from '../roles.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf, type Site, type Sites } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { spansOfName } from '../written.ts';

export interface Element {
  tag: ts.Node;
  /** An object literal, or the attributes of JSX. */
  attributes: ts.Node;
}

export function isVue({ path }: LiveFile): boolean {
  return frameworkOf(path) === 'vue';
}

/** The element that a node gives the tag or the attributes of. */
export function elementAround({ parent }: ts.Node): Element | undefined {
  if (parent.kind === SyntaxKind.JsxOpeningElement || parent.kind === SyntaxKind.JsxSelfClosingElement) {
    const { tagName, attributes } = parent as ts.JsxOpeningElement;
    return { tag: tagName, attributes };
  }
  if (parent.kind !== SyntaxKind.CallExpression || renderedBy(parent.parent) !== parent) return undefined;
  const { expression: tag, arguments: given } = parent as ts.CallExpression;
  return given[0] && { tag, attributes: given[0] };
}

export function elementsIn({ source }: LiveFile): Element[] {
  return descendantsOf(source)
    .filter(({ kind }) => kind === SyntaxKind.ObjectLiteralExpression || kind === SyntaxKind.JsxAttributes)
    .flatMap((node) => elementAround(node) ?? []);
}

export function elementOfAttribute(site: Site): Element | undefined {
  return roleOf(site) === 'key' ? elementAround(ownerOf(site)) : undefined;
}

export function elementOfTag(name: ts.Node): Element | undefined {
  const isMember = name.parent.kind === SyntaxKind.PropertyAccessExpression && nameOf(name.parent) === name;
  const tag = withWrappers(isMember ? name.parent : name);
  const element = elementAround(tag);
  return element?.tag === tag ? element : undefined;
}

export function childrenOf(node: ts.Node | undefined): ts.Node[] {
  const children: ts.Node[] = [];
  node?.forEachChild((child) => void children.push(child));
  return children;
}

export function isSpread({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.SpreadAssignment || kind === SyntaxKind.JsxSpreadAttribute;
}

/** The function that a template becomes. */
export function componentFunction({ source }: LiveFile): ts.Node | undefined {
  if (!translationOf(source)) return undefined;
  return source.statements.find(
    (it) => it.kind === SyntaxKind.FunctionDeclaration && hasModifier(it, SyntaxKind.DefaultKeyword),
  );
}

export function isInTemplate(file: LiveFile, offset: number): boolean {
  const fn = componentFunction(file);
  if (!fn) return false;
  // Astro's frontmatter comes first in the same function.
  const start = frameworkOf(file.path) === 'astro' ? file.source.text.indexOf('\n;(<>', fn.pos) : fn.pos;
  return start <= offset && offset < fn.end;
}

/** The file's text before a name, as far as is needed to tell what it is part of. */
export function textBefore({ file, node }: Site): string {
  const start = spansOfName(node)[0]?.start ?? 0;
  return originalText(file.source).slice(Math.max(0, start - 80), start);
}

export function writtenName({ file, node }: Site): string {
  const [span] = spansOfName(node);
  return span ? originalText(file.source).slice(span.start, span.end) : '';
}

/** The short form that a site is written in, where the translation has the long one. */
export function shorthandOf(site: Site): Shorthand | undefined {
  const translation = translationOf(site.file.source);
  const [name] = translation ? spansOfName(site.node) : [];
  if (!translation || !name) return undefined;
  const marked = translation.shorthands.find((it) => it.name.start <= name.start && name.end <= it.name.end);
  // Astro's own compiler writes `{name}` out.
  const isInAttribute = [site.node.parent, site.node.parent.parent].some((it) => it?.kind === SyntaxKind.JsxAttribute);
  if (marked || !isInAttribute) return marked;
  const open = /(?<!=\s*)\{\s*$/.exec(textBefore(site))?.[0];
  const close = /^\s*\}/.exec(translation.original.slice(name.end))?.[0];
  return open && close
    ? { name, start: name.start - open.length, end: name.end + close.length, between: '={', after: '}' }
    : undefined;
}

/** The sites that one word of the file stands for, itself among them. */
export function sitesAtWord(sites: Sites, site: Site): Site[] {
  const start = spansOfName(site.node)[0]?.start;
  if (start === undefined) return [site];
  return sites.inFile(site.file.path).filter((it) => it.name === site.name && spansOfName(it.node)[0]?.start === start);
}

/** The sites of a component that cannot have another name than this one. */
export function writtenTogether(sites: Sites, site: Site): Site[] {
  if (!translationOf(site.file.source) || site.half === 'left' || shorthandOf(site)) return [];
  const asksForRef = (it: Site): boolean =>
    it.name === site.name &&
    it.node.parent.kind === SyntaxKind.CallExpression &&
    calleeName(it.node.parent) === 'useTemplateRef' &&
    roleOf(it) === 'string';
  return [
    ...sitesAtWord(sites, site).filter(({ half }) => half !== 'left'),
    ...(isTemplateRef(site) ? sites.inFile(site.file.path).filter(asksForRef) : []),
  ];
}

export function isTemplateRef(site: Site): boolean {
  return isVue(site.file) && isInTemplate(site.file, startOf(site.node)) && /\sref\s*=\s*["']?$/.test(textBefore(site));
}

export function calleeName(node: ts.Node | undefined): string | undefined {
  const callee = node?.kind === SyntaxKind.CallExpression ? (node as ts.CallExpression).expression : undefined;
  return callee && (memberName(callee) ?? nameText(callee));
}

export function topLevelVariables({ source }: LiveFile): ts.VariableDeclaration[] {
  return source.statements.flatMap((it) =>
    it.kind === SyntaxKind.VariableStatement ? [...(it as ts.VariableStatement).declarationList.declarations] : [],
  );
}

/** The object that a Vue file exports as its default. */
export function optionsOf(file: LiveFile): ts.Node | undefined {
  const value = isVue(file) && topLevelVariables(file).find((it) => nameText(it.name) === '$options')?.initializer;
  const plain = value ? unwrap(value) : undefined;
  const object = plain?.kind === SyntaxKind.CallExpression ? (plain as ts.CallExpression).arguments[0] : plain;
  return object?.kind === SyntaxKind.ObjectLiteralExpression ? object : undefined;
}

export function inherits({ source }: LiveFile): boolean {
  return /\b(?:mixins|extends)\s*:/.test(source.text);
}

/** The option that a key or a listed string stands directly in: `methods`, or `data` for what that returns. */
export function optionHolding(site: Site, options = optionsOf(site.file)): string | undefined {
  const role = roleOf(site);
  const isListed = role === 'string' && site.node.parent.kind === SyntaxKind.ArrayLiteralExpression;
  if (!options || (role !== 'key' && !isListed)) return undefined;
  let value = withWrappers(isListed ? site.node.parent : ownerOf(site));
  if (value.parent.kind === SyntaxKind.ReturnStatement || value.parent.kind === SyntaxKind.ArrowFunction)
    value = ancestorsOf(value).find(isFunctionNode) ?? value;
  const option = value.kind === SyntaxKind.MethodDeclaration ? value : value.parent;
  return option.parent === options ? nameText(nameOf(option)) : undefined;
}

export function receiverOf(site: Site): ts.Node | undefined {
  if (roleOf(site) === 'access') return unwrap((holderOf(site) as ts.PropertyAccessExpression).expression);
  if (roleOf(site) !== 'pattern') return undefined;
  const { kind, initializer } = ownerOf(site).parent as ts.VariableDeclaration;
  return kind === SyntaxKind.VariableDeclaration && initializer ? unwrap(initializer) : undefined;
}

/** `$$self`, or `this` in one of the functions among Vue's options. */
export function isInstance(file: LiveFile, node: ts.Node | undefined): boolean {
  if (node?.kind !== SyntaxKind.ThisKeyword) return node?.kind === SyntaxKind.Identifier && nameText(node) === '$$self';
  const around = ancestorsOf(node);
  const options = around.indexOf(optionsOf(file) ?? node);
  const functions = around.slice(0, options).filter((it) => isFunctionNode(it) && it.kind !== SyntaxKind.ArrowFunction);
  return options >= 0 && functions.length === 1;
}

/** Whether the node's value is the object of all the file's props. */
export function isPropsValue(file: LiveFile, node: ts.Node | undefined): boolean {
  if (!node) return false;
  if (/^(?:\$props|defineProps|withDefaults)$/.test(calleeName(node) ?? '')) return true;
  if (/^(?:\$\$self|this)\.\$props$/.test(dottedNames(node)?.join('.') ?? '')) return true;
  const name = node.kind === SyntaxKind.Identifier ? nameText(node) : undefined;
  if (name === undefined) return false;
  if (name === '$$props' || name === '$props')
    return node.parent.kind !== SyntaxKind.CallExpression || frameworkOf(file.path) === 'astro';
  const variable = topLevelVariables(file).find((it) => nameText(it.name) === name);
  const value = variable?.initializer && unwrap(variable.initializer);
  if (value?.kind !== SyntaxKind.CallExpression || !isPropsValue(file, value)) return false;
  const { checker } = file.project;
  const isShorthand = node.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);
  return symbol?.declarations[0]?.resolve(file.project)?.end === variable?.end;
}

/** A Vue tag, which a file without `<script setup>` looks up among the components that it registers. */
export function isVueTag(site: Site): boolean {
  return isVue(site.file) && elementOfTag(site.node) !== undefined && /(?:<|\sis=["']?)$/.test(textBefore(site));
}

export function hasSetupScript({ source }: LiveFile): boolean {
  return /<script\b(?:"[^"]*"|'[^']*'|[^>"'])*?\ssetup\b/.test(originalText(source));
}

/** The entry of the `components` option that a tag names. */
export function registrationOf(site: Site): ts.Node | undefined {
  const option = childrenOf(optionsOf(site.file)).find((it) => nameText(nameOf(it)) === 'components');
  const tag = pascalCase(writtenName(site));
  const entries = childrenOf((option as ts.PropertyAssignment | undefined)?.initializer);
  return entries.find((it) => pascalCase(nameText(nameOf(it)) ?? '') === tag);
}

/** The value of an entry of the `components` option. */
export function isRegistered(file: LiveFile, node: ts.Node): boolean {
  const option = ancestorsOf(node)[2];
  return option !== undefined && option.parent === optionsOf(file) && nameText(nameOf(option)) === 'components';
}
