// Ways in which a member's name can matter with no error to show for it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Type, TypeFlags } from 'typescript/sync';
import type { Problem } from '../../model/edits.ts';
import { calleeText, hasModifier, modifiersOf, nameText, unwrap } from '../lower/syntax.ts';
import { dottedNames, oneLine, shorten, withWrappers } from '../symbols/syntax.ts';
import { isInstanceKey } from './components/meanings.ts';
import { elementOfAttribute, optionsOf } from './components/syntax.ts';
import type { Family } from './family.ts';
import { callTaking, handedOver, holdersAmong } from './holders.ts';
import { expectedType, heritageOf, supertypeMembers } from './relatives.ts';
import { isCommonJsExport, ownerOf, roleOf } from './roles.ts';
import { findNames, holderOf, nameOf, problemOf, type Site } from './sites.ts';

export function doubtsAboutMembers(family: Family): Problem[] {
  const members = family.sites.filter((site) => roleOf(site) === 'member');
  const keys = family.sites.filter(
    (site) => roleOf(site) === 'key' && !isCommonJsExport(site) && !isReadByFramework(site, family),
  );
  const inherited = members.flatMap((site) => unknownSupertypes(site, family));
  // A field's objects are followed, and its family has taken in the types that they are used as.
  if (family.isField) return inherited;
  return [
    ...inherited,
    ...keys.flatMap((site) => keyAsData(family, site)),
    ...optionalLookAlikes(family, [...members, ...keys]),
  ];
}

/** Its readers are the template and `this`, or the component that it is an attribute of. */
function isReadByFramework(site: Site, { bindings }: Family): boolean {
  return (
    isInstanceKey(site) ||
    ownerOf(site) === optionsOf(site.file) ||
    (elementOfAttribute(site) !== undefined && bindings.meaningOf(site).some((key) => key !== site.key))
  );
}

/** The decorators of the family's declarations, by name. */
export function decoratorsOf(family: Family): { site: Site; name: string; hasText: boolean }[] {
  return family.sites.flatMap((site) => {
    const holder = holderOf(site);
    const decorators =
      nameOf(holder) === site.node ? modifiersOf(holder).filter((it) => it.kind === SyntaxKind.Decorator) : [];
    return decorators.map((decorator) => {
      const call = (decorator as ts.Decorator).expression as ts.CallExpression;
      const isCall = call.kind === SyntaxKind.CallExpression;
      const name = dottedNames(isCall ? call.expression : call)?.at(-1) ?? '';
      return {
        site,
        name,
        hasText: isCall && /^['"`]|\b(?:name|tableName)\s*:/.test(call.arguments.map(oneLine).join()),
      };
    });
  });
}

/** A base class from a package that is not installed may declare or call any member. */
function unknownSupertypes(site: Site, { bindings }: Family): Problem[] {
  const isPrivate = site.name.startsWith('#') || hasModifier(holderOf(site), SyntaxKind.PrivateKeyword);
  const { project } = site.file;
  const { state } = bindings.sites;
  const owners = new Set(isPrivate ? [] : [ownerOf(site)]);
  for (const owner of owners) {
    for (const written of heritageOf(owner)) {
      const type = project.checker.getTypeAtLocation(written);
      if (type.flags & TypeFlags.Any) {
        return [problemOf(site, `its type builds on ${shorten(oneLine(written), 40)}, whose members are unknown`)];
      }
      const own = (type.getSymbol()?.declarations ?? []).filter(({ path }) => state.pathOf(path) !== undefined);
      for (const handle of own) owners.add(handle.resolve(project) ?? owner);
    }
  }
  return [];
}

/** A key that no type names may be looked up, stored or sent by whoever gets the object. */
function keyAsData(family: Family, site: Site): Problem[] {
  const object = ownerOf(site);
  const declared = supertypeMembers(family.bindings, site).filter((key) => key !== site.key);
  const isKey = (key: string): boolean => {
    const other = family.bindings.sites.withKey(key);
    return other ? roleOf(other) === 'key' : !key.startsWith('outside:');
  };
  if (!declared.every(isKey)) return [];
  const call = callTaking(object);
  if (call) return [problemOf(site, `its object is passed to ${calleeText(call.expression)}, which may read the keys`)];
  const { parent } = withWrappers(object);
  const expected = object.parent.kind === SyntaxKind.SatisfiesExpression ? undefined : expectedType(site);
  if (expected && declared.length === 0 && !isOwnType(site, expected)) {
    return [problemOf(site, `its object is given a type that does not declare "${site.name}"`)];
  }
  const variable = parent.kind === SyntaxKind.VariableDeclaration ? nameText(nameOf(parent)) : undefined;
  if (variable === undefined) {
    const isRead = family.sites.some((it) => roleOf(it) !== 'key');
    return isRead ? [] : [problemOf(site, `its object is given away, and nothing in the project reads "${site.name}"`)];
  }
  const { sites } = family.bindings;
  return sites.filesMentioning(variable).flatMap((path) => {
    const file = sites.state.file(path);
    const named = findNames(file, [variable])
      .map(({ node }) => node)
      .filter((node) => node.kind === SyntaxKind.Identifier);
    const values = named.map((node) =>
      nameOf(node.parent) === node && node.parent.kind === SyntaxKind.PropertyAccessExpression ? node.parent : node,
    );
    return handedOver(family, file, holdersAmong(family, file, values.filter(callTaking)));
  });
}

/** `as const`, and a type that is inferred from the object itself, add nothing to it. */
function isOwnType(site: Site, expected: Type): boolean {
  const { parent } = ownerOf(site);
  if (parent.kind === SyntaxKind.AsExpression && oneLine((parent as ts.AsExpression).type) === 'const') return true;
  const isInferred = (expected.flags & TypeFlags.TypeParameter) !== 0;
  return isInferred || site.file.project.checker.getPropertyOfType(expected, site.name) !== undefined;
}

/** Where a member is optional, an object that fits the type by its shape still fits once the two names differ. */
function optionalLookAlikes(family: Family, declarations: Site[]): Problem[] {
  const others = family.strangers.filter((site) => !site.inComment && ['member', 'key'].includes(roleOf(site)));
  return others.flatMap((other) => {
    const fits = declarations.some(
      (own) => (isOptional(other) && isUsedAs(own, other)) || (isOptional(own) && isUsedAs(other, own)),
    );
    return fits
      ? [problemOf(other, `this "${other.name}" may stand for it by shape, and one of the two is optional`)]
      : [];
  });
}

function isOptional(site: Site): boolean {
  return (holderOf(site) as ts.PropertyDeclaration).postfixToken?.kind === SyntaxKind.QuestionToken;
}

function isUsedAs(value: Site, expected: Site): boolean {
  const { project } = value.file;
  if (project !== expected.file.project) return false;
  // An object that is written for a type which has the key is that type's.
  const own = roleOf(value) === 'key' ? expectedType(value) : undefined;
  if (own && project.checker.getPropertyOfType(project.checker.getNonNullableType(own), value.name)) return false;
  const [source, target] = project.checker.getTypeAtLocation([unwrap(ownerOf(value)), ownerOf(expected)]);
  return source !== undefined && target !== undefined && project.checker.isTypeAssignableTo(source, target);
}
