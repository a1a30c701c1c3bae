// A project that is one folder of a repository imports from the others: the names of tables and queues, a schema, a
// database client. Those files lend their values to linking. They are not indexed, and their functions are not followed.
import { posix } from 'node:path';
import type { LinkedGraph } from '../../model/edges.ts';
import type { FileFacts, ImportFact } from '../../model/facts.ts';
import { Import, OP, SUBJECT } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { Fact } from '../../model/flow-facts.ts';
import type { Statements } from '../../store/database.ts';
import { readMeta, writeMeta } from '../../store/index-state.ts';
import { outerRootOf } from '../../workspace/outer-scan.ts';
import type { Changes, WorkingTree } from '../changes.ts';
import { type Lent, readLenders, type Wanted } from './lenders.ts';

const META_NAME = 'borrowed';

const isOutside = (path: string): boolean => path.startsWith('../');

/** Reads them again only if one has changed, or the project imports something new. Stamps them in `changes`. */
export async function borrow(tree: WorkingTree, changes: Changes, files: FileFacts[], db: Statements): Promise<Lent> {
  const outerRoot = outerRootOf(tree.root);
  if (outerRoot === undefined) return { files: [], targets: [], documents: [], stamps: [], lookups: [] };
  const wanted: Wanted = new Map();
  for (const { path, imports } of files) {
    for (const fact of imports) {
      const key = keyOf(path, fact);
      if (key !== undefined && !wanted.has(key)) wanted.set(key, { importer: path, specifier: fact.specifier });
    }
  }
  const question = JSON.stringify([...wanted]);
  const stored = changes.configsChanged ? undefined : readMeta(db, META_NAME);
  const [asked, answer] = JSON.parse(stored ?? '[]') as [string?, Lent?];
  const lent = answer && asked === question ? answer : await readLenders(tree, outerRoot, wanted);
  if (lent !== answer) writeMeta(db, META_NAME, JSON.stringify([question, lent]));
  changes.state.data = [...(changes.state.data ?? []), ...lent.stamps];
  changes.state.lookups = [...new Map([...lent.lookups, ...(changes.state.lookups ?? [])])];
  return lent;
}

/** Undefined for an import that cannot lead outside the root. */
function keyOf(importer: string, { specifier, target }: ImportFact): string | undefined {
  if (target.kind === 'file' || (target.kind === 'package' && target.name.startsWith('node:'))) return undefined;
  if (!specifier.startsWith('.')) return specifier;
  const path = posix.join(posix.dirname(importer), specifier);
  return isOutside(path) ? path : undefined;
}

/** The files to link. An import of a lender gives its values, and is still a package whose calls are unmodelled. */
export function withLenders(files: FileFacts[], lent: Lent): FileFacts[] {
  const targets = new Map(lent.targets);
  if (targets.size === 0) return files;
  const redirected = files.map((facts) => {
    const added = new Map<string, ImportFact>();
    for (const fact of facts.imports) {
      const file = targets.get(keyOf(facts.path, fact) ?? '');
      if (file) added.set(fact.specifier, { ...fact, specifier: `lent:${file}`, target: { kind: 'file', file } });
    }
    return added.size > 0 ? withImports(facts, added) : facts;
  });
  return [...lent.files, ...redirected];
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

/** The store leaves out clones of symbols that it does not have. These rows it would keep or count. */
export function withoutLenders(graph: LinkedGraph): LinkedGraph {
  const edges = graph.edges.filter(({ from, to }) => !isOutside(from) && !isOutside(to));
  const entries = graph.behaviour.entries.filter(({ file, symbol }) => !isOutside(file) && !isOutside(symbol));
  return { ...graph, edges, behaviour: { ...graph.behaviour, entries } };
}
