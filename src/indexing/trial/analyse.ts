// Extracts and links an edit that is not on disk. All that is kept of the index stays true of it.
import { CompilerSession } from '../../compiler/session.ts';
import type { FileFacts } from '../../model/facts.ts';
import { type PackedFacts, readAllFacts } from '../../store/file-writer.ts';
import { LinkWriter } from '../../store/link-writer.ts';
import { readOrderedCode } from '../../store/ordered-code.ts';
import { sourceOf } from '../../workspace/read.ts';
import type { Changes } from '../changes.ts';
import { type ExtractionInput, extractIn, sessionInputOf } from '../extraction.ts';
import type { Kept } from '../kept.ts';
import { findLineShifts } from '../line-shifts.ts';
import { OrderedFiles } from '../ordered-files.ts';
import type { Pacer } from '../pacer.ts';
import { hasAnyMoved, readChangedSources } from '../sources.ts';
import { compareFiles, type Destination, type Job, type Trial } from '../update-files.ts';
import type { WarmState } from '../warm-state.ts';

/**
 * Writes nothing if the links would be the same. Otherwise the linker is left with the edit's files. It goes by the files
 * that it is given, whatever it was given before, so taking the edit back only saves the next link that replay.
 */
export async function analyseTrial(
  job: Job,
  trial: Trial,
  destination: Destination,
  { pacer, kept, warmState }: { pacer: Pacer; kept: Kept; warmState: WarmState | undefined },
): Promise<void> {
  const stored = (kept.facts ??= readAllFacts(destination.db));
  kept.code.stored ??= readOrderedCode(destination.db);
  const onDisk = { ...job, stored, texts: new Map<string, string>(), importers: kept.importers, pacer, warmState };
  const tree = { ...job.tree, ...trial.listing };
  const changes = changesOf(job, trial);
  const texts = readChangedSources(tree, changes, (path) => sourceOf(Buffer.from(trial.sources.get(path) ?? [])));
  const input = { ...onDisk, tree, changes, texts };
  const base = await warmState?.compilerFor(sessionInputOf(onDisk), onDisk.changes);
  const takeBack = base && (await takerBack(onDisk, base, destination, kept));
  const session = sessionFor(base, input, trial);
  try {
    if (await linkTrial(input, session, trial, destination, kept)) warmState?.whenIdle(takeBack);
  } finally {
    session.close();
  }
  // The compiler may have read a file in a passing state, of which no later update would hear.
  if (warmState && hasAnyMoved(job.tree)) await warmState.closeCompiler();
}

function changesOf({ tree, changes }: Job, { sources, listing }: Trial): Changes {
  const present = new Set((listing ?? tree).files.map(({ path }) => path));
  const stamps = [...changes.state.sources];
  return {
    ...changes,
    state: { ...changes.state, sources: new Map(stamps.filter(([path]) => present.has(path))) },
    changed: [...sources.keys()],
    removed: stamps.flatMap(([path]) => (present.has(path) ? [] : path)),
    otherFilesChanged: listing !== undefined,
  };
}

/** What it gives links the files on disk again, and asks the database nothing. */
async function takerBack(
  { tree, changes, stored }: ExtractionInput,
  session: CompilerSession,
  { db }: Destination,
  kept: Kept,
): Promise<() => void> {
  const files = tree.files.flatMap(({ path }) => stored.get(path) ?? []);
  const unsaved = { ...changes, state: { ...changes.state } };
  const input = await kept.inputs.read(tree, unsaved, files, session.apps, db, { isTrial: true });
  const extraction = { facts: stored, read: new Set<string>(), apps: session.apps, warnings: [], session };
  const ordered = new OrderedFiles(tree.root, db, extraction, kept.code, false);
  return () => void kept.link(input, ordered);
}

function sessionFor(base: CompilerSession | undefined, edited: ExtractionInput, trial: Trial): CompilerSession {
  const wanted = sessionInputOf(edited);
  const input = { ...wanted, overlays: new Map([...wanted.overlays, ...edited.texts]), presence: trial.presence };
  return base ? base.fork(input) : CompilerSession.open(input);
}

/** False if there was no need to. */
async function linkTrial(
  input: ExtractionInput,
  session: CompilerSession,
  trial: Trial,
  destination: Destination,
  kept: Kept,
): Promise<boolean> {
  const { tree, changes, stored, texts } = input;
  const { db } = destination;
  const extraction = { ...(await extractIn(input, session)), session };
  const { removed, updated } = compareFiles(tree.root, stored, extraction, texts);
  const changed = updated.flatMap(({ path }) => extraction.facts.get(path) ?? []);
  const ordered = new OrderedFiles(tree.root, db, extraction, kept.code, false, texts);
  const mayKeepLinks = !changes.configsChanged && removed.length === 0;
  if (mayKeepLinks && ordered.during(() => findLineShifts(stored, changed, (it) => ordered.change(it)))) return false;

  const files = tree.files.flatMap(({ path }) => extraction.facts.get(path) ?? []);
  const linkInput = await kept.inputs.read(tree, changes, files, extraction.apps, db, { isTrial: true });
  const last = kept.copy?.revision === trial.copy.before ? kept.copy : undefined;
  const isNew = (facts: FileFacts): boolean => last?.facts.get(facts.path) !== facts;
  destination.writeFiles({
    isWhole: !last,
    removed: [...(last?.facts.keys() ?? [])].filter((path) => !extraction.facts.has(path)),
    updated: files
      .filter(isNew)
      .map((it) => ({ path: it.path, facts: packOutline(it), isChanged: true, text: undefined })),
  });
  const writer = last?.writer ?? new LinkWriter();
  writer.write(destination.db, files, kept.link(linkInput, ordered));
  kept.copy = { revision: trial.copy.after, facts: extraction.facts, writer };
  return true;
}

/** Queries read no more of a file than this. */
function packOutline({ path, isTest, symbols, imports, mentions }: FileFacts): PackedFacts {
  return { outline: JSON.stringify({ path, isTest, symbols, imports, mentions }), rest: '{}' };
}
