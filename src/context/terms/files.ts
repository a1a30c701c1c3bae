// The text that terms are looked for in: every file that git tracks, and every other that is not ignored.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileRole } from '../../model/terms.ts';
import { decode } from '../../workspace/encoding.ts';
import { isConventionalTest, isSource, isToolFolder } from '../../workspace/file-kinds.ts';
import { tryGit } from '../../workspace/git.ts';
import { isGeneratedByName, isTranslation } from '../../workspace/languages.ts';
import { systemErrorCode } from '../../workspace/system-error.ts';
import { listFiles } from '../../workspace/walk.ts';
import { type CodeReader, memoize } from '../code-reader.ts';

export interface TextFile {
  path: string;
  text: string;
  role: FileRole;
}

const LARGEST_BYTES = 2 ** 26;
/** As many as git looks at. */
const SNIFFED_BYTES = 8000;
const HEADER_CHARS = 500;

/** Only where the index left the file out, since source is kept in folders of these names too. */
const OUTPUT_FOLDER = /(?:^|\/)(?:dist|build|out|coverage|vendor)\//;
const GENERATED_HEADER =
  /^\W*(?:@generated\b|(?:this (?:file|code) (?:is|was|has been) )(?:auto-?|automatically )?generated\b|(?:auto-?generated|code generated)\b.*\b(?:by|do not)\b)/im;

/** Reads each file once, and only when it is asked for. */
export class ProjectText {
  readonly unsearched: string[] = [];
  readonly #root: string;
  readonly #indexed: Map<string, boolean>;
  readonly #read = memoize((path: string): TextFile | undefined => this.#load(path));
  /** A link may lead out of the project. */
  readonly #isRealFolder: (folder: string) => boolean = memoize(
    (folder) =>
      folder === '.' || (this.#isRealFolder(dirname(folder)) && fs.lstatSync(join(this.#root, folder)).isDirectory()),
  );
  #others?: string[];

  constructor({ root, graph }: CodeReader) {
    this.#root = root;
    this.#indexed = new Map(graph.files().map(({ path, isTest }) => [path, isTest]));
  }

  /** Indexed files first, so that a search which stops at its first match seldom lists the rest. */
  *[Symbol.iterator](): Generator<TextFile> {
    for (const paths of [() => this.#indexed.keys(), () => (this.#others ??= this.#listOthers())]) {
      for (const path of paths()) {
        const file = this.#read(path);
        if (file) yield file;
      }
    }
  }

  /** Of the files that are not indexed, those whose path matches. */
  matching(pattern: RegExp): TextFile[] {
    return (this.#others ??= this.#listOthers()).flatMap((path) => (pattern.test(path) && this.#read(path)) || []);
  }

  #listOthers(): string[] {
    // A repository's own config could name a program for git to run.
    const tracked = tryGit(this.#root, ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--recurse-submodules']);
    const { files } = listFiles(this.#root, { counts: () => true, isTest: isConventionalTest, names: () => false });
    const paths = new Set([...files, ...(tracked?.split('\0') ?? [])]);
    return [...paths].filter((path) => path !== '' && !this.#indexed.has(path)).sort();
  }

  #load(path: string): TextFile | undefined {
    try {
      const file = join(this.#root, path);
      const stats = fs.lstatSync(file);
      if (!stats.isFile() || !this.#isRealFolder(dirname(path))) return undefined;
      if (!isSource(path) && isBinary(file)) return undefined;
      if (stats.size <= LARGEST_BYTES) {
        const { text } = decode(fs.readFileSync(file));
        return { path, text, role: roleOf(path, text, this.#indexed.get(path)) };
      }
    } catch (error) {
      // Git also lists files that have been deleted, or are not checked out.
      if (['ENOENT', 'ENOTDIR'].includes(systemErrorCode(error))) return undefined;
    }
    this.unsearched.push(path);
    return undefined;
  }
}

function isBinary(file: string): boolean {
  const head = Buffer.allocUnsafe(SNIFFED_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = head.subarray(0, fs.readSync(descriptor, head));
    return bytes.includes(0) && decode(bytes).text.includes('\0');
  } finally {
    fs.closeSync(descriptor);
  }
}

/** `isTest` is undefined for a file that is not indexed. */
function roleOf(path: string, text: string, isTest: boolean | undefined): FileRole {
  if (isTest ?? isConventionalTest(path)) return 'test';
  if (isTranslation(path)) return 'locale';
  if (isGeneratedByName(path) || GENERATED_HEADER.test(text.slice(0, HEADER_CHARS))) return 'generated';
  if (isTest !== undefined) return 'code';
  return OUTPUT_FOLDER.test(path) || path.split('/').some(isToolFolder) ? 'generated' : 'text';
}
