// The types that JavaScript declares or imports in comments, as the new file of moved code has to ask for them.
import type * as ts from 'typescript/ast';
import { escapeRegExp } from '../../../model/plain-text.ts';
import { isFromJsDoc } from '../../symbols/syntax.ts';
import { namesDeclaredBy } from '../imports/bound.ts';
import { moduleAt } from '../imports/loading.ts';
import { rebased } from '../imports/needs.ts';
import { specifierFor } from '../imports/specifiers.ts';
import type { FreeName } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import type { Move } from './move.ts';

const ALIAS = /\/\*\*\s*@typedef\s*\{import\(['"]([^'"]+)['"]\)([\w$.]*)\}\s*([\w$]+)\s*\*\//g;

/** One block of comments, or none. */
export function commentImports({ state, cargo: { file }, to }: Move, free: FreeName[], quote: string): string[] {
  const wanted = (name: string): boolean =>
    free.some((it) => it.name === name && it.isOnlyInTypes) &&
    !new RegExp(`@(?:typedef|import|callback)\\b.*\\b${escapeRegExp(name)}\\b`).test(to.source.text);
  const isTarget = (specifier: string): boolean => moduleAt(state, file.path, specifier) === to.path;
  const path = (specifier: string): string => quote + rebased(state, specifier, file.path, to.path) + quote;
  const statements = file.source.statements.filter(isFromJsDoc);
  const declared = statements.flatMap(namesDeclaredBy).filter(wanted);
  // A name that only stands for another file's type is said again, and needs nothing of the old file.
  const aliases = Array.from(file.source.text.matchAll(ALIAS), ([, specifier = '', member = '', name = '']) => ({
    specifier,
    member,
    name,
  })).filter(({ name }) => declared.includes(name));
  const own = [...new Set(declared)].filter((name) => !aliases.some((it) => it.name === name));
  const imported = statements.flatMap((statement) => {
    const { importClause, moduleSpecifier } = statement as Partial<ts.ImportDeclaration>;
    if (!importClause || !moduleSpecifier) return [];
    const { text } = moduleSpecifier as ts.StringLiteral;
    const isUsed = descendantsOf(importClause).flatMap(namesDeclaredBy).some(wanted);
    return isUsed && !isTarget(text) ? `@import ${importClause.getText()} from ${path(text)}` : [];
  });
  const tags = [
    ...imported,
    ...(own.length > 0
      ? [`@import { ${own.join(', ')} } from ${quote}${specifierFor(state, to.path, file.path)}${quote}`]
      : []),
    ...aliases
      .filter(({ specifier }) => !isTarget(specifier))
      .map(({ specifier, member, name }) => `@typedef {import(${path(specifier)})${member}} ${name}`),
  ];
  return tags.length > 0 ? [tags.map((it) => `/** ${it} */`).join('\n')] : [];
}
