import type { FieldFact, PropertyUses } from './fields.ts';
import type { FlowFacts } from './flow-facts.ts';
import type { Mentions } from './mentions.ts';
import type { NameFacts } from './name-facts.ts';
import type { Surface } from './surface.ts';
import type { SymbolRecord } from './symbols.ts';

/**
 * Where a module specifier leads. `alternatives` are the files that it means instead on another platform, under another
 * condition or in a test, sorted.
 */
export type ImportTarget =
  | { kind: 'file'; file: string; alternatives?: string[] }
  /**
   * `name` is the package (`@scope/a`, `node:fs`); `declared` says whether it is built in, installed or in a manifest.
   * `meaning` is the usual specifier of a module that is asked for by another, as `express` is by `npm:express@4`.
   */
  | { kind: 'package'; name: string; declared: boolean; meaning?: string; alternatives?: string[] }
  /** Something that exists but is not indexed: JSON, a stylesheet, a `.vue` file, ignored or generated code. */
  | { kind: 'asset' }
  | { kind: 'missing' };

/** The files that stand in for an import's target somewhere. */
export function alternativesOf(target: ImportTarget): string[] {
  return ('alternatives' in target ? target.alternatives : undefined) ?? [];
}

/** One for each distinct literal specifier of an import, re-export, `require` or `import()`, at its first line. */
export interface ImportFact {
  specifier: string;
  line: number;
  /** Every use is erased at run time. */
  typeOnly?: boolean;
  /** Every use is an `import()`, or a `require` inside a function. */
  lazy?: boolean;
  target: ImportTarget;
}

/** The part of a file's facts that queries read. */
export interface FileOutline {
  path: string;
  isTest: boolean;
  /** In source order. The first is the module. */
  symbols: SymbolRecord[];
  imports: ImportFact[];
  mentions: Mentions;
  fields?: FieldFact[];
}

/** All that the linker needs from one file. It is plain JSON, and names other files' symbols by id, never by position. */
export interface FileFacts extends FileOutline {
  names: NameFacts;
  flow: FlowFacts;
  surface: Surface;
  properties?: PropertyUses;
  /** Syntax errors and the like, each starting with its line. */
  warnings: string[];
}
