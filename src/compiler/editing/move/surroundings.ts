// What code takes from its file without naming it: the language, directives, pragmas and bare imports.
import { posix } from 'node:path';
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { JsxEmit } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import {
  frameworkOf,
  isComponent,
  isDeclaration,
  isJavaScript,
  mayHoldJsx,
  withoutExtension,
} from '../../../model/extensions.ts';
import type { JsxFactory } from '../../../workspace/jsx-settings.ts';
import { literalText } from '../../lower/syntax.ts';
import { effectIn } from '../../names/effects.ts';
import { jsxPragmas, opensJsx } from '../../names/jsx-pragmas.ts';
import { loadedSpecifier } from '../../symbols/syntax.ts';
import { exportsIn, formatOf, isModuleSyntax } from '../imports/bound.ts';
import { directiveOf } from '../imports/lines.ts';
import { jsxRootsOf } from '../jsx-uses.ts';
import { bindingAt, type FreeName, freeNames } from '../scope/free-names.ts';
import { descendantsOf } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import type { Cargo } from './cargo.ts';

const FILE_COMMENT = /^(?:\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/)/gm;
const FOR_THE_FILE =
  /@ts-(?:no)?check|@flow\b|^\/\/\/\s*<reference (?:lib|types)|^\/\*\s*eslint-disable\s|SPDX-|copyright/i;
const JSX_PRAGMA = /@jsx\w*\s+\S+/g;
const AUTOMATIC_JSX: unknown[] = [JsxEmit.ReactJSX, JsxEmit.ReactJSXDev];
const SIDE = /^(?:server|client)-only$/;
const STYLESHEET = /\.(?:css|s[ac]ss|less|styl)$/;
const RUNE = /^\$(?:state|derived|effect|inspect)$/;
const OF_AN_INSTANCE =
  /^(?:\$(?!fetch$).+|Astro|define(?:Props|Emits|Expose|Model|Slots|Options|PageMeta)|withDefaults)$/;

/** Why the file cannot hold the code at all. */
export function misfitOf(state: ProjectState, cargo: Cargo, to: LiveFile): string | undefined {
  const { file, nodes, hasValue } = cargo;
  const [from, into] = [formatOf(state, file), formatOf(state, to)];
  const isScript = (it: LiveFile): boolean =>
    isJavaScript(it.path) ? !formatOf(state, it) : !isComponent(it.path) && !it.source.statements.some(isModuleSyntax);
  const script = [file, to].find((it) => it.source.statements.length > 0 && isScript(it));
  if (script) return `${script.path} is a script, whose names are global. Make it a module first`;
  if (into && from !== into)
    return 'one file is an ES module and the other is CommonJS. Choose a file of the same kind';
  if (isJavaScript(file.source.fileName) !== isJavaScript(to.path))
    return 'one file is TypeScript and the other is JavaScript. Choose a file in the same language';
  if (hasValue && isDeclaration(file.path) !== isDeclaration(to.path))
    return 'only one of the files is a declaration file. Choose a file of the same kind';
  const [own, other] = [posix.extname(file.path), posix.extname(to.path)];
  if (hasJsx(nodes) && (!mayHoldJsx(to.path) || (own.endsWith('x') && !other.endsWith('x'))))
    return `it has JSX. Choose a file that ends in ${own}`;
  const globals = freeNames(nodes).flatMap(({ name, binding }) => (binding ? [] : name));
  const isRunes = (path: string): boolean => frameworkOf(withoutExtension(path)) === 'svelte';
  const rune = globals.find((it) => RUNE.test(it));
  if (rune && !isRunes(to.path)) return `it uses ${rune}. Choose a file in which Svelte compiles runes`;
  const bound = isComponent(file.path) ? globals.find((it) => OF_AN_INSTANCE.test(it) && !RUNE.test(it)) : undefined;
  return bound && `it uses ${bound}, which only its component has. Pass that in first`;
}

export function hasJsx(nodes: readonly ts.Node[]): boolean {
  return nodes.some((it) => descendantsOf(it).some(opensJsx));
}

/** The names that the file's JSX calls with no mention of them. */
export function jsxNamesOf(state: ProjectState, file: LiveFile, factories: JsxFactory[]): FreeName[] {
  const { jsx } = state.layout.configs.ownerOf(file.path)?.options ?? {};
  const isAutomatic = AUTOMATIC_JSX.includes(jsx) && jsxPragmas(file.source.text).length === 0;
  return [...new Set(isAutomatic ? [] : jsxRootsOf(file, factories))].flatMap((name) => {
    const binding = bindingAt(file.source, name, 'value');
    return binding ? { name, binding, meaning: 'value', references: [], isWritten: false, isOnlyInTypes: false } : [];
  });
}

/** The lines that a new file starts with. */
export function headingFor(cargo: Cargo): string[] {
  const { source, path } = cargo.file;
  if (isComponent(path)) return [];
  const head = source.text.slice(0, source.statements[0]?.getStart());
  const comments = (head.match(FILE_COMMENT) ?? []).filter(
    (it) => FOR_THE_FILE.test(it) || (it.match(JSX_PRAGMA) && hasJsx(cargo.nodes)),
  );
  const directives = source.statements.filter((it) => directivesOf(cargo).includes(directiveOf(it) ?? ''));
  return [...comments, ...directives.map((it) => it.getText())];
}

/** Where a file that has code already would run the moved code under other rules. */
export function differencesOf(cargo: Cargo, to: LiveFile, isCommonJs: boolean): Problem[] {
  const { file, nodes, hasValue } = cargo;
  const rulesOf = (it: LiveFile, directives: string[]): string[] => [
    ...directives.filter((each) => each !== 'use strict' || isCommonJs).map((each) => `'${each}'`),
    ...(hasJsx(nodes) ? (it.source.text.match(JSX_PRAGMA) ?? []) : []),
    ...bareImportsOf(it).filter((each) => SIDE.test(each)),
  ];
  const here = rulesOf(file, directivesOf(cargo));
  const there = rulesOf(
    to,
    to.source.statements.flatMap((it) => directiveOf(it) ?? []),
  );
  const only = (rules: string[], others: string[], { path }: LiveFile): Problem[] =>
    rules
      .filter((it) => !others.includes(it))
      .map((it) => ({ file: path, line: 1, message: `only this file has ${it}, so the code would run differently` }));
  return hasValue ? [...only(here, there, file), ...only(there, here, to)] : [];
}

/** Exporting a helper from a file of server actions would let anyone call it. */
export function exposedByDirective({ file }: Cargo, exports: string[]): Problem[] {
  const directive = file.source.statements.find((it) => directiveOf(it) === 'use server');
  const values = exports.filter((name) => bindingAt(file.source, name, 'value'));
  return values.flatMap((name) =>
    directive
      ? problemAt(file, directive, `"${name}" would have to be exported, as a server action; move it first`)
      : [],
  );
}

/** The bare imports that the code may count on. */
export function bareImportsFor({ file, nodes, hasValue }: Cargo): string[] {
  const runs = nodes.some((it) => effectIn(it, file.source) || /\bprocess\.env\b/.test(it.getText()));
  return bareImportsOf(file).filter(
    (it) => hasValue && (SIDE.test(it) || (STYLESHEET.test(it) ? hasJsx(nodes) : runs)),
  );
}

export function bareImportsOf({ source }: LiveFile): string[] {
  return source.statements.flatMap((statement) => {
    if (statement.kind === SyntaxKind.ExpressionStatement)
      return loadedSpecifier((statement as ts.ExpressionStatement).expression) ?? [];
    const { kind, importClause, moduleSpecifier } = statement as ts.ImportDeclaration;
    return kind === SyntaxKind.ImportDeclaration && !importClause ? (literalText(moduleSpecifier) ?? []) : [];
  });
}

/** What a file of server actions does not export is no action, and must not become one. */
function directivesOf({ file, own, hasValue }: Cargo): string[] {
  const isExported = exportsIn(file.source).some(({ local }) => own.includes(local ?? ''));
  const all = hasValue ? file.source.statements.flatMap((it) => directiveOf(it) ?? []) : [];
  return all.filter((it) => it !== 'use server' || isExported);
}
