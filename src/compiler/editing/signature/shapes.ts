// A method may implement another by shape alone. Parameters of one type could then swap with no error to show for it.
import { isReturnStatement, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { calleeText } from '../../lower/syntax.ts';
import { isAssignment, isFunctionNode, memberName, oneLine, shorten } from '../../symbols/syntax.ts';
import type { Family, ImportGraph } from '../family.ts';
import { holdersAmong } from '../holders.ts';
import { roleOf } from '../roles.ts';
import { stepsOf } from '../scope/evaluation.ts';
import { descendantsOf, type Site } from '../sites.ts';
import { problemAt } from '../state.ts';
import { partsOf } from './values.ts';

function dependentsOf({ sites }: Family, imports: ImportGraph): string[] {
  return imports.dependentsOf([...new Set(sites.map(({ file }) => file.path))]);
}

/** The other members of that name, where an object that has the one is given the type that has the other. */
export function joinedByShape(family: Family, imports: ImportGraph): Site[] {
  const { bindings, name, has } = family;
  if (!family.isMember || !family.strangers.some((it) => ['member', 'key'].includes(roleOf(it)))) return [];
  return dependentsOf(family, imports).flatMap((path) => {
    const { source, project } = bindings.sites.state.file(path);
    const { checker } = project;
    const nodes = descendantsOf(source);
    const [values, groups] = [nodes.flatMap(handedValues), nodes.map(alternatives).filter(({ length }) => length > 1)];
    const asked = [...values, ...groups.flat()];
    const known = new Map<number, string[]>();
    const members = new Map(
      (asked.length > 0 ? checker.getTypeAtLocation(asked) : []).map((type, index) => {
        const own = known.get(type.id) ?? bindings.propertyOf(checker, type, name);
        known.set(type.id, own);
        return [asked[index], own];
      }),
    );
    const membersOf = (node: ts.Node): string[] => members.get(node) ?? [];
    const expectedOf = (node: ts.Node): string[] =>
      bindings.propertyOf(checker, checker.getContextualType(node as ts.Expression), name);
    return [
      ...values.filter((it) => membersOf(it).length > 0).map((it) => [...membersOf(it), ...expectedOf(it)]),
      ...groups.map((group) => group.flatMap(membersOf)),
    ]
      .filter((keys) => keys.some(has))
      .flatMap((keys) => keys.flatMap((key) => (has(key) ? [] : (bindings.sites.withKey(key) ?? []))));
  });
}

/** Values that get one type. If they look alike, the checker keeps only the first one's. */
function alternatives(node: ts.Node): ts.Node[] {
  if (node.kind === SyntaxKind.ArrayLiteralExpression) return [...(node as ts.ArrayLiteralExpression).elements];
  if (!isFunctionNode(node)) return partsOf(node);
  return stepsOf(node.body ?? node).flatMap((it) => (isReturnStatement(it) && it.expression) || []);
}

function handedValues(node: ts.Node): ts.Node[] {
  const parts = node as ts.Node & Partial<Record<'initializer' | 'expression' | 'body', ts.Node>>;
  switch (node.kind) {
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
      return [...((node as ts.NewExpression).arguments ?? [])];
    case SyntaxKind.ArrayLiteralExpression:
      return [...(node as ts.ArrayLiteralExpression).elements];
    case SyntaxKind.ShorthandPropertyAssignment:
      return [(node as ts.ShorthandPropertyAssignment).name];
    case SyntaxKind.ReturnStatement:
    case SyntaxKind.JsxExpression:
    case SyntaxKind.AsExpression:
      return parts.expression ? [parts.expression] : [];
    case SyntaxKind.ArrowFunction:
      return parts.body && parts.body.kind !== SyntaxKind.Block ? [parts.body] : [];
    case SyntaxKind.VariableDeclaration:
    case SyntaxKind.PropertyDeclaration:
    case SyntaxKind.PropertyAssignment:
    case SyntaxKind.Parameter:
      return parts.initializer ? [parts.initializer] : [];
    default:
      return isAssignment(node) ? [node.right] : [];
  }
}

/** `Object.values` needs no key, so a rename does not mind it. It does give the function away. */
export function listedValues(family: Family, imports: ImportGraph): Problem[] {
  if (family.exporters.length === 0 && !family.sites.some((site) => roleOf(site) === 'key')) return [];
  const { state } = family.bindings.sites;
  const paths = dependentsOf(family, imports).filter((path) => state.texts.get(path)?.includes('Object.values'));
  return paths.flatMap((path) => {
    const file = state.file(path);
    const objects = (descendantsOf(file.source) as ts.CallExpression[])
      .filter((it) => it.kind === SyntaxKind.CallExpression && calleeText(it.expression) === 'Object.values')
      .flatMap((it) => it.arguments[0] ?? []);
    const handed = descendantsOf(file.source)
      .flatMap(handedValues)
      .filter((it) => memberName(it) === 'values' && oneLine(it) === 'Object.values');
    return [
      ...holdersAmong(family, file, objects).map((it) =>
        problemAt(file, it, `the values of ${shorten(oneLine(it), 40)} are listed`),
      ),
      ...handed.map((it) => problemAt(file, it, 'this may list the values of an object that has it')),
    ];
  });
}
