// Ways in which a component may use a name that its translation does not show.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { frameworkOf, isComponent } from '../../../model/extensions.ts';
import { escapeRegExp, kebabCase } from '../../../model/plain-text.ts';
import { translationOf } from '../../components/translation.ts';
import { literalText, nameText } from '../../lower/syntax.ts';
import { memberName } from '../../symbols/syntax.ts';
import type { Family, ImportGraph } from '../family.ts';
import { holdersAmong } from '../holders.ts';
import { ownerOf, roleOf, statementDeclaring } from '../roles.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf, problemOf, type Site, Sites } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { componentOfTag, isInstanceKey } from './meanings.ts';
import {
  calleeName,
  elementAround,
  elementOfAttribute,
  inherits,
  isInstance,
  isInTemplate,
  isSpread,
  isTemplateRef,
  isVue,
  optionHolding,
  optionsOf,
  receiverOf,
} from './syntax.ts';

const RUNE = /^(?:state|derived|effect|props|bindable|inspect|host)$/;
/** Where each kind of template has code, roughly. */
const CODE: Record<string, RegExp> = {
  vue: /<!--[^]*?-->|(\{\{[^]*?\}\}|\bv-bind\([^;}]*\))/g,
  svelte: /<!--[^]*?-->|<style\b[^]*?<\/style>|(\{[^{}]*\})/g,
};

export function doubtsInComponents(family: Family, imports: ImportGraph): Problem[] {
  const { state } = family.bindings.sites;
  if (state.translations.size === 0) return [];
  const files = [...new Set(family.sites.map(({ file }) => file))].filter(({ path }) => isComponent(path));
  return [
    ...files.flatMap((file) => [
      ...untranslated(family, file),
      ...inTwoScripts(family, file),
      ...byRefs(family, file),
      ...inOptions(family, file),
    ]),
    ...otherAutomaticNames(family, imports),
    ...(family.isMember
      ? [
          ...overriddenOptions(family),
          ...undeclaredAttributes(family),
          ...spreads(family, imports),
          ...keysInAttributes(family, imports),
          ...unwrappedValues(family),
        ]
      : []),
  ];
}

/** Svelte takes `$state` for a store once there is a variable `state`. */
export function doubtsAboutNewName({ sites }: Family, to: string): Problem[] {
  if (!RUNE.test(to)) return [];
  const declared = sites.filter(
    (site) =>
      frameworkOf(site.file.path) === 'svelte' && roleOf(site) === 'lexical' && nameOf(holderOf(site)) === site.node,
  );
  return declared
    .filter(({ file }) => new RegExp(`(?<!\\$)\\$${to}[(.<]`).test(file.source.text))
    .map((site) => problemOf(site, `$${to} would be read as this variable's store`));
}

/** A word in a template's code that no name of the translation stands for. */
function untranslated({ name }: Family, { path, source }: LiveFile): Problem[] {
  const translation = translationOf(source);
  const code = CODE[frameworkOf(path) ?? ''];
  if (!translation || !code) return [];
  const word = new RegExp(`(?<![\\w$#:@/'"-]|\\w\\.)(typeof \\$)?${escapeRegExp(name)}(?![\\w$'"-])`, 'g');
  const inCode = [...translation.original.matchAll(code)].flatMap(({ 1: text = '', index }) =>
    Array.from(text.matchAll(word), (it) => index + it.index + (it[1]?.length ?? 0)),
  );
  const missed = inCode.filter((start) => translation.codeSpans({ start, end: start + name.length }).length === 0);
  // A store in a type keeps its `$`.
  const inTypes = [...translation.original.matchAll(word)].filter((it) => it[1] && source.text.includes(it[0]));
  return [...missed, ...inTypes.map(({ index }) => index)].map((offset) => ({
    file: path,
    line: translation.lineAt(offset),
    message: `"${name}" is written here in a way that is not followed`,
  }));
}

/** The translation has all of a file's scripts in one scope. */
function inTwoScripts({ bindings, name, has }: Family, { path }: LiveFile): Problem[] {
  const isImported = (site: Site): boolean =>
    roleOf(site) === 'lexical' && ancestorsOf(site.node).at(-2)?.kind === SyntaxKind.ImportDeclaration;
  const declared = bindings.sites
    .inFile(path)
    .filter((site) => site.name === name && (isImported(site) || statementDeclaring(site)));
  const others = declared.some(({ key }) => has(key)) ? declared.filter(({ key }) => !has(key)) : [];
  return others.map((site) => problemOf(site, `another script of this file declares "${name}" too`));
}

function byRefs({ sites, strangers }: Family, file: LiveFile): Problem[] {
  if (!sites.some((site) => site.file === file && isTemplateRef(site))) return [];
  return strangers
    .filter((site) => site.file === file && receiverOf(site)?.getText().endsWith('$refs'))
    .map((site) => problemOf(site, `$refs has "${site.name}" by the name of the template's ref`));
}

/** Vue reads its options by name, and lets strings and computed keys name the members of an instance. */
function inOptions(family: Family, file: LiveFile): Problem[] {
  const { name, bindings } = family;
  const options = optionsOf(file);
  const keys = family.sites.filter(
    (site) => options && site.file === file && (roleOf(site) === 'key' || optionHolding(site)),
  );
  const own = keys
    .filter((site) => ownerOf(site) === options)
    .map((site) => problemOf(site, `Vue reads the option "${name}" by its name`));
  if (!keys.some((site) => isInstanceKey(site) || optionHolding(site) === 'props')) return own;
  const isDeclared =
    bindings.components.options(file, name).length + bindings.components.prop(file.path, name).keys.length > 0;
  const outside = keys.filter((site) => optionHolding(site) === 'inject' || !isDeclared);
  const isWatching = (node: ts.Node): boolean =>
    calleeName(node) === '$watch' || (node.parent === options && nameText(nameOf(node)) === 'watch');
  const renamed = new Set(family.sites.map(({ node }) => node));
  const unfollowed = descendantsOf(file.source).flatMap((node) => {
    if (literalText(node)?.split('.')[0] === name && !renamed.has(node) && ancestorsOf(node).some(isWatching))
      return [problemAt(file, node, `a watcher names "${name}" in a string`)];
    const isKeyed = node.kind === SyntaxKind.ElementAccessExpression && memberName(node) === undefined;
    return isKeyed && isInstance(file, (node as ts.ElementAccessExpression).expression)
      ? [problemAt(file, node, `a computed key of this may be "${name}"`)]
      : [];
  });
  return [
    ...own,
    ...outside.map((site) => problemOf(site, `"${name}" is declared outside this component`)),
    ...unfollowed,
  ];
}

function overriddenOptions({ sites, strangers }: Family): Problem[] {
  const isOption = (site: Site): boolean =>
    roleOf(site) === 'key' &&
    ownerOf(site).parent.kind === SyntaxKind.PropertyAssignment &&
    /^(?:methods|computed|watch)$/.test(nameText(nameOf(ownerOf(site).parent)) ?? '');
  const own = sites.filter(isOption);
  return strangers
    .filter((site) => own.length > 0 && isOption(site) && [site, ...own].some(({ file }) => inherits(file)))
    .map((site) => problemOf(site, `through a mixin, this "${site.name}" may be the same member`));
}

/** A snippet inside a tag is one, whatever the component is. */
function undeclaredAttributes({ sites, bindings, name }: Family): Problem[] {
  return sites
    .filter(
      (site) =>
        frameworkOf(site.file.path) === 'svelte' &&
        elementOfAttribute(site) &&
        bindings.meaningOf(site).every((key) => key === site.key),
    )
    .map((site) => problemOf(site, `"${name}" is given to a component that is not known to declare it`));
}

/** A spread makes each member an attribute. */
function spreads(family: Family, imports: ImportGraph): Problem[] {
  const { sites, components } = family.bindings;
  const paths = imports.dependentsOf([...new Set(family.sites.map(({ file }) => file.path))]).filter(isComponent);
  return paths.flatMap((path) => {
    const file = sites.state.file(path);
    const given = descendantsOf(file.source).filter((node) => isSpread(node) && elementAround(node.parent));
    return holdersAmong(
      family,
      file,
      given.map((node) => (node as ts.SpreadAssignment).expression),
    ).flatMap((node) => {
      const element = elementAround(node.parent.parent);
      const child = element && componentOfTag(sites.state, file, element.tag);
      const isFollowed = child !== undefined && components.prop(child, family.name).keys.some(family.has);
      return isFollowed ? [] : [problemAt(file, node, `this spread gives "${family.name}" as an attribute`)];
    });
  });
}

/** An object that is written in an attribute is not given its prop's type. */
function keysInAttributes({ sites, strangers, bindings, name }: Family, imports: ImportGraph): Problem[] {
  const declaring = sites.filter((site) => roleOf(site) === 'member').map(({ file }) => file.path);
  const typed = new Set(imports.dependentsOf(declaring));
  return strangers.flatMap((site) => {
    if (!isComponent(site.file.path) || roleOf(site) !== 'key' || elementOfAttribute(site)) return [];
    const [element] = ancestorsOf(site.node)
      .slice(0, -1)
      .flatMap((node) => elementAround(node) ?? []);
    const child = element && componentOfTag(bindings.sites.state, site.file, element.tag);
    return child !== undefined && typed.has(child)
      ? [problemOf(site, `this "${name}" is given to ${child}, whose props may declare it`)]
      : [];
  });
}

/** A Vue template unwraps refs, so its `.value` is not the ref's own. */
function unwrappedValues({ strangers, name }: Family): Problem[] {
  return strangers
    .filter(
      (site) =>
        name === 'value' && isVue(site.file) && roleOf(site) === 'access' && isInTemplate(site.file, site.node.pos),
    )
    .map((site) => problemOf(site, '"value" may be used on what a ref holds'));
}

/** An export may be imported by itself with a prefix, or as a directive. */
function otherAutomaticNames({ exporters, name, bindings, sites }: Family, imports: ImportGraph): Problem[] {
  const { state } = bindings.sites;
  if (state.autoImports.isEmpty) return [];
  const tags = exporters.flatMap((exporter) =>
    imports.importersOf(exporter).flatMap((path) => {
      const names = state.autoImports.namesOf(path, exporter, name).filter((it) => it !== name);
      return names.length > 0 ? new Sites(state, names).inFile(path) : [];
    }),
  );
  const directive =
    exporters.length > 0 && /^v[A-Z]/.test(name)
      ? new RegExp(`\\s${escapeRegExp(kebabCase(name))}(?![\\w-])`)
      : undefined;
  const directives = [...state.translations].flatMap(([file, translation]) => {
    const offset =
      directive && !sites.some((site) => site.file.path === file) ? translation.original.search(directive) : -1;
    return offset < 0
      ? []
      : [{ file, line: translation.lineAt(offset + 1), message: `this directive may be "${name}"` }];
  });
  return [...tags.map((site) => problemOf(site, `"${site.name}" takes its name from "${name}"`)), ...directives];
}
