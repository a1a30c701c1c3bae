// The compiler's view of the project, as it is on disk or as edits would leave it.
import { isDeepStrictEqual } from 'node:util';
import type * as ts from 'typescript/ast';
import { createFileSystemLayer } from 'typescript/fs';
import type { ModuleResolver, Project, Snapshot } from 'typescript/sync';
import type { Problem } from '../../model/edits.ts';
import { EditConflictError, ParseError } from '../../model/errors.ts';
import type { ImportTarget } from '../../model/facts.ts';
import { folderOf } from '../../model/paths.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import type { AutoImports } from '../auto-imports/index.ts';
import { guarded } from '../client/process.ts';
import { originalFileOf } from '../components/translate.ts';
import { withTranslation } from '../components/translation.ts';
import { MANY_ROUND_TRIPS } from '../projects/bridge.ts';
import { type Program, updated } from '../projects/live-programs.ts';
import type { ProgramPlan } from '../projects/programs.ts';
import type { Tsconfig } from '../projects/tsconfig.ts';
import { lineAt, startOf } from '../symbols/syntax.ts';
import { codeOf, filesFor, translateAll, type Translations } from './components/programs.ts';
import type { Host } from './host.ts';
import { Layout } from './layout.ts';
import type { OwnProgram } from './own-programs.ts';

/** Its offsets are in the file's own text. */
export interface TextEdit {
  file: string;
  start: number;
  end: number;
  text: string;
}

export interface LiveFile {
  path: string;
  source: ts.SourceFile;
  project: Project;
  state: ProjectState;
}

type Texts = ReadonlyMap<string, string>;

interface Parts {
  host: Host;
  scan: WorkspaceScan;
  layout: Layout;
  texts: Texts;
  translations: Translations;
  /** What the compiler must not read from the disk. */
  overlays: Texts;
  /** The files of any kind that edits have made (true) or taken away (false). */
  presence: ReadonlyMap<string, boolean>;
  /** A state with the same files, whose programs can be updated instead of built. */
  earlier?: ProjectState;
  /** No edit has changed it, so its programs are kept for the next. */
  isOnDisk?: boolean;
}

/** A state never changes, so the one before an edit can still be asked after it. */
export class ProjectState {
  readonly layout: Layout;
  /** Of every source file, as the compiler reads it. The offsets of nodes are in these. */
  readonly texts: Texts;
  /** As the files have them. The offsets of edits are in these. */
  readonly originals: Texts;
  readonly translations: Translations;
  readonly autoImports: AutoImports;
  readonly #parts: Parts;
  readonly #programs = new Map<ProgramPlan, Program>();
  /** By tsconfig and the roots that it does not list. */
  readonly #ownPrograms = new Map<string, Program & { plan: OwnProgram }>();
  readonly #unlisted: Project[] = [];
  readonly #files = new Map<string, LiveFile>();
  /** The same files, for the programs that go when the edit ends. */
  #copy: ProjectState | undefined;

  /** `known` are translations from before, which save parsing a component again. */
  static open(host: Host, scan: WorkspaceScan, texts: Texts, overlays: Texts, known: Translations): ProjectState {
    const translations = translateAll(texts, known);
    const layout = guarded(() => new Layout(host, scan, [...texts.keys()], translations));
    return new ProjectState({ host, scan, layout, texts, translations, overlays, presence: new Map(), isOnDisk: true });
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
    this.layout = parts.layout;
    this.originals = parts.texts;
    this.translations = parts.translations;
    this.texts = new Map([
      ...parts.texts,
      ...Array.from(parts.translations, ([path, it]) => [path, codeOf(it)] as const),
    ]);
    this.autoImports = (parts.earlier ?? parts.layout).autoImports.anew(parts.texts);
  }

  /** The state in which these source files, old or new, have these texts. `presence` is all that differs from the disk. */
  with(changed: Texts, presence = this.#parts.presence, pending = this.layout.tree.pending): ProjectState {
    const { host, scan } = this.#parts;
    const isThere = ([path]: [string, string]): boolean => presence.get(path) ?? !this.#parts.presence.get(path);
    const texts = new Map([...this.originals, ...changed].filter(isThere));
    const translations = translateAll(texts, this.translations);
    const overlays = new Map([...this.#parts.overlays, ...changed].filter(isThere));
    // A component whose script has changed its language is another file to the compiler.
    const isSame = [...translations].every(
      ([path, { language }]) => this.translations.get(path)?.language === language,
    );
    if (isSame && texts.size === this.texts.size && isDeepStrictEqual(presence, this.#parts.presence))
      return new ProjectState({ ...this.#parts, texts, translations, overlays, earlier: this, isOnDisk: false });
    const layout = new Layout(host, scan, [...texts.keys()], translations, presence, pending);
    return new ProjectState({ host, scan, texts, translations, overlays, presence, layout });
  }

  file(path: string): LiveFile {
    const known = this.#files.get(path);
    if (known) return known;
    const project = this.projectOf(path);
    const source = project.program.getSourceFile(this.layout.fileOf(path));
    if (!source) throw new ParseError(path, 'not_found', `The compiler could not read ${path}.`);
    if (source.text !== this.texts.get(path)) {
      throw new EditConflictError(`${path} changed while the edit was being worked out.`, [path]);
    }
    const file = { path, source: withTranslation(source, this.translations.get(path)), project, state: this };
    this.#files.set(path, file);
    return file;
  }

  /** The source file that one of the compiler's paths stands for. */
  pathOf(fileName: string): string | undefined {
    return this.layout.tree.indexedAt(originalFileOf(fileName));
  }

  projectOf(path: string): Project {
    const plan = this.layout.planOf(path);
    if (!plan) throw new ParseError(path, 'not_found', `${path} is not one of the project's source files.`);
    const program = this.#programs.get(plan) ?? this.#update(plan) ?? this.#create(plan);
    this.#programs.set(plan, program);
    return program.project;
  }

  /** A program for these files, with all the options and the module resolution of their tsconfig. */
  ownProject(config: Tsconfig, paths: string[]): Project {
    const unlisted = paths.filter((path) => !this.layout.configs.includes(config, path));
    // The state of the disk keeps one for each tsconfig, which later edits update. One with more roots would be of use only once.
    if (this.#parts.isOnDisk && unlisted.length > 0)
      return (this.#copy ??= this.with(new Map())).ownProject(config, paths);
    const key = JSON.stringify([config.path, unlisted]);
    if (unlisted.length === 0)
      this.#inEarlier((state) => (state.#parts.isOnDisk ? state.ownProject(config, []) : undefined));
    const program = this.#ownPrograms.get(key) ?? this.#makeOwn(key, this.layout.own.plan(config, paths, this.texts));
    this.#ownPrograms.set(key, program);
    return program.project;
  }

  resolve(importer: string, specifier: string): ImportTarget {
    return this.layout.resolver.resolve(folderOf(importer), specifier).target;
  }

  /** The project's files that a file imports, in any way. */
  importsOf(path: string): string[] {
    return this.targetsOf(path).flatMap((target) => (target.kind === 'file' ? [target.file] : []));
  }

  targetsOf(path: string): ImportTarget[] {
    return this.file(path).source.imports.map((it) => this.resolve(path, (it as ts.StringLiteral).text));
  }

  /** Whether files that do not import this one can still see what it declares. */
  declaresGlobals(path: string): boolean {
    const { source } = this.file(path);
    return isScript(source) || /\bdeclare\s+(?:global|module)\b/.test(source.text);
  }

  /** No state that came from this one may be asked again. */
  endEdit(): void {
    this.#copy = undefined;
    this.layout.forgetAssumed();
    this.#parts.host.endEdit();
  }

  /** The files that are not the project's sources, in the programs that it has made since the last call. */
  takeOutsideFiles(): string[] {
    const names = this.#unlisted.splice(0).flatMap(({ program }) => program.getSourceFileNames());
    return [...new Set(names)].filter((name) => this.pathOf(name) === undefined);
  }

  /** The nearest that has what is looked for. */
  #inEarlier<Found>(look: (state: ProjectState) => Found | undefined): Found | undefined {
    const { earlier } = this.#parts;
    return earlier && (look(earlier) ?? earlier.#inEarlier(look));
  }

  #update(plan: ProgramPlan): Program | undefined {
    const old = this.#inEarlier((state) => state.#programs.get(plan));
    return old && this.#updated(old);
  }

  #updated(old: Program): Program {
    const program = updated(old, { fileSystem: this.#layer() });
    this.#hold(program.snapshot);
    return program;
  }

  #create(plan: ProgramPlan): Program {
    const { asked } = this.#parts.host;
    const roundTrips = asked.size;
    const resolver = this.layout.moduleResolver(plan, this.texts);
    const program = this.#program(this.layout.rootFiles(plan), plan.options, resolver);
    return this.#parts.isOnDisk && asked.size - roundTrips >= MANY_ROUND_TRIPS ? this.#create(plan) : program;
  }

  #makeOwn(key: string, plan: OwnProgram): Program & { plan: OwnProgram } {
    const old = this.#inEarlier((state) => state.#ownPrograms.get(key));
    if (old && isDeepStrictEqual(old.plan, plan)) return { ...this.#updated(old), plan };
    const { rootFiles, options, entries } = plan;
    const moduleResolutions = { entries, fallback: 'resolve' } as const;
    const resolver = this.#parts.host.api.createModuleResolver(options, { moduleResolutions });
    return { ...this.#program(rootFiles, options, resolver), plan };
  }

  #program(rootFiles: string[], compilerOptions: ProgramPlan['options'], moduleResolver: ModuleResolver): Program {
    this.#hold(moduleResolver);
    const snapshot = this.#parts.host.api.createSnapshot({
      createPrograms: [{ rootFiles, compilerOptions, options: { moduleResolver } }],
      fileSystem: this.#layer(),
    });
    this.#hold(snapshot);
    const project = snapshot.operation.createdPrograms[0].getProject();
    this.#unlisted.push(project);
    return { snapshot, project };
  }

  #hold(held: Snapshot | ModuleResolver): void {
    const { host, isOnDisk } = this.#parts;
    (isOnDisk ? host.lasting : host.passing).push(held);
  }

  #layer(): ReturnType<typeof createFileSystemLayer> | undefined {
    const overlays = [...this.#parts.overlays, ...filesFor(this.translations, this.texts)];
    const files = overlays.map(([path, text]) => [this.layout.tree.absolute(path), text] as const);
    files.push(...this.autoImports.declarations());
    for (const [path, text] of this.layout.tree.pending.texts) {
      if (path.endsWith('.json')) files.push([this.layout.tree.absolute(path), text]);
    }
    const removedPaths = [...this.#parts.presence].flatMap(([path, is]) => (is ? [] : this.layout.tree.absolute(path)));
    return files.length + removedPaths.length > 0 ? createFileSystemLayer(files, { removedPaths }) : undefined;
  }
}

export function isScript(source: ts.SourceFile): boolean {
  return !source.externalModuleIndicator && !source.commonJsModuleIndicator;
}

export function problemAt({ path, source }: LiveFile, node: ts.Node, message: string): Problem {
  return { file: path, line: lineAt(source, startOf(node)), message };
}
