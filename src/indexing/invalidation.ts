// Which functions differ from an earlier state of the tree. It compares hashes, and needs neither the index nor the solver.
import fs from 'node:fs';
import path from 'node:path';
import type { ChangedFunction, FilePrints, FunctionPrint, Invalidation } from '../model/changes.ts';
import { fileOfId, nameOfId } from '../model/symbols.ts';
import { readChains } from '../store/chains.ts';
import { readCheckpoint, startCheckpoint, updateCheckpoint } from '../store/checkpoint.ts';
import type { Store } from '../store/store.ts';
import { decode } from '../workspace/encoding.ts';
import { isSource, skipReasonByName } from '../workspace/file-kinds.ts';
import { blobIdOf, type CommittedFile, listCommit, readBlobs, resolveRef } from '../workspace/git.ts';
import { hashFile, readSource } from '../workspace/read.ts';
import { scanWorkspace } from '../workspace/scan.ts';
import { createSelection, type Selection } from '../workspace/selection.ts';
import { loadSettings } from '../workspace/settings.ts';

/** The functions of the files that differ, before and now. */
interface Sides {
  before: FunctionPrint[];
  now: FunctionPrint[];
}

/** A check against the last one moves the checkpoint. A check against a git ref leaves it. */
export async function findInvalidation(store: Store, root: string, since: string | undefined): Promise<Invalidation> {
  const settings = await loadSettings(root);
  const paths = (await scanWorkspace(root, settings)).files.map((file) => file.path);
  const selection = await createSelection(settings);
  const sides =
    since === undefined ? await sinceCheckpoint(store, root, paths) : await sinceRef(root, paths, since, selection);
  const functions = compare(sides);
  const touched = [...functions.changed, ...functions.removed]
    .map(({ id }) => id)
    .concat(functions.moved.map(({ from }) => from));
  const staleChains = readChains(store, { holdingAny: touched }).map(({ name, functions: members }) => ({
    name,
    because: members.map(({ id }) => id).filter((id) => touched.includes(id)),
  }));
  return { since: since ?? null, ...functions, staleChains };
}

async function sinceCheckpoint(store: Store, root: string, paths: string[]): Promise<Sides> {
  startCheckpoint(store);
  const checkpoint = readCheckpoint(store);
  const present = new Set(paths);
  const differing = paths.filter((file) => checkpoint?.get(file)?.hash !== hashFile(root, file));
  const gone = [...(checkpoint?.keys() ?? [])].filter((file) => !present.has(file));
  const now = await workingPrints(root, differing);
  updateCheckpoint(store, new Map([...now, ...gone.map((file) => [file, undefined] as const)]));
  return {
    before: [...differing, ...gone].flatMap((file) => checkpoint?.get(file)?.functions ?? []),
    // With nothing to compare with, this check only sets the starting point.
    now: checkpoint ? [...now.values()].flatMap(({ functions }) => functions) : [],
  };
}

async function sinceRef(root: string, paths: string[], ref: string, selection: Selection): Promise<Sides> {
  const commit = resolveRef(root, ref);
  const { files = [], unread = [] } = commit === undefined ? {} : listCommit(root, commit);
  // Nothing can be said of a submodule whose earlier contents are not to be had.
  const comparable = paths.filter((file) => !unread.some((folder) => file.startsWith(`${folder}/`)));
  const present = new Set(comparable);
  // A committed file that is still there but is not scanned is one that never counts, such as build output.
  const wasSource = (file: string): boolean =>
    isSource(file) && !skipReasonByName(file) && selection.counts(file) && !fs.existsSync(path.join(root, file));
  const committed = files.filter((file) => present.has(file.path) || wasSource(file.path));
  const same = new Set(
    committed.filter((file) => present.has(file.path) && isUnchanged(root, file)).map((file) => file.path),
  );
  const now = await workingPrints(
    root,
    comparable.filter((file) => !same.has(file)),
  );
  const old = committed.filter((file) => !same.has(file.path) && !now.get(file.path)?.isSkipped);
  const blobs = readBlobs(root, old);
  const texts = old.map((file, index) => ({ path: file.path, text: decode(blobs[index] ?? Buffer.alloc(0)).text }));
  return { before: (await printsOf(root, texts)).flat(), now: [...now.values()].flatMap(({ functions }) => functions) };
}

/** Only a shortcut: a file whose line ends git converts never matches, and is then compared by its functions. */
function isUnchanged(root: string, { path: file, blob }: CommittedFile): boolean {
  try {
    return blobIdOf(fs.readFileSync(path.join(root, file)), blob) === blob;
  } catch {
    return false;
  }
}

async function workingPrints(root: string, paths: string[]): Promise<Map<string, FilePrints & { isSkipped: boolean }>> {
  const sources = paths.map((file) => ({ path: file, text: '', ...readSource(root, file) }));
  const prints = await printsOf(root, sources);
  return new Map(
    sources.map((source, i) => [
      source.path,
      { hash: source.hash, functions: prints[i] ?? [], isSkipped: 'skipped' in source },
    ]),
  );
}

async function printsOf(root: string, texts: { path: string; text: string }[]): Promise<FunctionPrint[][]> {
  return texts.length === 0 ? [] : (await import('../compiler/function-prints.ts')).functionPrints(root, texts);
}

function compare(sides: Sides): Pick<Invalidation, 'changed' | 'added' | 'removed' | 'moved'> {
  const [before, now] = [byId(sides.before), byId(sides.now)];
  const identity = ({ id, bodyHash }: FunctionPrint): string => `${nameOfId(id)} ${bodyHash}`;
  const removed = new Set([...before.values()].filter(({ id }) => !now.has(id)));
  const candidates = new Map([...removed].map((fn) => [identity(fn), fn]));
  const result: ReturnType<typeof compare> = { changed: [], added: [], removed: [], moved: [] };
  for (const fn of now.values()) {
    const old = before.get(fn.id);
    const twin = old ? undefined : candidates.get(identity(fn));
    if (twin && removed.delete(twin)) result.moved.push({ ...locate(fn), from: twin.id });
    else if (!old) result.added.push(locate(fn));
    else if (old.bodyHash !== fn.bodyHash) result.changed.push(locate(fn));
  }
  return { ...result, removed: [...removed].map(locate) };
}

/** Sorted, and without the callbacks inside other functions, whose changes are changes of those. */
function byId(functions: FunctionPrint[]): Map<string, FunctionPrint> {
  const ids = new Set(functions.map(({ id }) => id));
  const isInner = ({ id }: FunctionPrint): boolean =>
    [...id.matchAll(/\.</g)].some(({ index }) => ids.has(id.slice(0, index)));
  const own = functions.filter((fn) => !isInner(fn)).toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return new Map(own.map((fn) => [fn.id, fn]));
}

function locate({ id, line }: FunctionPrint): ChangedFunction {
  return { id, file: fileOfId(id), line };
}
