// From a path that a package publishes, which often names build output, to where its source may be.
import { distinct } from './collections.ts';
import { withoutExtension } from './extensions.ts';

const SOURCE_FOLDERS = ['src', 'source', 'lib', ''];
const OUTPUT_FOLDER = /^(?:\.?(?:dist|build|lib|out)(?:[-_.]\w+)*|built|output|es\d*|esm\d*|cjs|mjs|umd|types|dts)$/;
const FORMAT_SUFFIX = /\.(?:cjs|esm?|umd|module|modern)$/;

/** What a built file's source is called, without an extension: `a.esm.js` comes from `a.esm`, or else from `a`. */
export function sourceStems(path: string): string[] {
  const stem = withoutExtension(path);
  return distinct([stem, stem.replace(FORMAT_SUFFIX, '')]);
}

/** The stems that convention suggests, best first: `dist/esm/a.js` comes from `src/a`. All are relative to the package. */
export function conventionalSources(output: string): string[] {
  const steps = output.split('/');
  const paths: string[] = [];
  while (OUTPUT_FOLDER.test(steps[0] ?? '')) {
    steps.shift();
    paths.push(...SOURCE_FOLDERS.map((folder) => [folder, ...steps].filter(Boolean).join('/')));
  }
  return paths.flatMap(sourceStems);
}
