// Divides a project into programs. Unlike the index's, these keep each tsconfig's own checks.
import { isDeepStrictEqual } from 'node:util';
import type { StaticModuleResolution } from 'typescript/proto';
import type { ModuleResolver } from 'typescript/sync';
import type { Apps } from '../../model/apps.ts';
import { cached } from '../../model/collections.ts';
import { isDeclaration } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { isSource } from '../../workspace/file-kinds.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import type { AutoImports } from '../auto-imports/index.ts';
import { codeFileOf } from '../components/translate.ts';
import { type Ask, Bridge } from '../projects/bridge.ts';
import type { Configs } from '../projects/configs.ts';
import { checksOf } from '../projects/own-options.ts';
import type { Package, Packages } from '../projects/packages.ts';
import { planPrograms, type ProgramPlan } from '../projects/programs.ts';
import { readProject } from '../projects/project.ts';
import type { ImportResolver } from '../projects/resolver.ts';
import { below, joinPath, type PendingConfigs, type Relocation, SourceTree } from '../projects/source-tree.ts';
import { readTsconfig, type Tsconfig } from '../projects/tsconfig.ts';
import { componentOfCode, GLOBALS_FILE, type Translations, withFace } from './components/programs.ts';
import type { Host } from './host.ts';
import { OwnPrograms } from './own-programs.ts';

/** A tsconfig or manifest that could not be read in full. One that `isBroken` cannot even be parsed. */
export interface ConfigFault {
  file: string;
  isBroken: boolean;
}

export class Layout {
  readonly tree: SourceTree;
  readonly resolver: ImportResolver;
  readonly autoImports: AutoImports;
  readonly own: OwnPrograms;
  readonly packages: Packages;
  readonly configs: Configs;
  readonly apps: Apps;
  readonly #host: Host;
  readonly #scan: WorkspaceScan;
  readonly #translations: Translations;
  readonly #plans = new Map<string, ProgramPlan>();
  readonly #assumed = new Map<string, Layout>();

  constructor(
    host: Host,
    scan: WorkspaceScan,
    paths: string[],
    translations: Translations,
    presence?: ReadonlyMap<string, boolean>,
    pending?: PendingConfigs,
  ) {
    this.#translations = translations;
    this.#host = host;
    this.#scan = scan;
    this.tree = new SourceTree(scan, paths, presence, pending);
    const parts = readProject(host.api, withMovedConfigs(scan, this.tree), this.tree, host.libraries);
    this.configs = parts.configs;
    this.apps = parts.apps;
    this.packages = parts.packages;
    this.resolver = parts.resolver;
    this.autoImports = parts.autoImports;
    this.own = new OwnPrograms({ ...parts, tree: this.tree });
    this.#divide();
  }

  /** The layout in which these source files are there too, for resolving imports before they are made. */
  assuming(files: string[]): Layout {
    const added = files.filter((file) => isSource(file) && !this.#plans.has(file));
    if (added.length === 0) return this;
    const presence = new Map([...this.tree.presence, ...added.map((file) => [file, true] as const)]);
    const layout =
      this.#assumed.get(added.join()) ??
      new Layout(
        this.#host,
        this.#scan,
        [...this.tree.paths, ...added],
        this.#translations,
        presence,
        this.tree.pending,
      );
    this.#assumed.set(added.join(), layout);
    return layout;
  }

  /** The layout once these files have moved, for resolving imports before they do. `texts` are of changed configs. */
  afterMoving(moved: ReadonlyMap<string, string>, relocation: Relocation, texts: ReadonlyMap<string, string>): Layout {
    const { paths, presence, pending } = this.tree;
    const changed = [...moved].flatMap(([from, to]) => [[from, false] as const, [to, true] as const]);
    return new Layout(
      this.#host,
      this.#scan,
      paths.map((path) => moved.get(path) ?? path),
      this.#translations,
      new Map([...presence, ...changed]),
      { texts: new Map([...pending.texts, ...texts]), relocations: [...pending.relocations, relocation] },
    );
  }

  /** For the layout of the disk. An ignored file can appear where only a tsconfig or a library leads to it. */
  missesFiles(): boolean {
    const { api, libraries } = this.#host;
    const isSame = (config: Tsconfig): boolean =>
      isDeepStrictEqual(readTsconfig(api, this.tree, this.packages, config.path), config);
    return !this.configs.all.every(isSame) || libraries.hasGainedTypes();
  }

  /** Each takes as much room as this one. */
  forgetAssumed(): void {
    this.#assumed.clear();
  }

  planOf(path: string): ProgramPlan | undefined {
    return this.#plans.get(path);
  }

  /** The name that the compiler has for a source file. */
  fileOf(path: string): string {
    return codeFileOf(this.tree.absolute(path), this.#translations.get(path));
  }

  rootFiles(plan: ProgramPlan): string[] {
    return [
      ...plan.autoImports,
      ...plan.files.map((it) => this.fileOf(it)),
      ...this.#host.libraries.globalTypes(plan.configs),
      ...(this.#translations.size > 0 ? [this.tree.absolute(GLOBALS_FILE)] : []),
    ];
  }

  moduleResolver(plan: ProgramPlan, texts: ReadonlyMap<string, string>): ModuleResolver {
    const host = this.#host;
    const bridge = new Bridge(host.api, this.tree, (ask) => this.#answer(ask), host.asked);
    return bridge.resolverFor(plan, (path) => host.specifiersIn(path, texts.get(path) ?? ''));
  }

  /** Whether the file's own tsconfig asks for JavaScript to be type-checked. */
  checksJavaScript(path: string): boolean {
    return this.configs.ownerOf(path)?.options.checkJs === true;
  }

  packageOf(path: string): Package | undefined {
    return this.packages.around(folderOf(path))[0];
  }

  /** Of the tsconfig and the manifests that speak for the file. */
  faultsAround(path: string): ConfigFault[] {
    const owner = this.configs.ownerOf(path);
    const manifests = this.packages.broken.filter((file) => below(folderOf(file), path) !== undefined);
    return [
      ...(owner && owner.problems.length > 0 ? [{ file: owner.path, isBroken: owner.isBroken }] : []),
      ...manifests.map((file) => ({ file, isBroken: true })),
    ];
  }

  #answer([directory, specifier, mode]: Ask): StaticModuleResolution | undefined {
    const component = componentOfCode(specifier);
    if (component !== undefined)
      return { resolvedFileName: this.fileOf(joinPath(this.tree.relative(directory), component)) };
    return withFace(this.resolver.resolveForChecker(directory, specifier, mode));
  }

  #divide(): void {
    const declarations = this.tree.paths.filter(isDeclaration);
    const byOptions = new Map<string, ProgramPlan>();
    const byOwner = new Map<Tsconfig | undefined, Map<ProgramPlan, ProgramPlan>>();
    for (const [path, shared] of planPrograms(this.tree, this.configs, this.autoImports)) {
      const owner = this.configs.ownerOf(path);
      const plans = cached(byOwner, owner, () => new Map<ProgramPlan, ProgramPlan>());
      const plan = cached(plans, shared, () => {
        const options = { ...shared.options, ...(owner && checksOf(owner)), checkJs: true };
        const key = JSON.stringify([options, shared.autoImports]);
        return cached(byOptions, key, () => ({ ...shared, options, files: [...declarations] }));
      });
      if (!isDeclaration(path)) plan.files.push(path);
      this.#plans.set(path, plan);
    }
  }
}

/** A tsconfig keeps its old path here, since the compiler reads it from the disk. */
function withMovedConfigs(scan: WorkspaceScan, tree: SourceTree): WorkspaceScan {
  if (tree.pending.relocations.length === 0) return scan;
  const configFiles = scan.configFiles.map((file) =>
    /(?:^|\/)[jt]sconfig[^/]*$/.test(file.path) ? file : { ...file, path: tree.relocated(file.path) },
  );
  return { ...scan, configFiles };
}
