import fs from 'node:fs';
import path from 'node:path';
import { EditConflictError } from '../../model/errors.ts';
import { rename } from '../../workspace/write.ts';
import { type Content, contentOf, isSame, type Permissions, removeFile, statsOf, touch, writeNewFile } from './disk.ts';
import type { Entry } from './journal.ts';
import { openFolder } from './layout.ts';
import { isFolderStillInside, isStillInside } from './paths.ts';

const NOTHING = new Uint8Array();

/** `other` is somebody else's work, which is never overwritten. */
export type Position = 'start' | 'end' | 'other';

interface Journey {
  file: string;
  tag: string;
  start: Content;
  end: Content;
  mode: number | undefined;
}

/**
 * One file on its way from one content to another. Whatever needs room on the disk is done by `stage`: the new
 * content goes beside the file, and the old into the journal's folder. Each direction is then one rename.
 */
export class Replacement {
  readonly path: string;
  readonly file: string;
  readonly #root: string;
  readonly #start: Content;
  readonly #end: Content;
  /** For where there is no file whose own can be kept. */
  readonly #permissions: Permissions | undefined;
  readonly #staged: string;
  readonly #spare: string;
  readonly #scratch: string;

  /** In the direction in which the entry is moving. */
  static of(root: string, { id, state, changes, modes }: Entry): Replacement[] {
    return changes.map(({ path: file, before, after }, index) => {
      const [start, end] = state === 'undoing' ? [after, before] : [before, after];
      const mode = Object.hasOwn(modes, file) ? modes[file] : undefined;
      return new Replacement(root, { file, tag: `${id}-${index}`, start, end, mode });
    });
  }

  private constructor(root: string, { file, tag, start, end, mode }: Journey) {
    this.#permissions = mode === undefined ? undefined : { mode };
    this.#root = root;
    this.path = file;
    this.file = path.join(root, file);
    this.#start = start;
    this.#end = end;
    this.#staged = path.join(path.dirname(this.file), `.chain-map-${tag}.new`);
    this.#scratch = path.join(path.dirname(this.file), `.chain-map-${tag}.tmp`);
    this.#spare = path.join(openFolder(root), tag);
  }

  position(): Position {
    if (!isStillInside(this.#root, this.path)) return 'other';
    const content = contentOf(this.file);
    if (isSame(content, this.#start)) return 'start';
    return isSame(content, this.#end) ? 'end' : 'other';
  }

  /** An empty file stands in for one that is absent, so that `wasSwapped` holds for every kind of change. */
  stage(): void {
    const stats = statsOf(this.file) ?? this.#permissions;
    writeNewFile(this.#staged, this.#end ?? NOTHING, stats);
    try {
      fs.linkSync(this.file, this.#spare);
    } catch {
      writeNewFile(this.#spare, this.#start ?? NOTHING, stats);
    }
  }

  isStaged(): boolean {
    return statsOf(this.#staged) !== undefined;
  }

  /** Known even after the file has been edited again. */
  wasSwapped(): boolean {
    return statsOf(this.#spare) !== undefined && !this.isStaged();
  }

  moveToEnd(): void {
    this.#become(this.#end, this.#staged);
  }

  moveToStart(): void {
    this.#become(this.#start, this.#spare);
    // With its old time, the file would look older than anything built from the change meanwhile.
    touch(this.file);
  }

  cleanUp(): void {
    // In this order, or a kill between the two would make the file look swapped.
    if (this.isStaged()) removeFile(this.#spare);
    if (!isFolderStillInside(this.#root, path.posix.dirname(this.path))) return;
    removeFile(this.#staged);
    removeFile(this.#scratch);
  }

  #become(content: Content, ready: string): void {
    if (content === null) {
      removeFile(this.file);
      return removeFile(ready);
    }
    // Undoing a change removes the folders that it made.
    if (!statsOf(path.dirname(this.file))) fs.mkdirSync(path.dirname(this.file), { recursive: true });
    if (this.#canRename(ready, content)) {
      try {
        return fs.renameSync(ready, this.file);
      } catch {
        // The journal's folder may be on another file system. Any other cause will show again below.
      }
    }
    writeNewFile(this.#scratch, content, statsOf(this.file) ?? statsOf(ready) ?? this.#permissions);
    const found = contentOf(this.file);
    rename(this.#scratch, this.file, () => {
      // The program that holds the file may be saving it.
      if (!isSame(contentOf(this.file), found))
        throw new EditConflictError(`${this.path} changed while it was being written.`, [this.path]);
    });
    removeFile(ready);
  }

  #canRename(ready: string, content: Content): boolean {
    const stats = statsOf(ready);
    if (!stats?.isFile()) return false;
    return stats.mode === (statsOf(this.file) ?? stats).mode && isSame(contentOf(ready), content);
  }
}
