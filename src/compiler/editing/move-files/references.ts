// The ways in which one file names another.
import type { Span } from '../../components/translation.ts';

/** A folder that a path may start from. */
export interface Base {
  folder: string;
  /** What stands for it at the start of the path, as `/` or `@/` does. */
  prefix: string;
  /** It is the folder of the file that has the path, and so changes when that moves. */
  isOwn: boolean;
}

interface Written extends Span {
  file: string;
  text: string;
}

/** A specifier, which the resolver follows. Its `text` has no `?query`. */
export interface ImportReference extends Written {
  kind: 'import';
}

/** The path of a file or a folder. */
export interface PathReference extends Written {
  kind: 'path';
  /** The likeliest comes first. */
  bases: Base[];
  /** `anchored`: it is a path even if nothing is there. `sure`: it is one if something is. `maybe`: it only looks like one. */
  certainty: 'anchored' | 'sure' | 'maybe' | 'prose';
  /** The rest of a glob or a template, of which `text` is the fixed folder. */
  glob?: string | undefined;
  /** What the glob is for: loading all that it matches, the same with the paths as keys, or choosing files for a tool. */
  use?: 'loads' | 'keys' | 'selects';
  /** A folder stands for its index, and an extension may be left out. */
  isModule?: boolean;
  /** What is written between its steps, where each is an argument. */
  separator?: string | undefined;
  /** It is a word of a command, so a space would end it. */
  isBare?: boolean;
}

/** A file's own folder, put to a use that cannot be followed. */
export interface OpaqueReference extends Written {
  kind: 'opaque';
  /** It depends on the file's name, and not on its folder. */
  isByName?: boolean;
  /** It loads a file of this name, from a folder that is known only when it runs. */
  lastName?: string;
}

export type Reference = ImportReference | PathReference | OpaqueReference;

export function ownBase(folder: string, prefix = ''): Base {
  return { folder, prefix, isOwn: true };
}

export function fixedBase(folder: string, prefix = ''): Base {
  return { folder, prefix, isOwn: false };
}

export function importAt(file: string, start: number, written: string): ImportReference {
  const text = written.replace(/(?<=.)\?.*/, '');
  return { kind: 'import', file, start, end: start + text.length, text };
}

/** The place of a path that may be a glob: its fixed folder, and the rest. */
export function splitGlob(start: number, written: string): Pick<PathReference, 'start' | 'end' | 'text' | 'glob'> {
  const magic = written.search(/[*{]/);
  const text = magic < 0 ? written : written.slice(0, written.lastIndexOf('/', magic) + 1);
  return { start, end: start + text.length, text, glob: magic < 0 ? undefined : written.slice(text.length) };
}
