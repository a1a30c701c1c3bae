import { isDeepStrictEqual } from 'node:util';
import type { SourceFile } from 'typescript/ast';
import { createFileSystemLayer } from 'typescript/fs';
import type { API } from 'typescript/sync';
import { ParseError } from '../model/errors.ts';
import { isDeclaration } from '../model/extensions.ts';
import type { ImportTarget } from '../model/facts.ts';
import { folderOf } from '../model/paths.ts';
import type { Lookup } from '../workspace/lookups.ts';
import { readIndexedSource } from '../workspace/read.ts';
import type { WorkspaceScan } from '../workspace/scan.ts';
import type { FoundApps } from './apps/index.ts';
import type { AutoImports } from './auto-imports/index.ts';
import { decodeTree } from './client/decode-tree.ts';
import { type ProgramIds, programIds } from './client/handles.ts';
import { Parser } from './client/parse.ts';
import { exitOf, guarded, startCompiler } from './client/process.ts';
import { type Pending, Questions, request } from './client/questions.ts';
import { isTranslated, originalFileOf } from './components/translate.ts';
import { withTranslation } from './components/translation.ts';
import { Translations } from './components/translations.ts';
import { MemberHints } from './lower/hints.ts';
import { MANY_ROUND_TRIPS } from './projects/bridge.ts';
import { LivePrograms, type Program, updated } from './projects/live-programs.ts';
import type { ProgramPlan } from './projects/programs.ts';
import { layOut, type SessionLayout } from './projects/session-layout.ts';
import type { SourceTree } from './projects/source-tree.ts';
import { type DeclaredMembers, declaredMembers } from './symbols/members.ts';
import { type SymbolTable, buildSymbolTable } from './symbols/table.ts';

export interface SessionInput {
  scan: WorkspaceScan;
  /** The files that count, after those skipped for their contents. */
  paths: string[];
  /** The decoded text of files that are not UTF-8. */
  overlays: Map<string, string>;
  /** A guess at each file's specifiers. The compiler asks about the rest, at the cost of a round trip for each. */
  likelyImports?: () => Map<string, string[]>;
  /** It will be refreshed many times. */
  isLongLived?: boolean;
  /** Only for an edit that is not on disk: the files that it makes (true) or takes away (false). Its texts are `overlays`. */
  presence?: ReadonlyMap<string, boolean>;
}

export interface CompiledFile {
  path: string;
  source: SourceFile;
  program: ProgramIds;
  resolve(specifiers: string[]): ImportTarget[];
}

/** All that names and surfaces are read from. */
export type ParsedFile = Omit<CompiledFile, 'program'>;

export type FetchedFile = () => CompiledFile;

export type Place = { kind: 'project'; path: string } | { kind: 'builtIn' } | { kind: 'library' };

const BUILT_IN_FILE = /(?:^bundled:.*|\/@typescript[/+]typescript-[^/]+\/lib)\/lib(?:\.[\w.]+)?\.d\.ts$/;

/**
 * The compiler's view of one state of the working tree. Imports are resolved here and not by the compiler, each by the
 * tsconfig of the folder it is written in, so one program can serve many tsconfigs and needs nothing built or installed.
 */
export class CompilerSession {
  /** Tsconfigs and manifests that could not be read in full. */
  readonly warnings: string[];
  readonly apps: FoundApps;
  /** A digest of all that manifests and the configs of tools do to the facts. */
  readonly resolution: string;
  autoImports: AutoImports;
  readonly questions: Questions;
  readonly hints: MemberHints = new MemberHints(this);
  readonly #api: API;
  readonly #tree: SourceTree;
  readonly #overlays: Map<string, string>;
  readonly #translations: Translations;
  readonly #likelyImports: Map<string, string[]> | undefined;
  readonly #isLongLived: boolean;
  readonly #layout: SessionLayout;
  /** The session that it was forked from. */
  readonly #base: CompilerSession | undefined;
  readonly #programs: LivePrograms;
  readonly #places = new Map<string, Place>();
  readonly #members = new Map<string, DeclaredMembers>();
  #isOnlyRefreshed = false;

  static open(input: SessionInput): CompilerSession {
    const api = guarded(() => startCompiler(input.scan, input.isLongLived));
    try {
      return guarded(() => new CompilerSession(api, input));
    } catch (error) {
      closeQuietly(api);
      throw error;
    }
  }

  private constructor(api: API, input: SessionInput, earlier?: CompilerSession, isFork = false) {
    const { scan, paths, overlays, likelyImports, isLongLived = false, presence } = input;
    const last = earlier && earlier.#layout;
    const isAlike = isFork && presence?.size === 0 && isDeepStrictEqual(paths.toSorted(), last?.tree.paths);
    const layout = (this.#layout = last && isAlike ? last : layOut(api, input, last));
    const { tree, project } = layout;
    this.warnings = project.warnings;
    this.apps = project.apps;
    this.resolution = layout.resolution;
    this.autoImports = presence
      ? (earlier && isAlike ? earlier : project).autoImports.anew(overlays)
      : project.autoImports;
    this.questions = earlier?.questions ?? new Questions(api);
    this.#api = api;
    this.#tree = tree;
    this.#base = isFork ? earlier : undefined;
    this.#overlays = overlays;
    this.#translations = new Translations(
      (path) => tree.absolute(path),
      (path) => overlays.get(path) ?? { text: '', ...readIndexedSource(scan.root, path) }.text,
    );
    this.#likelyImports = likelyImports?.();
    this.#isLongLived = isLongLived;
    this.#programs = earlier && !isFork ? earlier.#programs : new LivePrograms();
  }

  /** Where imports have so far been looked for on disk. */
  get lookups(): Lookup[] {
    return this.#tree.lookups;
  }

  /** Whether the file may have been read from disk since the last refresh, without having been named to the session. */
  mayHaveRead(path: string): boolean {
    if (!this.#isOnlyRefreshed || !this.autoImports.isEmpty) return true;
    // A new import can bring a file into a program that is not its own.
    return this.#programs.plans.some((plan) => plan !== this.#layout.plans.get(path));
  }

  /** One that shares this process. */
  parser(): Parser {
    return new Parser(this.#tree.absolute(''), this.#api);
  }

  /** Says which files will be asked for. Each time that there are new components among them costs a new program. */
  expect(paths: string[]): void {
    for (const path of this.#translations.add(paths)) this.#retire(path);
  }

  /** Says which scripts import Angular, so that their templates are read too. No question may be open. */
  expectAngular(paths: string[]): void {
    this.#replaceScripts(this.#translations.addScripts(paths));
  }

  /** Creates the file's program on first need. */
  file(path: string): CompiledFile {
    return this.fetch(path)();
  }

  /** Does only the part of `file` that waits for the compiler. */
  fetch(path: string): FetchedFile {
    this.expect([path]);
    const program = this.#programOf(path);
    const tree = this.#fetchTree(path, program);
    return () => ({ path, source: tree(), program, resolve: this.resolve.bind(this, path) });
  }

  /** Each as `line 3: ...`. */
  syntaxErrors(path: string): Pending<string[]> {
    const files = [this.#fileOf(path)];
    const translation = this.#translations.of(path);
    const answers = this.questions.ask([request('getSyntacticDiagnostics', { ...this.#programOf(path), files })]);
    return () =>
      (guarded(answers)[0] ?? []).map(({ startPosition, pos, text }) => {
        const line = translation?.lineAt(translation.originalOffset(pos)) ?? (startPosition?.line ?? 0) + 1;
        return `line ${line}: ${text}`;
      });
  }

  /** Saves `membersOf` from fetching the file again. */
  noteMembers(path: string, table: SymbolTable): DeclaredMembers {
    const members = declaredMembers(table);
    this.#members.set(path, members);
    return members;
  }

  /** Of a file that `program` holds. */
  membersOf(path: string, program: ProgramIds): DeclaredMembers {
    const base = this.#overlays.has(path) ? undefined : this.#plainBase();
    if (base) return base.membersOf(path, program);
    return this.#members.get(path) ?? this.noteMembers(path, buildSymbolTable(this.#fetchTree(path, program)(), path));
  }

  /** Where the imports of the file at `path` lead. It creates no program. */
  resolve(path: string, specifiers: string[]): ImportTarget[] {
    return guarded(() => specifiers.map((specifier) => this.#targetOf(path, specifier)));
  }

  /** Where a declaration handle's `path` leads. */
  locate(compilerPath: string): Place {
    let place = this.#places.get(compilerPath);
    if (!place) {
      const path = this.#tree.indexedAt(originalFileOf(compilerPath));
      if (path !== undefined) place = { kind: 'project', path };
      else place = BUILT_IN_FILE.test(compilerPath) ? { kind: 'builtIn' } : { kind: 'library' };
      this.#places.set(compilerPath, place);
    }
    return place;
  }

  /** Catches up with edits to the text of these files. Every file must still be where it was, and every config the same. */
  refresh(paths: string[]): void {
    const changed = paths.filter((path) => !isTranslated(path)).map((path) => this.#tree.absolute(path));
    this.#replaceScripts(this.#translations.dropScripts(paths));
    const before = new Map(paths.map((path) => [path, this.#fileOf(path)]));
    const renewed = this.#translations.renew(paths);
    // A component whose script has changed its language is another file to the compiler.
    for (const path of renewed) if (before.get(path) !== this.#fileOf(path)) this.#retire(path);
    this.autoImports = this.autoImports.anew();
    const fileSystem = renewed.length > 0 || !this.autoImports.isEmpty ? this.#layer() : undefined;
    this.hints.clear();
    for (const path of paths) this.#members.delete(path);
    this.#isOnlyRefreshed = true;
    guarded(() => {
      this.#programs.sweep();
      this.#programs.update(changed, fileSystem);
    });
  }

  /**
   * The session that takes over this process after files came or went, and parses no unchanged file again. The installed
   * packages must be the same.
   */
  reopen(input: SessionInput): CompilerSession {
    return guarded(() => {
      this.#programs.retireAll();
      this.#programs.sweep();
      this.#layout.project.libraries.dispose();
      return new CompilerSession(this.#api, input, this);
    });
  }

  /** A session in this process for an edit that is not on disk. This one stays as it is. */
  fork(input: SessionInput): CompilerSession {
    return guarded(() => new CompilerSession(this.#api, input, this, true));
  }

  /** A fork frees only what is its own. */
  close(): void {
    const base = this.#base;
    if (!base) return closeQuietly(this.#api);
    guarded(() => {
      this.#programs.dispose();
      if (this.#layout !== base.#layout) this.#layout.project.libraries.dispose();
    });
  }

  async closeAndWait(): Promise<void> {
    const exit = exitOf(this.#api);
    this.close();
    await exit;
  }

  #targetOf(importer: string, specifier: string): ImportTarget {
    const { target } = this.#layout.project.resolver.resolve(folderOf(importer), specifier);
    if (target.kind !== 'file' || !isDeclaration(importer)) return { ...target };
    return { ...target, file: this.#tree.typesOf(target.file) };
  }

  #fetchTree(path: string, program: ProgramIds): () => SourceFile {
    const bytes = this.questions.encodedTree(this.#fileOf(path), program);
    if (!bytes) throw new ParseError(path, 'not_found', `The compiler could not read ${path}.`);
    return () => withTranslation(decodeTree(bytes), this.#translations.of(path));
  }

  #fileOf(path: string): string {
    return this.#translations.fileOf(path) ?? this.#tree.absolute(path);
  }

  /** Any program may import a script, and what is known of its members goes by their places in its tree. */
  #replaceScripts(paths: string[]): void {
    if (paths.length === 0) return;
    this.#programs.retireAll();
    for (const path of paths) this.#members.delete(path);
    this.hints.clear();
  }

  #retire(path: string): void {
    const plan = this.#layout.plans.get(path);
    if (plan) this.#programs.retire(plan);
  }

  #layer(): ReturnType<typeof createFileSystemLayer> | undefined {
    const tree = this.#tree;
    const texts = Array.from(this.#overlays, ([path, text]) => [tree.absolute(path), text] as const);
    const overlays = [...texts, ...this.#translations.overlays, ...this.autoImports.declarations()];
    const removedPaths = [...tree.presence].flatMap(([path, isThere]) => (isThere ? [] : tree.absolute(path)));
    return overlays.length + removedPaths.length > 0 ? createFileSystemLayer(overlays, { removedPaths }) : undefined;
  }

  #programOf(path: string): ProgramIds {
    const plan = this.#layout.plans.get(path);
    if (!plan) throw new ParseError(path, 'not_found', `${path} is not one of the project's files.`);
    const { snapshot, project } = guarded(() => this.#programFor(plan));
    return programIds(snapshot, project);
  }

  /** The session that it was forked from, if both read every file that the edit leaves alone as the same tree. */
  #plainBase(): CompilerSession | undefined {
    const base = this.#base;
    return base && base.#translations.isEmpty && this.#translations.isEmpty ? base : undefined;
  }

  #programFor(plan: ProgramPlan): Program {
    const known = this.#programs.get(plan);
    if (known) return known;
    const base = this.#plainBase();
    if (!base || base.#layout !== this.#layout) return this.#createProgram(plan);
    const program = updated(base.#programFor(plan), { fileSystem: this.#layer() });
    this.#programs.set(plan, program);
    return program;
  }

  #createProgram(plan: ProgramPlan): Program {
    const rootFiles = [
      ...plan.autoImports,
      ...plan.files.flatMap((it) => this.#translations.fileOf(it) ?? []),
      ...this.#layout.project.libraries.globalTypes(plan.configs),
    ];
    const resolver = this.#layout.bridge.resolverFor(plan, (file) => this.#likelyImports?.get(file));
    const roundTrips = this.#layout.bridge.asked.size;
    this.#isOnlyRefreshed = false;
    const snapshot = this.#api.createSnapshot({
      createPrograms: [{ rootFiles, compilerOptions: plan.options, options: { moduleResolver: resolver } }],
      fileSystem: this.#layer(),
    });
    const program = { snapshot, project: snapshot.operation.createdPrograms[0].getProject(), resolver };
    this.#programs.set(plan, program);
    const isSlowToUpdate = this.#isLongLived && this.#layout.bridge.asked.size - roundTrips >= MANY_ROUND_TRIPS;
    return isSlowToUpdate ? this.#createProgram(plan) : program;
  }
}

function closeQuietly(api: API): void {
  try {
    api.close();
  } catch {
    // Closing fails only when the process has already gone, which is all that closing is for.
  }
}
