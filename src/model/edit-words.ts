// Reads the words that the command line and the agent take for an operation.
import type { OperationOf } from './edits.ts';
import { hasSourceExtension } from './extensions.ts';

/** What the disk has under the name that the user gave. */
type Found = { isFile(): boolean } | undefined;

/** A function may have the name of a folder or a script, and a bare word means the function where it can. */
export function deletionOf(what: string, found: Found): OperationOf<'delete'> {
  return found?.isFile() && /[./\\]/.test(what) ? { op: 'delete', file: what } : { op: 'delete', symbol: what };
}

/** A symbol can only go to a source file, and no folder becomes one. */
export function moveOf(what: string, to: string, found: Found): OperationOf<'move'> {
  const isPath = found && (!hasSourceExtension(to) || 'file' in deletionOf(what, found));
  return isPath ? { op: 'move', file: what, to } : { op: 'move', symbol: what, to };
}

/** `lines` is `file:from-to`, or `file:line`. */
export function extractionOf(lines: string, name: string): OperationOf<'extract'> | undefined {
  const [, file, from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/.exec(lines) ?? [];
  return file === undefined ? undefined : { op: 'extract', file, startLine: Number(from), endLine: Number(to), name };
}
