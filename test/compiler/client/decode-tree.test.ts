// decodeTree reads the compiler's binary form by itself, so a new compiler version has to pass these.
import { SyntaxKind } from 'typescript/ast';
import { API } from 'typescript/sync';
import { expect, onTestFinished, test } from 'vitest';
import { decodeTree } from '../../../src/compiler/client/decode-tree.ts';
import { programIds } from '../../../src/compiler/client/handles.ts';
import { RemoteNode } from '../../../src/compiler/client/internals.ts';
import { Questions } from '../../../src/compiler/client/questions.ts';
import { makeProject } from '../../support/project.ts';
import { EVERY_SYNTAX } from './every-syntax.ts';

/** Every accessor of the client's node, but for doc comments and its own plumbing. */
const PROPERTIES = Object.entries(Object.getOwnPropertyDescriptors(RemoteNode.prototype))
  .filter(([name, descriptor]) => 'get' in descriptor && !['jsDoc', 'sourceFile'].includes(name))
  .map(([name]) => name);

/** Only the scanner, the checker, the emitter and the factory make these. */
const NEVER_PARSED = new Set([
  SyntaxKind.JsxTextAllWhiteSpaces,
  SyntaxKind.SyntheticExpression,
  SyntaxKind.SyntaxList,
  SyntaxKind.NotEmittedStatement,
  SyntaxKind.PartiallyEmittedExpression,
  SyntaxKind.SyntheticReferenceExpression,
  SyntaxKind.NotEmittedTypeElement,
]);

function bothTrees() {
  const root = makeProject(EVERY_SYNTAX).replaceAll('\\', '/');
  const api = new API({ cwd: root });
  onTestFinished(() => api.close());
  const names = Object.keys(EVERY_SYNTAX);
  const rootFiles = names.map((name) => `${root}/${name}`);
  const snapshot = api.createSnapshot({
    createPrograms: [{ rootFiles, compilerOptions: { allowJs: true, noLib: true, noResolve: true } }],
  });
  const project = snapshot.operation.createdPrograms[0].getProject();
  const questions = new Questions(api);
  return rootFiles.map((file, at) => ({
    name: names[at],
    ours: decodeTree(questions.encodedTree(file, programIds(snapshot, project))),
    theirs: project.program.getSourceFile(file),
  }));
}

/** A node by its place, a list by its items', and anything else as it is. */
function brief(value) {
  if (Array.isArray(value)) return Array.from({ length: value.length }, (_, at) => brief(value.at(at)));
  return value?.kind === undefined ? value : `${value.index} ${SyntaxKind[value.kind]}`;
}

function childrenOf(node) {
  const children = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}

function nodesOf(node) {
  return [node, ...childrenOf(node).flatMap(nodesOf)];
}

function describeNode(node) {
  const properties = ['pos', 'end', 'parent', ...PROPERTIES].map((name) => [name, brief(node[name])]);
  return {
    node: brief(node),
    visited: brief(childrenOf(node)),
    fullText: node.getFullText(),
    ...Object.fromEntries(properties.filter(([, value]) => value !== undefined)),
  };
}

function describeFile(source) {
  const { isDeclarationFile, referencedFiles, typeReferenceDirectives, libReferenceDirectives } = source;
  return {
    module: brief(source.externalModuleIndicator),
    lines: source.getLineStarts(),
    isDeclarationFile,
    references: [referencedFiles, typeReferenceDirectives, libReferenceDirectives],
    nodes: nodesOf(source).map(describeNode),
  };
}

test("a decoded tree equals the public client's, in every property of every node", () => {
  for (const { name, ours, theirs } of bothTrees()) {
    expect({ name, ...describeFile(ours) }).toEqual({ name, ...describeFile(theirs) });
  }
});

test('the files compared hold every kind of node and literal outside doc comments', () => {
  const seen = new Set(bothTrees().flatMap(({ theirs }) => nodesOf(theirs).map(({ kind }) => kind)));
  const isLiteral = (kind) => kind >= SyntaxKind.FirstLiteralToken && kind <= SyntaxKind.LastTemplateToken;
  const isDoc = (kind) => kind >= SyntaxKind.FirstJSDocNode && kind <= SyntaxKind.LastJSDocNode;
  const missing = Array.from({ length: SyntaxKind.Count }, (_, kind) => kind)
    .filter((kind) => (kind >= SyntaxKind.FirstNode ? !isDoc(kind) : isLiteral(kind)))
    .filter((kind) => !seen.has(kind) && !NEVER_PARSED.has(kind));
  expect(missing.map((kind) => SyntaxKind[kind])).toEqual([]);
});
