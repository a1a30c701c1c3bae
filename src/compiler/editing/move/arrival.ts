// Puts moved code into its new file, with the imports that it needs there.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { hasModifier } from '../../lower/syntax.ts';
import {
  exportAssignedBy,
  exportsIn,
  importsIn,
  namesDeclaredBy,
  type Origin,
  originOfExport,
  originOfImport,
} from '../imports/bound.ts';
import { linesAtEnd, linesBefore, writtenStatements } from '../imports/lines.ts';
import { moduleAt } from '../imports/loading.ts';
import { type Needs, needsOf, rebased } from '../imports/needs.ts';
import { touchesOf } from '../imports/touches.ts';
import type { ImportWriter } from '../imports/writer.ts';
import { bindingAt, type FreeName, freeNames, referencesIn } from '../scope/free-names.ts';
import { problemAt } from '../state.ts';
import { spanInFile } from '../written.ts';
import { arrivalsOf, isAmbientValue } from './cargo.ts';
import { carriedText } from './carried-text.ts';
import { commentImports } from './comment-imports.ts';
import { closedExports } from './listings.ts';
import type { Move, Route } from './move.ts';
import { bareImportsFor, bareImportsOf, exposedByDirective, hasJsx, headingFor, jsxNamesOf } from './surroundings.ts';

export function arrive(move: Move, route: Route, writer: ImportWriter): { needs: Needs; obstacles: Problem[] } {
  const { state, cargo, to } = move;
  const { file, nodes } = cargo;
  const { dialect } = writer;
  const free = [...freeNames(nodes), ...(hasJsx(nodes) ? jsxNamesOf(state, file, move.factories) : [])];
  const ambient = file.source.statements.filter(
    (it) => isAmbientValue(it) && namesDeclaredBy(it).some((name) => free.some((each) => each.name === name)),
  );
  const copied = new Set(ambient.flatMap(namesDeclaredBy));
  const names = free.filter(
    ({ name }, at) =>
      !copied.has(name) && free.findIndex((it) => it.name === name && it.binding === free[at]?.binding) === at,
  );
  const needs = needsOf(state, nodes, { from: file, to, names: inOrderOfImports(move, names) });
  const loaded = new Set(bareImportsOf(to).map((it) => moduleAt(state, to.path, it)));
  for (const it of bareImportsFor(cargo))
    if (![...loaded, to.path].includes(moduleAt(state, file.path, it)))
      writer.load(rebased(state, it, file.path, to.path));
  for (const it of needs.imports) writer.add(it);
  const staysDefault = [...route.names.values()].some(({ exported }) => exported === 'default');
  const { text, obstacles } = carriedText(state, cargo, { to: to.path, dialect, staysDefault, ...needs });
  const needsDefault = staysDefault && !nodes.some((it) => hasModifier(it, SyntaxKind.DefaultKeyword));
  const blocks = [
    ...commentImports(move, free, dialect.quote),
    ...ambient.filter((it) => !bindingAt(to.source, namesDeclaredBy(it).join(), 'any')).map((it) => it.getText()),
    text,
    ...(needsDefault ? [`export default ${cargo.own.join()}${dialect.semicolon}`] : []),
  ].join('\n\n');
  const next = firstToFollow(move);
  writer.edit(next ? linesBefore(to, next, [blocks, '']) : linesAtEnd(to, [blocks]));
  if (to.source.statements.length === 0) writer.head(headingFor(cargo));
  if (dialect.isCommonJs) for (const name of arrivalsOf(cargo)) writer.export(name);
  return {
    needs,
    obstacles: [
      ...needs.obstacles,
      ...obstacles,
      ...makeRoom(move, writer),
      ...exposedByDirective(cargo, [...needs.exports, ...cargo.shared]),
      ...closedExports(to, arrivalsOf(cargo)),
      ...closedExports(file, needs.exports),
    ],
  };
}

/** Modules then load in the order that they did, and the old file comes last. */
function inOrderOfImports({ cargo }: Move, names: FreeName[]): FreeName[] {
  const locals = importsIn(cargo.file.source).map(({ local }) => local);
  const rank = ({ name }: FreeName): number => (locals.includes(name) ? locals.indexOf(name) : locals.length);
  return names.toSorted((a, b) => rank(a) - rank(b));
}

function isCargo({ cargo }: Move, origin: Origin | undefined): boolean {
  return origin?.path === cargo.file.path && arrivalsOf(cargo).includes(origin.local);
}

/** The first statement that needs the code while the file loads, or else the exports that close a CommonJS file. */
function firstToFollow(move: Move): ts.Node | undefined {
  const { state, to } = move;
  const statements = writtenStatements(to.source);
  const needs = (it: ts.Node): boolean =>
    touchesOf(state, to, it, (path) => path === to.path).some((touch) => isCargo(move, touch));
  const closes = (it: ts.Node): boolean => it === statements.at(-1) && exportAssignedBy(it)?.names.length === 0;
  return statements.find((it) => needs(it) || closes(it));
}

/** Drops the file's own imports of the code. Returns what else has one of its names. */
function makeRoom(move: Move, writer: ImportWriter): Problem[] {
  const { state, cargo, to } = move;
  const obstacles: Problem[] = [];
  const references = referencesIn([to.source]);
  const taken = importsIn(to.source).flatMap((it) => {
    const origin = originOfImport(state, to.path, it);
    return origin && isCargo(move, origin) ? { ...it, name: origin.local } : [];
  });
  for (const { local, name, node: specifier } of taken) {
    writer.remove(specifier);
    for (const { node, binding } of references) {
      if (node.text !== local || !binding?.isTopLevel) continue;
      const { parent } = node;
      const exported =
        parent.kind === SyntaxKind.ExportSpecifier ? (parent as ts.ExportSpecifier).name.text : undefined;
      if (exported !== undefined) {
        writer.remove(parent);
        if (exported !== name) writer.export(name, exported);
      } else if (local !== name) {
        if (bindingAt(node, name, 'any')?.isTopLevel === false)
          obstacles.push(problemAt(to, node, `another "${name}" would hide it here; rename that one first`));
        const text = parent.kind === SyntaxKind.ShorthandPropertyAssignment ? `${local}: ${name}` : name;
        writer.edit({ file: to.path, ...spanInFile(node), text });
      }
    }
  }
  for (const { exported, from, node } of exportsIn(to.source)) {
    if (from && arrivalsOf(cargo).includes(exported) && isCargo(move, originOfImport(state, to.path, from)))
      writer.remove(node);
  }
  for (const name of cargo.names) {
    const isAutomatic = state.autoImports.exporterOf(to.path, name) === cargo.file.path;
    const global = references.find(({ node, binding }) => node.text === name && !binding && !isAutomatic)?.node;
    const declared = taken.some(({ local }) => local === name) ? undefined : bindingAt(to.source, name, 'any');
    const offered = arrivalsOf(cargo).includes(name) ? originOfExport(state, to.path, name) : undefined;
    const rival = declared?.declarations[0] ?? global ?? (offered && !isCargo(move, offered) ? to.source : undefined);
    const what = rival === global ? `uses the global "${name}"` : `has another "${name}"`;
    if (rival) obstacles.push(problemAt(to, rival, `this file ${what}; rename one of them first`));
  }
  return obstacles;
}
