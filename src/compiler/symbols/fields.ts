// The fields that a file's classes, enums and types declare, from its syntax alone.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isJavaScript } from '../../model/extensions.ts';
import { fieldId, qualifiedField } from '../../model/fields.ts';
import { translationOf } from '../components/translation.ts';
import { hasModifier, modifiersOf, nameText, unwrap } from '../lower/syntax.ts';
import { isAssignment, isFunctionNode, memberName } from './syntax.ts';
import type { SymbolEntry, SymbolTable } from './table.ts';

export interface FieldEntry extends SymbolEntry {
  /** As it is written after a dot. */
  ownName: string;
  under: string | undefined;
  suffix: string | undefined;
  /** The first is `declaration`. There are more where several parts of a union have the name. */
  declarations: ts.Node[];
}

interface Written {
  node: ts.Node;
  name: string | undefined;
  under?: string;
}

/** An id is one printable line, and a dot in a name would pass for nesting. */
const PLAIN_NAME = /^[^\s.\p{Cc}\p{Cs}]+$/u;

/** A member that holds a function is a symbol already, and keeps its name to itself. */
export function fieldEntries(table: SymbolTable, path: string): FieldEntry[] {
  const fields: FieldEntry[] = [];
  let taken: Set<string> | undefined;
  for (const [parent, owner] of table.entries.entries()) {
    const own = new Map<string, FieldEntry>();
    for (const { node, name: ownName, under } of writtenIn(owner, table, path)) {
      if (ownName === undefined || !PLAIN_NAME.test(ownName) || table.startedBy(node) !== undefined) continue;
      // A translation names what it adds so.
      if (ownName.startsWith('$$') && translationOf(node.getSourceFile())) continue;
      taken ??= new Set(table.entries.map(({ id }) => id.replace(/\.[gs]et (?=[^.]*$)/, '.')));
      const name = qualifiedField(owner.name, ownName, under);
      const key = `${hasModifier(node, SyntaxKind.StaticKeyword)} ${name}`;
      const known = own.get(key);
      if (known && !isAssignment(node)) known.declarations.push(node);
      if (known || (isAssignment(node) && taken.has(fieldId(path, name)))) continue;
      let suffix: string | undefined;
      for (let count = 2; taken.has(fieldId(path, name, suffix)); count++) suffix = `~${count}`;
      const id = fieldId(path, name, suffix);
      const entry = { id, name, kind: 'field' as const, node, declaration: node, parent, anonymous: false };
      const field = { ...entry, ownName, under, suffix, declarations: [node] };
      taken.add(id);
      own.set(key, field);
      fields.push(field);
    }
  }
  return fields;
}

/** A method of a type, or an abstract one. It has no code, so the graph has no symbol for it. */
export function isBodiless(member: ts.Node): boolean {
  const { MethodSignature, MethodDeclaration, GetAccessor, SetAccessor } = SyntaxKind;
  if (![MethodSignature, MethodDeclaration, GetAccessor, SetAccessor].includes(member.kind)) return false;
  const { kind } = member.parent;
  const isOfType = kind === SyntaxKind.InterfaceDeclaration || kind === SyntaxKind.TypeLiteral;
  return isOfType || hasModifier(member, SyntaxKind.AbstractKeyword);
}

export function isParameterProperty(parameter: ts.Node): boolean {
  return modifiersOf(parameter).some(({ kind }) => kind !== SyntaxKind.Decorator);
}

function writtenIn({ kind, node, name }: SymbolEntry, table: SymbolTable, path: string): Written[] {
  switch (kind) {
    case 'class':
      return ofClass(node as ts.ClassDeclaration, isJavaScript(path));
    case 'enum':
      return (node as ts.EnumDeclaration).members.map(named);
    case 'interface':
      return ofMembers((node as ts.InterfaceDeclaration).members, undefined);
    case 'type':
      return ofType((node as ts.TypeAliasDeclaration).type, undefined);
    case 'function': {
      // A constructor from before there were classes.
      const isConstructor = node.kind !== SyntaxKind.ArrowFunction && /^[A-Z]\w*$/.test(name) && isJavaScript(path);
      return isConstructor ? assignedIn(node).filter((it) => table.startedBy(it.node) === undefined) : [];
    }
    default:
      return [];
  }
}

function named(node: ts.Node): Written {
  return { node, name: nameText((node as ts.PropertyDeclaration).name) };
}

function ofClass({ members }: ts.ClassDeclaration, inJavaScript: boolean): Written[] {
  const declared = members.flatMap((member) => {
    if (member.kind === SyntaxKind.PropertyDeclaration || isBodiless(member)) return [named(member)];
    if (member.kind !== SyntaxKind.Constructor) return [];
    return (member as ts.ConstructorDeclaration).parameters.filter(isParameterProperty).map(named);
  });
  const constructor = inJavaScript ? members.find(({ kind }) => kind === SyntaxKind.Constructor) : undefined;
  return constructor ? [...declared, ...assignedIn(constructor)] : declared;
}

/** `this.name = …`, where `this` is the function's own. */
function assignedIn(fn: ts.Node): Written[] {
  const found: Written[] = [];
  const nodes = [fn];
  for (const node of nodes) {
    const target = isAssignment(node) && node.operatorToken.kind === SyntaxKind.EqualsToken ? node.left : undefined;
    const name = target && memberName(target);
    if (
      name !== undefined &&
      unwrap((target as ts.PropertyAccessExpression).expression).kind === SyntaxKind.ThisKeyword
    )
      found.push({ node, name });
    node.forEachChild((child) => {
      const hasOwnThis = isFunctionNode(child) || child.kind === SyntaxKind.PropertyDeclaration;
      if (child.kind > SyntaxKind.LastToken && !hasOwnThis) nodes.push(child);
    });
  }
  return found.sort((a, b) => a.node.pos - b.node.pos);
}

function ofMembers(members: readonly ts.Node[], under: string | undefined): Written[] {
  return members.flatMap((member) => {
    const isMethod = isBodiless(member);
    const name = isMethod || member.kind === SyntaxKind.PropertySignature ? named(member).name : undefined;
    if (name === undefined || !PLAIN_NAME.test(name)) return [];
    const type = isMethod ? undefined : (member as ts.PropertySignatureDeclaration).type;
    return [{ node: member, name, under }, ...ofType(type, under === undefined ? name : `${under}.${name}`)];
  });
}

function ofType(type: ts.Node | undefined, under: string | undefined): Written[] {
  switch (type?.kind) {
    case SyntaxKind.TypeLiteral:
      return ofMembers((type as ts.TypeLiteralNode).members, under);
    case SyntaxKind.UnionType:
    case SyntaxKind.IntersectionType:
      return (type as ts.UnionTypeNode).types.flatMap((part) => ofType(part, under));
    case SyntaxKind.ParenthesizedType:
    case SyntaxKind.TypeOperator:
      return ofType((type as ts.ParenthesizedTypeNode).type, under);
    case SyntaxKind.ArrayType:
      return ofType((type as ts.ArrayTypeNode).elementType, under);
    case SyntaxKind.TypeReference:
      return ofType((type as ts.TypeReferenceNode).typeArguments?.[0], under);
    default:
      return [];
  }
}
