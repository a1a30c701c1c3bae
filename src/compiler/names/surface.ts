// Summarises a file as the checker sees it from outside: a hash and the names mentioned, for each declaration.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { addTo } from '../../model/collections.ts';
import { isJavaScript } from '../../model/extensions.ts';
import type { NamePath } from '../../model/name-facts.ts';
import type { Surface, SurfaceDeclaration } from '../../model/surface.ts';
import type { CompiledFile } from '../session.ts';
import { hashOf } from '../symbols/fingerprint.ts';
import type { Fingerprints } from '../symbols/fingerprint.ts';
import { afterExports, dottedNames, isAssignment } from '../symbols/syntax.ts';
import type { SymbolEntry, SymbolTable } from '../symbols/table.ts';
import { PathList, exportTable, isScript } from './facts.ts';
import { hasOpaqueBody } from './inference.ts';
import { declaredNames } from './modules.ts';
import { isAmbientBlock } from './scopes.ts';
import type { FileNames, Target, Use } from './uses.ts';

/** The statements that declare nothing. They can still narrow a variable or add a member to a function. */
const LOOSE = '<statements>';

interface Group {
  name: string;
  index: number;
  parts: string[];
  mentions: Set<number>;
  global: boolean;
}

export function surfaceOf(
  file: CompiledFile,
  table: SymbolTable,
  names: FileNames,
  fingerprints: Fingerprints,
): Surface {
  return new SurfaceBuilder(file, table, names).build(fingerprints);
}

/** For a file that could not be read: any change to it changes everything taken from it. */
export function opaqueSurface(text: string): Surface {
  return {
    declarations: [{ name: LOOSE, hash: hashOf([text]), mentions: [] }],
    paths: [],
    exports: { named: [], stars: [], whole: [[0]] },
  };
}

class SurfaceBuilder {
  private readonly file: CompiledFile;
  private readonly table: SymbolTable;
  private readonly names: FileNames;
  private readonly paths = new PathList();
  private readonly groups = new Map<string, Group>();
  private readonly groupOf = new Map<ts.Node, Group>();
  /** The bodies that no type is inferred from. */
  private readonly opaque = new Set<ts.Node>();

  constructor(file: CompiledFile, table: SymbolTable, names: FileNames) {
    this.file = file;
    this.table = table;
    this.names = names;
  }

  build(fingerprints: Fingerprints): Surface {
    const { source, path } = this.file;
    const inScript = isScript(source, this.names, path);
    const entries = this.entriesByStatement();
    for (const statement of source.statements) {
      const name = groupName(statement);
      if (name === undefined) continue;
      const group = this.group(name);
      this.groupOf.set(statement, group);
      group.global ||=
        isAmbientBlock(statement) ||
        statement.kind === SyntaxKind.NamespaceExportDeclaration ||
        (inScript && name !== LOOSE);
      group.parts.push(...this.partsOf(statement, entries.get(statement) ?? [], fingerprints));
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

  private entriesByStatement(): Map<ts.Node, SymbolEntry[]> {
    const byStatement = new Map<ts.Node, SymbolEntry[]>();
    for (const entry of this.table.entries.slice(1)) {
      const statement = this.visibleIn(entry.declaration);
      if (!statement) continue;
      const { body } = entry.node as ts.FunctionDeclaration;
      if (body && hasOpaqueBody(entry, statement, isJavaScript(this.file.path))) this.opaque.add(body);
      addTo(byStatement, statement, entry);
    }
    return byStatement;
  }

  /** The top-level statement around a node, unless the node is in an opaque body. */
  private visibleIn(node: ts.Node): ts.Node | undefined {
    for (; !this.opaque.has(node); node = node.parent) if (node.parent === this.file.source) return node;
    return undefined;
  }

  private partsOf(statement: ts.Node, entries: SymbolEntry[], fingerprints: Fingerprints): string[] {
    const bodies = entries
      .flatMap(({ node }) => (node as ts.FunctionDeclaration).body ?? [])
      .filter((body) => this.opaque.has(body));
    // Other files' facts hold these ids, and a suffix can come from elsewhere in the file.
    const ids = entries.filter(({ id, anonymous }) => !anonymous && id.includes('~')).map(({ id }) => id);
    const jsDoc = isJavaScript(this.file.path) ? (statement.getFullText().match(/\/\*\*[^]*?\*\//g) ?? []) : [];
    const tags = jsDoc.flatMap((comment) =>
      comment.includes('@') ? comment.slice(comment.indexOf('@')).replace(/\s+/g, ' ') : [],
    );
    return [
      fingerprints.hash(
        statement,
        bodies.toSorted((a, b) => a.pos - b.pos),
      ),
      ...ids,
      ...tags,
    ];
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
      const statement = this.visibleIn(use.node);
      const group = statement && this.groupOf.get(statement);
      // Binding a name or passing it on tells this file nothing about it.
      if (use.usage === 'import') continue;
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
    const groups = origin.declarations.flatMap((node) => {
      while (node.parent !== this.file.source) node = node.parent;
      return this.groupOf.get(node) ?? [];
    });
    return [...new Set(groups)].map(({ index }) => [index]);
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

function declarationOf({ name, parts, mentions, global }: Group): SurfaceDeclaration {
  const [only] = parts;
  const hash = only !== undefined && parts.length === 1 ? only : hashOf([parts.join('\0')]);
  return { name, hash, mentions: [...mentions], ...(global && { global }) };
}
