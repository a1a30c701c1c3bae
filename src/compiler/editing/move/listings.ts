// What stands in the way of an export that a move adds: code that goes through all of them, or a value that takes none.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isFunctionLiteral, unwrap } from '../../lower/syntax.ts';
import { dottedNames, withWrappers } from '../../symbols/syntax.ts';
import type { ImportGraph } from '../family.ts';
import { exportAssignedBy, exportsIn, fileAt, importsIn, originOfImport } from '../imports/bound.ts';
import { bindingAt, referencesIn } from '../scope/free-names.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';

const OPEN = new Set([
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.ClassExpression,
]);
const OF_EVERY_FUNCTION = /^(?:name|length|prototype|call|apply|bind)$/;

/** The file, and those that pass on all that it exports. */
export function barrelsOf(state: ProjectState, imports: ImportGraph, start: string): string[] {
  const barrels = new Set([start]);
  for (const path of barrels) {
    const stars = (importer: string): boolean =>
      /\bexport\s*(?:type\s*)?\*|\.\.\.require\(|exports\s*=\s*require\(/.test(state.texts.get(importer) ?? '') &&
      exportsIn(state.file(importer).source).some(
        ({ exported, from }) => exported === '*' && fileAt(state, importer, from?.specifier ?? '') === path,
      );
    for (const importer of imports.importersOf(path).filter(stars)) barrels.add(importer);
  }
  return [...barrels];
}

/** `gained` are the values that `start` would newly export. */
export function listingsOf(state: ProjectState, imports: ImportGraph, start: string, gained: string[]): Problem[] {
  return (gained.length > 0 ? barrelsOf(state, imports, start) : []).flatMap((path) => {
    const message = `this goes through the exports of ${path}, and would meet "${gained.join('", "')}"`;
    const direct = imports.importersOf(path);
    // `export * as all` hands the object on.
    const handing = direct.filter((it) => /\bexport\s*\*\s*as\b/.test(state.texts.get(it) ?? ''));
    return [...new Set([...direct, ...handing.flatMap((it) => imports.importersOf(it))])].flatMap((importer) => {
      const file = state.file(importer);
      const objects = importsIn(file.source).filter((it) => {
        const origin = originOfImport(state, importer, it);
        return origin?.path === path && origin.local === '*';
      });
      return referencesIn(objects.length > 0 ? [file.source] : [])
        .filter(({ node, binding }) => objects.some(({ local }) => local === node.text) && binding?.isTopLevel)
        .filter(({ node }) => isListed(node))
        .map(({ node }) => problemAt(file, node, message));
    });
  });
}

function isListed(node: ts.Node): boolean {
  const { parent } = withWrappers(node);
  // `module.exports = { ...all }` is only a barrel.
  if (parent.kind === SyntaxKind.SpreadAssignment) return !exportAssignedBy(parent.parent.parent.parent);
  if (parent.kind !== SyntaxKind.CallExpression) return parent.kind === SyntaxKind.ForInStatement;
  return /^(?:Object\.(?:keys|values|entries|assign|getOwnPropertyNames)|Reflect\.ownKeys|JSON\.stringify)$/.test(
    dottedNames((parent as ts.CallExpression).expression)?.join('.') ?? '',
  );
}

/** `module.exports.a = a` needs a value of the file's own making: any other may be frozen, shared, or mere data. */
export function closedExports(file: LiveFile, gained: string[]): Problem[] {
  const statement = file.source.statements.findLast((it) => exportAssignedBy(it)?.names.length === 0);
  const written = statement && exportAssignedBy(statement)?.value;
  if (!written || gained.length === 0) return [];
  const isName = written.kind === SyntaxKind.Identifier;
  const declared = isName ? bindingAt(file.source, written.getText(), 'value')?.declarations[0] : undefined;
  const { initializer } = (declared ?? {}) as Partial<ts.VariableDeclaration>;
  const value = initializer ? unwrap(initializer) : (declared ?? written);
  const isObject = value.kind === SyntaxKind.ObjectLiteralExpression;
  const { members, properties } = value as Partial<ts.ClassDeclaration> & Partial<ts.ObjectLiteralExpression>;
  const parts = [...(properties ?? []), ...(members ?? []).filter((it) => /^static\b/.test(it.getText()))];
  const taken = parts.map((it) => (it as { name?: ts.Identifier }).name?.text);
  const isOpen = OPEN.has(value.kind) || isFunctionLiteral(value);
  const misfit = gained.find((it) => !isOpen || taken.includes(it) || (!isObject && OF_EVERY_FUNCTION.test(it)));
  const message = `this file exports one value, to which "${misfit}" cannot safely be added; use a file of its own`;
  return misfit === undefined ? [] : [problemAt(file, written, message)];
}
