// Declarations that are different symbols to the checker, and still have to keep one name.
import { isExpressionWithTypeArguments, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Type } from 'typescript/sync';
import { declarationsBeside } from '../../model/extensions.ts';
import { hasModifier, nameText, unwrap } from '../lower/syntax.ts';
import { isAssignment, withWrappers } from '../symbols/syntax.ts';
import type { Bindings } from './bindings.ts';
import { isAmbient, isCommonJsExport, isExport, isRequired, isSignature, ownerOf, roleOf } from './roles.ts';
import { descendantsOf, holderOf, nameOf, type Site, type Sites } from './sites.ts';

/** What a member overrides or implements, or the property that a key fills. */
export function supertypeMembers(bindings: Bindings, site: Site): string[] {
  const role = roleOf(site);
  if (role !== 'key' && role !== 'member') return [];
  const { checker } = site.file.project;
  const owner = ownerOf(site);
  if (role === 'key') return isCommonJsExport(site) ? [] : bindings.propertyOf(checker, expectedType(site), site.name);
  const isStatic = hasModifier(holderOf(site), SyntaxKind.StaticKeyword);
  const supertypes = isStatic ? baseClassOf(owner) : heritageOf(owner);
  const inherited = supertypes.flatMap((it) => bindings.propertyOf(checker, checker.getTypeAtLocation(it), site.name));
  // `{ a(): void }` in an intersection restates the `a` of the other parts.
  const isPart = owner.kind === SyntaxKind.TypeLiteral && owner.parent.kind === SyntaxKind.IntersectionType;
  return isPart ? bindings.propertyOfNode(site, owner.parent) : inherited;
}

/** The type that the place of a key's object asks for. */
export function expectedType(site: Site): Type | undefined {
  const { checker } = site.file.project;
  const object = ownerOf(site);
  const outer = withWrappers(object);
  const own = checker.getContextualType(object as ts.Expression);
  return own ?? (outer === object ? undefined : checker.getContextualType(outer as ts.Expression));
}

export function heritageOf(owner: ts.Node): ts.Node[] {
  if (!isHeir(owner)) return [];
  const clauses = (owner as ts.ClassDeclaration).heritageClauses ?? [];
  return clauses.flatMap(({ types }) => [...types]);
}

/** An interface says nothing about static members. */
function baseClassOf(owner: ts.Node): ts.Node[] {
  const isBase = ({ parent }: ts.Node): boolean => (parent as ts.HeritageClause).token === SyntaxKind.ExtendsKeyword;
  return heritageOf(owner)
    .filter(isBase)
    .filter(isExpressionWithTypeArguments)
    .map((it) => it.expression);
}

function isHeir({ kind }: ts.Node): boolean {
  const { ClassDeclaration, ClassExpression, InterfaceDeclaration } = SyntaxKind;
  return kind === ClassDeclaration || kind === ClassExpression || kind === InterfaceDeclaration;
}

/** In `class C extends B implements I`, a member of B may implement one of I, though C never names it. */
export function membersJoinedByHeirs(bindings: Bindings, name: string, paths: string[]): string[][] {
  const { state } = bindings.sites;
  const mayJoin = (path: string): boolean => /\bimplements\b|\binterface\b[^{]+,/.test(state.texts.get(path) ?? '');
  return paths.filter(mayJoin).flatMap((path) => {
    const { source, project } = state.file(path);
    const lists = descendantsOf(source)
      .map(heritageOf)
      .filter((list) => list.length > 1);
    return lists.map((list) =>
      project.checker.getTypeAtLocation(list).flatMap((type) => bindings.propertyOf(project.checker, type, name)),
    );
  });
}

/** `holder.slot = value` and `const slot: T = value` make the value's member implement the slot's, by shape. */
export function membersJoinedByAssignments(bindings: Bindings, name: string, paths: string[]): string[][] {
  return paths.flatMap((path) => {
    const { source, project } = bindings.sites.state.file(path);
    const pairs = descendantsOf(source).flatMap(assignedPair);
    if (pairs.length === 0) return [];
    const { checker } = project;
    const types = checker.getTypeAtLocation(pairs.flat());
    const known = new Map<number | undefined, string[]>();
    const membersAt = (index: number): string[] => {
      const type = types[index];
      const keys = known.get(type?.id) ?? bindings.propertyOf(checker, type, name);
      known.set(type?.id, keys);
      return keys;
    };
    return pairs.flatMap((_, index) => {
      const slot = types[2 * index]?.id === types[2 * index + 1]?.id ? [] : membersAt(2 * index);
      const value = slot.length > 0 ? membersAt(2 * index + 1) : [];
      return value.length > 0 && value.every((key) => isWrittenOut(bindings.sites.withKey(key)))
        ? [[...slot, ...value]]
        : [];
    });
  });
}

/** A signature may describe data from elsewhere, whose keys no rename can reach. */
function isWrittenOut(site: Site | undefined): boolean {
  return site !== undefined && !isSignature(site) && !isAmbient(site);
}

function assignedPair(node: ts.Node): [slot: ts.Node, value: ts.Node][] {
  if (isAssignment(node)) return [[node.left, node.right]];
  const { kind, type, initializer } = node as ts.VariableDeclaration;
  return kind === SyntaxKind.VariableDeclaration && type && initializer ? [[type, initializer]] : [];
}

/** Imports and exports pass a name on: `import { a }`, `exports.a = a`, `module.exports = { a }`. */
export function passedOn(sites: Sites, site: Site): Site[] {
  const holder = holderOf(site);
  const { path } = site.file;
  const isImport = holder.kind === SyntaxKind.BindingElement && isRequired(holder);
  if (site.half === 'left' && (roleOf(site) === 'specified' || isImport)) return sites.at(path, site.node);
  if (!isCommonJsExport(site)) return [];
  if (site.half === 'left') return sites.at(path, site.node);
  const isKey = roleOf(site) === 'key';
  const value = isKey ? (holder as ts.PropertyAssignment).initializer : (holder.parent as ts.BinaryExpression).right;
  if (isKey && holder.kind !== SyntaxKind.PropertyAssignment) return [];
  const plain = unwrap(value);
  const isNamed = [SyntaxKind.Identifier, SyntaxKind.FunctionExpression, SyntaxKind.ClassExpression].includes(
    plain.kind,
  );
  return isNamed ? sites.at(path, nameOf(plain)) : [];
}

/** The same declaration in the hand-written `.d.ts` beside a JavaScript file. */
export function declaredBeside(sites: Sites, site: Site): Site[] {
  const twin = declarationsBeside(site.file.path);
  const place = twin !== undefined && sites.state.texts.has(twin) ? placeOf(site) : undefined;
  if (twin === undefined || place === undefined) return [];
  return sites.inFile(twin).filter((it) => it.name === site.name && placeOf(it) === place);
}

function placeOf(site: Site): string | undefined {
  if (isExport(site)) return '';
  return roleOf(site) === 'member' ? nameText(nameOf(ownerOf(site))) : undefined;
}
