// What the selected code does that ties it to the function around it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Binding } from '../../names/scopes.ts';
import { addTo } from '../../../model/collections.ts';
import { fixedFormatOf } from '../../../model/extensions.ts';
import { hasModifier } from '../../lower/syntax.ts';
import { type FreeName, freeNames, isWithin, type Reference, referencesIn } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import { isWrittenAsCode } from '../written.ts';
import { completes, containerOf, isAwait, isJump, receiverScopeOf, targetOf } from './control.ts';
import type { Selection } from './range.ts';

export interface Region extends Selection {
  container: ts.Node;
  /** The statement of the file, the namespace or the component's script that has the code, or is its start. */
  top: ts.Node;
  /** Its nodes, without those of the functions in it. */
  own: ts.Node[];
  free: FreeName[];
  /** Of the whole file, by the first declaration and the name of what they mean. */
  usesOf: (binding: Binding, name: string) => Reference[];
  /** The `return`, `break` and `continue` statements that leave it. */
  jumps: ts.Node[];
  completes: boolean;
  isAsync: boolean;
  isGenerator: boolean;
  /** `this`, or a member of `super`. */
  usesThis: boolean;
  usesSuper: boolean;
  /** `arguments` or `new.target`, which only an arrow shares. */
  usesCall: boolean;
  usesPrivateNames: boolean;
}

export function regionOf(selection: Selection): Region {
  const { nodes, first, file } = selection;
  const [container, receiver] = [containerOf(first), receiverScopeOf(first)];
  const all = nodes.flatMap((it) => descendantsOf(it)).sort((a, b) => a.pos - b.pos);
  const own = all.filter((it) => containerOf(it) === container);
  const sharing = all.filter((it) => receiverScopeOf(it) === receiver);
  const has = (kind: SyntaxKind): boolean => sharing.some((it) => it.kind === kind);
  const isGenerator = own.some((it) => it.kind === SyntaxKind.YieldExpression);
  const uses = new Map<ts.Node | undefined, Reference[]>();
  for (const reference of referencesIn([file.source])) addTo(uses, reference.binding?.declarations[0], reference);
  return {
    ...selection,
    container,
    top: topOf(first),
    own,
    free: freeNames(nodes),
    usesOf: ({ declarations }, name) => uses.get(declarations[0])?.filter((it) => it.node.text === name) ?? [],
    jumps: own.filter((it) => isJump(it) && !isWithin(targetOf(it) ?? container, nodes)),
    completes: completes(nodes),
    isAsync: own.some(isAwait) || (isGenerator && hasModifier(container, SyntaxKind.AsyncKeyword)),
    isGenerator,
    usesThis: has(SyntaxKind.ThisKeyword) || has(SyntaxKind.SuperKeyword) || has(SyntaxKind.ThisType),
    usesSuper: has(SyntaxKind.SuperKeyword),
    usesCall: sharing.some(isOfTheCall),
    usesPrivateNames: all.some((it) => it.kind === SyntaxKind.PrivateIdentifier),
  };
}

/** The compiler takes some files for modules that run as CommonJS, so only their own syntax or extension is proof of strict mode. */
export function isEsModule({ statements, fileName }: ts.SourceFile): boolean {
  const { ImportDeclaration, ExportDeclaration, ExportAssignment, ExportKeyword } = SyntaxKind;
  return (
    fixedFormatOf(fileName) === 'module' ||
    statements.some(
      (it) =>
        [ImportDeclaration, ExportDeclaration, ExportAssignment].includes(it.kind) || hasModifier(it, ExportKeyword),
    )
  );
}

export function isOfTheCall(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.MetaProperty) return (node as ts.MetaProperty).name.text === 'target';
  const isArguments = node.kind === SyntaxKind.Identifier && (node as ts.Identifier).text === 'arguments';
  return isArguments && (node.parent as Partial<ts.PropertyAccessExpression>).name !== node;
}

function topOf(node: ts.Node): ts.Node {
  const path = [node, ...ancestorsOf(node)];
  const isTop = ({ parent }: ts.Node): boolean =>
    parent.kind === SyntaxKind.SourceFile || parent.kind === SyntaxKind.ModuleBlock || !isWrittenAsCode(parent);
  return path.find(isTop) ?? node;
}
