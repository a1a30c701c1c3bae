// Which of the files that depend on an edit have to be checked again.
import { isDeepStrictEqual } from 'node:util';
import { surfaceIn } from '../../compiler/editing/surfaces.ts';
import { affectedFiles, type FileSurface, passesNamesOn } from '../../indexing/affected.ts';
import { perRevision } from '../../store/revision.ts';
import { readSurfaces } from '../../store/file-writer.ts';
import type { Draft } from './draft.ts';

/** Fewer are checked in less time than it takes to rule any out. */
const MANY_FILES = 40;

/** That a file's facts hold no answer of the checker says nothing about its errors. */
const indexedSurfaces = perRevision((store): ReadonlyMap<string, FileSurface> => {
  const files = readSurfaces(store.index);
  for (const { surface } of files.values()) delete surface.asksNothing;
  return files;
});

/** Sorted. In a large project most files depend on most others, but few use a declaration whose type has changed. */
export function filesToCheck(draft: Draft): string[] {
  const { state, original } = draft;
  const paths = [...draft.affected].filter((path) => state.texts.has(path)).sort();
  // A surface has neither a component's props nor the imports that a framework adds, and knows no config.
  const isPlain =
    [state, original].every((it) => it.translations.size === 0 && it.autoImports.isEmpty) &&
    [...state.layout.tree.pending.texts.keys()].every((path) => state.texts.has(path) || !path.endsWith('.json'));
  const reached = isPlain && paths.length >= MANY_FILES ? reachedFiles(draft, paths) : undefined;
  return reached ? paths.filter((path) => reached.has(path)) : paths;
}

function reachedFiles(draft: Draft, candidates: string[]): Set<string> | undefined {
  const { state, original, imports, history } = draft;
  const before = indexedSurfaces(draft.store);
  if (before.size !== original.texts.size || [...before.keys()].some((path) => !original.texts.has(path)))
    return undefined;
  const after = new Map([...before].filter(([path]) => state.texts.has(path)));
  try {
    for (const path of history.keys()) after.set(path, surfaceIn(state, path));
  } catch (error) {
    // Code that is nested too deeply has no surface.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  for (const path of state.layout === original.layout ? [] : candidates) {
    const old = after.get(path);
    const now = old?.imports.map((it) => ({ ...it, target: state.resolve(path, it.specifier) }));
    if (old && now && !isDeepStrictEqual(now, old.imports)) after.set(path, { ...old, imports: now });
  }
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((it) => before.get(it) !== after.get(it));
  // A name that is only imported or passed on is in no surface, but has to exist.
  const named = new Set(changed);
  const offering = new Set(changed);
  for (const path of offering) {
    for (const importer of imports.importersOf(path)) {
      named.add(importer);
      const surface = after.get(importer)?.surface;
      if (surface && passesNamesOn(surface)) offering.add(importer);
    }
  }
  return new Set([...named, ...affectedFiles(before, after, changed)]);
}
