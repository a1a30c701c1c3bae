// The names under which templates find the components of a folder.
import { pascalCase, splitByCase } from 'scule';
import { isDeclaration } from '../../model/extensions.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import { below } from '../projects/source-tree.ts';

export interface ComponentFolder {
  path: string;
  prefix: string;
  /** The folders below it are part of each name. */
  isPathPrefix: boolean;
}

const ENDINGS = /(?:\.(?:client|server|global|island))*\.\w+$/;

/** A file is named by the first folder that holds it. */
export function namedComponents(folders: ComponentFolder[], paths: string[]): [name: string, file: string][] {
  const taken = new Set<string>();
  return folders.flatMap((folder) =>
    paths.flatMap((file): [string, string][] => {
      const path = below(folder.path, file);
      if (!path || isDeclaration(file) || taken.has(file)) return [];
      taken.add(file);
      return [[nameOf(folder, path), file]];
    }),
  );
}

/** `base/form/FormInput.vue` is `BaseFormInput`: folders that the file's name starts with are not said twice. */
function nameOf({ prefix, isPathPrefix }: ComponentFolder, path: string): string {
  const folder = folderOf(path).replace(/\([^/]*\)/g, '');
  const stem = baseName(path).replace(ENDINGS, '');
  const own = wordsOf(stem.toLowerCase() !== 'index' ? stem : isPathPrefix ? '' : baseName(folder));
  const before = [...wordsOf(prefix), ...(isPathPrefix ? wordsOf(folder) : [])];
  const isRepeated = (words: string[]): boolean =>
    words.every((word, at) => word.toLowerCase() === own[at]?.toLowerCase());
  const repeatedFrom = before.findIndex((_, at) => isRepeated(before.slice(at)));
  return pascalCase([...(repeatedFrom < 0 ? before : before.slice(0, repeatedFrom)), ...own]);
}

function wordsOf(text: string): string[] {
  return splitByCase(text).filter(Boolean);
}
