// Adds exports to a CommonJS file, in the way that it has.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isFunctionLiteral } from '../../lower/syntax.ts';
import { dottedNames } from '../../symbols/syntax.ts';
import { bindingAt, freeNames } from '../scope/free-names.ts';
import type { LiveFile, TextEdit } from '../state.ts';
import { spanInFile } from '../written.ts';
import { exportAssignedBy } from './bound.ts';
import { addedToList, linesAfter, linesAtEnd, linesBefore, writtenStatements } from './lines.ts';

type Pairs = [exported: string, local: string][];

/** `emptied` is what goes from the file. */
export function commonJsExports(file: LiveFile, pairs: Pairs, emptied: ts.Node[], semicolon: string): TextEdit[] {
  const keys = pairs.map(([exported, local]) => (exported === local ? local : `${exported}: ${local}`));
  const statements = file.source.statements.filter((it) => exportAssignedBy(it) && !emptied.includes(it));
  const last = statements.at(-1);
  if (!last) return [linesAtEnd(file, [`module.exports = { ${keys.join(', ')} }${semicolon}`])];
  const { names, value } = exportAssignedBy(last) as NonNullable<ReturnType<typeof exportAssignedBy>>;
  const isList = names.length === 0 && value.kind === SyntaxKind.ObjectLiteralExpression;
  if (isList && last === writtenStatements(file.source).at(-1)) {
    const kept = (value as ts.ObjectLiteralExpression).properties.filter((it) => !emptied.includes(it));
    if (kept.length > 0) return keys.map((key) => addedToList(file, kept, key));
    const { start } = spanInFile(value);
    return [{ file: file.path, start: start + 1, end: start + 1, text: ` ${keys.join(', ')} ` }];
  }
  const linesFor = (owner: string): string[] =>
    pairs.map(([exported, local]) => `${owner}.${exported} = ${local}${semicolon}`);
  const whole = statements.findLast((it) => exportAssignedBy(it)?.names.length === 0);
  const owner = dottedNames(assignmentOf(last).left)?.[0] === 'exports' ? 'exports' : 'module.exports';
  const members = whole && asMembers(file, whole, linesFor, semicolon);
  if (members) return members;
  const closes =
    names.length > 0 && value.kind === SyntaxKind.Identifier && last === writtenStatements(file.source).at(-1);
  const isJoined = closes && pairs.every(([, local]) => bindingAt(file.source, local, 'value'));
  return [isJoined ? linesAfter(file, last, linesFor(owner)) : linesAtEnd(file, linesFor(owner))];
}

/** The compiler allows no export beside `module.exports = Foo`, but knows `Foo.a = a` if Foo is declared. */
function asMembers(
  file: LiveFile,
  statement: ts.Node,
  linesFor: (owner: string) => string[],
  semicolon: string,
): TextEdit[] | undefined {
  const { source, path } = file;
  const { left, right } = assignmentOf(statement);
  const isLast = statement === writtenStatements(source).at(-1);
  if (right.kind === SyntaxKind.Identifier) {
    const [declaration] = bindingAt(source, right.getText(), 'value')?.declarations ?? [];
    const { initializer } = (declaration ?? {}) as Partial<ts.VariableDeclaration>;
    if (!declaration || (initializer && !isFunctionLiteral(initializer))) return undefined;
    const lines = linesFor(right.getText());
    return [isLast ? linesBefore(file, statement, [...lines, '']) : linesAtEnd(file, lines)];
  }
  const isDeclarable = right.kind === SyntaxKind.ClassExpression || right.kind === SyntaxKind.FunctionExpression;
  const name = isDeclarable ? (right as ts.ClassExpression).name?.text : undefined;
  if (!name || bindingAt(source, name, 'any') || freeNames([source]).some((it) => it.name === name)) return undefined;
  const [outer, inner] = [spanInFile(statement), spanInFile(right)];
  const closing = [...(isLast ? [linesFor(name).join('\n')] : []), `${left.getText()} = ${name}${semicolon}`];
  return [
    { file: path, start: outer.start, end: inner.start, text: '' },
    { file: path, start: inner.end, end: outer.end, text: `\n\n${closing.join('\n\n')}` },
    ...(isLast ? [] : [linesAtEnd(file, linesFor(name))]),
  ];
}

function assignmentOf(statement: ts.Node): ts.BinaryExpression {
  return (statement as ts.ExpressionStatement).expression as ts.BinaryExpression;
}
