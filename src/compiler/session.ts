import type { SourceFile } from 'typescript/ast';
import { createFileSystemLayer } from 'typescript/fs';
import type { StaticModuleResolution } from 'typescript/proto';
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
import { type Ask, Bridge, MANY_ROUND_TRIPS } from './projects/bridge.ts';
import { Libraries } from './projects/libraries.ts';
import { LivePrograms, type Program } from './projects/live-programs.ts';
import { planPrograms, type ProgramPlan } from './projects/programs.ts';
import { readProject, resolutionDigest } from './projects/project.ts';
import type { ImportResolver } from './projects/resolver.ts';
import { SourceTree } from './projects/source-tree.ts';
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
  readonly #overlays: [string, string][];
  readonly #translations: Translations;
  readonly #likelyImports: Map<string, string[]> | undefined;
  readonly #isLongLived: boolean;
  readonly #bridge: Bridge;
  readonly #libraries: Libraries;
  readonly #resolver: ImportResolver;
  readonly #plans: Map<string, ProgramPlan>;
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

  private constructor(api: API, input: SessionInput, earlier?: CompilerSession) {
    const { scan, paths, overlays, likelyImports, isLongLived = false } = input;
    const tree = new SourceTree(scan, paths);
    const project = readProject(api, scan, tree, new Libraries(api, earlier && earlier.#libraries));
    this.warnings = project.warnings;
    this.apps = project.apps;
    this.resolution = resolutionDigest(project);
    this.autoImports = project.autoImports;
    this.questions = earlier?.questions ?? new Questions(api);
    this.#api = api;
    this.#tree = tree;
    this.#overlays = [...overlays].map(([path, text]) => [tree.absolute(path), text]);
    this.#translations = new Translations(
      (path) => tree.absolute(path),
      (path) => overlays.get(path) ?? { text: '', ...readIndexedSource(scan.root, path) }.text,
    );
    this.#likelyImports = likelyImports?.();
    this.#isLongLived = isLongLived;
    this.#bridge = new Bridge(api, tree, (ask) => answerFor(project.resolver, ask), earlier && earlier.#bridge.asked);
    this.#programs = earlier ? earlier.#programs : new LivePrograms();
    this.#libraries = project.libraries;
    this.#resolver = project.resolver;
    this.#plans = planPrograms(tree, project.configs, project.autoImports);
  }

  /** Where imports have so far been looked for on disk. */
  get lookups(): Lookup[] {
    return this.#tree.lookups;
  }

  /** Whether the file may have been read from disk since the last refresh, without having been named to the session. */
  mayHaveRead(path: string): boolean {
    if (!this.#isOnlyRefreshed || !this.autoImports.isEmpty) return true;
    // A new import can bring a file into a program that is not its own.
    return this.#programs.plans.some((plan) => plan !== this.#plans.get(path));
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
      this.#libraries.dispose();
      return new CompilerSession(this.#api, input, this);
    });
  }

  close(): void {
    closeQuietly(this.#api);
  }

  async closeAndWait(): Promise<void> {
    const exit = exitOf(this.#api);
    this.close();
    await exit;
  }

  #targetOf(importer: string, specifier: string): ImportTarget {
    const { target } = this.#resolver.resolve(folderOf(importer), specifier);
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
    const plan = this.#plans.get(path);
    if (plan) this.#programs.retire(plan);
  }

  #layer(): ReturnType<typeof createFileSystemLayer> | undefined {
    const overlays = [...this.#overlays, ...this.#translations.overlays, ...this.autoImports.declarations()];
    return overlays.length > 0 ? createFileSystemLayer(overlays) : undefined;
  }

  #programOf(path: string): ProgramIds {
    const plan = this.#plans.get(path);
    if (!plan) throw new ParseError(path, 'not_found', `${path} is not one of the project's files.`);
    const { snapshot, project } = this.#programs.get(plan) ?? guarded(() => this.#createProgram(plan));
    return programIds(snapshot, project);
  }

  #createProgram(plan: ProgramPlan): Program {
    const rootFiles = [
      ...plan.autoImports,
      ...plan.files.flatMap((it) => this.#translations.fileOf(it) ?? []),
      ...this.#libraries.globalTypes(plan.configs),
    ];
    const resolver = this.#bridge.resolverFor(plan, (file) => this.#likelyImports?.get(file));
    const roundTrips = this.#bridge.asked.size;
    this.#isOnlyRefreshed = false;
    const snapshot = this.#api.createSnapshot({
      createPrograms: [{ rootFiles, compilerOptions: plan.options, options: { moduleResolver: resolver } }],
      fileSystem: this.#layer(),
    });
    const program = { snapshot, project: snapshot.operation.createdPrograms[0].getProject(), resolver };
    this.#programs.set(plan, program);
    const isSlowToUpdate = this.#isLongLived && this.#bridge.asked.size - roundTrips >= MANY_ROUND_TRIPS;
    return isSlowToUpdate ? this.#createProgram(plan) : program;
  }
}

function answerFor(resolver: ImportResolver, ask: Ask): StaticModuleResolution | undefined {
  const resolution = resolver.resolveForChecker(...ask);
  const file = resolution?.resolvedFileName;
  return typeof file === 'string' && isTranslated(file) ? undefined : resolution;
}

function closeQuietly(api: API): void {
  try {
    api.close();
  } catch {
    // Closing fails only when the process has already gone, which is all that closing is for.
  }
}
