// Everything that the index keeps about each symbol of a file.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { NameFacts } from '../../model/name-facts.ts';
import { isFunctionKind, moduleId } from '../../model/symbols.ts';
import type { Contract, SymbolRecord } from '../../model/symbols.ts';
import { handleOf, type ProgramIds } from '../client/handles.ts';
import type { Question } from '../client/questions.ts';
import { originalOffset, translationOf } from '../components/translation.ts';
import { hasModifier } from '../lower/syntax.ts';
import type { CompiledFile } from '../session.ts';
import { contractOf } from './contracts.ts';
import { rootDeclaration } from './declarations.ts';
import { docBefore, docOfFile } from './docs.ts';
import type { DocComment } from './docs.ts';
import type { Fingerprints } from './fingerprint.ts';
import { evidentReturnType, inferReturnType } from './return-types.ts';
import { isAssignment, lineAt, startOf } from './syntax.ts';
import type { FunctionNode } from './syntax.ts';
import type { SymbolEntry, SymbolTable } from './table.ts';

export interface RecordSources {
  file: CompiledFile;
  table: SymbolTable;
  fingerprints: Fingerprints;
  names: NameFacts;
  environment: Map<number, Set<string>>;
}

export function symbolRecords(sources: RecordSources): SymbolRecord[] {
  const { file, table, fingerprints, names, environment } = sources;
  const exported = new Set([
    ...names.exports.named.map(([, path]) => path[0]),
    ...names.exports.whole.map((path) => path[0]),
  ]);
  return table.entries.map((entry, index) => {
    const isModule = index === 0;
    const range = isModule ? entry.node : rangeOf(entry);
    const bodyHash = fingerprints.hash(entry.kind === 'variable' ? rootDeclaration(entry.node) : entry.node);
    const record = isModule ? moduleRecord(file, bodyHash) : placedRecord(sources, entry, range, bodyHash);
    const doc = isModule ? docOfFile(file.source) : docOf(entry, range);
    const isMember = table.entries[entry.parent]?.kind === 'namespace' && exported.has(entry.parent);
    if (isMember && hasModifier(statementOf(entry), SyntaxKind.ExportKeyword)) exported.add(index);

    if (doc && !isModule && !entry.overloads) record.docLine = lineAt(file.source, doc.start);
    if (doc?.text) record.doc = doc.text;
    if (!isModule && exported.has(index)) record.exported = true;
    if (entry.anonymous) record.anonymous = true;
    else if (!record.exported && isInline(entry)) record.inline = true;
    if (isHidden(entry)) record.hidden = true;
    if (isFunctionKind(entry.kind)) record.contract = contractOf(entry, doc);
    const variables = environment.get(index);
    if (variables) record.environment = [...variables].toSorted();
    return record;
  });
}

/** Fills in the return types that are not written. Those that need the checker come as the questions are answered. */
export function addReturnTypes(records: SymbolRecord[], table: SymbolTable, program: ProgramIds): Question<void>[] {
  const questions: Question<void>[] = [];
  for (const [index, entry] of table.entries.entries()) {
    const contract = records[index]?.contract;
    if (!contract || contract.returnType || entry.kind === 'constructor' || entry.kind === 'setter') continue;
    const evident = evidentReturnType(entry.node as FunctionNode);
    if (evident) contract.returnType = evident;
    else if (!isCallback(entry)) questions.push(addInferredType(contract, handleOf(entry.node), program));
  }
  return questions;
}

function* addInferredType(contract: Contract, location: string, program: ProgramIds): Question<void> {
  const type = yield* inferReturnType(location, program);
  if (type) contract.returnType = type;
}

export function moduleRecord({ path, source }: CompiledFile, bodyHash: string): SymbolRecord {
  const translation = translationOf(source);
  const text = translation?.original ?? source.text;
  const end = text.length;
  const endLine = translation?.lineAt(text.trimEnd().length) ?? lineAt(source, text.trimEnd().length);
  return {
    id: moduleId(path),
    name: '<module>',
    kind: 'module',
    file: path,
    startLine: 1,
    endLine,
    start: 0,
    end,
    bodyHash,
  };
}

function placedRecord(
  { file, table }: RecordSources,
  entry: SymbolEntry,
  range: ts.Node,
  bodyHash: string,
): SymbolRecord {
  const { id, name, kind } = entry;
  const start = startOf(range);
  const { end } = range;
  const parent = table.entries[entry.parent]?.id;
  return {
    id,
    name,
    kind,
    file: file.path,
    startLine: lineAt(file.source, start),
    endLine: lineAt(file.source, end),
    parent,
    start: originalOffset(file.source, start),
    end: originalOffset(file.source, end),
    bodyHash,
  };
}

/** A statement that declares nothing else is all the symbol's, with its `export` and its semicolon. */
export function rangeOf(entry: SymbolEntry): ts.Node {
  const { declaration } = entry;
  const { parent } = declaration;
  if (declaration.kind === SyntaxKind.VariableDeclaration) {
    const isAlone = (parent as ts.VariableDeclarationList).declarations.length === 1;
    return isAlone && parent.parent.kind === SyntaxKind.VariableStatement ? parent.parent : declaration;
  }
  let outer = declaration;
  while (isAssignment(outer) && isAssignment(outer.parent)) outer = outer.parent;
  return isAssignment(outer) && outer.parent.kind === SyntaxKind.ExpressionStatement ? outer.parent : declaration;
}

function statementOf({ declaration }: SymbolEntry): ts.Node {
  const root = rootDeclaration(declaration);
  return root.kind === SyntaxKind.VariableDeclaration ? root.parent.parent : root;
}

function docOf({ overloads = [] }: SymbolEntry, range: ts.Node): DocComment | undefined {
  let doc = docBefore(range);
  for (const signature of overloads) doc ??= docBefore(signature);
  return doc;
}

function isInline({ declaration: { kind } }: SymbolEntry): boolean {
  return (
    kind === SyntaxKind.FunctionExpression ||
    kind === SyntaxKind.ClassExpression ||
    kind === SyntaxKind.BinaryExpression
  );
}

function isHidden({ declaration, kind, name }: SymbolEntry): boolean {
  if (!isFunctionKind(kind) || kind === 'function') return false;
  return (
    /[. ]#[^.]+$/.test(name) ||
    hasModifier(declaration, SyntaxKind.PrivateKeyword) ||
    hasModifier(declaration, SyntaxKind.ProtectedKeyword)
  );
}

/** Its type comes from the call that it is passed to, which is costly to check and tells a reader little. */
function isCallback({ anonymous, name }: SymbolEntry): boolean {
  return anonymous || / argument>\.[^.]*$/.test(name);
}
