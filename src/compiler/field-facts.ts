// What the index keeps about a file's fields, and about the properties that it reads.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { FileFacts } from '../model/facts.ts';
import type { FieldFact, FieldTrait, PropertyUses } from '../model/fields.ts';
import { hasModifier, literalText, nameText } from './lower/syntax.ts';
import { effectIn } from './names/effects.ts';
import { usageOf } from './names/usage.ts';
import { type FieldEntry, fieldEntries, isBodiless } from './symbols/fields.ts';
import { isAssignment, lineAt, memberName, startOf, withWrappers } from './symbols/syntax.ts';
import type { SymbolTable } from './symbols/table.ts';

/** Generic types whose arguments the flow facts keep. */
const FOLLOWED = /^(?:Promise|Readonly|Partial|Required|NonNullable|(?:Readonly)?(?:Array|Set|Map)|Record)$/;

export function fieldFacts(
  source: ts.SourceFile,
  table: SymbolTable,
  path: string,
): Pick<FileFacts, 'fields' | 'properties'> {
  const fields = fieldEntries(table, path).map((field) => factOf(field, source));
  return { ...(fields.length > 0 && { fields }), properties: propertyUses(source, table.mentioning) };
}

function factOf(field: FieldEntry, source: ts.SourceFile): FieldFact {
  const { ownName, parent, node, under, suffix } = field;
  const lines = [lineAt(source, startOf(node)), lineAt(source, node.end)] as const;
  const traits = traitsOf(field, source);
  if (traits.length === 0 && (under ?? suffix) === undefined) return [ownName, parent, ...lines];
  return [ownName, parent, ...lines, { ...(traits.length > 0 && { traits }), under, suffix }];
}

function traitsOf({ node, ownName, under }: FieldEntry, source: ts.SourceFile): FieldTrait[] {
  const value = isAssignment(node) ? node.right : (node as ts.PropertyDeclaration).initializer;
  const holder = node.parent.parent;
  const isInLiteral = node.parent.kind === SyntaxKind.TypeLiteral && under === undefined;
  const traits: Record<FieldTrait, boolean> = {
    private: ownName.startsWith('#') || hasModifier(node, SyntaxKind.PrivateKeyword),
    static: hasModifier(node, SyntaxKind.StaticKeyword),
    decorated: hasModifier(node, SyntaxKind.Decorator),
    ambient: (node.flags & NodeFlags.Ambient) !== 0,
    acts: value !== undefined && effectIn(value, source) !== undefined,
    part: isInLiteral && holder.kind !== SyntaxKind.TypeAliasDeclaration,
    method: isBodiless(node),
    sibling: node.kind === SyntaxKind.EnumMember && isUsedBySibling(node.parent as ts.EnumDeclaration, ownName),
  };
  return (Object.keys(traits) as FieldTrait[]).filter((trait) => traits[trait]);
}

const usedInEnums = new WeakMap<ts.Node, Set<string | undefined>>();

function isUsedBySibling(declaration: ts.EnumDeclaration, name: string): boolean {
  let used = usedInEnums.get(declaration);
  if (!used) {
    const nodes: ts.Node[] = declaration.members.flatMap(({ initializer }) => initializer ?? []);
    for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
    used = new Set(nodes.filter(({ kind }) => kind === SyntaxKind.Identifier).map(nameText));
    usedInEnums.set(declaration, used);
  }
  return used.has(name);
}

function propertyUses(source: ts.SourceFile, nodes: ts.Node[]): PropertyUses {
  const [own, read, keys] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const handed = new Map<string, number>();
  const add = (names: Set<string>, name: string | undefined): unknown => name === undefined || names.add(name);
  for (const node of nodes) {
    switch (node.kind) {
      case SyntaxKind.PropertyAccessExpression:
      case SyntaxKind.ElementAccessExpression: {
        const isOwn = (node as ts.PropertyAccessExpression).expression.kind === SyntaxKind.ThisKeyword;
        if (isRead(node)) add(isOwn ? own : read, memberName(node));
        break;
      }
      case SyntaxKind.BindingElement: {
        const { propertyName, name } = node as ts.BindingElement;
        if (node.parent.kind === SyntaxKind.ObjectBindingPattern) add(read, nameText(propertyName ?? name));
        break;
      }
      case SyntaxKind.ObjectLiteralExpression:
        if (usageOf(node) !== 'write') break;
        for (const it of (node as ts.ObjectLiteralExpression).properties)
          add(read, nameText((it as ts.PropertyAssignment).name));
        break;
      case SyntaxKind.QualifiedName:
        add(keys, (node as ts.QualifiedName).right.text);
        break;
      case SyntaxKind.LiteralType:
        add(keys, literalText((node as ts.LiteralTypeNode).literal));
        break;
      default: {
        const name = isHanded(node) ? typeNameOf(node) : undefined;
        if (name !== undefined && !handed.has(name)) handed.set(name, lineAt(source, startOf(node)));
      }
    }
  }
  return { own: [...own], read: [...read], keys: [...keys], handed: [...handed] };
}

/** `a.b += 1` needs the old value, so only a plain assignment does not read. */
export function isRead(access: ts.Node): boolean {
  const outer = withWrappers(access);
  const { parent } = outer;
  if (isAssignment(parent)) return parent.left !== outer || parent.operatorToken.kind !== SyntaxKind.EqualsToken;
  const counts = parent.kind === SyntaxKind.PostfixUnaryExpression || parent.kind === SyntaxKind.PrefixUnaryExpression;
  return counts || usageOf(outer) !== 'write';
}

function typeNameOf(type: ts.Node): string | undefined {
  const { typeName, exprName } = type as ts.TypeReferenceNode & { exprName?: ts.EntityName };
  const name = exprName ?? typeName;
  return nameText(name.kind === SyntaxKind.QualifiedName ? name.right : name);
}

/** Whether values of the type may go where no annotation of a variable, a parameter or a member shows it. */
function isHanded(type: ts.Node): boolean {
  const { parent } = type;
  switch (parent.kind) {
    case SyntaxKind.TypeReference:
      return !FOLLOWED.test(typeNameOf(parent) ?? '') || isHanded(parent);
    case SyntaxKind.TypeOperator:
      return (parent as ts.TypeOperatorNode).operator === SyntaxKind.KeyOfKeyword || isHanded(parent);
    case SyntaxKind.UnionType:
    case SyntaxKind.IntersectionType:
    case SyntaxKind.ParenthesizedType:
    case SyntaxKind.ArrayType:
    case SyntaxKind.TypeLiteral:
    case SyntaxKind.PropertySignature:
      return isHanded(parent);
    case SyntaxKind.Parameter:
      return hasModifier(parent, SyntaxKind.Decorator) && parent.parent.kind !== SyntaxKind.Constructor;
    default:
      return !ANNOTATED.has(parent.kind);
  }
}

const ANNOTATED = new Set([
  SyntaxKind.VariableDeclaration,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.FunctionExpression,
  SyntaxKind.ArrowFunction,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.GetAccessor,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeAliasDeclaration,
]);
