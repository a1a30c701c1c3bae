// What a file's identifiers mean, as far as its own scopes tell. The linker follows them into other files.
import type { Usage } from './edges.ts';

/**
 * A starting point and the members read from it. The origin is a declaration of the file by its index, the module
 * that a specifier names, or `GLOBAL`: `helpers.pad` after `import * as helpers from './text'` is `['./text', 'pad']`.
 */
export type NamePath = [origin: number | string, ...members: string[]];

export const GLOBAL = -1;
/** Stands in a path for a key that is computed. */
export const ANY_MEMBER = '[]';

export interface ExportTable {
  /** A name is listed once for each thing it means, such as a value and a type. */
  named: [name: string, target: NamePath][];
  /** The specifiers of `export *`. */
  stars: string[];
  /** What `module.exports =` or `export =` puts in the module's place. */
  whole: NamePath[];
}

/** `usage` is that of the whole path: `cache.set(…)` is a `call` until the linker finds that `cache` is a variable. */
export type Reference = [from: number, target: number, line: number, usage: Usage];

/** The modules from which a framework's automatic imports can also be imported by hand. */
export const IMPORT_HUBS: ReadonlySet<string> = new Set(['#imports', '#components']);

/** A name that the file does not declare, and the export that a framework imports for it, if there is one. */
export interface AutoImport {
  name: string;
  /** A `tag` may be a component or any other value. One that is `written` is imported from a hub. */
  as: 'value' | 'type' | 'tag' | 'written';
  specifier?: string;
  exported?: string;
}

/** Declarations are numbered as the file's symbols. An export that is no symbol has the module's number. */
export interface NameFacts {
  targets: NamePath[];
  references: Reference[];
  exports: ExportTable;
  /** The top-level symbols of a script, which every other file sees. */
  globals: number[];
  /** The classes, variables and the like whose declarations do something when the file is loaded. */
  effects: number[];
  /** Only where some framework imports names by itself. */
  automatic?: AutoImport[];
}

export function emptyNames(): NameFacts {
  return { targets: [], references: [], exports: { named: [], stars: [], whole: [] }, globals: [], effects: [] };
}
