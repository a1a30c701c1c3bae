// What the checker knows from the tests around the code, which it does not carry into or out of a function.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { groupBy } from '../../../model/collections.ts';
import { dottedNames } from '../../symbols/syntax.ts';
import { isWithin, useOf } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import { spanInFile } from '../written.ts';
import type { Patch } from './body.ts';
import type { Variable } from './inputs.ts';
import type { Place } from './places.ts';
import type { Region } from './region.ts';
import { isGrowing, isGrowingList, type TypeWriter } from './types.ts';

/** A `!` or a cast at each use of a variable or property that a test before the code has narrowed. */
export function narrowingMarks(region: Region, place: Place, types: TypeWriter): Patch[] {
  const { checker } = types;
  const free = new Map(region.free.flatMap((it) => it.references.map(({ node }) => [node as ts.Node, it] as const)));
  const losesNarrowing = (node: ts.Node): boolean => {
    if (node.kind !== SyntaxKind.Identifier) return node.kind === SyntaxKind.PropertyAccessExpression;
    const { binding, name } = free.get(node) ?? {};
    if (!binding || !name) return false;
    const input = place.inputs.find((it) => it.name === name);
    if (input) return input.isWritten;
    return place.kind !== 'nested' || region.isGenerator || region.usesOf(binding, name).some((it) => it.writes);
  };
  const nodes = region.nodes
    .flatMap((it) => descendantsOf(it))
    .filter((it) => losesNarrowing(it) && dottedNames(it) && it.parent.kind !== SyntaxKind.TypeQuery)
    .sort((a, b) => a.end - b.end);
  return [...groupBy(nodes, (it) => dottedNames(it)?.join('.')).values()].flatMap((uses) => {
    const first = uses[0] as ts.Node;
    const isShorthand = (it: ts.Node): boolean => it.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
    const symbol = isShorthand(first)
      ? checker.getShorthandAssignmentValueSymbol(first.parent)
      : checker.getSymbolAtLocation(first);
    if (!symbol || useOf(first) === 'write') return [];
    const declared = checker.getTypeOfSymbol(symbol);
    const actual = checker.getTypeAtLocation(uses);
    const mayNarrow = declared.isUnionType() || declared.isIntrinsicType() || declared.isClassOrInterface();
    if (!mayNarrow || actual[0]?.id === declared.id || isPartOfChain(first)) return [];
    const isPresence = actual[0]?.id === checker.getNonNullableType(declared).id;
    return uses.flatMap((node, index): Patch[] => {
      const type = actual[index];
      if (!type || type.id === declared.id || useOf(node) === 'write') return [];
      if (node.parent.kind === SyntaxKind.NonNullExpression) return [];
      const { start, end } = spanInFile(node);
      const key = isShorthand(node) ? `${(node as ts.Identifier).text}: ` : '';
      const isOperand = !STANDS_ALONE.has(node.parent.kind) || (node.parent as ts.CallExpression).expression === node;
      const [open, close] = isPresence
        ? ['', '!']
        : isOperand
          ? ['(', ` as ${types.of(type)})`]
          : ['', ` as ${types.of(type)}`];
      return [
        { start, end: start, text: key + open },
        { start: end, end, text: close },
      ];
    });
  });
}

/** An annotation for each variable whose type grew from code that the new function now parts. */
export function growthMarks(region: Region, place: Place, outputs: Variable[], types: TypeWriter): Patch[] {
  const shared = region.free.flatMap(({ name, binding }) => {
    const declaration = binding?.declarations[0];
    const isParted = declaration && (isGrowingList(declaration) || (place.kind === 'nested' && isGrowing(declaration)));
    return isParted ? { name, declaration, uses: region.usesOf(binding, name) } : [];
  });
  return [...shared, ...outputs.filter((it) => isGrowingList(it.declaration))].map((it) => {
    const { end } = spanInFile((it.declaration as ts.VariableDeclaration).name);
    return { start: end, end, text: `: ${types.ofVariable(it)}` };
  });
}

const STANDS_ALONE = new Set([
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.CallExpression,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.VariableDeclaration,
]);

/** The type of `a?.b` differs from that of `b` without any test. */
function isPartOfChain(node: ts.Node): boolean {
  return descendantsOf(node).some((it) => it.kind === SyntaxKind.QuestionDotToken);
}

/** `asserts name is Type`, for code that throws unless a parameter is what later code takes it to be. */
export function assertionOf(region: Region, place: Place, types: TypeWriter): string | undefined {
  const { nodes, first, last, isAsync, isGenerator } = region;
  if (isAsync || isGenerator || region.jumps.length > 0) return undefined;
  for (const { name, uses, isWritten } of place.inputs) {
    const inside = uses.find(({ node }) => isWithin(node, nodes));
    const next = uses.find(({ node }) => node.end > last.end);
    if (isWritten || !inside || !next || next.writes || !isWithin(next.node, [first.parent])) continue;
    const [before, after] = types.checker.getTypeAtLocation([inside.node, next.node]);
    if (after && before?.id !== after.id) return `asserts ${name} is ${types.of(after)}`;
  }
  return undefined;
}
