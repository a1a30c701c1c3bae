// A file's symbols and their ids, from its syntax alone.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { moduleId, symbolId } from '../../model/symbols.ts';
import type { SymbolId, SymbolKind } from '../../model/symbols.ts';
import { translationOf } from '../components/translation.ts';
import { hasModifier } from '../lower/syntax.ts';
import { declaredBy } from './declarations.ts';
import type { Declared } from './declarations.ts';
import { keyName } from './naming.ts';
import { isFunctionNode } from './syntax.ts';
import type { FunctionNode } from './syntax.ts';

export interface SymbolEntry {
  id: SymbolId;
  name: string;
  kind: SymbolKind;
  /** The function, class, type or variable itself. */
  node: ts.Node;
  /** What gives it its name: the `f = …` around a function, or else `node`. */
  declaration: ts.Node;
  /** The index of the entry around it; -1 for the module. */
  parent: number;
  anonymous: boolean;
  overloads?: FunctionNode[];
}

export interface SymbolTable {
  /** In source order. The first is the module. */
  entries: SymbolEntry[];
  /** The entry of a function, an overload signature, a class, a type or a variable declaration. */
  indexOf(node: ts.Node): number | undefined;
  /** The entry that all code inside `node` belongs to, where `node` starts one. */
  startedBy(node: ts.Node): number | undefined;
  /** The nodes that may name a property or a type, in source order. Noting them here saves another walk. */
  mentioning: ts.Node[];
}

const tables = new WeakMap<ts.SourceFile, SymbolTable>();

export function buildSymbolTable(source: ts.SourceFile, path: string): SymbolTable {
  return new TableBuilder(source, path).build();
}

/** For a tree that is asked about many times. The cache keeps it in memory until the next full garbage collection. */
export function symbolTableOf(source: ts.SourceFile, path: string): SymbolTable {
  let table = tables.get(source);
  if (table?.entries[0]?.id !== moduleId(path)) table = undefined;
  table ??= buildSymbolTable(source, path);
  tables.set(source, table);
  return table;
}

/** Where a name is taken twice, the earlier category keeps the plain id and the other has its own as a suffix. */
const CATEGORIES = ['value', 'static', 'type', 'namespace'] as const;
type Category = (typeof CATEGORIES)[number];

interface Draft {
  entry: SymbolEntry;
  /** The qualified name with the suffixes of the symbols around it. */
  key: string;
  category: Category;
  /** Empty for the first of its key and category, then `~2` and so on. */
  ordinal: string;
}

class TableBuilder {
  private readonly source: ts.SourceFile;
  private readonly path: string;
  private readonly drafts: Draft[] = [];
  private readonly indexes = new Map<ts.Node, number>();
  private readonly starts = new Map<ts.Node, number>();
  private readonly counts = new Map<string, number>([['value <module>', 1]]);
  private readonly isSymbol = (node: ts.Node): boolean => this.starts.has(node);
  private readonly mentioning: ts.Node[] = [];
  private signatures: FunctionNode[] = [];

  constructor(source: ts.SourceFile, path: string) {
    this.source = source;
    this.path = path;
  }

  build(): SymbolTable {
    const { source, indexes, starts, mentioning } = this;
    const module: SymbolEntry = {
      id: moduleId(this.path),
      name: '<module>',
      kind: 'module',
      node: source,
      declaration: source,
      parent: -1,
      anonymous: false,
    };
    indexes.set(source, 0);
    starts.set(source, 0);
    forEachDescendant(source, (node) => this.visit(node));
    for (const draft of this.drafts) draft.entry.id = this.idOf(draft);
    const entries = [module, ...this.drafts.map(({ entry }) => entry)];
    return { entries, mentioning, indexOf: (node) => indexes.get(node), startedBy: (node) => starts.get(node) };
  }

  private visit(node: ts.Node): void {
    if (mayMention(node.kind)) this.mentioning.push(node);
    const declared = declaredBy(node, this.isSymbol);
    if (declared) this.add(node, declared);
    else if (isFunctionNode(node) && !node.body) this.signatures.push(node);
  }

  private add(declaration: ts.Node, { kind, place, value: node = declaration, anonymous = false }: Declared): void {
    const parent = this.indexAround(declaration);
    const owner = place.under === 'module' ? undefined : this.ownerOf(parent, place.under);
    const written = place.names.join('.');
    // A component is named after its file.
    const own = (parent === 0 && written === 'default' && translationOf(this.source)?.name) || written;
    const name = owner ? `${owner.entry.name}.${own}` : own;
    // The blocks of a namespace that is declared twice are one scope.
    const key = owner ? `${owner.key}${owner.category === 'namespace' ? '' : owner.ordinal}.${own}` : own;
    const category = categoryOf(kind, declaration);
    const count = (this.counts.get(`${category} ${key}`) ?? 0) + 1;
    this.counts.set(`${category} ${key}`, count);

    const entry: SymbolEntry = { id: '', name, kind, node, declaration, parent, anonymous };
    const index = this.drafts.push({ entry, key, category, ordinal: count > 1 ? `~${count}` : '' });
    this.starts.set(declaration, index).set(node, index);
    this.indexes.set(node, index);
    if (declaration.kind === SyntaxKind.VariableDeclaration) this.indexes.set(declaration, index);
    if (this.signatures.length > 0 && isFunctionNode(declaration)) this.adoptOverloads(entry, index);
  }

  private adoptOverloads(entry: SymbolEntry, index: number): void {
    const { node } = entry;
    const overloads = this.signatures.filter(
      (signature) => signature.parent === node.parent && overloadKey(signature) === overloadKey(node),
    );
    this.signatures = [];
    for (const signature of overloads) this.indexes.set(signature, index);
    if (overloads.length > 0) entry.overloads = overloads;
  }

  private indexAround(node: ts.Node): number {
    for (let around = node.parent; ; around = around.parent) {
      const index = this.starts.get(around);
      if (index !== undefined) return index;
    }
  }

  private ownerOf(parent: number, under: 'parent' | 'this'): Draft | undefined {
    const draft = this.drafts[parent - 1];
    const around = draft && this.drafts[draft.entry.parent - 1];
    return under === 'this' && around?.entry.kind === 'class' ? around : draft;
  }

  private idOf({ key, category, ordinal }: Draft): SymbolId {
    const earlier = CATEGORIES.slice(0, CATEGORIES.indexOf(category));
    const isTaken = earlier.some((other) => this.counts.has(`${other} ${key}`));
    return symbolId(this.path, `${key}${isTaken ? `~${category}` : ''}${ordinal}`);
  }
}

function mayMention(kind: SyntaxKind): boolean {
  switch (kind) {
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
    case SyntaxKind.BindingElement:
    case SyntaxKind.ObjectLiteralExpression:
    case SyntaxKind.QualifiedName:
    case SyntaxKind.LiteralType:
    case SyntaxKind.TypeReference:
    case SyntaxKind.TypeQuery:
      return true;
    default:
      return false;
  }
}

function categoryOf(kind: SymbolKind, declaration: ts.Node): Category {
  if (kind === 'interface' || kind === 'type') return 'type';
  if (kind === 'namespace') return kind;
  return hasModifier(declaration, SyntaxKind.StaticKeyword) ? 'static' : 'value';
}

function overloadKey(node: ts.Node): string {
  const { name } = node as ts.FunctionDeclaration;
  return `${node.kind} ${hasModifier(node, SyntaxKind.StaticKeyword)} ${name ? keyName(name) : ''}`;
}

/** In source order and without recursion, so that a very deep file cannot fail the files that import it. */
function forEachDescendant(root: ts.Node, visit: (node: ts.Node) => void): void {
  const pending = [root];
  const children: ts.Node[] = [];
  const collect = (child: ts.Node): void => {
    if (child.kind > SyntaxKind.LastToken) children.push(child);
  };
  for (let node = pending.pop(); node; node = pending.pop()) {
    visit(node);
    node.forEachChild(collect);
    for (let child = children.pop(); child; child = children.pop()) pending.push(child);
  }
}
