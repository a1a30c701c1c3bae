import type { Linker } from '../frameworks/link.ts';
import type { FileFacts } from '../model/facts.ts';
import { LinkWriter } from '../store/link-writer.ts';
import { Importers } from './importers.ts';
import { LinkInputs } from './link-inputs.ts';
import type { KeptCode } from './ordered-files.ts';

/** What is known of one revision of the index. An update changes it in place, and a command starts with an empty one. */
export class Kept {
  linker: Linker | undefined;
  /** A file's facts stay the same object for as long as they are equal. */
  facts: Map<string, FileFacts> | undefined;
  readonly importers = new Importers();
  readonly code: KeptCode = { parsed: new Map() };
  readonly inputs = new LinkInputs();
  readonly writer = new LinkWriter();
}
