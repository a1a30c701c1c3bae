// Finds the files outside the root that the project's imports lead to, and reduces them to their values.
import path, { posix } from 'node:path';
import { extractFile } from '../../compiler/extract.ts';
import { CompilerSession } from '../../compiler/session.ts';
import { foldersUp } from '../../compiler/projects/source-tree.ts';
import { ParseError } from '../../model/errors.ts';
import type { FileFacts } from '../../model/facts.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import type { Stamp } from '../../store/index-state.ts';
import { isDocument } from '../../workspace/file-kinds.ts';
import { ANY_DEPTH, type Lookup, Lookups } from '../../workspace/lookups.ts';
import { scanAround } from '../../workspace/outer-scan.ts';
import { hashFile, readSource } from '../../workspace/read.ts';
import { readOptional } from '../../workspace/repository.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { stampOf, type WorkingTree } from '../changes.ts';
import { valuesOnly } from './values-only.ts';

/** One place where each import is written, by a key that is the same wherever it is written. */
export type Wanted = Map<string, { importer: string; specifier: string }>;

/** Paths are relative to the project's root. */
export interface Lent {
  files: FileFacts[];
  /** The file that each wanted import leads to. */
  targets: [key: string, file: string][];
  documents: [path: string, text: string][];
  stamps: [path: string, stamp: Stamp][];
  /** Where a new file would lend something too. */
  lookups: Lookup[];
}

/** The nearest come first, so a large library of components costs no more than this. */
const MAX_FILES = 500;
const IMPORT = /\b(?:from|require\s*\()\s*['"]([^'"\n]{1,200})['"]/g;

export async function readLenders(tree: WorkingTree, outerRoot: string, wanted: Wanted): Promise<Lent> {
  const scan = await scanAround(outerRoot, tree.root);
  const home = path.relative(outerRoot, tree.root).replaceAll(path.sep, '/');
  const fromHome = (file: string): string => posix.relative(`/${home}`, `/${file}`);
  const { targets, sources, lookups } = follow(scan, home, wanted);
  const read = [...sources.keys()];
  const beside = configsOf(scan, read).filter(({ path: file }) => !file.startsWith(`${home}/`));
  const stamps = [...scan.files.filter(({ path: file }) => sources.has(file)), ...beside].map(
    (file): [string, Stamp] => [
      fromHome(file.path),
      stampOf(tree, file, sources.get(file.path)?.hash ?? hashFile(outerRoot, file.path)),
    ],
  );
  const documents = beside
    .filter(({ path: file }) => isDocument(file))
    .map(({ path: file }): [string, string] => [fromHome(file), readOptional(path.join(outerRoot, file)) ?? '']);
  const disk = new Lookups(tree.root);
  return {
    files: extract(scan, sources).map((facts) => valuesOnly(facts, fromHome)),
    targets: targets.map(([key, file]) => [key, fromHome(file)]),
    documents,
    stamps,
    lookups: [
      ...lookups.map(([file, names]): Lookup => [fromHome(file), names]),
      ...placesOfDocuments(scan, read).map(([folder, ending]) => disk.of(fromHome(folder) + ending)),
    ],
  };
}

type Sources = Map<string, ReturnType<typeof readSource>>;

interface Followed {
  targets: [string, string][];
  sources: Sources;
  lookups: Lookup[];
}

/** Imports are found by their look, since parsing needs a program, which would hold the whole repository. */
function follow(scan: WorkspaceScan, home: string, wanted: Wanted): Followed {
  const session = CompilerSession.open({ scan, paths: scan.files.map((file) => file.path), overlays: new Map() });
  const lendersOf = (importer: string, specifiers: string[]): string[] =>
    session
      .resolve(importer, specifiers)
      .flatMap((target) => (target.kind === 'file' && !target.file.startsWith(`${home}/`) ? target.file : []));
  try {
    const targets = [...wanted].flatMap(([key, { importer, specifier }]) =>
      lendersOf(`${home}/${importer}`, [specifier]).map((file): [string, string] => [key, file]),
    );
    const sources: Sources = new Map();
    const waiting = new Set(targets.map(([, file]) => file));
    for (const file of waiting) {
      if (sources.size === MAX_FILES) break;
      const source = readSource(scan.root, file);
      sources.set(file, source);
      const specifiers = 'text' in source ? Array.from(source.text.matchAll(IMPORT), ([, found = '']) => found) : [];
      for (const next of lendersOf(file, specifiers)) waiting.add(next);
    }
    return { targets, sources, lookups: session.lookups };
  } finally {
    session.close();
  }
}

/** The manifests and tsconfigs that say where these files' imports lead, and the schemas of their packages. */
function configsOf({ configFiles }: WorkspaceScan, files: string[]): WorkspaceScan['configFiles'] {
  const prefixOf = (file: string): string => file.slice(0, -baseName(file).length);
  const around = configFiles.filter(({ path: config }) => files.some((file) => file.startsWith(prefixOf(config))));
  const packages = around.flatMap(({ path: config }) => (config.endsWith('/package.json') ? prefixOf(config) : []));
  const isLent = (file: string): boolean => isDocument(file) && packages.some((folder) => file.startsWith(folder));
  return [...new Set([...around, ...configFiles.filter(({ path: file }) => isLent(file))])];
}

/** Where `configsOf` would take a new document from: the folders above these files, and all of their packages. */
function placesOfDocuments({ configFiles }: WorkspaceScan, files: string[]): [folder: string, ending: string][] {
  const configs = new Set(configFiles.map(({ path: file }) => file));
  const isPackage = (folder: string): boolean => configs.has(`${folder}/package.json`);
  return [...new Set(files.flatMap((file) => foldersUp(folderOf(file))))]
    .filter((folder) => !foldersUp(folder).slice(1).some(isPackage))
    .map((folder) => [folder, isPackage(folder) ? ANY_DEPTH : '/']);
}

function extract(scan: WorkspaceScan, sources: Sources): FileFacts[] {
  const overlays = new Map([...sources].flatMap(([file, source]) => ('text' in source ? [[file, source.text]] : [])));
  const paths = [...overlays.keys()].toSorted();
  if (paths.length === 0) return [];
  const session = CompilerSession.open({ scan, paths, overlays });
  try {
    return paths.flatMap((file) => factsOf(session, file));
  } finally {
    session.close();
  }
}

function factsOf(session: CompilerSession, file: string): FileFacts[] {
  try {
    return [extractFile(session.file(file), session, false)()];
  } catch (error) {
    // What a file that cannot be read would have lent stays unknown.
    if (error instanceof ParseError) return [];
    throw error;
  }
}
