// Code that goes through all of a module's exports would meet one that a move adds.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { dottedNames, withWrappers } from '../../symbols/syntax.ts';
import { fileAt, importsIn } from '../imports/bound.ts';
import { referencesIn } from '../scope/free-names.ts';
import { problemAt, type ProjectState } from '../state.ts';

/** `gained` are the values that `path` would newly export. */
export function listingsOf(state: ProjectState, path: string, importers: string[], gained: string[]): Problem[] {
  const message = `this goes through the exports of ${path}, and would meet "${gained.join('", "')}"`;
  return (gained.length > 0 ? importers : []).flatMap((importer) => {
    const file = state.file(importer);
    const objects = importsIn(file.source)
      .filter(({ exported, specifier }) => exported === '*' && fileAt(state, importer, specifier) === path)
      .map(({ local }) => local);
    return referencesIn(objects.length > 0 ? [file.source] : [])
      .filter(({ node, binding }) => objects.includes(node.text) && binding?.isTopLevel && isListed(node))
      .map(({ node }) => problemAt(file, node, message));
  });
}

function isListed(node: ts.Node): boolean {
  const { parent } = withWrappers(node);
  if (parent.kind !== SyntaxKind.CallExpression) return parent.kind === SyntaxKind.ForInStatement;
  return /^Object\.(?:keys|values|entries)$/.test(
    dottedNames((parent as ts.CallExpression).expression)?.join('.') ?? '',
  );
}
