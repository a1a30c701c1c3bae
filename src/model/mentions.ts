// What a file names in text and not in code, so that neither the compiler nor the linker follows it.
import type { SymbolId } from './symbols.ts';

/** Text that may stand for other files. */
export interface PathMention {
  /** `prefix` starts the path that a loader is given. `any` is a loader whose path is not known at all. */
  kind: 'path' | 'folder' | 'glob' | 'prefix' | 'any';
  text: string;
  line: number;
  /** The loader as written, and the code that calls it. */
  loader?: { callee: string; from: SymbolId };
}

export interface NameMention {
  /** In an inline template that was not read; in one that was; in a handler inside a string of markup; or an identifier that nothing declares. */
  kind: 'template' | 'binding' | 'handler' | 'global';
  name: string;
  line: number;
}

/** Most files have none of these. */
export interface Mentions {
  paths?: PathMention[];
  names?: NameMention[];
  /** The files that it passes on with `export *`. */
  stars?: string[];
  /** The files whose namespace it uses as a value, as in `use(() => import('./guard'))`. */
  wholes?: { target: string; line: number }[];
  /** Its top-level names are global. */
  isScript?: true;
  /** It is a component, and some of its code could not be read. */
  isPartlyRead?: true;
}
