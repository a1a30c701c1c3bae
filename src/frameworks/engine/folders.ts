// Which folder of the project an expression such as `path.join(__dirname, 'routes')` names.
import { posix } from 'node:path';
import { HOLE } from '../../flow/api.ts';
import type { FlowReader, LibraryCall, Value } from '../../flow/api.ts';

const MAX_DEPTH = 6;

/** `file` is where `value` is used. The results are relative to the project's root. */
export function foldersOf(flow: FlowReader, value: Value, file: string): string[] {
  const paths = pathsOf(flow, value, file, 0);
  return (paths.length > 0 ? paths : besideFile(flow, value, file)).map((path) =>
    posix.normalize(path).replace(/\/$/, ''),
  );
}

/** In `join(here(), 'routes')` a start that cannot be followed is taken to be the file's own folder. */
function besideFile(flow: FlowReader, value: Value, file: string): string[] {
  if (value.kind !== 'library' || value.path.kind !== 'result') return [];
  const rest = value.path.call.args.cells.slice(1).map((cell) => flow.values(cell)[0]);
  const names = rest.flatMap((part) => (part?.kind === 'string' ? part.text : []));
  return names.length > 0 && names.length === rest.length ? [posix.join(posix.dirname(file), ...names)] : [];
}

function pathsOf(flow: FlowReader, value: Value, file: string, depth: number): string[] {
  // `${__dirname}/routes` is a string whose start is not known.
  if (value.kind === 'string')
    return [value.text.startsWith(HOLE) ? posix.dirname(file) + value.text.slice(1) : value.text];
  if (value.kind !== 'library' || depth === MAX_DEPTH) return [];
  const { path } = value;
  if (path.kind === 'result') return resultsOf(flow, path.call, depth + 1);
  if (path.kind !== 'member') return [];
  if (path.name === 'pathname') return pathsOf(flow, path.of, file, depth + 1);
  if (value.package !== 'global') return [];
  if (path.name === '__dirname' || path.name === 'dirname') return [posix.dirname(file)];
  return ['__filename', 'filename', 'url'].includes(path.name) ? [file] : [];
}

function resultsOf(flow: FlowReader, call: LibraryCall, depth: number): string[] {
  const { args, site } = call;
  const [callee] = flow.callees(call);
  const parts = args.cells.map(
    (cell) => flow.values(cell).flatMap((value) => pathsOf(flow, value, site.frame.fn.unit.path, depth))[0],
  );
  const known = parts.filter((part) => part !== undefined);
  const isStandard = callee && ['node:path', 'node:url', 'global'].includes(callee.package);
  if (!isStandard || callee.path.kind !== 'member' || known.length < parts.length) return [];
  const [first = '.', second = '.'] = known;
  switch (callee.path.name) {
    case 'join':
    case 'resolve':
      return [posix.join(...known)];
    case 'dirname':
      return [posix.dirname(first)];
    case 'URL':
      return [posix.join(posix.dirname(second), first)];
    case 'fileURLToPath':
    case 'cwd':
      return [first];
    default:
      return [];
  }
}
