import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { FoundApps } from '../compiler/apps/index.ts';
import { bindsOtherwise } from '../compiler/auto-imports/bind.ts';
import type { Pending } from '../compiler/client/questions.ts';
import { extractFile } from '../compiler/extract.ts';
import { likelySpecifiers } from '../compiler/projects/bridge.ts';
import { CompilerSession, type FetchedFile, type SessionInput } from '../compiler/session.ts';
import { ParseError } from '../model/errors.ts';
import type { FileFacts } from '../model/facts.ts';
import type { IndexState } from '../store/index-state.ts';
import { ANGULAR, IMPORTS_ANGULAR } from '../workspace/templates.ts';
import { affectedFiles } from './affected.ts';
import type { Changes, WorkingTree } from './changes.ts';
import type { Importers } from './importers.ts';
import type { WarmState } from './warm-state.ts';
import type { Pacer } from './pacer.ts';
import { textOf } from './sources.ts';

/** Enough source for the compiler's share of the work and ours to even out. */
const BATCH_BYTES = 100_000;

export interface ExtractionInput {
  tree: WorkingTree;
  before: IndexState | undefined;
  /** With every source stamped. A file's failure is noted in its stamp. */
  changes: Changes;
  stored: Map<string, FileFacts>;
  /** Of the new and changed sources. */
  texts: Map<string, string>;
  importers: Importers;
  pacer: Pacer;
  warmState: WarmState | undefined;
}

export interface Extraction {
  /** Of every file, as a fresh index would have them. */
  facts: Map<string, FileFacts>;
  /** The files that were analysed this time. */
  read: Set<string>;
  apps: FoundApps;
  warnings: string[];
  /** Only if it is still running. */
  session?: CompilerSession;
}

/** Extracts the changed files and those that they affect. Only a compiler from `warmState` outlives the call. */
export async function extractChanges(input: ExtractionInput): Promise<Extraction> {
  const { changes, pacer, warmState } = input;
  const wanted = sessionInputOf(input);
  await pacer.announce('Starting the compiler', 0);
  const session = warmState ? await warmState.compilerFor(wanted, changes) : CompilerSession.open(wanted);
  try {
    const extraction = await extractIn(input, session);
    const earlier = changes.factsOutdated ? [] : (changes.state.lookups ?? []);
    changes.state.lookups = [...new Map([...session.lookups, ...earlier])];
    return warmState ? { ...extraction, session } : extraction;
  } finally {
    if (!warmState) session.close();
  }
}

export function sessionInputOf(input: ExtractionInput): SessionInput {
  const { tree, changes, texts } = input;
  const paths = readablePaths(input);
  const decoded = paths.filter((path) => changes.state.sources.get(path)?.decoded);
  const overlays = new Map(decoded.map((path) => [path, textOf(tree.root, path, texts)]));
  return { scan: tree, paths, overlays, likelyImports: () => likelyImports(input) };
}

export function extractIn(input: ExtractionInput, session: CompilerSession): Promise<Extraction> {
  noteApps(input.changes, session);
  return new Extractor(input, session, readablePaths(input)).run();
}

function readablePaths({ tree, changes }: ExtractionInput): string[] {
  return tree.files.map(({ path }) => path).filter((path) => changes.state.sources.get(path)?.skipped === undefined);
}

/** A new file of any kind can move an application's folders, as a change to its config would. */
function noteApps(changes: Changes, { apps, resolution }: CompilerSession): void {
  const digest = hash('sha1', JSON.stringify({ ...apps, configs: [...apps.configs] }), 'base64');
  if (digest !== changes.state.apps) changes.configsChanged = true;
  if (resolution !== changes.state.resolution) changes.factsOutdated = true;
  changes.state.apps = digest;
  changes.state.resolution = resolution;
}

function likelyImports({ stored, texts }: ExtractionInput): Map<string, string[]> {
  const specifiers = new Map<string, string[]>();
  for (const [path, { imports }] of stored)
    specifiers.set(
      path,
      imports.map(({ specifier }) => specifier),
    );
  for (const [path, text] of texts) specifiers.set(path, likelySpecifiers(text));
  return specifiers;
}

class Extractor {
  readonly #input: ExtractionInput;
  readonly #session: CompilerSession;
  readonly #paths: string[];
  readonly #facts = new Map<string, FileFacts>();
  readonly #read = new Set<string>();

  constructor(input: ExtractionInput, session: CompilerSession, paths: string[]) {
    this.#input = input;
    this.#session = session;
    this.#paths = paths;
    for (const path of paths) {
      const facts = input.stored.get(path);
      if (facts) this.#facts.set(path, facts);
    }
  }

  async run(): Promise<Extraction> {
    const { changes, texts } = this.#input;
    if (changes.factsOutdated) {
      await this.#extract(this.#paths, 0.05, 0.7);
    } else {
      // A file with no facts failed last time, perhaps because of another file.
      await this.#extract(
        this.#paths.filter((path) => texts.has(path) || !this.#facts.has(path)),
        0.05,
        0.3,
      );
      if (this.#fileSetChanged()) await this.#extract(await this.#redirectedFiles(), 0.3, 0.4);
      await this.#extract(this.#reboundFiles(), 0.4, 0.4);
      await this.#extract(this.#affectedFiles(), 0.4, 0.7);
    }
    return { facts: this.#facts, read: this.#read, apps: this.#session.apps, warnings: [...this.#session.warnings] };
  }

  /** Walks one batch of files while the compiler answers the questions of earlier ones. */
  async #extract(paths: string[], from: number, to: number): Promise<void> {
    const { changes, pacer } = this.#input;
    const stamps = changes.state.sources;
    const { questions } = this.#session;
    const open = new Map<string, Pending<FileFacts>>();
    let done = 0;
    this.#session.expect(paths);
    this.#session.expectAngular(paths.filter((path) => this.#mayImportAngular(path)));
    for (const batch of inBatches(paths, (path) => stamps.get(path)?.size ?? 0)) {
      // All that waits for the compiler comes before `send`.
      questions.receive();
      const message = `Reading file ${done + 1} of ${paths.length}`;
      if (done === 0) await pacer.announce(message, from);
      else await pacer.step(message, from + ((to - from) * done) / paths.length);
      const files = new Map(batch.map((path) => [path, this.#fetch(path)]));
      questions.send();
      for (const [path, file] of files) {
        if (file) open.set(path, extractFile(file(), this.#session, stamps.get(path)?.isTest ?? false));
      }
      done += batch.length;
    }
    for (const [path, facts] of open) this.#record(path, facts());
    questions.receive();
  }

  #mayImportAngular(path: string): boolean {
    const { texts, stored, tree } = this.#input;
    const imports = texts.has(path) ? undefined : stored.get(path)?.imports;
    return (
      imports?.some(({ specifier }) => specifier === ANGULAR) ?? IMPORTS_ANGULAR.test(textOf(tree.root, path, texts))
    );
  }

  /** One bad file never stops the rest. */
  #fetch(path: string): FetchedFile | undefined {
    try {
      return this.#session.fetch(path);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.#record(path, undefined, `could not be analysed (${error.message})`);
      return undefined;
    }
  }

  #record(path: string, facts: FileFacts | undefined, failed?: string): void {
    const stamps = this.#input.changes.state.sources;
    const stamp = stamps.get(path);
    if (stamp) stamps.set(path, { ...stamp, failed });
    if (facts) this.#facts.set(path, facts);
    else this.#facts.delete(path);
    this.#read.add(path);
  }

  /** Unchanged files with an import that now leads somewhere else. */
  async #redirectedFiles(): Promise<string[]> {
    const redirected: string[] = [];
    for (const [path, { imports }] of this.#facts) {
      if (this.#read.has(path) || imports.length === 0) continue;
      await this.#input.pacer.step('Checking imports', 0.3);
      const targets = this.#session.resolve(
        path,
        imports.map(({ specifier }) => specifier),
      );
      if (imports.some(({ target }, index) => !isDeepStrictEqual(target, targets[index]))) redirected.push(path);
    }
    return redirected;
  }

  /** Unchanged files with a name that a framework now imports from somewhere else. */
  #reboundFiles(): string[] {
    // Losing the last of them changes the resolution, which outdates all facts.
    if (this.#session.autoImports.isEmpty) return [];
    const unread = [...this.#facts.values()].filter(({ path }) => !this.#read.has(path));
    return unread.filter((facts) => bindsOtherwise(facts, this.#session.autoImports)).map(({ path }) => path);
  }

  #affectedFiles(): string[] {
    const { before, changes, stored, importers } = this.#input;
    const changed = new Set([...this.#read, ...[...stored.keys()].filter((path) => !this.#facts.has(path))]);
    // Other files may have been extracted against some passing state of a file with no hash, so it counts as new.
    const unsure = changes.changed.filter((path) => stored.has(path) && before?.sources.get(path)?.hash === undefined);
    const known = unsure.length > 0 ? new Map(stored) : stored;
    for (const path of unsure) known.delete(path);
    return affectedFiles(known, this.#facts, [...changed], importers);
  }

  #fileSetChanged(): boolean {
    const { changes, stored } = this.#input;
    return (
      changes.otherFilesChanged || stored.size !== this.#paths.length || this.#paths.some((path) => !stored.has(path))
    );
  }
}

function* inBatches(paths: string[], sizeOf: (path: string) => number): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const path of paths) {
    batch.push(path);
    bytes += sizeOf(path);
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
