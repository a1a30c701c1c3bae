// A project that is one folder of a repository imports from the others: the names of tables and queues, a schema, a
// database client. Those files lend their values to linking. They are not indexed, and their functions are not followed.
import { posix } from 'node:path';
import type { LinkedGraph } from '../../model/edges.ts';
import type { FileFacts, ImportFact } from '../../model/facts.ts';
import { Import, OP, SUBJECT } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { Fact } from '../../model/flow-facts.ts';
import { unlessEqual } from '../../model/unless-equal.ts';
import type { Statements } from '../../store/database.ts';
import { readMeta, writeMeta } from '../../store/index-state.ts';
import { outerRootOf } from '../../workspace/outer-scan.ts';
import type { Changes, WorkingTree } from '../changes.ts';
import { type Lent, readLenders, type Wanted } from './lenders.ts';

const META_NAME = 'borrowed';

const isOutside = (path: string): boolean => path.startsWith('../');

export interface Borrowed {
  /** The files to link. */
  files: FileFacts[];
  documents: Lent['documents'];
  hasLenders: boolean;
}

/** A file that it gives is the same object as last time, unless it differs. */
export class Borrower {
  #last: [question?: string, answer?: Lent] | undefined;
  #lenders = new Map<string, FileFacts>();
  readonly #redirected = new WeakMap<FileFacts, { key: string; facts: FileFacts }>();

  /** Reads the lenders again only if one has changed, or the project imports something new. Stamps them in `changes`. */
  async borrow(
    tree: WorkingTree,
    changes: Changes,
    files: FileFacts[],
    db: Statements,
    isTrial: boolean,
  ): Promise<Borrowed> {
    const none = { files, documents: [], hasLenders: false };
    const outerRoot = outerRootOf(tree.root);
    if (outerRoot === undefined) return none;
    const wanted = wantedBy(files);
    const question = JSON.stringify([...wanted]);
    const [asked, answer] = changes.configsChanged ? [] : (this.#last ?? readLast(db));
    const lent = answer && asked === question ? answer : await readLenders(tree, outerRoot, wanted);
    if (!isTrial) this.#last = [question, lent];
    if (!isTrial && lent !== answer) writeMeta(db, META_NAME, JSON.stringify(this.#last));
    changes.state.data = [...(changes.state.data ?? []), ...lent.stamps];
    changes.state.lookups = [...new Map([...lent.lookups, ...(changes.state.lookups ?? [])])];

    lent.files = lent.files.map((facts) => unlessEqual(this.#lenders.get(facts.path), facts));
    this.#lenders = new Map(lent.files.map((facts) => [facts.path, facts]));
    if (lent.files.length === 0) return none;
    const targets = new Map(lent.targets);
    const redirected = files.map((facts) => this.#withLenders(facts, targets));
    return { files: [...lent.files, ...redirected], documents: lent.documents, hasLenders: true };
  }

  /** An import of a lender gives its values, and is still a package whose calls are unmodelled. */
  #withLenders(facts: FileFacts, targets: Map<string, string>): FileFacts {
    const added = new Map<string, ImportFact>();
    for (const fact of facts.imports) {
      const file = targets.get(keyOf(facts.path, fact) ?? '');
      if (file) added.set(fact.specifier, { ...fact, specifier: `lent:${file}`, target: { kind: 'file', file } });
    }
    if (added.size === 0) return facts;
    const key = JSON.stringify([...added]);
    let known = this.#redirected.get(facts);
    if (known?.key !== key) this.#redirected.set(facts, (known = { key, facts: withImports(facts, added) }));
    return known.facts;
  }
}

function readLast(db: Statements): [question?: string, answer?: Lent] {
  return JSON.parse(readMeta(db, META_NAME) ?? '[]') as [string?, Lent?];
}

function wantedBy(files: FileFacts[]): Wanted {
  const wanted: Wanted = new Map();
  for (const { path, imports } of files) {
    for (const fact of imports) {
      const key = keyOf(path, fact);
      if (key !== undefined && !wanted.has(key)) wanted.set(key, { importer: path, specifier: fact.specifier });
    }
  }
  return wanted;
}

/** Undefined for an import that cannot lead outside the root. */
function keyOf(importer: string, { specifier, target }: ImportFact): string | undefined {
  if (target.kind === 'file' || (target.kind === 'package' && target.name.startsWith('node:'))) return undefined;
  if (!specifier.startsWith('.')) return specifier;
  const path = posix.join(posix.dirname(importer), specifier);
  return isOutside(path) ? path : undefined;
}

function withImports(file: FileFacts, added: Map<string, ImportFact>): FileFacts {
  const doubled = (fact: Fact): Fact[] => {
    if (fact[OP] !== Op.Import && fact[OP] !== Op.Require) return [fact];
    const other = added.get(fact[Import.specifier]);
    return other ? [fact, [fact[OP], fact[SUBJECT], other.specifier]] : [fact];
  };
  const functions = file.flow.functions.map((fn) => ({ ...fn, facts: fn.facts.flatMap(doubled) }));
  return { ...file, imports: [...file.imports, ...added.values()], flow: { ...file.flow, functions } };
}

/** The store leaves out the clones and edges of symbols that it does not have. Their entries it would keep. */
export function withoutLenders(graph: LinkedGraph): LinkedGraph {
  const entries = graph.behaviour.entries.filter(({ file, symbol }) => !isOutside(file) && !isOutside(symbol));
  return { ...graph, behaviour: { ...graph.behaviour, entries } };
}
