// How requests and answers name programs and nodes.
import type * as ts from 'typescript/ast';
import type { APIMethodInfo } from 'typescript/proto';
import type { Project, Snapshot } from 'typescript/sync';
import type { TreeNode } from './tree-node.ts';

export type ProgramIds = Pick<APIMethodInfo['getSourceFile']['params'], 'snapshot' | 'project'>;

/** `index.kind.#file.path` */
const DECLARATION = /^(\d+)\.(\d+)\.#\d+\.(.*)$/s;

export function programIds(snapshot: Snapshot, project: Project): ProgramIds {
  return { snapshot: snapshot.id, project: (project as unknown as { handle: ProgramIds['project'] }).handle };
}

/** The place of a decoded node in its file, as `readDeclaration` gives it. */
export function indexOfNode(node: ts.Node): number {
  return (node as unknown as TreeNode).index;
}

/** How a request names a decoded node. */
export function handleOf(node: ts.Node): string {
  const { index, sourceFile } = node as unknown as TreeNode;
  return `${index}.${sourceFile.handleFileKey}`;
}

/** What an answer says of a declaration. `path` is the compiler's spelling. */
export function readDeclaration(handle: string): { index: number; kind: ts.SyntaxKind; path: string } {
  const [, index, kind, path = ''] = DECLARATION.exec(handle) ?? [];
  return { index: Number(index), kind: Number(kind), path };
}
