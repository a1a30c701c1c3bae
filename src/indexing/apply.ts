import { randomUUID } from 'node:crypto';
import { link } from '../frameworks/link.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import type { Statements } from '../store/database.ts';
import { packFacts, readAllFacts } from '../store/file-writer.ts';
import { type IndexState, writeIndexState } from '../store/index-state.ts';
import { type FileChanges, type UpdatedFile, writeLinks } from '../store/index-writer.ts';
import { type LineMap, moveLines } from '../store/line-mover.ts';
import { readRevision, writeRevision } from '../store/revision.ts';
import { readProjectInfo } from '../workspace/project-info.ts';
import { borrow, withLenders, withoutLenders } from './borrowed/index.ts';
import type { Changes, WorkingTree } from './changes.ts';
import { type Extraction, extractChanges } from './extraction.ts';
import { readImportedData } from './imported-data.ts';
import { findLineShifts } from './line-shifts.ts';
import { OrderedFiles } from './ordered-files.ts';
import type { WarmState } from './warm-state.ts';
import type { Pacer } from './pacer.ts';
import { forgetHashesOfMovingFiles, readChangedSources, textOf } from './sources.ts';

export interface Job {
  tree: WorkingTree;
  /** Without it, the index starts from nothing. */
  before: IndexState | undefined;
  changes: Changes;
}

/** The index, inside the caller's transaction. Writes happen in the order they are asked for, though perhaps later. */
export interface Destination {
  db: Statements;
  writeFiles(changes: FileChanges): void;
}

export interface Applied {
  state: IndexState;
  read: number;
  removed: number;
}

/** What is left to do once the files are written. */
interface Analysed {
  extraction: Extraction;
  ordered: OrderedFiles;
  files: FileFacts[];
  removed: number;
  /** Only if the links can be kept. */
  shifts: Map<string, LineMap> | undefined;
  /** Only if they cannot. */
  project: ProjectInfo | undefined;
}

/** Extracts, links and writes. Without `warmState` it starts a compiler, and reads the facts of all files. */
export async function applyChanges(
  job: Job,
  destination: Destination,
  pacer: Pacer,
  warmState?: WarmState,
): Promise<Applied> {
  const { db } = destination;
  const { extraction, ordered, files, removed, shifts, project } = await updateFiles(
    job,
    destination,
    pacer,
    warmState,
  );
  const graph = project && (await linkWithLenders(job, files, project, db, ordered));
  const warnings = {
    compiler: extraction.warnings,
    files: files.flatMap(({ path, warnings: ofFile }) => ofFile.map((warning) => `${path}: ${warning}`)),
    linker: graph?.warnings ?? job.changes.state.warnings.linker,
  };
  const state = { ...job.changes.state, warnings };
  pacer.report('Writing the index', 0.9);
  if (graph) writeLinks(db, files, graph);
  if (shifts) moveLines(db, shifts);
  ordered.save(graph !== undefined);
  writeIndexState(db, state);
  const revision = randomUUID();
  writeRevision(db, revision);
  warmState?.keep(revision, extraction.facts);
  return { state, read: extraction.read.size, removed };
}

async function linkWithLenders(
  job: Job,
  files: FileFacts[],
  project: ProjectInfo,
  db: Statements,
  ordered: OrderedFiles,
): Promise<LinkedGraph> {
  const lent = await borrow(job.tree, job.changes, files, db);
  const linked = (all: FileFacts[], info: ProjectInfo): LinkedGraph =>
    ordered.during(() => link(all, info, (path) => ordered.read(path)));
  if (lent.files.length === 0) return linked(files, project);
  const documents = new Map([...project.documents, ...lent.documents]);
  return withoutLenders(linked(withLenders(files, lent), { ...project, documents }));
}

/** Files go first, so that another thread can write them while this one links, and their text is garbage by then. */
async function updateFiles(job: Job, destination: Destination, pacer: Pacer, warmState?: WarmState): Promise<Analysed> {
  const { tree, before, changes } = job;
  const texts = readChangedSources(tree, changes);
  const recalled = await warmState?.recall(before && readRevision(destination.db));
  const stored = recalled ?? (before ? readAllFacts(destination.db) : new Map<string, FileFacts>());
  const extraction = await extractChanges({ ...job, stored, texts, pacer, warmState });
  forgetHashesOfMovingFiles(tree.root, changes.state);

  const files = tree.files.flatMap(({ path }) => extraction.facts.get(path) ?? []);
  const { removed, updated } = compareFiles(tree.root, stored, extraction, texts);
  const mayKeepLinks = before && !changes.configsChanged && !changes.documentsChanged && removed.length === 0;
  const changed = updated.flatMap(({ path }) => extraction.facts.get(path) ?? []);
  const ordered = new OrderedFiles(tree.root, destination.db, extraction, !before);
  const shifts = mayKeepLinks
    ? ordered.during(() => findLineShifts(stored, changed, (it) => ordered.change(it)))
    : undefined;
  const project = shifts ? undefined : await readProjectInfo(tree, tree.settings, extraction.apps);
  if (project) readImportedData(tree, files, changes, project.documents, extraction.apps.sources);
  await pacer.announce(shifts ? 'Keeping the links' : 'Linking calls', 0.7);
  destination.writeFiles({ removed, updated });
  return { extraction, ordered, files, removed: removed.length, shifts, project };
}

function compareFiles(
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
    const text = hasNewOutline || texts.has(path) ? textOf(root, path, texts) : undefined;
    return isChanged || text !== undefined ? { path, facts: after, isChanged, text } : [];
  });
  return { removed: [...stored.keys()].filter((path) => !facts.has(path)), updated };
}
