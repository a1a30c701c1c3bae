// The part of an update that comes before linking.
import { isHuge } from '../compiler/client/process.ts';
import { collectGarbageSooner, mayTuneEngine } from '../launch/engine.ts';
import type { FileFacts } from '../model/facts.ts';
import type { Statements } from '../store/database.ts';
import { packFacts, readAllFacts, unpackFacts } from '../store/file-writer.ts';
import type { FileChanges, UpdatedFile } from '../store/index-writer.ts';
import type { LineMap } from '../store/line-mover.ts';
import type { Changes, WorkingTree } from './changes.ts';
import type { IndexState } from '../store/index-state.ts';
import { type Extraction, extractChanges } from './extraction.ts';
import type { Kept } from './kept.ts';
import { findLineShifts } from './line-shifts.ts';
import type { LinkInput } from './link-inputs.ts';
import { OrderedFiles } from './ordered-files.ts';
import type { Pacer } from './pacer.ts';
import { forgetHashesOfMovingFiles, readChangedSources, textOf } from './sources.ts';
import type { TrialPlan } from './trial/plan.ts';
import type { WarmState } from './warm-state.ts';

export interface Job {
  tree: WorkingTree;
  /** Without it, the index starts from nothing. */
  before: IndexState | undefined;
  changes: Changes;
  /** With it, nothing has changed on disk, and the graph of this edit is wanted. */
  trial?: Trial | undefined;
}

export interface Trial extends TrialPlan {
  /** Of the index. The thread that holds it may be too busy to be asked. */
  revision: string | undefined;
  /** The revisions of the database that its graph goes to. */
  copy: { before: string | undefined; after: string };
}

/** The index, inside the caller's transaction. Writes happen in the order they are asked for, though perhaps later. */
export interface Destination {
  db: Statements;
  writeFiles(changes: FileChanges): void;
}

/** What is left to do once the files are written. */
export interface Analysed {
  extraction: Extraction;
  ordered: OrderedFiles;
  files: FileFacts[];
  removed: number;
  /** Only if the links can be kept. */
  shifts: Map<string, LineMap> | undefined;
  /** Only if they cannot. */
  input: LinkInput | undefined;
}

/** Files go first, so that another thread can write them while this one links, and their text is garbage by then. */
export async function updateFiles(
  job: Job,
  destination: Destination,
  pacer: Pacer,
  kept: Kept,
  warmState: WarmState | undefined,
): Promise<Analysed> {
  const { tree, before, changes } = job;
  const { db } = destination;
  if (isHuge(tree) && mayTuneEngine()) collectGarbageSooner();
  const texts = readChangedSources(tree, changes);
  const stored = kept.facts ?? (before ? readAllFacts(db) : new Map<string, FileFacts>());
  const extraction = await extractChanges({ ...job, stored, texts, importers: kept.importers, pacer, warmState });
  const { read, session } = extraction;
  forgetHashesOfMovingFiles(tree.root, changes.state, (path) => read.has(path) || (session?.mayHaveRead(path) ?? true));

  const { removed, updated } = compareFiles(tree.root, stored, extraction, texts);
  if (isHuge(tree)) compact(extraction.facts, updated, db);
  kept.facts = extraction.facts;
  const files = tree.files.map(({ path }) => extraction.facts.get(path)).filter((facts) => facts !== undefined);
  const mayKeepLinks = before && !changes.configsChanged && !changes.documentsChanged && removed.length === 0;
  const changed = updated.flatMap(({ path }) => extraction.facts.get(path) ?? []);
  const ordered = new OrderedFiles(tree.root, db, extraction, kept.code, !before);
  const shifts = mayKeepLinks
    ? ordered.during(() => findLineShifts(stored, changed, (it) => ordered.change(it)))
    : undefined;
  await pacer.announce(shifts ? 'Keeping the links' : 'Linking calls', 0.7);
  destination.writeFiles({ removed, updated });
  const input = shifts ? undefined : await kept.inputs.read(tree, changes, files, extraction.apps, db);
  return { extraction, ordered, files, removed: removed.length, shifts, input };
}

/** Facts that are read back take a third less room: their lists have none to spare, and no string holds a file's text. */
function compact(facts: Map<string, FileFacts>, updated: UpdatedFile[], db: Statements): void {
  for (const { path, facts: packed, isChanged } of updated) if (isChanged) facts.set(path, unpackFacts(db, packed));
}

/** Puts the stored facts back where the new ones equal them. */
export function compareFiles(
  root: string,
  stored: Map<string, FileFacts>,
  { facts, read }: Extraction,
  texts: Map<string, string>,
): FileChanges {
  const updated = [...read].sort().flatMap((path): UpdatedFile | [] => {
    const [old, now] = [stored.get(path), facts.get(path)];
    if (!now) return [];
    const [before, after] = [old && packFacts(old), packFacts(now)];
    const hasNewOutline = before?.outline !== after.outline;
    const isChanged = hasNewOutline || before.rest !== after.rest;
    if (old && !isChanged) facts.set(path, old);
    const text = hasNewOutline || texts.has(path) ? textOf(root, path, texts) : undefined;
    return isChanged || text !== undefined ? { path, facts: after, isChanged, text } : [];
  });
  return { removed: [...stored.keys()].filter((path) => !facts.has(path)), updated };
}
