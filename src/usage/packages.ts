// What a package's manifest and imports say about the tools that run it.
import { posix } from 'node:path';
import { baseName, folderOf, isInside } from '../model/paths.ts';
import { moduleId } from '../model/symbols.ts';
import { MANIFEST_NAMES } from '../workspace/manifests.ts';
import type { Layout, Manifest } from './layout.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
/** `svelte.config.js`, `vite.config.prod.ts`. Among sources, `app.config.ts` is ordinary code. */
export const TOOL_CONFIG = /^(?!(?:.*\/)?src\/[^]*$)(?:.*\/)?([\w-]+)[^/]*?[.-](?:config|conf)\.(?:[\w-]+\.)?\w+$/;

export function toolOfConfig(path: string): string {
  return TOOL_CONFIG.exec(path)?.[1] ?? /^\.?([\w-]*?)(?:rc)?(?:\.|$)/.exec(baseName(path))?.[1] ?? '';
}

export class Package {
  readonly folder: string;
  readonly manifestPath: string;
  readonly #layout: Layout;
  readonly #manifest: Manifest;
  /** The makers of its dependencies, with those of the packages around it, which installing may hoist. */
  readonly #dependencies: Set<string>;
  #sources: string[] | undefined;
  #imported: Set<string> | undefined;

  constructor(layout: Layout, folder: string, exists: (path: string) => boolean) {
    const paths = MANIFEST_NAMES.map((name) => posix.join(folder, name));
    this.folder = folder;
    this.manifestPath = paths.find(exists) ?? posix.join(folder, 'package.json');
    this.#layout = layout;
    this.#manifest = layout.manifests.get(folder) ?? {};
    const around = [...layout.manifests].filter(([other]) => other === folder || isInside(folder, other));
    this.#dependencies = makersOf(
      around.flatMap(([, manifest]) => DEPENDENCY_FIELDS.flatMap((it) => keysOf(manifest[it]))),
    );
  }

  get scripts(): [name: string, line: string][] {
    const { scripts } = this.#manifest;
    return keysOf(scripts).flatMap((name) => {
      const line = (scripts as Manifest)[name];
      return typeof line === 'string' ? [[name, line]] : [];
    });
  }

  get fields(): string[] {
    return Object.keys(this.#manifest);
  }

  /** Those that it needs to run. */
  get runtimeDependencies(): string[] {
    return keysOf(this.#manifest.dependencies);
  }

  /** Outside tests, and outside the packages inside it. */
  get sources(): string[] {
    return (this.#sources ??= [...this.#layout.files]
      .filter(([path, isTest]) => !isTest && isInside(path, this.folder) && this.owns(path))
      .map(([path]) => path));
  }

  /** A manifest that says nothing of how its folder is run or imported leaves that to the package around it. */
  owns(path: string): boolean {
    let folder = this.#layout.packageOf(path);
    while (folder !== this.folder && folder !== '' && !standsAlone(this.#layout.manifests.get(folder))) {
      folder = this.#layout.packageOf(posix.join(folderOf(folder), 'package.json'));
    }
    return folder === this.folder;
  }

  dependsOn(tool: string): boolean {
    return isMadeBy(this.#dependencies, tool);
  }

  /** Whether the application's own code is written against the tool, which then does more than build it. */
  isWrittenFor(tool: string): boolean {
    const { graph } = this.#layout.store;
    this.#imported ??= makersOf(graph.packagesImportedBy(this.sources.filter((path) => !TOOL_CONFIG.test(path))));
    return isMadeBy(this.#imported, tool);
  }

  /** Whether anything in sight starts or imports its code. */
  get isStarted(): boolean {
    const layout = this.#layout;
    const own = new Set(this.sources);
    const isMain = (path: string): boolean =>
      layout.conventional.has(moduleId(path)) && !TOOL_CONFIG.test(path) && !/(?:^|\/)\./.test(path);
    return (
      this.sources.some(isMain) ||
      layout.store.behaviour.entries().some(({ file, category }) => own.has(file) && !SET_UP_BY_CODE.has(category)) ||
      this.sources.some((path) => layout.importersOf(path).some((importer) => !own.has(importer)))
    );
  }
}

/** These are set up by other code, and never fire if that code does not run. */
const SET_UP_BY_CODE: ReadonlySet<string> = new Set(['ui_event', 'timer', 'observable_source', 'lifecycle_hook']);

function standsAlone(manifest: Manifest = {}): boolean {
  return ['main', 'exports', 'bin', 'scripts', 'dependencies'].some((field) => field in manifest);
}

function keysOf(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.keys(value) : [];
}

/** `remix`, `@remix-run/node` and `remix-cli` are one tool. */
function makerOf(name: string): string {
  return name.replace(/^@|\/.*/g, '').replace(/(?:[-.]?js|-run|-cli|-tools)$/, '');
}

function makersOf(packages: string[]): Set<string> {
  return new Set(packages.map(makerOf));
}

function isMadeBy(makers: Set<string>, tool: string): boolean {
  return tool !== '' && makers.has(makerOf(tool));
}
