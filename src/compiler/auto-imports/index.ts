// Names that a framework imports by itself. The index takes each for a written import, and the checker for a global.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type picomatch from 'picomatch';
import { camelCase } from 'scule';
import type { API } from 'typescript/sync';
import type { Apps } from '../../model/apps.ts';
import { isComponent, withoutExtension } from '../../model/extensions.ts';
import type { AutoImport } from '../../model/name-facts.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import { readOptional } from '../../workspace/repository.ts';
import type { Packages } from '../projects/packages.ts';
import type { ImportResolver } from '../projects/resolver.ts';
import { below, foldersUp, joinPath, type SourceTree } from '../projects/source-tree.ts';
import { namedComponents } from './components.ts';
import { type ExportedNames, exportedNames } from './exported-names.ts';
import { type ImportScope, importScopes, type Listed } from './scopes.ts';

/** `from` is a file of the project, or else a specifier. */
interface Offer {
  from: string;
  exported: string;
  isFile: boolean;
  isType?: boolean;
}

interface Offers {
  names: Map<string, Offer>;
  components: Map<string, Offer>;
}

interface Parts {
  api: API;
  tree: SourceTree;
  packages: Packages;
  resolver: ImportResolver;
  apps: Apps;
  /** The texts of the files that are not as on disk. */
  texts?: ReadonlyMap<string, string>;
}

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const load: (id: 'picomatch') => typeof picomatch = createRequire(import.meta.url);

export class AutoImports {
  readonly #parts: Parts;
  readonly #scopes: ImportScope[];
  readonly #byFolder = new Map<string, ImportScope>();
  readonly #offers = new Map<ImportScope, Offers>();
  readonly #parsed: Map<string, { text: string; found: ExportedNames }>;

  constructor(parts: Parts, earlier?: AutoImports) {
    this.#parts = parts;
    this.#scopes = earlier ? earlier.#scopes : importScopes(parts.apps, parts.packages);
    this.#parsed = new Map(earlier && earlier.#parsed);
    for (const scope of this.#scopes.toReversed())
      for (const folder of scope.folders) this.#byFolder.set(folder, scope);
  }

  get isEmpty(): boolean {
    return this.#scopes.length === 0;
  }

  /** The same scopes, with the files read again. */
  anew(texts?: Parts['texts']): AutoImports {
    return new AutoImports({ ...this.#parts, texts }, this);
  }

  /** What `use.name` means in the file, if nothing there declares it. */
  find(path: string, use: Pick<AutoImport, 'name' | 'as'>): Pick<AutoImport, 'specifier' | 'exported'> | undefined {
    const offer = this.#offerOf(path, use);
    return offer && { specifier: specifierOf(offer, folderOf(path)), exported: offer.exported };
  }

  /** The project's file that exports a free name under that very name. */
  exporterOf(path: string, name: string): string | undefined {
    const offer = this.#offerOf(path, { name, as: 'written' });
    return offer?.isFile && offer.exported === name ? offer.from : undefined;
  }

  /** The names under which the file at `path` is offered an export of `exporter`. */
  namesOf(path: string, exporter: string, exported: string): string[] {
    const scope = this.#scopeOf(folderOf(path));
    if (!scope) return [];
    const { names, components } = this.#offersIn(scope);
    const among = (offers: Map<string, Offer>): string[] =>
      [...offers].flatMap(([name, offer]) => (offer.from === exporter && offer.exported === exported ? name : []));
    return [...among(names), ...among(components).flatMap((name) => [name, `Lazy${name}`])];
  }

  /** Whether a config names this export, to have it imported. */
  isListed(exporter: string, name: string): boolean {
    return this.#scopes.some(({ root, listed }) =>
      listed.some((it) => it.exported === name && this.#listedOffer(root, it).from === exporter),
    );
  }

  /** The file that declares a folder's names to the checker. It is not on disk. */
  declarationsFor(folder: string): string | undefined {
    const scope = this.#scopeOf(folder);
    return scope && this.#declarationsOf(scope);
  }

  /** Each such file by its absolute path, with its text. */
  declarations(): [fileName: string, text: string][] {
    return this.#scopes.map((scope) => {
      const path = this.#declarationsOf(scope);
      const lines = [...this.#offersIn(scope).names].map(([name, offer]) => {
        const taken = offer.exported === name ? name : `${JSON.stringify(offer.exported)} as ${name}`;
        return `export { ${taken} } from ${JSON.stringify(specifierOf(offer, folderOf(path)))};\n`;
      });
      const globals = scope.isAutomatic ? `declare global {\n${lines.join('')}}\n` : '';
      return [this.#parts.tree.absolute(path), `export {};\n${lines.join('')}${globals}`];
    });
  }

  #declarationsOf(scope: ImportScope): string {
    return joinPath(scope.root, `.chain-map/auto-imports-${this.#scopes.indexOf(scope)}.d.ts`);
  }

  #offerOf(path: string, { name, as }: Pick<AutoImport, 'name' | 'as'>): Offer | undefined {
    const scope = this.#scopeOf(folderOf(path));
    if (!scope) return undefined;
    const { names, components } = this.#offersIn(scope);
    // `$fetch` is a global too.
    const named = scope.isAutomatic || as === 'written' || name === '$fetch' ? names.get(name) : undefined;
    if (as === 'type' || as === 'value') return named;
    const component = components.get(name) ?? components.get(name.replace(/^Lazy(?=[A-Z])/, ''));
    return named?.isFile && !named.isType ? named : (component ?? named);
  }

  /** A package inside an application is built by itself. */
  #scopeOf(folder: string): ImportScope | undefined {
    if (this.isEmpty) return undefined;
    const nearest = foldersUp(folder).find((it) => this.#byFolder.has(it) || this.#parts.packages.at(it)?.name);
    return nearest === undefined ? undefined : this.#byFolder.get(nearest);
  }

  #offersIn(scope: ImportScope): Offers {
    const known = this.#offers.get(scope);
    if (known) return known;
    const paths = this.#parts.tree.paths.filter((path) => !isConventionalTest(below(scope.root, path) ?? path));
    const scripts = paths.filter((path) => !isComponent(path));
    const scanned = scope.scanned
      .flatMap((pattern) => filesAt(pattern, scripts))
      .flatMap((file) => this.#offeredBy(file));
    const listed = scope.listed.map((it): [string, Offer] => [it.name, this.#listedOffer(scope.root, it)]);
    const components = namedComponents(scope.components, paths).map(([name, from]): [string, Offer] => [
      name,
      { from, exported: 'default', isFile: true },
    ]);
    const inBarrels = scope.barrels.flatMap(({ path, prefix }) =>
      filesAt(`${path}/*/index.*`, scripts)
        .flatMap((file) => this.#offeredBy(file))
        .flatMap(([name, offer]): [string, Offer][] =>
          /^[A-Z]/.test(name) && !offer.isType ? [[prefix + name, offer]] : [],
        ),
    );
    const offers = {
      names: firstOfEach([...scanned, ...listed]),
      components: firstOfEach([...inBarrels, ...components]),
    };
    this.#offers.set(scope, offers);
    return offers;
  }

  #listedOffer(root: string, { from, exported }: Listed): Offer {
    const { target } = this.#parts.resolver.resolve(root, from);
    return target.kind === 'file' ? { from: target.file, exported, isFile: true } : { from, exported, isFile: false };
  }

  #offeredBy(file: string): [string, Offer][] {
    const stem = baseName(withoutExtension(file).replace(/\/index$/, ''));
    const own = /[-_.]/.test(stem) ? camelCase(stem) : stem;
    const files = new Set([file]);
    const offers: [string, Offer][] = [];
    for (const from of files) {
      const { names, stars } = this.#exportsOf(from);
      for (const { name, isType } of names) {
        if (name !== 'default' || from === file)
          offers.push([name === 'default' ? own : name, { from, exported: name, isFile: true, isType }]);
      }
      for (const star of stars) {
        const { target } = this.#parts.resolver.resolve(folderOf(from), star);
        if (target.kind === 'file') files.add(target.file);
      }
    }
    return offers;
  }

  #exportsOf(path: string): ExportedNames {
    const { api, tree, texts } = this.#parts;
    const text = texts?.get(path) ?? readOptional(tree.absolute(path)) ?? '';
    const known = this.#parsed.get(path);
    if (known?.text === text) return known.found;
    const parsed = api.createSourceFile(tree.absolute(path), text);
    const found = exportedNames(parsed.sourceFile);
    parsed.dispose();
    this.#parsed.set(path, { text, found });
    return found;
  }
}

/** A folder stands for the files in it, and for the index of each folder in it. */
function filesAt(pattern: string, paths: string[]): string[] {
  const start = pattern.search(/[^/]*[*{]/);
  const folder = start < 0 ? pattern : joinPath(pattern.slice(0, start));
  const isWanted = load('picomatch')(start < 0 ? ['*', '*/index.*'] : pattern.slice(start));
  return paths.filter((path) => path === pattern || isWanted(below(folder, path) ?? ''));
}

function firstOfEach(offers: [string, Offer][]): Map<string, Offer> {
  return new Map(offers.filter(([name, { exported }]) => IDENTIFIER.test(name) && exported !== '*').reverse());
}

function specifierOf({ from, isFile }: Offer, folder: string): string {
  if (!isFile) return from;
  const path = posix.relative(`/${folder}`, `/${from}`);
  return path.startsWith('../') ? path : `./${path}`;
}
