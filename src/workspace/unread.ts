// The files that can use the project's code, but are not indexed.
import { GitError } from '../model/errors.ts';
import { SOURCE_EXTENSION } from '../model/extensions.ts';
import { folderOf } from '../model/paths.ts';
import { findBuildOutput } from './build-output.ts';
import { decode } from './encoding.ts';
import { isToolFolder, skipReasonByName } from './file-kinds.ts';
import { type CommittedFile, readBlobs, tryGit } from './git.ts';
import { type Language, languageOf, languageOfText } from './languages.ts';
import { enclosingFolders, gitFolder, isRepositoryTop, readOptional } from './repository.ts';
import { statFile, type WorkspaceScan } from './scan.ts';

export interface UnreadFile {
  path: string;
  language: Exclude<Language, 'unknown'>;
  text: string;
  /** Why the index lacks a file that git tracks. */
  absence?: 'sparse' | 'ignored';
}

export interface Unread {
  files: UnreadFile[];
  /** Code that git tracks, and whose text cannot be had. */
  lost: string[];
  /** The submodules among the project's own sources that are not checked out. */
  submodules: string[];
}

/** A larger file that is not code holds data. */
const LARGEST_DATA_BYTES = 2 ** 19;
const LARGEST_CODE_BYTES = 2 ** 24;
/** Reading more of a sparse checkout's missing files would slow every answer. */
const MOST_BLOBS = 3000;
/** A CWA store, whoever wrote its entries, or any answer that was saved as JSON. It quotes the code, and uses none. */
const SAVED_ANSWER = new RegExp(
  String.raw`^\s*\[\s*\{[^{}]*"entry_type":|"(?:startLine|outOfSight|out_of_sight|contextSize)":|${SOURCE_EXTENSION}::`,
);

/** `isIndexed` tells apart the sources that were too large or too broken to index. */
export function readUnread(scan: WorkspaceScan, isIndexed: (path: string) => boolean): Unread {
  const { root } = scan;
  const present = [...scan.files.map(({ path }) => path), ...scan.otherFiles];
  const tracked = tryGit(root, ['ls-files', '--stage', '-t', '-z'])?.split('\0') ?? [];
  const absent = trackedButAbsent(scan, tracked, new Set(present));
  const isCopy = copiesAmong(scan, present, absent);
  const onDisk = [
    ...present.filter((path) => !isIndexed(path) && !isCopy(path)).map((path) => readFile(root, path)),
    ...absent.filter((it) => !it.isSparse && !isCopy(it.path)).map(({ path }) => readFile(root, path, 'ignored')),
  ];
  const sparse = absent.filter((it) => it.isSparse && !isCopy(it.path) && languageOf(it.path) !== undefined);
  const blobs = tryReadBlobs(root, sparse);
  const fromGit = blobs?.map((bytes, index) => toFile(sparse[index]?.path ?? '', decode(bytes).text, 'sparse')) ?? [];
  return {
    files: [...onDisk, ...fromGit].filter((file) => file !== undefined),
    lost: blobs ? [] : sparse.map(({ path }) => path).filter((path) => languageOf(path) === 'code'),
    submodules: absentSubmodules(scan, tracked),
  };
}

/** Changes whenever `readUnread` could give another answer for the same index. `ignored` are those that it gave. */
export function unreadStamp({ root, otherFiles }: WorkspaceScan, ignored: { path: string }[]): string {
  const paths = [...otherFiles.filter((path) => languageOf(path) !== undefined), ...ignored.map(({ path }) => path)];
  const tracked = statFile(gitFolder(enclosingFolders(root).at(-1) ?? root), 'index');
  return [tracked, ...paths.map((path) => statFile(root, path))]
    .map((it) => `${it?.size} ${it?.ctimeMs} ${it?.mtimeMs}`)
    .join();
}

interface AbsentFile extends CommittedFile {
  isSparse: boolean;
}

function trackedButAbsent({ skipped }: WorkspaceScan, lines: string[], present: Set<string>): AbsentFile[] {
  const folders = skipped.map(({ path }) => path).filter((path) => path.endsWith('/'));
  return lines.flatMap((line) => {
    const path = line.slice(line.indexOf('\t') + 1);
    if (present.has(path)) return [];
    const [, tag, blob] = /^(\w) 100\d+ (\w+)/.exec(line) ?? [];
    const isForeign = path.split('/').some(isToolFolder) || folders.some((folder) => path.startsWith(folder));
    return blob === undefined || isForeign ? [] : [{ path, blob, isSparse: tag === 'S' }];
  });
}

/** One that stands beside no source, as a vendored library or a set of fixtures does, is taken to use none. */
function absentSubmodules({ root, files }: WorkspaceScan, lines: string[]): string[] {
  return lines
    .flatMap((line) => /^\w 160000 [^\t]*\t(.+\/.+)$/s.exec(line)?.[1] ?? [])
    .filter((folder) => !isRepositoryTop(`${root}/${folder}`))
    .filter((folder) => files.some(({ path, isTest }) => !isTest && folderOf(path) === folderOf(folder)));
}

/** Build output and minified bundles are copies, which the next build replaces. */
function copiesAmong(scan: WorkspaceScan, present: string[], absent: AbsentFile[]): (path: string) => boolean {
  const all = absent.length > 0 ? [...present, ...absent.map(({ path }) => path)].sort() : [];
  const output = [
    ...scan.skipped.filter(({ reason }) => reason === 'build output').map(({ path }) => path),
    ...findBuildOutput(all, [], { names: () => false }),
  ];
  const [files, folders] = [new Set(output), output.filter((path) => path.endsWith('/'))];
  return (path) =>
    files.has(path) || skipReasonByName(path) === 'minified' || folders.some((folder) => path.startsWith(folder));
}

function readFile(root: string, path: string, absence?: 'ignored'): UnreadFile | undefined {
  const language = languageOf(path);
  const size = language && statFile(root, path)?.size;
  if (size === undefined || size > (language === 'code' ? LARGEST_CODE_BYTES : LARGEST_DATA_BYTES)) return undefined;
  return toFile(path, readOptional(`${root}/${path}`) ?? '', absence);
}

function toFile(path: string, text: string, absence: UnreadFile['absence']): UnreadFile | undefined {
  if (path.endsWith('.json') && SAVED_ANSWER.test(text)) return undefined;
  const byName = languageOf(path);
  const language = byName === 'unknown' ? languageOfText(path, text) : byName;
  return language && { path, language, text, absence };
}

/** A partial clone does not have them. */
function tryReadBlobs(root: string, files: CommittedFile[]): Buffer[] | undefined {
  try {
    return files.length > MOST_BLOBS ? undefined : readBlobs(root, files);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
