// What the checker can see of a file from outside, and what the file sees of others.
import type { ExportTable, NamePath } from './name-facts.ts';

/** The top-level statements that declare one name. */
export interface SurfaceDeclaration {
  name: string;
  /** Leaves out the code that no type is inferred from. */
  hash: string;
  /** What the hashed part names, as indexes into the surface's paths. */
  mentions: number[];
  /** Files see it without importing it: it is in a script, a `declare global` or a `declare module`. */
  global?: boolean;
}

/** In these paths a number is an index into `declarations`. */
export interface Surface {
  declarations: SurfaceDeclaration[];
  /** What the declarations mention, and every use of another module anywhere in the file. */
  paths: NamePath[];
  exports: ExportTable;
  /** The file's facts hold no answer of the checker, so no other file's types can change them. */
  asksNothing?: true;
}
