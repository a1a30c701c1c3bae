// Code that may use a name, though the checker does not say so.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isErrorType } from 'typescript/sync';
import type { Problem } from '../../model/edits.ts';
import { unwrap } from '../lower/syntax.ts';
import { memberName } from '../symbols/syntax.ts';
import { doubtsInComponents } from './components/doubts.ts';
import { componentOwning, nearInstance } from './components/reach.ts';
import { isInTemplate, isVue } from './components/syntax.ts';
import { isConfined } from './confinement.ts';
import type { Family, ImportGraph } from './family.ts';
import type { FieldReach } from './fields/doubts.ts';
import { callTaking, handedOver, holdersAmong, keyedUses } from './holders.ts';
import { doubtsAboutMembers } from './member-doubts.ts';
import { moduleObjectsOf } from './module-objects.ts';
import { declaresValue, isAmbient, isCommonJsExport, isExport, ownerOf, roleOf, statementDeclaring } from './roles.ts';
import { ancestorsOf, holderOf, problemOf, type Site } from './sites.ts';
import type { LiveFile } from './state.ts';
import { spansOfName } from './written.ts';

export interface Unproved {
  doubts: Problem[];
  /** The files whose errors can change with the name. */
  affected: string[];
}

const MOCKS =
  /\b(?:mock|doMock|unstable_mockModule|(?:import|require)(?:Actual|Mock)|proxyquire|rewire|esmock)\b[^(\n]*\(\s*(?:import\()?['"`]([^'"`]+)/g;
const LOADS_BY_PATH = /(?<![\w$.])(?:require|import)\s*\(\s*(?:[^\s'"`)]|`[^`]*\$\{|['"][^'"]*['"]\s*\+)/;

/** `reach` is given for a field. */
export function unprovedUses(family: Family, imports: ImportGraph, reach?: FieldReach): Unproved {
  const { state } = family.bindings.sites;
  const own = [...new Set(family.sites.map((site) => site.file.path))];
  const foreign = [...ownedElsewhere(family), ...listedInConfigs(family), ...doubtsInComponents(family, imports)];
  const exported = doubtsAboutExports(family, imports);
  if (!family.isMember && !family.isScoped) {
    return { doubts: [...foreign, ...exported.doubts], affected: [...own, ...exported.affected] };
  }
  const affected = imports.dependentsOf(own);
  const untyped = untypedUses(family, inReach(family, family.strangers, imports).filter(reach?.mayReach ?? Boolean));
  const isEnumerable = reach !== undefined || family.sites.some((site) => roleOf(site) === 'key');
  const doubts = [
    ...foreign,
    ...exported.doubts,
    ...(untyped.length > 0 && isOutOfReach(family, imports) ? [] : untyped),
    ...(reach?.doubts ?? []),
    ...stringsBesideHolders(family),
    ...(family.name.startsWith('#') ? [] : affected).flatMap((path) =>
      keyedUses(family, state.file(path), isEnumerable),
    ),
    ...(family.isMember && !componentOwning(family) ? doubtsAboutMembers(family) : []),
  ];
  return { doubts, affected };
}

/** Those of the sites whose object may have the family as a member. */
export function inReach(family: Family, sites: Site[], imports: ImportGraph): Site[] {
  const component = componentOwning(family);
  return component === undefined ? sites : nearInstance(component, sites, imports);
}

function listedInConfigs({ bindings, sites, name }: Family): Problem[] {
  const { autoImports } = bindings.sites.state;
  return sites
    .filter((site) => isExport(site) && autoImports.isListed(site.file.path, name))
    .map((site) => problemOf(site, `a config lists "${name}" among the automatic imports`));
}

/** A module that is loaded by a computed path gives its exports away with no import to show for it. */
function isOutOfReach(family: Family, imports: ImportGraph): boolean {
  const { texts } = family.bindings.sites.state;
  return isConfined(family, imports) && ![...texts.values()].some((text) => LOADS_BY_PATH.test(text));
}

/** Declarations that restate, or only describe, something outside the project. */
export function ownedElsewhere({ foreign, sites, name }: Family): Problem[] {
  const values = sites.filter((site) => declaresValue(site) || isCommonJsExport(site));
  const isAugmenting = ({ kind, name: own }: ts.Node & { name?: ts.Node }): boolean =>
    kind === SyntaxKind.ModuleDeclaration && /^(?:global$|['"][^.])/.test(own?.getText() ?? '');
  const described = [
    ...(values.every(isAmbient) ? values : []),
    ...sites.filter(
      (site) => statementDeclaring(site) && !declaresValue(site) && ancestorsOf(site.node).some(isAugmenting),
    ),
  ];
  return [
    ...foreign.map((site) => problemOf(site, `"${name}" is also declared outside the project`)),
    ...described.map((site) => problemOf(site, `this only describes a "${name}" that is defined somewhere else`)),
  ];
}

/** Property uses that the checker cannot tie to any declaration. */
export function untypedUses({ bindings }: Family, sites: Site[]): Problem[] {
  return sites
    .filter((site) => !site.inComment && isPropertyUse(site) && bindings.meaningOf(site).length === 0)
    .filter((site) => !isOfLibrary(site) && !isCommonJsExport(site) && spansOfName(site.node).length > 0)
    .map((site) => problemOf(site, `"${site.name}" is used on a value whose type does not declare it`));
}

function isPropertyUse(site: Site): boolean {
  const { operatorToken, kind } = site.node.parent as ts.BinaryExpression;
  const isTested = kind === SyntaxKind.BinaryExpression && operatorToken.kind === SyntaxKind.InKeyword;
  const role = roleOf(site);
  return role === 'access' || role === 'pattern' || (role === 'string' && isTested);
}

/** A member of something that is imported from, or declared with a type of, a package that is not installed. */
function isOfLibrary(site: Site): boolean {
  const receiver = roleOf(site) === 'access' && unwrap((holderOf(site) as ts.PropertyAccessExpression).expression);
  const { checker } = site.file.project;
  // There, a library's ref stands for what it holds.
  if (isVue(site.file) && isInTemplate(site.file, site.node.end)) return false;
  if (!receiver || !isErrorType(checker.getTypeAtLocation(receiver))) return false;
  const [declaration] = checker.getSymbolAtLocation(receiver)?.declarations ?? [];
  const node = declaration?.resolve();
  if (!node) return false;
  const { ImportClause, ImportSpecifier, NamespaceImport } = SyntaxKind;
  return (
    [ImportClause, ImportSpecifier, NamespaceImport].includes(node.kind) ||
    (node as ts.VariableDeclaration).type !== undefined
  );
}

/** `invoke(service, 'save')`, `service.hasOwnProperty('save')` */
function stringsBesideHolders(family: Family): Problem[] {
  return family.strangers.flatMap((site) => {
    const call = roleOf(site) === 'string' ? callTaking(site.node) : undefined;
    if (!call) return [];
    const callee = unwrap(call.expression) as ts.PropertyAccessExpression;
    const receivers = /^(?:hasOwnProperty|propertyIsEnumerable)$/.test(memberName(callee) ?? '')
      ? [callee.expression]
      : [];
    const isBeside = holdersAmong(family, site.file, [...call.arguments, ...receivers]).length > 0;
    return isBeside ? [problemOf(site, `the string "${site.name}" is passed along with its object`)] : [];
  });
}

function doubtsAboutExports(family: Family, imports: ImportGraph): Unproved {
  if (family.exporters.length === 0) return { doubts: [], affected: [] };
  const { state } = family.bindings.sites;
  const { carriers, wholeUses } = moduleObjectsOf(family, imports);
  const commonJs = family.sites.filter(isCommonJsExport).map((site) => site.file);
  const holders = [...wholeUses.keys()].map(({ path }) => path);
  const isCarrier = ({ path }: LiveFile, specifier = ''): boolean => {
    const target = state.resolve(path, specifier);
    return target.kind === 'file' && carriers.has(target.file);
  };
  const mocks = (file: LiveFile): boolean =>
    [...file.source.text.matchAll(MOCKS)].some(([, it]) => isCarrier(file, it));
  const isKept = [...wholeUses.values()]
    .flat()
    .some(({ parent: { kind } }) => kind !== SyntaxKind.ExportSpecifier && kind !== SyntaxKind.ExportAssignment);
  const mayHold = ({ file }: Site): boolean =>
    (isKept && reached.has(file.path)) ||
    wholeUses.has(file) ||
    commonJs.includes(file) ||
    LOADS_BY_PATH.test(file.source.text) ||
    mocks(file);
  const reached = new Set(isKept ? imports.dependentsOf(holders) : []);
  // A `require()` whose module the checker cannot type leaves its importer's uses untyped.
  const requirers = new Set(commonJs.length > 0 ? [...carriers].flatMap((path) => imports.importersOf(path)) : []);
  const doubts = [
    ...[...new Set([...wholeUses.keys(), ...commonJs])].flatMap((file) => keyedUses(family, file, true)),
    ...[...wholeUses].flatMap(([file, nodes]) => handedOver(family, file, nodes)),
    ...untypedUses(
      family,
      family.strangers.filter((site) => mayHold(site) || requirers.has(site.file.path)),
    ),
    ...family.strangers
      .filter((site) => isMock(site, family, mocks))
      .map((site) => problemOf(site, `a mock of its module has "${site.name}"`)),
    ...family.strangers
      .filter((site) => isLostImport(site, family))
      .map((site) => problemOf(site, `"${site.name}" is imported from a module that was not found`)),
    ...(wholeUses.size > 0 ? stringsBesideHolders(family) : []),
  ];
  return { doubts, affected: [...carriers, ...holders] };
}

function isMock(site: Site, { exporters }: Family, mocks: (file: LiveFile) => boolean): boolean {
  const { path } = site.file;
  if (path.includes('__mocks__/')) {
    const stem = (it: string): string => it.replace('__mocks__/', '').replace(/\.\w+$/, '');
    return isExport(site) && exporters.some((it) => stem(it) === stem(path));
  }
  if (roleOf(site) !== 'key' || !mocks(site.file)) return false;
  return ancestorsOf(ownerOf(site)).some(
    (it) => it.kind === SyntaxKind.CallExpression && it.getText().search(MOCKS) >= 0,
  );
}

function isLostImport(site: Site, { bindings }: Family): boolean {
  if (roleOf(site) !== 'specified' || bindings.meaningOf(site).length > 0) return false;
  const statement = ancestorsOf(site.node).at(-2) as ts.ImportDeclaration;
  const specifier = (statement.moduleSpecifier as ts.StringLiteral | undefined)?.text;
  if (specifier === undefined) return false;
  const target = bindings.sites.state.resolve(site.file.path, specifier);
  // An alias that only a bundler knows looks like a package that nothing declares.
  return target.kind === 'missing' || (target.kind === 'package' && !target.declared && /^[@~#$]/.test(specifier));
}
