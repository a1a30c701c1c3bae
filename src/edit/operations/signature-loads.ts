// The import that a new argument needs may change which modules load, or have a name read too early.
import { LoadGraph } from '../../compiler/editing/imports/loading.ts';
import { acts } from '../../compiler/editing/kept-loads.ts';
import { problemAt, type ProjectState } from '../../compiler/editing/state.ts';
import type { Place } from '../../compiler/editing/uses.ts';
import type { Problem } from '../../model/edits.ts';
import { isComponent } from '../../model/extensions.ts';
import type { Draft } from './draft.ts';

/** The draft has been changed from `old`, and the files of `calls` have gained an import. */
export function doubtsAboutLoading({ state, imports }: Draft, old: ProjectState, calls: Place[]): Problem[] {
  const importers = new Map(calls.map((it) => [it.file.path, it]));
  if (importers.size === 0) return [];
  const [before, after] = [new LoadGraph(old, () => undefined), new LoadGraph(state, () => undefined)];
  const isActing = (path: string): boolean => {
    const source = state.texts.has(path) && !isComponent(path) ? state.file(path).source : undefined;
    return source?.statements.some((it) => acts(it, source)) ?? false;
  };
  const gained = [...importers].flatMap(([path, { file, node }]) =>
    after
      .orderFrom(path)
      .filter((it) => !before.loads(path, it) && isActing(it))
      .map((it) => problemAt(file, node, `the new argument would load ${it}, which acts when it is loaded`)),
  );
  const paths = [...importers.keys()];
  const roots = before.rootsAmong(imports.dependentsOf(paths));
  const known = new Set(before.earlyReads(paths, roots).map(({ key }) => key));
  const early = after.earlyReads(paths, roots).filter(({ key }) => !known.has(key));
  return [...gained, ...early.map(({ file, line, message }) => ({ file, line, message }))];
}
