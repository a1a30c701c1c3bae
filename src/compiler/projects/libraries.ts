import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { ResolutionMode, ResolvedModule } from 'typescript/proto';
import { type API, ModuleKind, ModuleResolutionKind, type ModuleResolver } from 'typescript/sync';
import { isTypeScript } from '../../model/extensions.ts';
import { typesPackageOf } from './packages.ts';
import type { GlobalTypesRequest } from './programs.ts';

/** The key of a relative import in an installed file. */
const WITHIN_PACKAGE = /\/node_modules\/[^\0]*\0\.\.?(?:\/|$)/;

/** What is installed in `node_modules`, resolved by the compiler. Paths here are absolute. */
export class Libraries {
  readonly #api: API;
  readonly #resolvers = new Map<boolean, ModuleResolver>();
  readonly #installs = new Map<string, string[]>();
  readonly #resolved = new Map<string, ResolvedModule | undefined>();
  /** The imports for which no types were found. */
  readonly #untyped: Parameters<Libraries['resolve']>[] = [];
  readonly #uninstalled = new Map<string, [directory: string, name: string]>();

  /** The same packages must be installed as for `earlier`. Only what one of them finds in itself is sure to hold. */
  constructor(api: API, earlier?: Libraries) {
    this.#api = api;
    for (const [key, resolved] of earlier ? earlier.#resolved : []) {
      if (isTyped(resolved) && WITHIN_PACKAGE.test(key)) this.#resolved.set(key, resolved);
    }
  }

  dispose(): void {
    for (const resolver of this.#resolvers.values()) resolver.dispose();
    this.#resolvers.clear();
  }

  /** The folder whose `node_modules` supplies `name` to `directory`. Without one the compiler need not be asked. */
  installerOf(directory: string, name: string): string | undefined {
    const names = [name, typesPackageOf(name)];
    const installs = this.#installsAbove(directory);
    const installer = installs.find((it) => names.some((each) => fs.existsSync(`${it}/node_modules/${each}`)));
    if (installer === undefined) this.#uninstalled.set(`${installs[0]}\0${name}`, [directory, name]);
    return installer;
  }

  /** Tries `exports` first, and then without them, as projects on the older `node` resolution do. */
  resolve(directory: string, specifier: string, mode: ResolutionMode = ModuleKind.ESNext): ResolvedModule | undefined {
    const key = `${mode}\0${directory}\0${specifier}`;
    if (!this.#resolved.has(key)) {
      const ask = (usesExports: boolean): ResolvedModule | undefined =>
        this.#resolver(usesExports).resolveModuleName(specifier, directory, mode).resolvedModule;
      const modern = ask(true);
      this.#resolved.set(key, isTyped(modern) ? modern : (ask(false) ?? modern));
      if (!isTyped(this.#resolved.get(key)) && !isBuiltin(specifier)) this.#untyped.push([directory, specifier, mode]);
    }
    return this.#resolved.get(key);
  }

  /** Whether types that were missing have come, as when a database client is generated into `node_modules`. */
  hasGainedTypes(): boolean {
    const now = new Libraries(this.#api);
    const hasGained =
      this.#untyped.some((it) => isTyped(now.resolve(...it))) ||
      [...this.#uninstalled.values()].some((it) => now.installerOf(...it) !== undefined);
    now.dispose();
    return hasGained;
  }

  /** The files that `types` names, or else every installed `@types` package. Two versions of one would clash. */
  globalTypes(requests: GlobalTypesRequest[]): string[] {
    const files = new Map<string, string>();
    for (const { fileName, types = ['*'] } of requests) {
      const installs = this.#installsAbove(posix.dirname(fileName));
      if (installs.length === 0) continue;
      for (const name of types.flatMap((it) => (it === '*' ? installs.flatMap(installedTypes) : [it]))) {
        if (files.has(name) || name.startsWith('.')) continue;
        const found = this.#resolver(true).resolveTypeReferenceDirective(name, fileName).resolvedTypeReferenceDirective;
        if (found?.resolvedFileName) files.set(name, found.resolvedFileName);
      }
    }
    return [...files.values()];
  }

  #installsAbove(directory: string): string[] {
    let installs = this.#installs.get(directory);
    if (!installs) {
      const parent = posix.dirname(directory);
      const above = parent === directory || parent === '.' ? [] : this.#installsAbove(parent);
      installs = fs.existsSync(`${directory}/node_modules`) ? [directory, ...above] : above;
      this.#installs.set(directory, installs);
    }
    return installs;
  }

  #resolver(usesExports: boolean): ModuleResolver {
    const resolver =
      this.#resolvers.get(usesExports) ??
      this.#api.createModuleResolver({
        module: ModuleKind.Preserve,
        moduleResolution: ModuleResolutionKind.Bundler,
        resolvePackageJsonExports: usesExports,
      });
    this.#resolvers.set(usesExports, resolver);
    return resolver;
  }
}

/** A library's JavaScript is never loaded: it is slow to check and says little. */
export function hasTypes(fileName: string): boolean {
  return isTypeScript(fileName);
}

function isTyped(resolved: ResolvedModule | undefined): boolean {
  return resolved !== undefined && hasTypes(resolved.resolvedFileName);
}

function installedTypes(install: string): string[] {
  try {
    return fs.readdirSync(`${install}/node_modules/@types`).sort();
  } catch {
    return [];
  }
}
