// The import that a new argument needs may change which modules load, or in what order.
import { isComponent } from '../../../model/extensions.ts';
import { fileAt, type Imported, importsIn } from '../imports/bound.ts';
import { acts } from '../kept-loads.ts';
import type { LiveFile, ProjectState } from '../state.ts';

/** What the import would upset, if anything. */
export function riskOfImport(state: ProjectState, file: LiveFile, imported: Imported): string | undefined {
  const module = imported.isType ? undefined : fileAt(state, file.path, imported.specifier);
  const loaded = importsIn(file.source).flatMap((it) =>
    it.isType ? [] : (fileAt(state, file.path, it.specifier) ?? []),
  );
  if (module === undefined || loaded.includes(module)) return undefined;
  const brought = reachedFrom(state, [module]);
  if (brought.has(file.path)) return `importing ${imported.local} from ${module} would make an import cycle`;
  const had = reachedFrom(state, loaded);
  const acting = [...brought].find((path) => {
    const source = had.has(path) || isComponent(path) ? undefined : state.file(path).source;
    return source?.statements.some((it) => acts(it, source));
  });
  return acting && `importing ${imported.local} would load ${acting}, which acts when it is loaded`;
}

function reachedFrom(state: ProjectState, starts: string[]): Set<string> {
  const isSource = (path: string): boolean => state.texts.has(path);
  const paths = new Set(starts.filter(isSource));
  for (const path of paths) for (const next of state.importsOf(path).filter(isSource)) paths.add(next);
  return paths;
}
