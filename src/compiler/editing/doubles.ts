// Test doubles name what they stand in for with strings and keys that no type ties to it.
import { posix } from 'node:path';
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../model/edits.ts';
import { withoutExtension } from '../../model/extensions.ts';
import { calleeText, isFunctionLiteral, literalText, nameText, unwrap } from '../lower/syntax.ts';
import { isAssignment, isFunctionNode, withWrappers } from '../symbols/syntax.ts';
import type { Family, ImportGraph } from './family.ts';
import { callTaking } from './holders.ts';
import { moduleObjectsOf } from './module-objects.ts';
import { supertypeMembers } from './relatives.ts';
import { isCommonJsExport, ownerOf, roleOf } from './roles.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf, problemOf, type Site } from './sites.ts';

/** The words that libraries of doubles, and helpers built on them, name their functions with. */
const DOUBLING = /spy|stub|mock|fake|rewire|__[gs]et__|\.fn\b|^td\.|\.expects$/i;

/** Strings and keys with the family's name, where the code around them points to its owner or its module. */
export function usesByDoubles(family: Family, imports: ImportGraph, tests: Set<string>): Problem[] {
  const candidates = family.strangers.filter(
    (site) => isLoose(family, site) && (tests.has(site.file.path) || isDoubling(site)),
  );
  if (candidates.length === 0) return [];
  const files = [...new Set(family.sites.map(({ file }) => file.path))];
  const owners = ownerNames(family);
  const dependents = new Set(family.isMember ? imports.dependentsOf(files) : []);
  const modules = family.isMember
    ? declaringFiles(family)
    : [...moduleObjectsOf(family, imports).carriers, ...declaringFiles(family)];
  const isDouble = (site: Site): boolean => {
    if (roleOf(site) === 'member') return owners.some((owner) => standsInFor(site, owner));
    if (!family.isMember)
      return roleOf(site) === 'string' && isDoubling(site) && namesModule(family, site, modules, pathsLoadedBy(site));
    if (isOfAnotherModule(site)) return false;
    if (isDoubling(site) && dependents.has(site.file.path)) return true;
    return (isDoubling(site) || mayBeMethod(site)) && (namesOwner(site, owners) || isPassedAsOwner(family, site));
  };
  return candidates.flatMap((site) => {
    if (namesModule(family, site, modules, pathsAround(site)))
      return problemOf(site, `a mock of its module has "${site.name}"`);
    return isDouble(site) ? problemOf(site, `a test double may name it as "${site.name}"`) : [];
  });
}

/** Nothing says whose member it is. */
function isLoose({ bindings }: Family, site: Site): boolean {
  const role = roleOf(site);
  if (site.inComment) return false;
  if (role === 'string') return bindings.meaningOf(site).length === 0 && isArgument(site);
  if ((role !== 'key' && role !== 'member') || isCommonJsExport(site)) return false;
  return supertypeMembers(bindings, site).every((key) => key === site.key || key.startsWith('other:'));
}

/** But no title of a test, and nothing that is asserted. */
function isArgument({ node }: Site): boolean {
  const call = callTaking(node);
  if (!call) return node.parent.kind === SyntaxKind.ArrayLiteralExpression;
  const callee = calleeText(call.expression, 9);
  const isTitle = call.arguments[0] === node && call.arguments.some(isFunctionLiteral) && !DOUBLING.test(callee);
  return (
    !isTitle &&
    !/^(?:expect|assert)\b/.test(callee) &&
    !/^(?:mock(?:Return|Resolved|Rejected)|returns?|resolves)/.test(callee.replace(/.*\./, ''))
  );
}

/** It is given to a function that makes doubles, or its value comes from one. */
function isDoubling(site: Site): boolean {
  const isString = roleOf(site) === 'string';
  const { initializer } = holderOf(site) as ts.PropertyAssignment;
  const value = isString || !initializer ? undefined : unwrap(initializer);
  const taking = isString ? callTaking(site.node) : directCallTaking(ownerOf(site));
  const calls = [taking, value?.kind === SyntaxKind.CallExpression ? (value as ts.CallExpression) : undefined];
  return calls.some((call) => call && makesDouble(call, call === taking));
}

function directCallTaking(object: ts.Node): ts.CallExpression | undefined {
  const { parent } = withWrappers(object);
  return parent.kind === SyntaxKind.CallExpression ? (parent as ts.CallExpression) : undefined;
}

/** What `spy.mockReturnValue(…)` is given is data, though what it gives back is a double. */
function makesDouble({ expression }: ts.CallExpression, isTaking: boolean): boolean {
  const callee = calleeText(expression, isTaking ? 2 : 9);
  const isSetter = /\.(?:mock(?:Return|Resolved|Rejected)\w*|returns|resolves|toHave\w+|calledWith\w*)$/.test(callee);
  return DOUBLING.test(callee) && !(isTaking && isSetter);
}

function mayBeMethod(site: Site): boolean {
  if (roleOf(site) === 'string') return true;
  const holder = holderOf(site);
  const value = unwrap((holder as ts.PropertyAssignment).initializer ?? holder);
  return isFunctionNode(value) || [SyntaxKind.Identifier, SyntaxKind.ShorthandPropertyAssignment].includes(value.kind);
}

function declaringFiles({ sites }: Family): string[] {
  const declaring = sites.filter((site) => nameOf(holderOf(site)) === site.node && roleOf(site) !== 'access');
  return declaring.filter((site) => holderOf(site).kind !== SyntaxKind.ImportSpecifier).map(({ file }) => file.path);
}

function ownerNames({ sites }: Family): string[] {
  return sites
    .filter((site) => ['member', 'key'].includes(roleOf(site)))
    .flatMap((site) => nameText(nameOf(ownerOf(site))) ?? nameText(nameOf(withWrappers(ownerOf(site)).parent)) ?? []);
}

/** `class FakeOven`, or any class that is written beside the owner, as in `{ provide: Oven, useClass: Cold }`. */
function standsInFor(site: Site, owner: string): boolean {
  const declaration = ownerOf(site);
  if (declaration.kind === SyntaxKind.ClassExpression) return namesOwner(site, [owner]);
  const name = declaration.kind === SyntaxKind.ClassDeclaration ? nameText(nameOf(declaration)) : undefined;
  return name !== undefined && name !== owner && (name.includes(owner) || isWrittenBeside(site, name, owner));
}

/** In its statement, in the type of the variable that takes it, or beside that variable. */
function namesOwner(site: Site, owners: string[]): boolean {
  const statement = ancestorsOf(site.node).find(
    ({ kind }) => kind >= SyntaxKind.FirstStatement && kind <= SyntaxKind.LastStatement,
  );
  const variable = ancestorsOf(site.node).find(
    (it) => it === statement || it.kind === SyntaxKind.VariableDeclaration || isAssignment(it),
  );
  const name = variable && nameText(nameOf(variable));
  const written = (statement ? descendantsOf(statement) : []).map(nameText);
  return owners.some((owner) => written.includes(owner) || (name !== undefined && isWrittenBeside(site, name, owner)));
}

function isWrittenBeside({ file }: Site, name: string, owner: string): boolean {
  const holders = [SyntaxKind.VariableDeclaration, SyntaxKind.ObjectLiteralExpression, SyntaxKind.AsExpression];
  return descendantsOf(file.source).some((node) => {
    const holder =
      nameText(node) === name &&
      ancestorsOf(node)
        .slice(0, 2)
        .find(({ kind }) => holders.includes(kind));
    return holder && descendantsOf(holder).some((it) => nameText(it) === owner);
  });
}

/** `bake({ heat() {} } as any)` */
function isPassedAsOwner(family: Family, site: Site): boolean {
  const value = roleOf(site) === 'string' ? callTaking(site.node) : ownerOf(site);
  const { checker } = site.file.project;
  const expected = value && checker.getContextualType(withWrappers(value) as ts.Expression);
  return family.bindings.propertyOf(checker, expected, family.name).some(family.has);
}

/** The first arguments of the calls around it, and the keys that it is under. */
function pathsAround({ node }: Site): string[] {
  return ancestorsOf(node).flatMap((around) => {
    if (around.kind === SyntaxKind.PropertyAssignment) return literalText(nameOf(around)) ?? [];
    if (around.kind !== SyntaxKind.CallExpression) return [];
    const {
      expression,
      arguments: [first],
    } = around as ts.CallExpression;
    return /^(?:describe|context|suite|it|test)\b/.test(calleeText(expression)) ? [] : (literalText(first) ?? []);
  });
}

function pathsLoadedBy({ file }: Site): string[] {
  const calls = descendantsOf(file.source).filter(({ kind }) => kind === SyntaxKind.CallExpression);
  const imported = file.source.imports.map(literalText);
  return [...imported, ...calls.map((call) => literalText((call as ts.CallExpression).arguments[0]))].flatMap(
    (it) => it ?? [],
  );
}

/** Some loaders read a path from the module under test, and not from the test, so its last name is enough. */
function namesModule({ bindings }: Family, site: Site, modules: string[], paths: string[]): boolean {
  const lastName = (path: string): string => posix.basename(withoutExtension(path).replace(/\/index$/, ''));
  return paths.some((path) => {
    const target = bindings.sites.state.resolve(site.file.path, path);
    if (target.kind === 'file') return modules.includes(target.file);
    return path.startsWith('.') && modules.some((it) => lastName(it) === lastName(path));
  });
}

/** It is part of the mock of a package. */
function isOfAnotherModule(site: Site): boolean {
  return ancestorsOf(site.node).some((around) => {
    if (around.kind !== SyntaxKind.CallExpression) return false;
    const {
      expression,
      arguments: [first],
    } = around as ts.CallExpression;
    return (
      /\.(?:do)?mock$/i.test(calleeText(expression)) &&
      /^(?:@\w|[a-z])[\w:-]*(?:\/[\w-]+)?$/.test(literalText(first) ?? '')
    );
  });
}
