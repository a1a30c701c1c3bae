import { emittedFrom, isDeclaration, SOURCE_EXTENSION, withoutExtension } from '../model/extensions.ts';
import { baseName } from '../model/paths.ts';
import { isSource, isTypeScriptSource } from './file-kinds.ts';
import type { Selection } from './selection.ts';

/** Names that builds write to, most of which people also use for source. */
const OUTPUT_NAME = /^(?:dist(?:[-_.]\w+)*|build|built|out|output|lib|es\d*|esm\d*|cjs|umd|compiled)\//;
const PROJECT_FILE = /(?:^|\/)(?:package|tsconfig|jsconfig)\.json$/;
const BUNDLE_NAME = new RegExp(String.raw`[.-](?=[a-f]*\d)[\da-f]{8,}(?:\.chunk)?${SOURCE_EXTENSION}$`);

/**
 * Build output that no `.gitignore` covers: whole folders, which end in `/`, and files compiled in place.
 * A name alone is not enough, since `build` and `lib` often hold source. `files` is sorted.
 */
export function findBuildOutput(
  files: string[],
  declaredFolders: string[],
  selection: Pick<Selection, 'names'>,
): string[] {
  const projects = files.filter((file) => PROJECT_FILE.test(file)).map((file) => file.slice(0, -baseName(file).length));
  const folders = new Set<string>();
  for (const folder of declaredFolders) {
    const inside = filesUnder(files, `${folder}/`);
    // `outDir: ".."` names a folder that holds the project itself.
    if (isAllGenerated(inside) && !files.includes(`${folder}/tsconfig.json`)) folders.add(`${folder}/`);
  }
  for (const project of new Set(['', ...projects])) {
    for (const folder of outputFoldersOf(project, filesUnder(files, project))) folders.add(folder);
  }
  const outermost = [...folders]
    .filter((folder) => !selection.names(folder.slice(0, -1)))
    .filter((folder, _, all) => !all.some((other) => other !== folder && folder.startsWith(other)));
  return [...outermost, ...compiledInPlace(files).filter((file) => !selection.names(file))];
}

function outputFoldersOf(project: string, files: string[]): string[] {
  const names = new Set(files.map((file) => OUTPUT_NAME.exec(file.slice(project.length))?.[0] ?? ''));
  names.delete('');
  return [...names]
    .map((name) => project + name)
    .filter((folder) => {
      const inside = filesUnder(files, folder);
      if (!isAllGenerated(inside)) return false;
      const others = files.filter((file) => isSource(file) && !isDeclaration(file) && !file.startsWith(folder));
      // A published package may have nothing but its `dist`, and then that is the code to read.
      if (folder.startsWith(`${project}dist`)) return others.length > 0;
      const sources = others.filter((file) => isTypeScriptSource(file) || file.startsWith(`${project}src/`));
      return others.length > 0 && looksBuilt(inside, sources);
    });
}

function isAllGenerated(files: string[]): boolean {
  return files.some(isSource) && !files.some(isTypeScriptSource);
}

/** Most of its scripts have a source map, a content hash in their name, or a namesake among the sources. */
function looksBuilt(files: string[], sources: string[]): boolean {
  const present = new Set(files);
  const sourceNames = new Set(sources.map((file) => withoutExtension(baseName(file))));
  const scripts = files.filter(isSource);
  const built = scripts.filter(
    (file) => present.has(`${file}.map`) || BUNDLE_NAME.test(file) || sourceNames.has(withoutExtension(baseName(file))),
  );
  return built.length > scripts.length * 0.6;
}

/** `a.js` and `a.d.ts` beside `a.ts`. The compiler too reads only the last. */
function compiledInPlace(files: string[]): string[] {
  const present = new Set(files);
  return files.filter((file) => emittedFrom(file).some((source) => present.has(source)));
}

function filesUnder(sorted: string[], folder: string): string[] {
  // `0` is the character after `/`.
  return folder === '' ? sorted : sorted.slice(firstFrom(sorted, folder), firstFrom(sorted, `${folder.slice(0, -1)}0`));
}

function firstFrom(sorted: string[], text: string): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}
