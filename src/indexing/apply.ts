import { randomUUID } from 'node:crypto';
import { getHeapStatistics } from 'node:v8';
import type { IndexState } from '../store/index-state.ts';
import { readRevision, writeRevision } from '../store/revision.ts';
import { sourceBytes } from '../workspace/scan.ts';
import { Kept } from './kept.ts';
import type { WarmState } from './warm-state.ts';
import type { Pacer } from './pacer.ts';
import { analyseTrial } from './trial/analyse.ts';
import { type Destination, type Job, updateFiles } from './update-files.ts';

export type { Destination, Job };

/** With room to spare for an update. */
const KEPT_HEAP_PER_SOURCE_BYTE = 200;

export interface Applied {
  /** For the caller to write. */
  state: IndexState;
  read: number;
  removed: number;
  linked: number;
}

/** Extracts, links and writes. Without `warmState` it starts a compiler, and reads the facts of all files. */
export async function applyChanges(
  job: Job,
  destination: Destination,
  pacer: Pacer,
  warmState?: WarmState,
): Promise<Applied> {
  const { db } = destination;
  const stored = job.trial ? job.trial.revision : job.before && readRevision(db);
  const kept = (await warmState?.recall(stored)) ?? new Kept(warmState !== undefined && hasRoomToKeep(job));
  if (job.trial) {
    await analyseTrial(job, job.trial, destination, { pacer, kept, warmState });
    if (stored !== undefined) warmState?.keep(stored, kept);
    return { state: job.changes.state, read: 0, removed: 0, linked: 0 };
  }
  const { extraction, ordered, files, removed, shifts, input } = await updateFiles(
    job,
    destination,
    pacer,
    kept,
    warmState,
  );
  const graph = input && kept.link(input, ordered);
  const warnings = {
    compiler: extraction.warnings,
    files: files.flatMap(({ path, warnings: ofFile }) => ofFile.map((warning) => `${path}: ${warning}`)),
    linker: graph?.warnings ?? job.changes.state.warnings.linker,
  };
  const state = { ...job.changes.state, warnings };
  pacer.report('Writing the index', 0.9);
  if (graph) kept.writer.write(db, files, graph);
  if (shifts) kept.writer.moveLines(db, shifts);
  ordered.save(graph && kept.linker.followed);
  const revision = randomUUID();
  writeRevision(db, revision);
  warmState?.keep(revision, kept);
  const replayed = new Set(graph && kept.linker.replayed);
  const linked = files.filter(({ path }) => replayed.has(path)).length;
  return { state, read: extraction.read.size, removed, linked };
}

function hasRoomToKeep({ tree }: Job): boolean {
  return sourceBytes(tree) * KEPT_HEAP_PER_SOURCE_BYTE < getHeapStatistics().heap_size_limit;
}
