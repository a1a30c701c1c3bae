import fs from 'node:fs';
import { posix, sep } from 'node:path';
import {
  ADDED_ASSET_EXTENSIONS,
  ADDED_EXTENSIONS,
  declarationsBeside,
  isJavaScript,
  SWAPPED_EXTENSIONS,
  withoutExtension,
} from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { type Lookup, Lookups } from '../../workspace/lookups.ts';
import { readOptional, realFolder } from '../../workspace/repository.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';

const ENDINGS_ON_DISK = ['', ...ADDED_EXTENSIONS, ...ADDED_ASSET_EXTENSIONS];
const NO_SUFFIX = [''];
const NOT_ASCII = /\P{ASCII}/u;

/** Where a path leads once some files have moved. With `isModule`, a folder stands for its index. */
export type Relocation = (path: string, isModule?: boolean) => string;

/** What an edit has done to the files that say where imports lead. */
export interface PendingConfigs {
  /** Of the files that it has changed or moved. */
  texts: ReadonlyMap<string, string>;
  /** One for each move, oldest first. */
  relocations: readonly Relocation[];
}

export const NOTHING_PENDING: PendingConfigs = { texts: new Map(), relocations: [] };

/** The indexed files, looked up in memory. Paths are relative to the root, whose own path is empty. */
export class SourceTree {
  readonly paths: string[];
  readonly presence: ReadonlyMap<string, boolean>;
  readonly pending: PendingConfigs;
  /** What `findOnDisk` was asked, where the scan would not show that the answer has changed. */
  readonly lookups: Lookup[] = [];
  /** As the compiler spells it: with `/`, and ending in one. */
  readonly #root: string;
  readonly #indexed: ReadonlySet<string>;
  readonly #otherFiles: ReadonlySet<string>;
  readonly #disk: Lookups;
  #stems: Set<string> | undefined;
  #byLowerCase: Map<string, string> | undefined;
  #byComposed: Map<string, string> | undefined;

  /** `presence` overrules the disk, for the files that an edit makes or takes away. */
  constructor(
    scan: WorkspaceScan,
    paths: string[],
    presence: ReadonlyMap<string, boolean> = new Map(),
    pending = NOTHING_PENDING,
  ) {
    this.pending = pending;
    this.presence = presence;
    this.#root = withSlashes(scan.root).replace(/\/?$/, '/');
    this.paths = paths.toSorted();
    this.#indexed = new Set(paths);
    this.#otherFiles = new Set(scan.otherFiles);
    this.#disk = new Lookups(scan.root);
  }

  absolute(path: string): string {
    return path.startsWith('..') || path === '' ? joinPath(this.#root, path) : this.#root + path;
  }

  /** The text of a config. Empty if it is not there. */
  read(path: string): string {
    return this.pending.texts.get(path) ?? readOptional(this.absolute(path)) ?? '';
  }

  /** Where what the disk has at `path` is now. */
  relocated(path: string, isModule = false): string {
    return this.pending.relocations.reduce((it, relocate) => relocate(it, isModule), path);
  }

  /** Starts with `..` for what lies outside the root. */
  relative(absolute: string): string {
    const path = `${absolute}/`;
    const start = path.slice(0, this.#root.length);
    const isInside = start === this.#root || (sep === '\\' && start.toLowerCase() === this.#root.toLowerCase());
    return isInside ? path.slice(this.#root.length, -1) : posix.relative(`/${this.#root}`, `/${absolute}`);
  }

  /** The compiler lower-cases its paths where the file system ignores case. */
  indexedAt(absolute: string): string | undefined {
    const path = this.relative(absolute);
    if (this.#indexed.has(path)) return path;
    this.#byLowerCase ??= new Map(this.paths.map((it) => [this.absolute(it).toLowerCase(), it]));
    return this.#byLowerCase.get(absolute.replace(/[^\0-\x7f]+/g, (letters) => letters.toLowerCase()));
  }

  /** The file that an import of `path` means: with an extension added, or `.js` standing for `.ts`. */
  findFile(path: string, suffixes = NO_SUFFIX): string | undefined {
    const extension = posix.extname(path);
    const swapped = SWAPPED_EXTENSIONS[extension];
    const named = swapped ? undefined : this.#stored(path);
    if (named !== undefined) return named;
    const found = swapped && this.#first(path.slice(0, -extension.length), suffixes, swapped);
    return found ?? this.#first(path, suffixes, ADDED_EXTENSIONS);
  }

  findFileOrIndex(path: string, suffixes = NO_SUFFIX): string | undefined {
    return this.findFile(path, suffixes) ?? this.findFile(joinPath(path, 'index'), suffixes);
  }

  /** The declarations written by hand beside a JavaScript file, else the file itself. */
  typesOf(file: string): string {
    const declarations = declarationsBeside(file);
    return declarations !== undefined && this.#indexed.has(declarations) ? declarations : file;
  }

  /** What an import of `path` finds on disk, indexed or not, with links followed and the file system's own spelling. */
  findOnDisk(path: string): string | undefined {
    if (!this.#otherFiles.has(path)) this.lookups.push(this.#disk.of(path));
    const absolute = this.absolute(path);
    const stems = [
      ...new Set([absolute, isJavaScript(path) ? withoutExtension(absolute) : absolute, `${absolute}/index`]),
    ];
    const found = stems
      .flatMap((stem) => ENDINGS_ON_DISK.map((ending) => stem + ending))
      .find((it) => this.presence.get(this.relative(it)) ?? isFile(it));
    return found && withSlashes(realFolder(found));
  }

  #first(stem: string, suffixes: string[], extensions: string[]): string | undefined {
    if (!suffixes.some((suffix) => this.#mayStart(stem + suffix))) return undefined;
    for (const extension of extensions) {
      for (const suffix of suffixes) {
        const found = this.#stored(stem + suffix + extension);
        if (found !== undefined) return found;
      }
    }
    return undefined;
  }

  /** Whether a file's path is this and an extension. Most that are tried are not, and there are many extensions. */
  #mayStart(stem: string): boolean {
    this.#stems ??= new Set(this.paths.flatMap((path) => [path.replace(/\.\w+$/, ''), path.replace(/\.d\.\w+$/, '')]));
    return this.#stems.has(stem) || NOT_ASCII.test(stem);
  }

  /** An accent may be one character in an import and two on disk, where macOS has written the name. */
  #stored(path: string): string | undefined {
    if (this.#indexed.has(path)) return path;
    if (!NOT_ASCII.test(path)) return undefined;
    this.#byComposed ??= new Map(this.paths.filter((it) => NOT_ASCII.test(it)).map((it) => [it.normalize(), it]));
    return this.#byComposed.get(path.normalize());
  }
}

/** Normalised, with no `/` at the end, and empty for the root. */
export function joinPath(...parts: string[]): string {
  return posix.join(...parts).replace(/^\.\/?$|\/$/, '');
}

/** `folder`, then each above it as far as the root. */
export function foldersUp(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...foldersUp(folderOf(folder))];
}

/** The part of `path` below `folder`, if it is there. */
export function below(folder: string, path: string): string | undefined {
  if (folder === '' || folder === path) return path.slice(folder.length);
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

function isFile(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isFile();
}
