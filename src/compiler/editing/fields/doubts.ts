// Ways in which a field's name can matter with no error to show for it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { TypeFlags } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import { isComponent, isJavaScript } from '../../../model/extensions.ts';
import { calleeText } from '../../lower/syntax.ts';
import { isBodiless } from '../../symbols/fields.ts';
import { memberName, oneLine } from '../../symbols/syntax.ts';
import type { Family, ImportGraph } from '../family.ts';
import { holdersAmong } from '../holders.ts';
import { expectedType } from '../relatives.ts';
import { roleOf } from '../roles.ts';
import { descendantsOf, holderOf, problemOf, type Site } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { type Handlers, holds, Journeys } from './journeys.ts';
import { mappedDeclarations, originsIn } from './origins.ts';
import { filesInReach, matchesOf } from './relatives.ts';
import { assertionAround, transfersIn } from './transfers.ts';

export interface FieldReach {
  doubts: Problem[];
  /** Whether an untyped value at the site may be an object with the field. */
  mayReach: (site: Site) => boolean;
}

export function reachOfField(family: Family, imports: ImportGraph, handlers: Handlers): FieldReach {
  const files = filesInReach(family, imports);
  const { exits, unknownCallees, visited, isLost } = new Journeys(family, files, imports, handlers);
  const near = new Set([...visited, ...family.sites.map(({ file }) => file)]);
  const isEnum = isEnumMember(family);
  // No function is stored or parsed.
  const isCode = family.sites.map(holderOf).some(declaresFunction);
  const doubts = [
    ...mappedDeclarations(family),
    ...(isCode ? unknownCallees : exits),
    ...(isCode ? [] : files).flatMap((file) =>
      isEnum ? reverseLookups(family, file) : originsIn(family, file, handlers),
    ),
    ...matchesOf(family, imports)
      .filter(({ keys }) => !keys.every(family.has))
      .map(({ file, value }) =>
        problemAt(file, value, `this stands for a type from elsewhere, which has "${family.name}" too`),
      ),
    ...family.strangers
      .filter((site) => !isEnum && files.includes(site.file) && isInAssertion(family, site))
      .map((site) => problemOf(site, `a test may expect it as "${site.name}"`)),
    ...family.strangers
      .filter((site) => !isEnum && near.has(site.file) && isUntypedKey(site))
      .map((site) => problemOf(site, `this object has no type, and its "${site.name}" may stand for it`)),
  ];
  const holding = new Set([...near].filter((file) => visited.has(file) || narrowsToIt(family, file)));
  return { doubts, mayReach: (site) => isLost || holding.has(site.file) };
}

function declaresFunction(member: ts.Node): boolean {
  const isMethod =
    isBodiless(member) && member.kind !== SyntaxKind.GetAccessor && member.kind !== SyntaxKind.SetAccessor;
  return isMethod || (member as ts.PropertyDeclaration).type?.kind === SyntaxKind.FunctionType;
}

/** Whether an untyped value of the file may be such an object. In JavaScript, any may. */
function narrowsToIt(family: Family, file: LiveFile): boolean {
  if (isJavaScript(file.path) || isComponent(file.path)) return true;
  const hasGuard = descendantsOf(file.source).some(({ kind }) => kind === SyntaxKind.TypePredicate);
  const untyped = transfersIn(file).filter(({ type }) => type.flags & TypeFlags.AnyOrUnknown);
  return hasGuard || untyped.some((it) => it.slots().some((slot) => holds(family, file, slot)));
}

/** Whatever gets a whole enum has all of its members. */
export function wholeUsesOfEnum(family: Family, imports: ImportGraph): Problem[] {
  return (isEnumMember(family) ? filesInReach(family, imports) : []).flatMap((file) =>
    transfersIn(file)
      .filter(({ type }) => holds(family, file, type))
      .map(({ value }) => problemAt(file, value, 'its enum is used as a whole')),
  );
}

/** `Object.values` reads a field without its name, which matters only when the field goes. */
export function listedValues(family: Family, imports: ImportGraph): Problem[] {
  return (isEnumMember(family) ? [] : filesInReach(family, imports)).flatMap((file) => {
    const listed = transfersIn(file)
      .map(({ value }) => value)
      .filter(
        ({ parent }) =>
          parent.kind === SyntaxKind.CallExpression &&
          calleeText((parent as ts.CallExpression).expression) === 'Object.values',
      );
    return holdersAmong(family, file, listed).map((it) =>
      problemAt(file, it, `the values of ${oneLine(it)} are listed`),
    );
  });
}

function isEnumMember({ sites }: Family): boolean {
  return sites.some((site) => holderOf(site).kind === SyntaxKind.EnumMember);
}

/** `Grade[grade]` gives the name of a numeric member. */
function reverseLookups(family: Family, file: LiveFile): Problem[] {
  const objects = descendantsOf(file.source)
    .filter((node) => node.kind === SyntaxKind.ElementAccessExpression)
    .filter((node) => memberName(node) === undefined || /^\d/.test(memberName(node) ?? ''))
    .map((node) => (node as ts.ElementAccessExpression).expression);
  return holdersAmong(family, file, objects).map((node) =>
    problemAt(file, node, `${oneLine(node)}[…] may give or take the name "${family.name}"`),
  );
}

/** A key or a string in an assertion about such an object, or about something of no known type, such as a spy's calls. */
function isInAssertion(family: Family, site: Site): boolean {
  const assertion = ['key', 'string'].includes(roleOf(site)) ? assertionAround(site.node) : undefined;
  if (!assertion || site.node.end <= assertion.subject.end) return false;
  const type = site.file.project.checker.getTypeAtLocation(assertion.subject);
  const isUnknown = (type.flags & TypeFlags.AnyOrUnknown) !== 0 || /Called/.test(oneLine(assertion.call.expression));
  return holds(family, site.file, type) || (isUnknown && roleOf(site) === 'key');
}

/** `const crate: any = { kilos: 1 }`, beside code that uses the field. */
function isUntypedKey(site: Site): boolean {
  if (roleOf(site) !== 'key' || holderOf(site).kind === SyntaxKind.JsxAttribute) return false;
  const { kind } = holderOf(site).parent.parent;
  const isKept =
    kind === SyntaxKind.VariableDeclaration || kind === SyntaxKind.AsExpression || kind === SyntaxKind.ReturnStatement;
  return isKept && ((expectedType(site)?.flags ?? 0) & TypeFlags.AnyOrUnknown) !== 0;
}
