// What a move does to each path of the project.
import { posix } from 'node:path';
import { emittedAs, hasSourceExtension, isJavaScript, withoutExtension } from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import { below, foldersUp, joinPath } from '../../projects/source-tree.ts';
import { isIndex } from '../imports/path-habits.ts';
import type { Layout } from '../layout.ts';

const STYLE_ENDINGS = ['.scss', '.sass', '.less', '.css', '.styl'];

/** The files that the project has before an edit, of every kind. */
export class Inventory {
  readonly files: ReadonlySet<string>;
  readonly #folders = new Set<string>();
  readonly #layout: Layout;

  constructor(layout: Layout, files: Iterable<string>) {
    this.#layout = layout;
    this.files = new Set(files);
    for (const folder of new Set(Array.from(this.files, folderOf)))
      for (const it of foldersUp(folder)) this.#folders.add(it);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  /** The file that a path means, though it may leave out an extension, an index or the `_` of a Sass partial. */
  fileAt(path: string, isModule = false): string | undefined {
    if (this.files.has(path)) return path;
    const stems = [path, joinPath(folderOf(path), `_${baseName(path)}`)];
    const style = (among: string[]): string | undefined =>
      among.flatMap((stem) => ['', ...STYLE_ENDINGS].map((it) => stem + it)).find((it) => this.files.has(it));
    if (this.isFolder(path) && !isModule) return undefined;
    return this.#layout.tree.findFileOrIndex(path) ?? style(stems);
  }
}

export class Moves {
  /** Old path to new. */
  readonly files: ReadonlyMap<string, string>;
  /** If a whole folder moves. */
  readonly folder: [from: string, to: string] | undefined;
  readonly inventory: Inventory;

  constructor(inventory: Inventory, files: ReadonlyMap<string, string>, folder?: [string, string]) {
    this.inventory = inventory;
    this.files = files;
    this.folder = folder;
  }

  /** Of the file or folder with just that path. */
  exactly(path: string): string {
    const rest = this.folder && below(this.folder[0], path);
    return this.files.get(path) ?? (this.folder && rest !== undefined ? joinPath(this.folder[1], rest) : path);
  }

  /** Of a path as people write it, with as much left out as before. */
  loosely(path: string, isModule = false): string {
    const file = this.inventory.fileAt(path, isModule);
    const to = file === undefined || file === path ? undefined : this.files.get(file);
    const isCarried = this.exactly(path) !== path;
    if (file === undefined || to === undefined || isCarried) return this.exactly(path);
    if (!hasSourceExtension(to)) {
      const name = baseName(to).replace(baseName(path).startsWith('_') ? '' : /^_/, '');
      return joinPath(folderOf(to), posix.extname(path) === posix.extname(file) ? name : name.replace(/\.\w+$/, ''));
    }
    if (isJavaScript(path)) return emittedAs(to);
    return folderOf(file) === path && isIndex(to) ? folderOf(to) : withoutExtension(to);
  }
}
