import { createHash } from 'node:crypto';
import { findUnused } from '../analysis/unused/index.ts';
import type { Evidence } from '../model/behaviour.ts';
import { cached, distinct } from '../model/collections.ts';
import type { UserKnowledge } from '../model/outcome-graph.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import { isFunctionKind, type SymbolId, type SymbolRecord } from '../model/symbols.ts';
import { Catalogue } from '../outcomes/catalogue.ts';
import { followsRender, type Node, RunGraph } from '../outcomes/run-graph.ts';
import { type Exposure, Strangers } from '../outcomes/strangers.ts';
import { rootsOf } from '../outcomes/tracer.ts';
import { unseenCode } from '../outcomes/unseen.ts';
import { suspectRequests, unroutedKey } from '../outcomes/unrouted.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { readIndexState } from '../store/index-state.ts';
import type { Store } from '../store/store.ts';
import { openUsage, type Usage } from '../usage/index.ts';
import { readIndexedSource } from '../workspace/read.ts';
import type {
  Behaviour,
  EntrySnapshot,
  EvidenceSnapshot,
  NodeSnapshot,
  RequestSnapshot,
  Snapshot,
  SymbolSnapshot,
} from './snapshot.ts';
import { definitionOf } from './type-text.ts';
import { unreadCode, unseenIn } from './unjudged.ts';
import { conditionIn, lastWord, plainCode, replaceWords } from './words.ts';

/** `store` is the up-to-date index of `root`. */
export async function takeSnapshot(store: Store, root: string, knowledge: UserKnowledge): Promise<Snapshot> {
  const usage = await openUsage(store, root);
  const { unused } = findUnused(store, usage, [], knowledge);
  const unusedIds = new Set(unused.map(({ id }) => id));
  const files = store.graph.files().filter(({ isTest }) => !isTest);
  const graph = new RunGraph(new Catalogue(store, knowledge));
  const hidden = unseenCode(graph, usage.triggers);
  const parts = files.map(({ path }) => {
    const text = textOnDisk(root, path);
    const records = store.graph.symbolsInFile(path);
    return { symbols: symbolsOf(store.graph, records, text, unusedIds), unseen: unseenIn(records, text, hidden) };
  });
  const symbols = parts.flatMap((part) => part.symbols);
  const unseen = [...parts.flatMap((part) => part.unseen).filter(({ id }) => !unusedIds.has(id)), ...unreadCode(usage)];
  return {
    symbols,
    ...behaviourOf(graph, (path) => textOnDisk(root, path)),
    requests: requestsOf(graph.catalogue, usage),
    unseen,
    warnings: warningsOf(store),
  };
}

export function textOnDisk(root: string, path: string): string {
  return { text: '', ...readIndexedSource(root, path) }.text;
}

/** One that the user has explained is left out. */
function requestsOf(catalogue: Catalogue, usage: Usage): RequestSnapshot[] {
  const suspects = new Set(suspectRequests(catalogue, usage));
  const requests = catalogue.requests.flatMap((request) => {
    const { symbol, line, asks, route } = request;
    if (asks === undefined || catalogue.knowledge.answered.has(unroutedKey(request))) return [];
    return { symbol, line, asks, route, isFinding: suspects.has(request) };
  });
  return distinct(requests, JSON.stringify);
}

/** An owner comes before what it holds. */
export function symbolsOf(
  reader: GraphReader,
  records: SymbolRecord[],
  text: string,
  unused: Set<SymbolId>,
): SymbolSnapshot[] {
  const withMethods = new Set(records.filter((it) => isFunctionKind(it.kind) && !it.anonymous).map((it) => it.parent));
  // What a framework injects into a decorated class is no contract, unless some code constructs it too.
  const isInjected = ({ id, kind, parent }: SymbolRecord): boolean =>
    kind === 'constructor' &&
    records.some((it) => it.id === parent && /^(?:export\s+)?@/.test(text.slice(it.start, it.end))) &&
    reader.edgesTo(id, ['call']).length === 0;
  const insideFunction = new Set<SymbolId | undefined>();
  const visible = new Set<SymbolId | undefined>();
  return records.map((record) => {
    const { id, name, kind, file, startLine: line, parent, bodyHash: hash, anonymous, contract } = record;
    const isLocal = insideFunction.has(parent);
    if (isLocal || isFunctionKind(kind)) insideFunction.add(id);
    if (!isLocal && !record.hidden && (record.exported || visible.has(parent))) visible.add(id);

    const isPlaced = isLocal || kind === 'module';
    const code = isPlaced ? '' : text.slice(record.start, record.end);
    const own = lastWord(name);
    const nameless = plainCode(replaceWords(code, (word) => (word === own || word === 'export' ? '' : word)));
    const shape = isPlaced ? hash : createHash('sha1').update(nameless).digest('base64').slice(0, 12);
    const symbol: SymbolSnapshot = { id, name, kind, file, line, parent, hash, shape, anonymous };
    if (isLocal) symbol.isLocal = true;
    if (unused.has(id)) symbol.isUnused = true;
    if (record.exported) symbol.isExported = true;
    if (kind === 'type' || kind === 'interface' || (kind === 'class' && !withMethods.has(id))) {
      symbol.definition = definitionOf(kind, code);
    }
    if (contract && visible.has(id) && (!anonymous || record.exported) && !isInjected(record)) {
      const returned = plainCode(contract.returnType ?? '');
      const isReturnWritten = returned !== '' && plainCode(code).includes(`):${returned}`);
      symbol.contract = { ...contract, isReturnWritten };
    }
    return symbol;
  });
}

export function behaviourOf(graph: RunGraph, textOf: (path: string) => string): Behaviour {
  const { store, entries } = graph.catalogue;
  const reached = graph.reach(
    entries.flatMap((entry) => rootsOf(graph, entry)),
    true,
  );
  const numbers = new Map(reached.map((node, index) => [node, index]));
  const numberOf = (node: Node): number => numbers.get(node) as number;
  const place = (it: { label: string; file: string; line: number }, symbol: SymbolId): string =>
    [it.label, it.file, it.line, symbol].join('\0');
  const middlewareAt = new Map(store.behaviour.entries().map((it) => [place(it, it.symbol), it.middleware]));
  const [strangers, withCondition] = [new Strangers(graph), conditionReader(textOf)];
  const exposures = new Map<Exposure, EntrySnapshot['exposure']>();
  return {
    nodes: reached.map((node) => nodeOf(graph, node, numberOf)),
    entries: entries.map((catalogued): EntrySnapshot => {
      const { point } = catalogued;
      const { category, label, trigger, authentication, file, line, rule, index_symbol_id: handler } = point;
      const exposure = strangers.exposure(catalogued);
      return {
        entry: { category, label, trigger, authentication, file, line },
        handler,
        rule,
        isListed: catalogued.isListed,
        followsRender: followsRender(point),
        roots: rootsOf(graph, catalogued).map(numberOf),
        middleware: (middlewareAt.get(place(point, handler)) ?? []).map(({ name, clones }) => ({
          name,
          symbols: graph.nodes(clones).map(({ runnable }) => runnable.id),
        })),
        evidence: catalogued.access?.evidence.map(withCondition) ?? [],
        exposure:
          exposure &&
          cached(exposures, exposure, () => Object.fromEntries(Array.from(exposure, ([{ id }, reach]) => [id, reach]))),
      };
    }),
  };
}

function conditionReader(textOf: (path: string) => string): (evidence: Evidence) => EvidenceSnapshot {
  const files = new Map<string, string[]>();
  return (evidence) => {
    const { kind, file, line } = evidence;
    if (kind !== 'unsure') return evidence;
    const lines = files.get(file) ?? textOf(file).split(/\r\n?|\n/);
    files.set(file, lines);
    return { ...evidence, condition: conditionIn(lines[line - 1] ?? '') };
  };
}

function nodeOf(graph: RunGraph, node: Node, numberOf: (node: Node) => number): NodeSnapshot {
  const { runnable, outcomes } = node;
  const snapshot: NodeSnapshot = {
    symbol: runnable.id,
    arcs: graph.arcs(node).map(({ to, renders, mark }) => {
      const rendering = renders ? 1 : 0;
      return mark === 'wide' || mark === 'guess' ? [numberOf(to), rendering, mark] : [numberOf(to), rendering];
    }),
  };
  const unresolved = [...runnable.unresolved.map((it) => it.callee), ...runnable.unmodelled.map((it) => it.package)];
  if (unresolved.length > 0) snapshot.unresolved = unresolved;
  if (outcomes.length > 0) {
    snapshot.outcomes = outcomes.map(
      ({ id, category, table_or_target: target, operation, label, file, line, cascade_from }) => ({
        id,
        category,
        target,
        table: graph.catalogue.tables.get(target)?.table,
        ...(cascade_from && { cascadeFrom: cascade_from }),
        operation,
        label,
        file,
        line,
      }),
    );
  }
  return snapshot;
}

function warningsOf(store: Store): string[] {
  const state = readIndexState(store.index);
  if (!state) return [];
  const unread = [...state.sources].flatMap(([path, { skipped, failed }]) => {
    const reason = skipped ?? failed;
    return reason === undefined ? [] : [`${path} was not analysed (${reason}).`];
  });
  // The base is analysed with settings that are partly not its own.
  const linker = state.warnings.linker.filter((warning) => !warning.startsWith(SETTINGS_FILE));
  return [...unread, ...state.warnings.files, ...linker].sort();
}
