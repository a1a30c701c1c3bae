// What a framework ties together and the checker does not: a prop and its attributes, an instance and its options.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { frameworkOf, isComponent } from '../../../model/extensions.ts';
import { translationOf } from '../../components/translation.ts';
import { nameText, unwrap } from '../../lower/syntax.ts';
import { isAssignment, withWrappers } from '../../symbols/syntax.ts';
import { ownerOf, roleOf } from '../roles.ts';
import { descendantsOf, holderOf, nameOf, type Site, type Sites } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { componentOfFace } from './programs.ts';
import {
  calleeName,
  elementOfAttribute,
  hasSetupScript,
  isInstance,
  isPropsValue,
  isVue,
  isVueTag,
  optionHolding,
  optionsOf,
  receiverOf,
  registrationOf,
  sitesAtWord,
  textBefore,
} from './syntax.ts';

/** What is needed of the checker. */
export interface Checked {
  sites: Sites;
  /** The declarations of a property of the type that `node` is or has. */
  propertyAt(file: LiveFile, node: ts.Node, name: string): string[];
  automatic(site: Site): string[] | undefined;
}

export interface Prop {
  /** Where the component's own file takes the name from its props. */
  sites: Site[];
  /** The members of the props' type. Undefined if they have no type. */
  typed: string[] | undefined;
  keys: string[];
}

const GIVES_MEMBERS = new Set(['methods', 'computed', 'data', 'setup', 'filters', 'inject', 'asyncData']);

export class ComponentMeanings {
  readonly #checked: Checked;
  readonly #props = new Map<string, Prop>();

  constructor(checked: Checked) {
    this.#checked = checked;
  }

  /** `own` is what the checker takes the site to mean. */
  of(site: Site, own: string[]): string[] {
    const { file, name } = site;
    const { sites } = this.#checked;
    const element = elementOfAttribute(site);
    const child = element && componentOfTag(sites.state, file, element.tag);
    if (child !== undefined) return [...own, ...this.prop(child, name).keys];
    if (!isComponent(file.path)) return own;
    const prop = this.prop(file.path, name);
    if (prop.sites.includes(site)) return [...own, ...prop.keys];
    if (!isVue(file)) return own;
    const members = (): string[] => [...prop.keys, ...this.options(file, name).map(({ key }) => key)];
    if (optionHolding(site) === 'watch') return [...own, ...members()];
    if (isGlobalTag(site)) return this.#checked.automatic(site) ?? [];
    // Where the translation cannot tell a prop from an import, it has both.
    const asks = (it: Site): boolean => isInstance(file, receiverOf(it));
    if (!asks(site) && !(roleOf(site) === 'lexical' && sitesAtWord(sites, site).some(asks))) return own;
    const found = members();
    if (found.length > 0) return found;
    return (nameText(receiverOf(site)) === '$$self' ? this.#checked.automatic(site) : undefined) ?? own;
  }

  prop(path: string, name: string): Prop {
    const known = this.#props.get(`${path} ${name}`);
    if (known) return known;
    const file = this.#checked.sites.state.file(path);
    const sites = this.#checked.sites.inFile(path).filter((site) => site.name === name && namesProp(site));
    const types = typesOfProps(file);
    const members = types.flatMap((type) => this.#checked.propertyAt(file, type, name));
    const prop = {
      sites,
      typed: types.length > 0 ? members : undefined,
      keys: [...sites.map(({ key }) => key), ...members],
    };
    this.#props.set(`${path} ${name}`, prop);
    return prop;
  }

  /** The keys by which Vue's options give the instance a member. */
  options(file: LiveFile, name: string): Site[] {
    const options = optionsOf(file);
    const sites = options ? this.#checked.sites.inFile(file.path) : [];
    return sites.filter((site) => site.name === name && GIVES_MEMBERS.has(optionHolding(site, options) ?? ''));
  }
}

export function isInstanceKey(site: Site): boolean {
  const option = optionHolding(site) ?? '';
  return GIVES_MEMBERS.has(option) || option === 'watch';
}

/** Vue looks it up by name, so nothing that the script declares is meant. */
function isGlobalTag(site: Site): boolean {
  if (roleOf(site) !== 'lexical') return false;
  if (/resolveComponent\(['"`]$/.test(textBefore(site))) return true;
  return isVueTag(site) && !hasSetupScript(site.file) && !registrationOf(site);
}

function namesProp(site: Site): boolean {
  const role = roleOf(site);
  if (role === 'access' || role === 'pattern') return isPropsValue(site.file, receiverOf(site)) || isExposed(site);
  const isListed = role === 'string' && site.node.parent.kind === SyntaxKind.ArrayLiteralExpression;
  if (role !== 'key' && !isListed) return false;
  const call = withWrappers(isListed ? site.node.parent : ownerOf(site)).parent;
  return /^(?:defineProps|withDefaults)$/.test(calleeName(call) ?? '') || optionHolding(site) === 'props';
}

/** What a Svelte script exports, and a parent may bind. */
export function isExposed(site: Site): boolean {
  const { parent } = holderOf(site);
  return frameworkOf(site.file.path) === 'svelte' && isAssignment(parent) && nameText(receiverOf(site)) === '$$self';
}

export function typesOfProps(file: LiveFile): ts.Node[] {
  const named = { svelte: '$$Props', astro: 'Props' }[frameworkOf(file.path) ?? ''];
  return descendantsOf(file.source).flatMap((node): ts.Node[] => {
    if (calleeName(node) === 'defineProps') return [...((node as ts.CallExpression).typeArguments ?? [])];
    const { type, initializer, expression } = node as ts.VariableDeclaration & { expression?: ts.Node };
    const value =
      node.kind === SyntaxKind.VariableDeclaration ? initializer : node.kind === SyntaxKind.AsExpression && expression;
    if (value && type) return isPropsValue(file, unwrap(value)) ? [type] : [];
    const { InterfaceDeclaration, TypeAliasDeclaration, ImportSpecifier } = SyntaxKind;
    const name = [InterfaceDeclaration, TypeAliasDeclaration, ImportSpecifier].includes(node.kind) && nameOf(node);
    return name && nameText(name) === named ? [name] : [];
  });
}

/** The file of the component that a tag names, if that is certain. */
export function componentOfTag(state: ProjectState, file: LiveFile, written: ts.Node): string | undefined {
  const tag = unwrap(written);
  const name = tag.kind === SyntaxKind.Identifier ? nameText(tag) : undefined;
  if (name === '$$default') return file.path;
  if (name === undefined && tag.kind !== SyntaxKind.PropertyAccessExpression) return undefined;
  const symbol = file.project.checker.getSymbolAtLocation(tag);
  const imported = componentOfSymbol(state, file, symbol);
  const isOwn = symbol?.declarations.some(({ path }) => state.pathOf(path) === file.path);
  if (imported !== undefined || name === undefined || isOwn || !isVue(file)) return imported;
  const offer = state.autoImports.find(file.path, { name, as: 'tag' });
  const { specifier, exported = 'default' } = offer ?? {};
  const target = specifier === undefined ? undefined : state.resolve(file.path, specifier);
  if (target?.kind !== 'file') return translationOf(file.source)?.name === name ? file.path : undefined;
  if (isComponent(target.file)) return target.file;
  const barrel = state.file(target.file);
  const module = barrel.project.checker.getSymbolAtLocation(barrel.source);
  return componentOfSymbol(state, barrel, module && barrel.project.checker.getMemberInModuleExports(module, exported));
}

function componentOfSymbol(
  state: ProjectState,
  { project }: LiveFile,
  symbol: TsSymbol | undefined,
): string | undefined {
  const aliased = symbol && symbol.flags & SymbolFlags.Alias ? project.checker.getAliasedSymbol(symbol) : symbol;
  const file = componentOfFace(aliased?.declarations[0]?.path ?? '');
  return file === undefined ? undefined : state.pathOf(file);
}
