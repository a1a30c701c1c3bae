// Summarises a file as the checker sees it from outside: a hash and the names mentioned, for each declaration.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { addTo } from '../../model/collections.ts';
import { isJavaScript } from '../../model/extensions.ts';
import type { NamePath } from '../../model/name-facts.ts';
import type { Surface, SurfaceDeclaration } from '../../model/surface.ts';
import type { ParsedFile } from '../session.ts';
import { hashOf } from '../symbols/fingerprint.ts';
import type { Fingerprints, Hole } from '../symbols/fingerprint.ts';
import { afterExports, dottedNames, isAssignment, isJsx } from '../symbols/syntax.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { PathList, distinctNumbers, exportTable, isScript } from './facts.ts';
import { summaryOfBody, summaryOfPart } from './inference.ts';
import { declaredNames } from './modules.ts';
import { isAmbientBlock } from './scopes.ts';
import type { FileNames, Target, Use } from './uses.ts';

/** The statements that declare nothing. They can still narrow a variable or add a member to a function. */
const LOOSE = '<statements>';

const JSX_PRAGMA = /@jsx\w*[ \t]+\S+/g;

interface Group {
  name: string;
  index: number;
  parts: string[];
  mentions: Set<number>;
  global: boolean;
}

export function surfaceOf(file: ParsedFile, table: SymbolTable, names: FileNames, fingerprints: Fingerprints): Surface {
  return new SurfaceBuilder(file, table, names).build(fingerprints);
}

/** For a file that could not be read: any change to it changes everything taken from it. */
export function opaqueSurface(text: string): Surface {
  return {
    declarations: [{ name: LOOSE, hash: hashOf(text), mentions: [] }],
    paths: [],
    exports: { named: [], stars: [], whole: [[0]] },
  };
}

class SurfaceBuilder {
  private readonly file: ParsedFile;
  private readonly table: SymbolTable;
  private readonly names: FileNames;
  private readonly paths = new PathList();
  private readonly groups = new Map<string, Group>();
  private readonly groupOf = new Map<ts.Node, Group>();
  /** The code that no type is inferred from, each with its summary. */
  private readonly opaque = new Map<ts.Node, string>();

  constructor(file: ParsedFile, table: SymbolTable, names: FileNames) {
    this.file = file;
    this.table = table;
    this.names = names;
  }

  build(fingerprints: Fingerprints): Surface {
    const { source, path } = this.file;
    const inScript = isScript(source, this.names, path);
    this.findOpaque(fingerprints.parts);
    const holes = this.byStatement([...this.opaque], ([node]) => node.parent);
    // Other files' facts hold these ids, and a suffix can come from elsewhere in the file.
    const suffixed = this.table.entries.slice(1).filter(({ id, anonymous }) => !anonymous && id.includes('~'));
    const entries = this.byStatement(suffixed, ({ declaration }) => declaration);
    const pragmas = source.text.match(JSX_PRAGMA) ?? [];
    for (const statement of source.statements) {
      const name = groupName(statement);
      if (name === undefined) continue;
      const group = this.group(name);
      this.groupOf.set(statement, group);
      group.global ||=
        isAmbientBlock(statement) ||
        statement.kind === SyntaxKind.NamespaceExportDeclaration ||
        (inScript && name !== LOOSE);
      const hash = fingerprints.hash(statement, holes.get(statement)?.sort(inSourceOrder));
      const ids = entries.get(statement)?.map(({ id }) => id) ?? [];
      group.parts.push(hash, ...ids, ...pragmas, ...(isJavaScript(path) ? docTagsOf(statement) : []));
    }
    this.addDirectives();
    this.addUses();
    const exports = exportTable(this.names, (target) => this.pathsOf(target));
    return { declarations: [...this.groups.values()].map(declarationOf), paths: this.paths.paths, exports };
  }

  private group(name: string): Group {
    let group = this.groups.get(name);
    if (!group)
      this.groups.set(name, (group = { name, index: this.groups.size, parts: [], mentions: new Set(), global: false }));
    return group;
  }

  private findOpaque(parts: ts.Node[]): void {
    const inJavaScript = isJavaScript(this.file.path);
    for (const entry of this.table.entries.slice(1)) {
      const { body } = entry.node as ts.FunctionDeclaration;
      const statement = body && this.visibleIn(entry.declaration);
      const summary = statement && summaryOfBody(entry, statement, inJavaScript);
      if (body && summary !== undefined) this.opaque.set(body, summary);
    }
    for (const part of parts.toReversed()) {
      const summary = this.visibleIn(part) && summaryOfPart(part, inJavaScript);
      if (summary !== undefined) this.opaque.set(part, summary);
    }
  }

  /** Leaves out the items in opaque code. */
  private byStatement<Item>(items: Item[], nodeOf: (item: Item) => ts.Node): Map<ts.Node, Item[]> {
    const byStatement = new Map<ts.Node, Item[]>();
    for (const item of items) {
      const statement = this.visibleIn(nodeOf(item));
      if (statement) addTo(byStatement, statement, item);
    }
    return byStatement;
  }

  /** The top-level statement around a node, unless the node is in opaque code. */
  private visibleIn(node: ts.Node): ts.Node | undefined {
    for (; !this.opaque.has(node); node = node.parent) if (node.parent === this.file.source) return node;
    return undefined;
  }

  private statementAround(node: ts.Node): ts.Node {
    while (node.parent !== this.file.source) node = node.parent;
    return node;
  }

  private addDirectives(): void {
    const { referencedFiles, typeReferenceDirectives, libReferenceDirectives } = this.file.source;
    for (const { fileName } of [...referencedFiles, ...typeReferenceDirectives, ...libReferenceDirectives]) {
      const group = this.group('<directives>');
      group.global = true;
      group.parts.push(fileName);
    }
  }

  private addUses(): void {
    const loose = this.groups.get(LOOSE);
    const touched = new Set<number>();
    for (const use of this.names.uses) {
      // Binding a name or passing it on tells this file nothing about it.
      if (use.usage === 'import') continue;
      // The type of an element comes from the factory that it uses, however opaque it is.
      const statement = isJsx(use.node) ? this.statementAround(use.node) : this.visibleIn(use.node);
      const group = statement && this.groupOf.get(statement);
      if (!group && (typeof use.origin !== 'string' || use.usage === 'export')) continue;
      for (const path of this.pathsOf(use)) {
        const index = this.paths.add(path);
        group?.mentions.add(index);
        if (group === loose && this.mayRetype(use)) touched.add(index);
      }
    }
    if (loose) this.dependOnLoose(loose, touched);
  }

  /** A function, class or type keeps its type whatever mentions it, unless it is given members. */
  private mayRetype({ origin, usage, members }: Use): boolean {
    if (usage === 'type' || (usage === 'call' && members.length === 0)) return false;
    if (typeof origin !== 'object' || usage === 'write' || members[0] === 'prototype') return true;
    return origin.declarations.some(
      (node) => (this.table.entries[this.table.indexOf(node) ?? -1]?.kind ?? 'variable') === 'variable',
    );
  }

  private dependOnLoose(loose: Group, touched: Set<number>): void {
    const origins = new Set([...touched].map((index) => this.paths.paths[index]?.[0]));
    for (const group of this.groups.values()) {
      const isTouched =
        origins.has(group.index) || [...group.mentions].some((index) => origins.has(this.paths.paths[index]?.[0]));
      if (isTouched && group !== loose) group.mentions.add(this.paths.add([loose.index]));
    }
  }

  private pathsOf({ origin, members }: Target): NamePath[] {
    if (typeof origin === 'string') return [[origin, ...members]];
    if (origin === undefined) {
      const own = members[0] === 'exports' ? this.names.exports.named.filter(([name]) => name === members[1]) : [];
      return own.flatMap(([, target]) => (target.origin === undefined ? [] : this.pathsOf(target)));
    }
    const groups = distinctNumbers(origin.declarations, (node) => this.groupOf.get(this.statementAround(node))?.index);
    return groups.map((index) => [index]);
  }
}

/** Imports and `export { … }` are in no group: the paths already go through them. */
function groupName(statement: ts.Node): string | undefined {
  switch (statement.kind) {
    case SyntaxKind.ImportDeclaration:
    case SyntaxKind.JSImportDeclaration:
    case SyntaxKind.ExportDeclaration:
    case SyntaxKind.EmptyStatement:
      return undefined;
    case SyntaxKind.ExportAssignment:
    case SyntaxKind.FunctionDeclaration:
    case SyntaxKind.ClassDeclaration:
      return declaredNames(statement)[0] ?? 'default';
    case SyntaxKind.ExpressionStatement: {
      const { expression } = statement as ts.ExpressionStatement;
      const exported = isAssignment(expression) ? afterExports(dottedNames(expression.left)) : undefined;
      return exported ? `exports.${exported[0] ?? ''}` : LOOSE;
    }
    default:
      return declaredNames(statement)[0] ?? LOOSE;
  }
}

function inSourceOrder([a]: Hole, [b]: Hole): number {
  return a.pos - b.pos;
}

function docTagsOf(statement: ts.Node): string[] {
  return (statement.getFullText().match(/\/\*\*[^]*?\*\//g) ?? []).flatMap((comment) =>
    comment.includes('@') ? comment.slice(comment.indexOf('@')).replace(/\s+/g, ' ') : [],
  );
}

function declarationOf({ name, parts, mentions, global }: Group): SurfaceDeclaration {
  const [only] = parts;
  const hash = only !== undefined && parts.length === 1 ? only : hashOf(parts.join('\0'));
  return { name, hash, mentions: [...mentions], ...(global && { global }) };
}
