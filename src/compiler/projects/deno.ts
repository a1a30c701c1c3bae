// Deno's import maps, and its ways of naming a package. https://docs.deno.com/runtime/fundamentals/modules/
import { addTo } from '../../model/collections.ts';
import { folderOf } from '../../model/paths.ts';
import { importMapsNamedBy } from '../../workspace/config-files.ts';
import { isDenoConfig } from '../../workspace/manifests.ts';
import { readFields } from './packages.ts';
import { asRecord, lookUp } from './patterns.ts';
import { foldersUp, joinPath, type SourceTree } from './source-tree.ts';

const REGISTRY =
  /^(?:npm:\/?|jsr:\/?|https:\/\/(?:esm\.sh(?:\/v\d+)?|cdn\.skypack\.dev|unpkg\.com|cdn\.jsdelivr\.net\/npm|deno\.land\/x)\/)/;
const VERSIONED = /^((?:@[^/@]+\/)?[^/@?]+)(?:@[^/?]*)?(\/[^?]*)?/;
/** Packages of JSR, by the names under which rules know them. */
const NPM_NAMES = new Map([['@hono/hono', 'hono']]);

/** A target is a specifier, or else `./` and a path from the project root. */
type Table = Record<string, string>;

export class ImportMaps {
  readonly #byFolder = new Map<string, Table[]>();

  constructor(tree: SourceTree, configFiles: string[], warnings: string[]) {
    for (const file of configFiles.filter(isDenoConfig)) {
      // The manifests' reader warns of this one.
      this.#add(folderOf(file), file, readFields(tree, file, []));
      for (const named of importMapsNamedBy(tree.absolute(''), file)) {
        this.#add(folderOf(file), named, readFields(tree, named, warnings));
      }
    }
    // Supabase's functions share one that nothing names.
    for (const file of configFiles.filter((it) => /(?:^|\/)import_map\.json$/.test(it))) {
      this.#add(folderOf(file), file, readFields(tree, file, []));
    }
  }

  /** What the nearest map puts in the specifier's place. */
  mapped(folder: string, specifier: string): string | undefined {
    if (this.#byFolder.size === 0) return undefined;
    const tables = foldersUp(folder).flatMap((it) => this.#byFolder.get(it) ?? []);
    return tables.flatMap((table) => lookUp(table, specifier)?.targets ?? [])[0];
  }

  #add(home: string, file: string, { imports, scopes }: Record<string, unknown> = {}): void {
    const folder = folderOf(file);
    for (const [scope, entries] of Object.entries(asRecord(scopes))) {
      addTo(this.#byFolder, joinPath(folder, scope), tableOf(folder, entries));
    }
    addTo(this.#byFolder, home, tableOf(folder, imports));
  }
}

/** `npm:express@4/lib` and the same at a CDN are `express/lib`. */
export function registrySpecifier(specifier: string): string | undefined {
  const [, name, subpath = ''] = (REGISTRY.test(specifier) && VERSIONED.exec(specifier.replace(REGISTRY, ''))) || [];
  return name && (NPM_NAMES.get(name) ?? name) + subpath.replace(/\/(?:mod\.\w+|\+esm)?$/, '');
}

function tableOf(folder: string, imports: unknown): Table {
  const rows = Object.entries(asRecord(imports)).flatMap(([name, written]): [string, string][] => {
    if (typeof written !== 'string') return [];
    const to = /^\.{0,2}\//.test(written) ? `./${joinPath(folder, `./${written}`)}` : written.replace(/\/$/, '');
    const below: [string, string] = [`${name.replace(/\/$/, '')}/*`, `${to}/*`];
    // A package brings its subpaths with it.
    return name.endsWith('/') ? [below] : /^(?:npm|jsr):/.test(to) ? [[name, to], below] : [[name, to]];
  });
  return Object.fromEntries(rows);
}
