// How a project writes the paths in its imports, as its own files show.
import { posix } from 'node:path';
import { isJavaScript, isTypeScript, withoutExtension } from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import type { Package } from '../../projects/packages.ts';
import type { ProjectState } from '../state.ts';

/** An import that leads to a file of the project. */
export interface Sample {
  importer: string;
  specifier: string;
  file: string;
}

/** What stands for a script's extension: nothing, that of the JavaScript it becomes, or its own. */
export type Ending = 'none' | 'emitted' | 'own';

const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]{1,300})['"]/g;

const known = new WeakMap<ProjectState, Map<string | undefined, Sample[]>>();

export function samplesIn(state: ProjectState, home: Package | undefined): Sample[] {
  const byPackage = known.get(state) ?? new Map<string | undefined, Sample[]>();
  known.set(state, byPackage);
  const samples =
    byPackage.get(home?.folder) ??
    [...state.originals]
      .filter(([importer]) => state.layout.packageOf(importer)?.folder === home?.folder)
      .flatMap(([importer, text]) =>
        [...text.matchAll(IMPORT)].flatMap(([, specifier = '']) => {
          const target = state.resolve(importer, specifier);
          return target.kind === 'file' ? { importer, specifier, file: target.file } : [];
        }),
      );
  byPackage.set(home?.folder, samples);
  return samples;
}

/** The commonest answer in the first group that gives any. */
export function vote<Answer>(groups: Sample[][], ask: (sample: Sample) => Answer | undefined): Answer | undefined {
  for (const group of groups) {
    const counts = new Map<Answer, number>();
    for (const answer of group.map(ask)) if (answer !== undefined) counts.set(answer, (counts.get(answer) ?? 0) + 1);
    const [best] = [...counts].sort((a, b) => b[1] - a[1]);
    if (best) return best[0];
  }
  return undefined;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:[\\/]|$)/.test(specifier);
}

export function relativePath(folder: string, path: string): string {
  const steps = posix.relative(`/${folder}`, `/${path}`);
  return /^\.\.(?:\/|$)/.test(steps) ? steps : steps === '' ? '.' : `./${steps}`;
}

export function endingOf(specifier: string): Ending {
  return isTypeScript(specifier) ? 'own' : isJavaScript(specifier) ? 'emitted' : 'none';
}

/** Whether the specifier spells the file's name or its folder's, and so shows how a path ends. */
export function showsEnding({ specifier, file }: Sample): boolean {
  if (!isJavaScript(file) && !isTypeScript(file)) return false;
  if (isRelative(specifier)) return true;
  const last = baseName(withoutExtension(specifier));
  return (
    /^(?!@[^/]+\/[^/]+$).+\//.test(specifier) && [withoutExtension(file), folderOf(file)].map(baseName).includes(last)
  );
}

export function isIndex(path: string): boolean {
  return baseName(withoutExtension(path)) === 'index';
}

/** The alias that an import shows, as `@/*` for `src/*`. The configs that declare it may be beyond reading. */
export function aliasShownBy({ specifier, file }: Sample): [pattern: string, place: string] | undefined {
  if (isRelative(specifier)) return undefined;
  const written = withoutExtension(specifier).split('/');
  const stem = withoutExtension(file);
  const steps = (written.at(-1) === 'index' ? stem : stem.replace(/\/index$/, '')).split('/');
  const length = written.length;
  while (written.length > 1 && written.at(-1) === steps.at(-1)) {
    written.pop();
    steps.pop();
  }
  return written.length < length ? [[...written, '*'].join('/'), [...steps, '*'].join('/')] : undefined;
}
