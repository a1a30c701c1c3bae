// What the checker's answers about members mean in one file, in a form that lets go of its tree.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionKind, type SymbolId } from '../../model/symbols.ts';
import { indexOfNode } from '../client/handles.ts';
import { isFunctionLiteral, unwrap } from '../lower/syntax.ts';
import type { SymbolEntry, SymbolTable } from './table.ts';

export interface DeclaredMember {
  /** The function that it is, or is initialised with. */
  body: SymbolId | undefined;
  /** The class or type that declares it. */
  owner: SymbolId | undefined;
}

/** By the index of the declaring node. */
export type DeclaredMembers = Map<number, DeclaredMember>;

export function declaredMembers(table: SymbolTable): DeclaredMembers {
  const members: DeclaredMembers = new Map();
  const entryOf = (node: ts.Node): SymbolEntry | undefined => table.entries[table.indexOf(node) ?? -1];
  function add(node: ts.Node): void {
    const { parent } = node;
    const held = entryOf(functionOf(node));
    const holder = entryOf(parent.kind === SyntaxKind.TypeLiteral ? parent.parent : parent);
    const body = held && isCallable(held) ? held.id : undefined;
    const owner = holder && hasMembers(holder) ? holder.id : undefined;
    if (body ?? owner) members.set(indexOfNode(node), { body, owner });
  }
  function addMembers(node: ts.Node): void {
    if (node.kind === SyntaxKind.TypeLiteral) node.forEachChild(add);
    else if (node.kind > SyntaxKind.LastToken) add(node);
  }
  for (const entry of table.entries) {
    if (hasMembers(entry)) {
      entry.node.forEachChild(addMembers);
      if (entry.declaration.kind === SyntaxKind.VariableDeclaration) entry.declaration.forEachChild(addMembers);
    } else if (isCallable(entry)) {
      for (const node of [entry.node, entry.declaration, holderOf(entry.node), ...(entry.overloads ?? [])]) {
        if (node.kind !== SyntaxKind.SourceFile) add(node);
      }
    }
  }
  return members;
}

function isCallable({ kind }: SymbolEntry): boolean {
  return isFunctionKind(kind) && kind !== 'getter' && kind !== 'setter';
}

function hasMembers({ kind }: SymbolEntry): boolean {
  return kind === 'class' || kind === 'interface' || kind === 'type';
}

function holderOf(value: ts.Node): ts.Node {
  let { parent } = value;
  while (unwrap(parent) === value) parent = parent.parent;
  return parent;
}

/** The function that a declaration is initialised with, or else the declaration. */
function functionOf(node: ts.Node): ts.Node {
  const written =
    node.kind === SyntaxKind.BinaryExpression
      ? (node as ts.BinaryExpression).right
      : (node as ts.PropertyAssignment).initializer;
  const value = written && unwrap(written);
  return value && isFunctionLiteral(value) ? value : node;
}
