// What an edit that has not been written would change for the entry points.
import type { Edited, StartedTrial } from '../indexing/trial/index.ts';
import type { BehaviourChange, EditBehaviour } from '../model/behaviour-diff.ts';
import type { PreparedEdit } from '../model/edits.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import type { SymbolId } from '../model/symbols.ts';
import { Catalogue, catalogueEntries } from '../outcomes/catalogue.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { RunGraph } from '../outcomes/run-graph.ts';
import { perRevision } from '../store/revision.ts';
import type { Store } from '../store/store.ts';
import { decode } from '../workspace/encoding.ts';
import { entriesRunning, withReaders } from './affected.ts';
import { codeChanges, sortChanges } from './compare.ts';
import { entryChanges } from './entry-changes.ts';
import { EntryPrinter } from './entry-prints.ts';
import { Pairing } from './pair-up.ts';
import type { Behaviour, EntrySnapshot, SymbolSnapshot } from './snapshot.ts';
import { SymbolMatches } from './symbol-matches.ts';
import { behaviourOf, symbolsOf, textOnDisk } from './take-snapshot.ts';

interface Side extends Behaviour {
  prints: Map<EntrySnapshot, string>;
}

interface Before {
  printer: EntryPrinter;
  /** With the interview's answers that it was made under. */
  known?: { answers: string; side: Side };
}

const befores = perRevision((): Before => ({ printer: new EntryPrinter() }));

/** `trial` is of `edit`, and `store` is inside the snapshot in which it was started. */
export async function behaviourOfEdit(
  store: Store,
  root: string,
  edit: PreparedEdit,
  trial: StartedTrial,
): Promise<EditBehaviour> {
  const knowledge = await loadKnowledge(root);
  const compare = (edited: Edited | undefined): EditBehaviour =>
    edited
      ? compareWith(store, edited, root, knowledge, edit)
      : { entries: catalogueEntries(store, knowledge).length, changes: [] };
  return trial.finish(compare);
}

function compareWith(
  store: Store,
  edited: Edited,
  root: string,
  knowledge: UserKnowledge,
  edit: PreparedEdit,
): EditBehaviour {
  const idNow = (id: SymbolId): SymbolId => edit.renamed[id] ?? id;
  const [olds, news] = [textsOf(edit, 'before'), textsOf(edit, 'after')];
  const kept = befores(store);
  const answers = JSON.stringify([knowledge.links, knowledge.triggers]);
  if (kept.known?.answers !== answers)
    kept.known = { answers, side: sideOf({ store }, knowledge, kept.printer, (path) => textOnDisk(root, path)) };
  const before = kept.known.side;
  const textNow = (path: string): string => news.get(path) ?? textOnDisk(root, path);
  const after = sideOf(edited, withIds(knowledge, idNow), kept.printer, textNow);

  const pairing = new Pairing(before.entries, after.entries);
  pairing.match((it, isOld) =>
    isOld ? `${idNow(it.handler)} ${before.prints.get(it)}` : `${it.handler} ${after.prints.get(it)}`,
  );
  const entries = Math.max(before.entries.length, after.entries.length);
  if (pairing.added.size + pairing.removed.size === 0) return { entries, changes: [] };

  const symbols = new SymbolMatches(symbolsIn(store, olds), symbolsIn(edited.store, news), edit.renamed);
  const rest = { nodes: after.nodes, entries: [...pairing.added] };
  const affected = entriesRunning(after, withReaders(edited.store.graph, codeChanges(symbols).touched));
  const changes: BehaviourChange[] = entryChanges(
    { nodes: before.nodes, entries: [...pairing.removed] },
    rest,
    symbols,
    new Set(affected),
  );
  // The side before is kept, and a caller may change its answer.
  return { entries, changes: JSON.parse(JSON.stringify(sortChanges(changes))) as BehaviourChange[] };
}

function sideOf(
  { store, runnables }: Edited,
  knowledge: UserKnowledge,
  printer: EntryPrinter,
  textOf: (path: string) => string,
): Side {
  const graph = new RunGraph(new Catalogue(store, knowledge));
  if (graph.catalogue.entries.length > 0) graph.loadAll(runnables?.all.bind(runnables));
  const behaviour = behaviourOf(graph, textOf);
  return { ...behaviour, prints: printer.print(behaviour) };
}

/** What the user has said of a function holds under its new name. */
function withIds(knowledge: UserKnowledge, idNow: (id: SymbolId) => SymbolId): UserKnowledge {
  return {
    ...knowledge,
    links: knowledge.links.map(({ from, to }) => ({ from: idNow(from), to: idNow(to) })),
    triggers: knowledge.triggers.map((trigger) => ({ ...trigger, symbol: idNow(trigger.symbol) })),
  };
}

function textsOf({ changes }: PreparedEdit, side: 'before' | 'after'): Map<string, string> {
  return new Map(changes.flatMap((it) => (it[side] ? [[it.path, decode(Buffer.from(it[side])).text]] : [])));
}

function symbolsIn({ graph }: Store, texts: Map<string, string>): SymbolSnapshot[] {
  return [...texts].flatMap(([path, text]) => symbolsOf(graph, graph.symbolsInFile(path), text, new Set()));
}
