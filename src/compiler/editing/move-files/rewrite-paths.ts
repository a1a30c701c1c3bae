// What a move does to a path that is no import: it is rewritten where that is sure, and else it is a doubt.
import { posix } from 'node:path';
import { emittedAs, withoutExtension } from '../../../model/extensions.ts';
import { baseName, folderOf, isInside } from '../../../model/paths.ts';
import { commonFolder } from '../../projects/configs.ts';
import { asRecord } from '../../projects/patterns.ts';
import { below, joinPath } from '../../projects/source-tree.ts';
import { isRelative, relativePath } from '../imports/path-habits.ts';
import type { Layout } from '../layout.ts';
import { isToolConfig } from './bases.ts';
import type { Moves } from './moves.ts';
import type { Base, PathReference } from './references.ts';
import { matcherOf, type PathTarget } from './targets.ts';

export interface Outcome {
  text?: string;
  doubt?: string;
}

/** These name their output as they like. */
const BUNDLER =
  /\b(?:tsup|tsdown|rollup|rolldown|esbuild|webpack|unbuild|microbundle|bunchee|pkgroll|ncc|(?:vite|bun) build)\b/;

export function rewritePath(layout: Layout, moves: Moves, reference: PathReference, target: PathTarget): Outcome {
  const { file, text, certainty, isBare, separator } = reference;
  const { base, place } = target;
  const holder = moves.exactly(file);
  const folder = base.isOwn ? folderOf(holder) : moves.exactly(base.folder);
  const source = target.file === undefined ? undefined : moves.files.get(target.file);
  const goesAlone = source !== undefined && moves.exactly(place) === place;
  if (goesAlone && target.isHandler) return { doubt: `"${text}" may name ${target.file}, which becomes ${source}` };
  const now = goesAlone && target.isBuilt ? outputOf(layout, moves, target) : moves.loosely(place, reference.isModule);
  if (now === undefined)
    return { doubt: `"${text}" is built from ${target.file}, and may be built elsewhere from ${source}` };
  if (joinPath(folder, text.slice(base.prefix.length)) === now) return {};
  const written = write(reference, { ...base, folder }, now, folderOf(holder));
  if (
    certainty === 'maybe' ||
    certainty === 'prose' ||
    written === undefined ||
    (isBare && /[\s()&;|]/.test(written))
  ) {
    if (now !== place)
      return {
        doubt: text === place ? `"${text}" becomes ${now}` : `"${text}" may mean ${place}, which becomes ${now}`,
      };
    const mayStartHere = isRelative(text) || (certainty !== 'maybe' && certainty !== 'prose');
    return mayStartHere ? { doubt: `"${text}" may be a path from this file's folder` } : {};
  }
  return { text: separator ? written.replace(/(?<=.)\/(?=.)/g, separator) : written };
}

/** In the manner of the old one. None if it cannot be written from that base. */
function write(
  { text, glob }: PathReference,
  { folder, prefix, isOwn }: Base,
  place: string,
  own: string,
): string | undefined {
  const steps = relativePath(folder, place);
  const slash = text.endsWith('/') || (text === '' && glob !== undefined) ? '/' : '';
  const bare = steps.replace(/^\.\//, '');
  if (prefix === '') return (isRelative(text) ? steps : bare) + slash;
  if (steps === '.') return prefix;
  if (!steps.startsWith('..') || isOwn) return prefix + bare + slash;
  return prefix === '/' ? undefined : relativePath(own, place) + slash;
}

/** Where `tsc` will put what it builds from a moved file. None if something else may build it. */
function outputOf(layout: Layout, moves: Moves, { place, file = '' }: PathTarget): string | undefined {
  const scripts = Object.values(asRecord(layout.packageOf(file)?.manifest.scripts));
  if (scripts.some((it) => BUNDLER.test(String(it)))) return undefined;
  for (const config of layout.configs.all.filter((it) => it.files.includes(file))) {
    const root = config.rootDir ?? commonFolder(config.files);
    const newRoot =
      config.rootDir === undefined ? commonFolder(config.files.map((it) => moves.exactly(it))) : moves.exactly(root);
    const [old, now] = [below(root, file), below(newRoot, moves.exactly(file))];
    if (old === undefined || now === undefined) continue;
    const stem = withoutExtension(old);
    const outDir = config.outDirs.find((it) => joinPath(it, stem) === withoutExtension(place));
    if (outDir === undefined) continue;
    const ending = place.slice(withoutExtension(place).length);
    return joinPath(outDir, ending === posix.extname(emittedAs(old)) ? emittedAs(now) : withoutExtension(now) + ending);
  }
  return undefined;
}

/** What a glob, a template or a listed folder would find differently. `isNamed` says that a file is also imported, or named by a path. */
export function changedMatches(
  moves: Moves,
  reference: PathReference,
  target: PathTarget,
  isNamed: (file: string) => boolean,
): string[] {
  const { text, glob, use, file: holder, certainty } = reference;
  if (target.file !== undefined || use === undefined || certainty === 'prose') return [];
  const pattern = glob === undefined || text === '' || text.endsWith('/') ? text + (glob ?? '') : `${text}/${glob}`;
  const shown = pattern === '*' ? "this path, made at run time in the file's folder," : `"${pattern}"`;
  const [old, now] = [target.place, moves.exactly(target.place)].map((it) => matcherOf(it, glob ?? '**'));
  // What is packed, or searched for class names, matters whether or not it is imported.
  const needsAll = /^(?:package\.json|tailwind\.)/.test(baseName(holder)) && !reference.isBare;
  const isLoader = glob !== undefined && use !== 'selects';
  return [...moves.files].flatMap(([from, to]) => {
    const [before, after] = [old?.(from), now?.(to)];
    if (before === after || from === holder) return [];
    if (isLoader) {
      if (before === undefined) return `${shown} would also match ${to}`;
      return after === undefined
        ? `${shown} would no longer match ${from}`
        : `${shown} would match ${from} under another name`;
    }
    if (before === undefined || (isNamed(from) && !needsAll)) return [];
    if (after === undefined) return `${shown} would no longer cover ${from}`;
    return use === 'loads' && !isInside(holder, target.place) && !isToolConfig(holder)
      ? `what reads ${shown} would find ${from} under another name`
      : [];
  });
}
