// Proof that every giver and every reader of a prop is known.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { frameworkOf, isComponent } from '../../../model/extensions.ts';
import { escapeRegExp, kebabCase, lineFinder } from '../../../model/plain-text.ts';
import { originalText } from '../../components/translation.ts';
import { nameText } from '../../lower/syntax.ts';
import { symbolTableOf } from '../../symbols/table.ts';
import { withWrappers } from '../../symbols/syntax.ts';
import { Bindings } from '../bindings.ts';
import { type Family, familyOf, type ImportGraph } from '../family.ts';
import { roleOf } from '../roles.ts';
import { ancestorsOf, descendantsOf, nameOf, problemOf, type Site, Sites } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import { findTarget, type Target } from '../targets.ts';
import { unprovedUses } from '../unproved.ts';
import { describe, type Place, usesOf } from '../uses.ts';
import { spanInFile } from '../written.ts';
import { passedThrough } from './fallthrough.ts';
import { componentOfTag } from './meanings.ts';
import {
  calleeName,
  childrenOf,
  componentFunction,
  elementOfTag,
  isPropsValue,
  isRegistered,
  isSpread,
  isVue,
} from './syntax.ts';

/** As attributes, these are the framework's own. */
const RESERVED = /^(?:key|ref|is|slot|class|style|children|this|modelValue)$/;
const IN_TYPES = new Set([SyntaxKind.TypeReference, SyntaxKind.TypeQuery, SyntaxKind.JsxClosingElement]);

/** The components that have the family as a prop. */
export function componentsTaking(family: Family, imports: ImportGraph): Target[] {
  const { sites, components } = family.bindings;
  const declaring = family.sites.filter((site) => family.isMember || roleOf(site) === 'pattern');
  const typing = declaring.filter((site) => roleOf(site) === 'member').map(({ file }) => file.path);
  const paths = new Set([...declaring.map(({ file }) => file.path), ...imports.dependentsOf(typing)]);
  return [...paths]
    .filter((path) => isComponent(path) && components.prop(path, family.name).keys.some(family.has))
    .flatMap((path) => {
      const file = sites.state.file(path);
      const fn = componentFunction(file);
      const entry = symbolTableOf(file.source, path).entries.find(({ node }) => node === fn);
      return (entry && findTarget(sites.state, path, entry.id)) ?? [];
    });
}

/** The prop that a variable of the family is taken from, as in `let { title } = $props()`. */
export function destructuredProp({ sites, bindings, name }: Family): Site | undefined {
  const halves = sites.filter(({ file, half }) => half === 'right' && isComponent(file.path));
  return halves.flatMap(({ file, node }) =>
    bindings.components.prop(file.path, name).sites.filter((it) => it.node === node && roleOf(it) === 'pattern'),
  )[0];
}

export function doubtsAboutProp(family: Family, component: Target, to: string, imports: ImportGraph): Problem[] {
  const { file, entry } = component;
  const { name, bindings } = family;
  const { sites, typed } = bindings.components.prop(file.path, name);
  const own = (message: string): Problem =>
    sites[0] ? problemOf(sites[0], message) : problemAt(file, entry.node, message);
  const reserved = [name, to].filter((it) => RESERVED.test(it));
  return [
    ...reserved.map((it) => own(`the framework gives the attribute "${it}" a meaning`)),
    ...(typed?.length === 0 ? [own(`the type of the props does not declare "${name}" in this project`)] : []),
    ...unknownGivers(bindings.sites.state, component, name, imports),
    ...passedThrough(family, component, to, imports),
    ...wholeUses(file).map((node) =>
      problemAt(file, node, `the props are used as a whole, so "${name}" may be read from them`),
    ),
    ...[file.path, ...imports.importersOf(file.path)].flatMap((path) => updateEvents(bindings.sites.state, path, name)),
  ];
}

/** A spread, or a use of the component that is no tag, may give it any prop. */
function unknownGivers(state: ProjectState, component: Target, prop: string, imports: ImportGraph): Problem[] {
  const { name } = component.entry;
  const { uses, families } = usesUnderAnyName(state, component, imports);
  const givers = uses.flatMap((use) => {
    const { file, node } = use;
    if (
      isRegistered(file, node) ||
      ancestorsOf(node)
        .slice(0, 2)
        .some(({ kind }) => IN_TYPES.has(kind))
    )
      return [];
    const element = elementOfTag(node);
    if (!element || componentOfTag(state, file, element.tag) !== component.file.path)
      return [describe(use, `${name} is used as a value, and may be given "${prop}" somewhere else`)];
    const isComputed = (it: ts.Node): boolean => isVue(file) && nameText(nameOf(it)) === 'computed';
    const open = childrenOf(element.attributes).filter((it) => isSpread(it) || isComputed(it));
    return open.map((it) => problemAt(file, it, `${name} is given attributes that may include "${prop}"`));
  });
  return [...givers, ...families.flatMap((family) => unprovedUses(family, imports).doubts)];
}

/** It goes on through `export { default as Card }`, and takes in the component's uses of itself. */
function usesUnderAnyName(
  state: ProjectState,
  component: Target,
  imports: ImportGraph,
): { uses: Place[]; families: Family[] } {
  const { uses: places, families } = usesOf(state, component, imports);
  const uses = new Map<ts.Node, Place>();
  const seen = new Set<ts.Node>();
  for (const place of places) {
    const { file, node } = place;
    const specifier = [node, node.parent].find(
      (it) => it.kind === SyntaxKind.ExportSpecifier || it.kind === SyntaxKind.ImportSpecifier,
    );
    const alias = specifier && nameOf(specifier);
    const name = nameText(alias);
    if (!alias || name === undefined || name === 'default') uses.set(node, place);
    else if (!seen.has(alias)) {
      const sites = new Sites(state, [name]);
      const start = sites.at(file.path, alias).at(-1);
      const family = start && familyOf(new Bindings(sites), start, imports);
      for (const it of [alias, ...(family?.sites ?? []).map((site) => site.node)]) seen.add(it);
      families.push(...(family ? [family] : []));
      places.push(...(family?.sites ?? []).filter((site) => !site.inComment));
    }
  }
  const { file } = component;
  const own = new Sites(state, ['$$default', component.entry.name]).inFile(file.path);
  const recursive = own.filter(({ node }) => elementOfTag(node) && componentOfTag(state, file, node) === file.path);
  return { uses: [...uses.values(), ...recursive], families };
}

/** Where the object of props is there for more than to take a name from it. */
function wholeUses(file: LiveFile): ts.Node[] {
  const text = originalText(file.source);
  return descendantsOf(file.source).filter((node) => {
    const { Identifier, PropertyAccessExpression, CallExpression } = SyntaxKind;
    if (![Identifier, PropertyAccessExpression, CallExpression].includes(node.kind)) return false;
    const outer = withWrappers(node);
    const { parent } = outer;
    if (nameOf(parent) === outer && parent.kind !== SyntaxKind.ShorthandPropertyAssignment) {
      if (parent.kind !== SyntaxKind.BinaryExpression && parent.kind !== SyntaxKind.CallExpression) return false;
    }
    const isTaken =
      [PropertyAccessExpression, SyntaxKind.ExpressionStatement].includes(parent.kind) ||
      calleeName(parent) === 'withDefaults';
    const { start, end } = spanInFile(node);
    // The translation hands the props around too, and `$$restProps` lacks those that are declared.
    if (isTaken || start >= end || text.slice(start, end) === '$$restProps' || !isPropsValue(file, node)) return false;
    if (parent.kind !== SyntaxKind.VariableDeclaration) return true;
    return nameOf(parent)?.kind === Identifier
      ? node.kind !== CallExpression
      : node.kind !== CallExpression && parent.getText().includes('...');
  });
}

/** `v-model:title` and `.sync` listen to an event that is named after the prop. */
function updateEvents(state: ProjectState, path: string, name: string): Problem[] {
  const text = frameworkOf(path) === 'vue' ? (state.originals.get(path) ?? '') : '';
  const word = `(?:${escapeRegExp(name)}|${escapeRegExp(kebabCase(name))})`;
  return Array.from(
    text.matchAll(new RegExp(`(?:update|v-model):${word}(?![\\w-])|:${word}\\.sync`, 'g')),
    ({ index }) => ({
      file: path,
      line: lineFinder(text)(index),
      message: `the event "update:${name}" goes by the name of the prop`,
    }),
  );
}
