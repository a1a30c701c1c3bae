// An import may name a file that no scan lists: one that is ignored, lies outside the root, or is not there yet.
import fs from 'node:fs';
import { join } from 'node:path';
import { isJavaScript, withoutExtension } from '../model/extensions.ts';
import { baseName, folderOf } from '../model/paths.ts';
import { isConventionalTest, isDocument } from './file-kinds.ts';
import { listFiles } from './walk.ts';

/** A path that was looked for on disk, and a text that changes when a file that it may mean comes or goes. */
export type Lookup = [path: string, names: string];

export const ANY_DEPTH = '/**/';

/** The lookups of one moment, which read each folder once. */
export class Lookups {
  readonly #root: string;
  readonly #folders = new Map<string, string[]>();

  constructor(root: string) {
    this.#root = root;
  }

  /**
   * An import may leave out an extension or the name of an index. A path that ends in `/` stands for the documents in its
   * folder, and with `ANY_DEPTH` at its end also for those further down.
   */
  of(path: string): Lookup {
    if (path.endsWith('/')) {
      const isDeep = path.endsWith(ANY_DEPTH);
      const files = isDeep ? filesUnder(join(this.#root, path.slice(0, -ANY_DEPTH.length))) : this.#namesIn(path);
      return [path, files.filter(mayBeDocument).join('\n')];
    }
    const name = baseName(path).toLowerCase();
    const start = `${isJavaScript(name) ? withoutExtension(name) : name}.`;
    const isAbove = name === '' || name === '..';
    const beside = isAbove ? [] : this.#namesIn(folderOf(path)).filter((it) => `${it}.`.startsWith(start));
    const inside = isAbove || beside.includes(name) ? this.#namesIn(path).filter((it) => it.startsWith('index.')) : [];
    return [path, [...beside, ...inside].join('/')];
  }

  #namesIn(folder: string): string[] {
    const names = this.#folders.get(folder) ?? readNames(`${this.#root}/${folder}`);
    this.#folders.set(folder, names);
    return names;
  }
}

/** Whether a YAML file is one depends on folders that may lie above the lookup. */
function mayBeDocument(path: string): boolean {
  return isDocument(path) || /\.ya?ml$/.test(path);
}

function filesUnder(folder: string): string[] {
  if (readNames(folder).length === 0) return [];
  return listFiles(folder, { counts: () => true, isTest: isConventionalTest, names: () => false }).files;
}

/** In lower case, since the file system may ignore case. */
function readNames(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder)
      .map((name) => name.toLowerCase())
      .sort();
  } catch {
    // An import finds nothing in a folder that cannot be read, whatever the reason.
    return [];
  }
}
