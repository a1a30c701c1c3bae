// What goes along when a declaration moves: its namesakes, the statements that complete it, and its own helpers.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { VerificationError } from '../../../model/errors.ts';
import { isComponent } from '../../../model/extensions.ts';
import { folderOf } from '../../../model/paths.ts';
import { originalText } from '../../components/translation.ts';
import { hasModifier, isFunctionLiteral, unwrap } from '../../lower/syntax.ts';
import { rootDeclaration } from '../../symbols/declarations.ts';
import { dottedNames, isAssignment, isFromJsDoc } from '../../symbols/syntax.ts';
import { exportAssignedBy, type Exported, exportsIn, importsIn, namesDeclaredBy } from '../imports/bound.ts';
import { isOnlyType, isReassigned } from '../imports/needs.ts';
import { evaluationOf, hasIdentity } from '../scope/evaluation.ts';
import { bindingAt, isWithin, type Reference, referencesIn } from '../scope/free-names.ts';
import type { LiveFile } from '../state.ts';
import type { Target } from '../targets.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';

export interface Cargo {
  file: LiveFile;
  /** Statements, or single variables of one that declares several, in the order of the file. */
  nodes: ts.Node[];
  /** Those that were asked for. A pattern declares several. */
  own: string[];
  /** Helpers that the code which stays uses too, and imports back. */
  shared: string[];
  /** With the helpers'. */
  names: Set<string>;
  /** The uses of top-level names by the code that stays. */
  usesLeft: Reference[];
  /** Whether anything of it is there when the code runs. */
  hasValue: boolean;
}

const COMPLETES = /^(?:Object\.(?:assign|define\w+|setPrototypeOf|freeze|seal)|(?:util\.)?inherits)$/;
const RESERVED = /^(?:delete|new|default|import|export|static|public|private|function|class|catch|for|in|with)$|\W/;
const KNOWS_ITS_PLACE = /\b__(?:dir|file)name\b|\bimport\.meta\.(?!env\b)/;

/** With `takesShared`, helpers go along even if other code uses them, so that the new file need not import the old one. */
export function cargoOf({ id, file, entry }: Target, to: string, takesShared = false): Cargo {
  const units = unitsOf(file.source);
  const unit = unitOf(id, entry.declaration, units);
  const own = namesOf(unit);
  const assigned = exportAssignedBy(unit);
  if (assigned?.names.length === 0)
    throw new VerificationError(`${id} cannot be moved: it is all that its file exports. Move the file instead.`);
  if (assigned && own.some((name) => isTaken(file.source, name)))
    throw new VerificationError(`${id} cannot be moved: a variable could not have its name there. Rename it first.`);
  if (own.length === 0) throw new VerificationError(`${id} cannot be moved: it has no name. Give it one first.`);
  if (importsIn(file.source).some(({ local }) => own.includes(local)))
    throw new VerificationError(`${id} cannot be moved: it is an import. Move the declaration that it stands for.`);
  const uses = new Map(units.map((it) => [it, referencesIn([it]).filter(({ binding }) => binding?.isTopLevel)]));
  const owners = new Map(units.map((it) => [it, isWrittenAsCode(it) ? ownersOf(it) : []]));
  const nodesOf = (names: Set<string>): ts.Node[] => units.filter((it) => owners.get(it)?.some((n) => names.has(n)));
  const usesIn = (nodes: ts.Node[]): Reference[] => nodes.flatMap((it) => uses.get(it) ?? []);
  const staying = new Set([
    ...importsIn(file.source).map(({ local }) => local),
    // CommonJS can go on exporting what the file imports back, with no change to its exports or their users.
    ...exportsIn(file.source)
      .filter(({ exported, statement }) => !takesShared || exported === '=' || !exportAssignedBy(statement))
      .flatMap(({ local }) => local ?? []),
    ...units.filter((it) => isBound(file, it, to)).flatMap(namesDeclaredBy),
  ]);
  const mayShare = (name: string): boolean =>
    takesShared && !staying.has(name) && !isOnlyType(file.source, name) && !isReassigned([file.source], name);
  for (;;) {
    const names = new Set(own);
    for (const name of names) {
      const nodes = nodesOf(new Set([name]));
      for (const next of [...nodes.flatMap(namesDeclaredBy), ...usesIn(nodes).map(({ node }) => node.text)])
        if (!staying.has(next) && units.some((it) => namesDeclaredBy(it).includes(next))) names.add(next);
    }
    const nodes = nodesOf(names);
    const usesLeft = usesIn(units.filter((it) => !nodes.includes(it)));
    const wanted = new Set([...staying, ...usesLeft.map(({ node }) => node.text)]);
    const shared = [...names].filter((name) => !own.includes(name) && wanted.has(name));
    const held = nodes
      .filter((it) => namesDeclaredBy(it).some((name) => shared.includes(name) && !mayShare(name)))
      .flatMap(namesDeclaredBy)
      .filter((name) => !staying.has(name));
    for (const name of held) staying.add(name);
    if (held.length > 0) continue;
    refuseInstanceState(id, file, nodes);
    return { file, nodes, own, shared, names, usesLeft, hasValue: !nodes.every(isType) };
  }
}

/** The names that the new file exports. */
export function arrivalsOf({ own, shared }: Cargo): string[] {
  return [...own, ...shared];
}

/** The ways in which the old file gives the names out. As its whole value, a name is merely used. */
export function exportsOf({ file, own, nodes }: Cargo): (Exported & { local: string })[] {
  return exportsIn(file.source).flatMap((it) => {
    const local = it.local ?? (nodes.includes(it.statement) ? it.exported : undefined);
    return local !== undefined && own.includes(local) && it.exported !== '=' ? { ...it, local } : [];
  });
}

export function unitsOf({ statements }: ts.SourceFile): ts.Node[] {
  return statements.flatMap((statement): ts.Node[] => {
    const variables = (statement as Partial<ts.VariableStatement>).declarationList?.declarations ?? [];
    return variables.length > 1 ? [...variables] : [statement];
  });
}

/** The name that `Foo.bar = …` or `Object.assign(Foo, …)` adds to. */
export function completedBy(statement: ts.Node): string | undefined {
  if (statement.kind !== SyntaxKind.ExpressionStatement) return undefined;
  const { expression } = statement as ts.ExpressionStatement;
  if (isAssignment(expression)) {
    const names = dottedNames(expression.left) ?? [];
    return names.length > 1 ? names[0] : undefined;
  }
  const call = expression as ts.CallExpression;
  if (call.kind !== SyntaxKind.CallExpression || !call.arguments[0]) return undefined;
  return COMPLETES.test(dottedNames(call.expression)?.join('.') ?? '')
    ? dottedNames(call.arguments[0])?.[0]
    : undefined;
}

/** `declare const a` stands for a global, so each file that uses it has to say it. */
export function isAmbientValue(node: ts.Node): boolean {
  return hasModifier(node, SyntaxKind.DeclareKeyword) && !isType(node) && !hasModifier(node, SyntaxKind.ExportKeyword);
}

function isType(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.InterfaceDeclaration || node.kind === SyntaxKind.TypeAliasDeclaration) return true;
  const body = node.kind === SyntaxKind.ModuleDeclaration ? (node as ts.ModuleDeclaration).body : undefined;
  return body !== undefined && ((body as Partial<ts.ModuleBlock>).statements ?? [body]).every(isType);
}

function unitOf(id: string, declaration: ts.Node, units: ts.Node[]): ts.Node {
  const root = rootDeclaration(declaration);
  const isVariable = root.kind === SyntaxKind.VariableDeclaration;
  const statement = isVariable ? root.parent.parent : isAssignment(root) ? root.parent : root;
  const unit = units.find((it) => it === root || it === statement);
  const refuse = (reason: string): never => {
    throw new VerificationError(`${id} cannot be moved: ${reason}.`);
  };
  if (root.kind === SyntaxKind.SourceFile) refuse('it is a whole file. Give its path to move it');
  if (unit && isFromJsDoc(unit)) refuse('it is declared in a comment. Move that comment with `replace`');
  if (unit && !isWrittenAsCode(unit)) refuse('it is a component, or part of its template. Move the file instead');
  if (unit && isAmbientValue(unit)) refuse('it only declares a global. Declare it where it is needed');
  if (unit && (!isAssignment(root) || exportAssignedBy(unit))) return unit;
  const around = units.find((it) => isWithin(root, [it]));
  const [outer] = around ? ownersOf(around) : [];
  const instead = outer === undefined ? 'Make' : `Move ${outer} instead, or make`;
  return refuse(`it is not at the top level of its file. ${instead} it a top-level declaration first`);
}

/** `exports.a = function () {}` declares `a`, though only to other files. */
function namesOf(unit: ts.Node): string[] {
  const { names, value } = exportAssignedBy(unit) ?? {};
  return names?.length === 1 && value?.kind !== SyntaxKind.Identifier ? names : namesDeclaredBy(unit);
}

function isTaken(source: ts.SourceFile, name: string): boolean {
  const isFree = ({ node, binding }: Reference): boolean => node.text === name && !binding;
  return RESERVED.test(name) || bindingAt(source, name, 'any') !== undefined || referencesIn([source]).some(isFree);
}

function ownersOf(unit: ts.Node): string[] {
  const completed = exportAssignedBy(unit) ? undefined : completedBy(unit);
  return completed === undefined ? namesOf(unit) : [completed];
}

/** A helper that would mean something else in the other file stays. */
function isBound(file: LiveFile, unit: ts.Node, to: string): boolean {
  if (isFromJsDoc(unit) || !isWrittenAsCode(unit) || isAmbientValue(unit)) return true;
  if (isComponent(file.path)) return isPerInstance(file, unit);
  return folderOf(file.path) !== folderOf(to) && KNOWS_ITS_PLACE.test(unit.getText());
}

/** A component's script runs for each instance, so what it makes is that instance's own. */
function isPerInstance(file: LiveFile, unit: ts.Node): boolean {
  const isExported = originalText(file.source).startsWith('export', spanInFile(unit).start);
  if (isExported) return !hasModifier(unit, SyntaxKind.ExportKeyword);
  const variable = (unit as Partial<ts.VariableStatement>).declarationList?.declarations[0] ?? unit;
  if (variable.kind !== SyntaxKind.VariableDeclaration) return false;
  const { initializer, parent } = variable as ts.VariableDeclaration;
  if (!initializer || !(parent.flags & NodeFlags.Const)) return true;
  if (isFunctionLiteral(unwrap(initializer))) return false;
  const isFrozen = /\bas\s+const$/.test(initializer.getText());
  return evaluationOf(file, initializer) !== 'constant' || (hasIdentity(file, initializer) && !isFrozen);
}

function refuseInstanceState(id: string, file: LiveFile, nodes: ts.Node[]): void {
  if (!isComponent(file.path) || !nodes.some((it) => isPerInstance(file, it))) return;
  throw new VerificationError(
    `${id} cannot be moved: each instance of the component has its own, and a module would share one. Wrap it in a function first.`,
  );
}
