// The project's files that a library is told to run, by a path.
import { posix } from 'node:path';
import type { FlowReader, LibraryCall, Value } from '../../flow/api.ts';
import { withoutExtension } from '../../model/extensions.ts';

const MAX_DEPTH = 3;

/** `from` is the file in which the paths are written. */
export function scriptsNamed({ flow }: { flow: FlowReader }, values: readonly Value[], from: string): string[] {
  return values.flatMap((value) => pathsIn(flow, value, from, 0)).flatMap((path) => findScript(flow, from, path));
}

/** Sees through `new URL('./a.js', import.meta.url)`, `join(__dirname, 'a.js')` and the like. */
function pathsIn(flow: FlowReader, value: Value, from: string, depth: number): string[] {
  if (value.kind === 'string') return [value.text];
  if (value.kind !== 'library' || depth > MAX_DEPTH) return [];
  const { path } = value;
  if (path.kind === 'member') return path.name === '__filename' ? [posix.basename(from)] : [];
  return path.kind === 'result' ? lastPathAmong(flow, path.call, from, depth) : [];
}

function lastPathAmong(flow: FlowReader, { args }: LibraryCall, from: string, depth: number): string[] {
  const paths = args.cells.map((cell) => flow.values(cell).flatMap((value) => pathsIn(flow, value, from, depth + 1)));
  return paths.findLast((found) => found.length > 0) ?? [];
}

/** The path often names the built file, so the extension is ignored, and the folder too if only one file has the name. */
function findScript(flow: FlowReader, from: string, written: string): string[] {
  const wanted = withoutExtension(posix.join(posix.dirname(from), written));
  const named = flow.files().filter((file) => posix.basename(withoutExtension(file)) === posix.basename(wanted));
  return named.length === 1 ? named : named.filter((file) => withoutExtension(file) === wanted);
}
