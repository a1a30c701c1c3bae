// What a new extension, package or folder does to the way in which a file is built and loaded.
import { fixedFormatOf, isDeclaration, isJavaScript } from '../../../model/extensions.ts';
import type { Problem } from '../../../model/edits.ts';
import { isInside } from '../../../model/paths.ts';
import { commonFolder } from '../../projects/configs.ts';
import type { Layout } from '../layout.ts';
import type { ProjectState } from '../state.ts';
import type { Moves } from './moves.ts';

export function doubtsAboutFormats(state: ProjectState, planned: Layout, moves: Moves): Problem[] {
  const sources = [...moves.files].filter(([from]) => state.texts.has(from));
  return [
    ...sources.flatMap(([from, to]) => {
      const message = changedFormat(state, planned, from, to);
      return message === undefined ? [] : { file: from, line: 1, message };
    }),
    ...changedOutput(state.layout, moves),
  ];
}

function changedFormat(state: ProjectState, planned: Layout, from: string, to: string): string | undefined {
  const isModule = (layout: Layout, path: string): boolean =>
    (fixedFormatOf(path) ?? layout.packageOf(path)?.manifest.type) === 'module';
  const now = isModule(planned, to);
  if (isModule(state.layout, from) === now) return undefined;
  const { source } = state.file(from);
  if (now) {
    const isCommonJs = source.commonJsModuleIndicator ?? /\b(?:__dirname|__filename|require\s*\()/.exec(source.text);
    return isCommonJs ? `it is CommonJS, and ${to} would be loaded as an ES module` : undefined;
  }
  const isLoadedAsIs = isJavaScript(to) && source.externalModuleIndicator;
  return isLoadedAsIs ? `it is an ES module, and ${to} would be loaded as CommonJS` : undefined;
}

/** `tsc` lays out its output from `rootDir`, or else from the folder that all its files share. */
function changedOutput({ configs }: Layout, moves: Moves): Problem[] {
  return configs.all.flatMap(({ path, folder, files, rootDir, outDirs, options }) => {
    if ((outDirs.length === 0 || options.noEmit === true) && rootDir === undefined) return [];
    const root = moves.exactly(rootDir ?? commonFolder(files));
    const stray = files.find((file) => {
      const to = moves.files.get(file);
      // What goes to another package is built there.
      return to !== undefined && !isDeclaration(to) && !isInside(to, root) && isInside(to, moves.exactly(folder));
    });
    const message = `${stray} would leave ${root}, from which this lays out what it builds`;
    return stray === undefined ? [] : { file: path, line: 1, message };
  });
}
