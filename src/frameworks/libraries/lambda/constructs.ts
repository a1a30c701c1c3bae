// Finds the functions behind the values of infrastructure code: a handler's name, a construct, or what wraps one.
import { posix } from 'node:path';
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { withoutExtension } from '../../../model/extensions.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { foldersOf } from '../../engine/folders.ts';
import { codeAt, sourceAt } from './functions.ts';
import type { Authorizer, Code } from './functions.ts';

/** The options that lead to a function. */
const LEADS = `handler function job consumer subscriber integration lambda authorizer authorizerUri requestFunction
  tokenFunction custom notifications`.split(/\s+/);
const MAX_DEPTH = 8;

export function codesIn(file: FileScan, values: readonly Value[], depth = 0): Code[] {
  const { flow, project } = file;
  if (depth === MAX_DEPTH) return [];
  return flow.elements(values).flatMap((value) => {
    if (value.kind === 'string') return codeAt(project.paths, posix.dirname(file.path), value.text) ?? [];
    if (value.kind === 'object')
      return codesIn(
        file,
        LEADS.flatMap((name) => flow.field(value, name)),
        depth + 1,
      );
    if (value.kind !== 'library') return [];
    if (value.path.kind === 'member') return codesIn(file, [value.path.of], depth + 1);
    const call = makerOf(value);
    return call ? codesMadeBy(file, call, depth) : [];
  });
}

export function codesMadeBy(file: FileScan, call: LibraryCall, depth = 0): Code[] {
  const { flow, project } = file;
  const given = call.args.cells.map((cell) => flow.values(cell));
  const from = call.site.frame.fn.unit.path;
  const option = (name: string): Value[] => fieldOf(file, given[2] ?? [], name);
  const handlers = flow.texts(option('handler'));
  const folder = posix.dirname(from);
  const pathsOf = (values: readonly Value[]): string[] => values.flatMap((value) => foldersOf(flow, value, from));
  const folders = pathsOf(option('code').flatMap((code) => flow.values(makerOf(code)?.args.cells[0])));
  if (folders.length > 0)
    return folders.flatMap((it) =>
      handlers.flatMap((name) => codeAt(project.paths, folder, posix.join(it, name)) ?? []),
    );
  // A class that extends a construct is not followed, and neither is its scope, which comes first.
  if (nameOf(file, call) !== 'NodejsFunction')
    return codesIn(file, given.slice(given.length > 2 && call.construct ? 1 : 0).flat(), depth + 1);
  const entries = pathsOf(option('entry')).map(withoutExtension);
  // With no entry, the construct `api` in `stack.ts` runs `stack.api.ts`.
  const stems = entries.length > 0 ? entries : flow.texts(given[1]).map((id) => `${withoutExtension(from)}.${id}`);
  const name = handlers[0]?.split('.').at(-1) ?? 'handler';
  return stems.flatMap((stem) => sourceAt(project.paths, folder, stem) ?? []).map((path) => ({ file: path, name }));
}

/** The project's function among `values`, or else the name of what AWS checks with. */
export function authorizerIn(file: FileScan, values: readonly Value[]): Authorizer | undefined {
  const [first] = values;
  if (!first) return undefined;
  if (first.kind === 'object') {
    const kinds = file.flow
      .fieldNames(first)
      .filter((name) => !file.flow.texts(file.flow.field(first, name)).includes('false'));
    return codesIn(file, values)[0] ?? file.flow.texts(file.flow.field(first, 'type'))[0] ?? kinds[0];
  }
  const maker = makerOf(first);
  const name =
    first.kind === 'string'
      ? first.text
      : maker
        ? nameOf(file, maker)
        : first.kind === 'library'
          ? memberName(first)
          : '';
  return /none|^false$|^$/i.test(name) ? undefined : (codesIn(file, values)[0] ?? name);
}

export function fieldOf({ flow }: FileScan, values: readonly Value[], name: string): Value[] {
  return values.flatMap((value) => (value.kind === 'object' ? flow.field(value, name) : []));
}

export function nameOf({ flow }: FileScan, call: LibraryCall): string {
  return flow.callees(call).map(memberName)[0] ?? '';
}

/** A text, or the name of an enum's member such as `HttpMethod.GET`. */
export function wordsIn({ flow }: FileScan, values: readonly Value[]): string[] {
  return flow
    .elements(values)
    .flatMap((it) => (it.kind === 'string' ? it.text : it.kind === 'library' ? memberName(it) || [] : []));
}

/** The id of the construct that a value is or wraps, as in `new SqsEventSource(new Queue(this, 'Jobs'))`. */
export function idIn(file: FileScan, values: readonly Value[], depth = 0): string | undefined {
  const cells = values.flatMap((value) => makerOf(value)?.args.cells ?? []).slice(0, 2);
  const given = cells.flatMap((cell) => file.flow.values(cell));
  return file.flow.texts([...values, ...given])[0] ?? (depth < 2 ? idIn(file, given, depth + 1) : undefined);
}
