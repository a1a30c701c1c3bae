// Takes moved code out of its old file, with the imports that it alone used, and imports it back if need be.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isComponent } from '../../../model/extensions.ts';
import { exportAssignedBy, importsIn, isModuleSyntax, namesDeclaredBy } from '../imports/bound.ts';
import { directiveOf, linesAtEnd, linesBefore, writtenStatements } from '../imports/lines.ts';
import { isReassigned, type Needs } from '../imports/needs.ts';
import { specifierFor } from '../imports/specifiers.ts';
import type { ImportWriter } from '../imports/writer.ts';
import { widen } from '../removal.ts';
import { freeNames, isWithin, type Reference } from '../scope/free-names.ts';
import { problemAt } from '../state.ts';
import { arrivalsOf, type Cargo, exportsOf, unitsOf } from './cargo.ts';
import type { Move, Route } from './move.ts';
import { hasJsx, jsxNamesOf } from './surroundings.ts';

/** If it `forwards`, the file goes on exporting the names. */
export function leave(
  move: Move,
  route: Route,
  needs: Needs,
  writer: ImportWriter,
  forwards: boolean,
): { obstacles: Problem[]; isEmptied: boolean } {
  const { state, cargo, to } = move;
  const { file, nodes, own } = cargo;
  // In CommonJS the exports then stay as they are, and give out what the file now imports.
  const keepsExports = route.isCommonJs && route.names.size > 0 && (forwards || isUsedAsProperty(cargo));
  const listed = exportsOf(cargo).filter(({ node }) => !nodes.includes(node) && !declares(node, own));
  const dropped = keepsExports ? [] : listed.map(({ node }) => node);
  const uses = cargo.usesLeft.filter(({ node }) => !isWithin(node, dropped));
  const staying = removeCode(move, dropped, uses, writer);
  for (const name of needs.exports) writer.export(name);
  const specifier = (): string => specifierFor(state, file.path, to.path);
  const back = arrivalsOf(cargo).filter((name) => keepsExports || uses.some(({ node }) => node.text === name));
  for (const local of back) {
    const exported = [...route.names.values()].find((it) => it.local === local)?.exported ?? local;
    writer.add({ local, specifier: specifier(), exported, isType: isOnlyInTypes(cargo, local, uses) });
  }
  for (const node of keepsExports ? nodes.filter((it) => exportAssignedBy(it)) : []) {
    const { left } = (node as ts.ExpressionStatement).expression as ts.BinaryExpression;
    writer.edit(linesBefore(file, node, [`${left.getText()} = ${own.join()}${writer.dialect.semicolon}`, '']));
  }
  if (forwards && !route.isCommonJs)
    for (const [local, now] of route.names) writer.reexport({ ...now, local, specifier: specifier() });
  const loadsBack = move.loadsBack && !forwards && back.every((name) => isOnlyInTypes(cargo, name, uses));
  if (loadsBack) writer.load(specifier());
  const isModule = loadsBack || forwards || back.length + needs.exports.length > 0 || staying.some(isModuleSyntax);
  if (!isModule && !route.isCommonJs && !isComponent(file.path))
    writer.edit(linesAtEnd(file, [`export {}${writer.dialect.semicolon}`]));
  const isEmptied = !isComponent(file.path) && !forwards && staying.length === 0;
  return { obstacles: splitState(cargo, uses, route), isEmptied };
}

/** Returns the statements that stay. */
function removeCode(move: Move, dropped: ts.Node[], uses: Reference[], writer: ImportWriter): ts.Node[] {
  const { file, nodes } = move.cargo;
  const unnamed = (code: ts.Node[]): string[] =>
    hasJsx(code) ? jsxNamesOf(move.state, file, move.factories).map(({ name }) => name) : [];
  const rest = unitsOf(file.source).filter((it) => !nodes.includes(it));
  const wanted = new Set([...uses.map(({ node }) => node.text), ...unnamed(rest)]);
  const used = new Set([...freeNames(nodes).map(({ name }) => name), ...unnamed(nodes)]);
  const orphans = importsIn(file.source).filter(({ local }) => used.has(local) && !wanted.has(local));
  const removed = [...nodes, ...dropped, ...orphans.map(({ node }) => node)];
  const emptyLists = file.source.statements.filter((it) => {
    const { properties = [] } = (exportAssignedBy(it)?.value ?? {}) as Partial<ts.ObjectLiteralExpression>;
    return properties.length > 0 && properties.every((each) => dropped.includes(each));
  });
  writer.remove(...removed, ...emptyLists);
  const gone = widen([...removed, ...emptyLists]);
  return writtenStatements(file.source).filter((it) => !gone.includes(it) && directiveOf(it) === undefined);
}

function declares(statement: ts.Node, names: string[]): boolean {
  return isModuleSyntax(statement) && namesDeclaredBy(statement).some((it) => names.includes(it));
}

/** The metadata of a decorator turns a type into a use of the value. */
function isOnlyInTypes({ file, hasValue }: Cargo, name: string, uses: Reference[]): boolean {
  if (!hasValue) return true;
  return !/^\s*@\w+\(/m.test(file.source.text) && uses.every(({ node, isInType }) => node.text !== name || isInType);
}

/** Whether code that stays uses it as `exports.name`, or as `this.name` from another export. */
function isUsedAsProperty(cargo: Cargo): boolean {
  const exits = exportsOf(cargo);
  return cargo.file.source.statements.some((statement) => {
    const { value } = exportAssignedBy(statement) ?? {};
    const isMethod = value !== undefined || statement.kind === SyntaxKind.FunctionDeclaration;
    const pattern = isMethod ? /\b(?:exports|this)\.([\w$]+)/g : /\bexports\.([\w$]+)/g;
    const names = Array.from((value ?? statement).getText().matchAll(pattern), ([, name]) => name);
    return !cargo.nodes.includes(statement) && exits.some(({ exported }) => names.includes(exported));
  });
}

/** A variable can be assigned only in its own file, and only an ES module's importers see it change. */
function splitState({ file, nodes, own }: Cargo, uses: Reference[], { isCommonJs }: Route): Problem[] {
  return uses.flatMap(({ node, writes }) => {
    if (!own.includes(node.text)) return [];
    if (writes) return problemAt(file, node, `this assigns to "${node.text}", and an import is read-only`);
    const isCopied = isCommonJs && isReassigned(nodes, node.text);
    return isCopied ? problemAt(file, node, `"${node.text}" changes, and require() would take a copy of it`) : [];
  });
}
