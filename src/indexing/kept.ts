import { Linker } from '../frameworks/link.ts';
import type { LinkedGraph } from '../model/edges.ts';
import type { FileFacts } from '../model/facts.ts';
import { LinkWriter } from '../store/link-writer.ts';
import { withoutLenders } from './borrowed/index.ts';
import { Importers } from './importers.ts';
import { type LinkInput, LinkInputs } from './link-inputs.ts';
import type { KeptCode, OrderedFiles } from './ordered-files.ts';

/** What is known of one revision of the index. An update changes it in place, and a command starts with an empty one. */
export class Kept {
  readonly linker: Linker;
  /** A file's facts stay the same object for as long as they are equal. */
  facts: Map<string, FileFacts> | undefined;
  readonly importers = new Importers();
  readonly code: KeptCode = { parsed: new Map() };
  readonly inputs = new LinkInputs();
  readonly writer = new LinkWriter();
  /** What the last trial wrote to its own database. */
  copy: { revision: string; facts: Map<string, FileFacts>; writer: LinkWriter } | undefined;

  constructor(keepsSolution: boolean) {
    this.linker = new Linker(keepsSolution);
  }

  link({ files, project, hasLenders }: LinkInput, ordered: OrderedFiles): LinkedGraph {
    const graph = ordered.during(() => this.linker.link(files, project, (path) => ordered.read(path)));
    return hasLenders ? withoutLenders(graph) : graph;
  }
}
