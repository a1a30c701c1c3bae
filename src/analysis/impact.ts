import {
  comparePlaces,
  type RelatedSymbol,
  symbolLookup,
  toCodeSymbol,
  type UnresolvedSite,
} from '../graph/answers.ts';
import { findCallers } from '../graph/calls.ts';
import { relatedSymbols } from '../graph/rows.ts';
import { RUN_KINDS, type Step, traverse } from '../graph/traverse.ts';
import { REGISTERS } from '../model/behaviour.ts';
import { compareText } from '../model/collections.ts';
import type { Edge } from '../model/edges.ts';
import type { EntryPoint, FinalOutcome, UserKnowledge } from '../model/outcome-graph.ts';
import type { OutOfSight } from '../model/sight.ts';
import { type CodeSymbol, isFunctionKind, type SymbolId } from '../model/symbols.ts';
import { entriesReaching, outcomesReachedFrom } from '../outcomes/reach.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import type { Usage } from '../usage/index.ts';
import { distinctReasons } from '../usage/triggers.ts';

export interface AffectedSymbol extends RelatedSymbol {
  /** Every way from it to the symbol crosses a call with very many possible targets. */
  wide: boolean;
}

export interface AffectedTestFile {
  file: string;
  /** That of its nearest code. */
  depth: number;
}

export interface Impact {
  symbol: CodeSymbol;
  /** Outside tests, nearest first. For a variable or a type, the nearest are the code that uses it. */
  callers: AffectedSymbol[];
  /** Those that can run it. */
  entryPoints: EntryPoint[];
  /** Those that it can cause, itself or through what it calls. */
  outcomes: FinalOutcome[];
  /** The packages without rules that it can call, through which it may cause more. */
  unmodelledPackages: string[];
  tests: AffectedTestFile[];
  /** Calls anywhere that use its name but were not resolved. */
  unresolved: UnresolvedSite[];
  /** What else may use it, or run one of its callers. */
  outOfSight: OutOfSight[];
}

/** `ofField` has the uses of a field, which the index does not hold. */
export function findImpact(
  store: Store,
  symbol: StoredSymbol,
  knowledge: UserKnowledge,
  usage: Usage,
  ofField?: Edge[],
): Impact {
  const reader = store.graph;
  const own = partsOf(reader, symbol);
  const uses = isFunctionKind(symbol.kind) ? [] : usesByName(reader, own, ofField);
  const stepsUp = (follow: (edge: Edge) => boolean): Step[] => [
    // A walk does not start at the copies made for tests, so a test's own direct call comes from here.
    ...own.flatMap((id) => reader.edgesTo(id, RUN_KINDS).map((edge) => ({ ...edge, depth: 1 }))).filter(follow),
    ...uses,
    ...walkUp(reader, own, 0, follow),
    ...[...new Set(uses.map(({ depth }) => depth))].flatMap((depth) => {
      const users = uses.filter((use) => use.depth === depth).map(({ from }) => from);
      return walkUp(reader, users, depth, follow);
    }),
  ];
  // The code that registers a handler does not run it.
  const runs = (edge: Edge): boolean => edge.via !== REGISTERS;
  const steps = stepsUp(runs);
  const hasWide = steps.some(({ kind }) => kind === 'wide');
  const sure = new Set(
    (hasWide ? stepsUp((edge) => runs(edge) && edge.kind !== 'wide') : steps).map(({ from }) => from),
  );
  const rows = relatedSymbols(steps, 'from', symbolLookup(reader)).filter(({ id }) => !own.includes(id));
  const testFiles = new Set(reader.files().flatMap(({ path, isTest }) => (isTest ? [path] : [])));
  const changed = [...own, ...uses.map(({ from }) => from), ...usage.triggers.stepsIn(symbol)];
  const direct = findCallers(store, symbol, { depth: 1, wide: true }, usage.triggers);
  const above = usage.triggers.around([...own, ...rows.filter(({ id }) => sure.has(id)).map(({ id }) => id)]);
  // What only fixes its name matters to a rename, and runs nothing.
  const unseen = usage.triggers.unseenUses(symbol).filter(({ needs }) => needs !== 'name only');
  return {
    symbol: toCodeSymbol(symbol),
    callers: rows.filter(({ file }) => !testFiles.has(file)).map((row) => ({ ...row, wide: !sure.has(row.id) })),
    entryPoints: entriesReaching(store, changed, knowledge),
    ...outcomesReachedFrom(store, symbol.kind === 'variable' || ofField ? changed : own, knowledge),
    tests: affectedTests(reader, changed, rows, testFiles),
    unresolved: direct.unresolved.sort(comparePlaces),
    outOfSight: distinctReasons([...unseen, ...above]),
  };
}

/** A change to a class, an object or a file is a change to what is declared in it. */
function partsOf(reader: GraphReader, symbol: StoredSymbol): SymbolId[] {
  const parts = new Set([symbol.id]);
  const holders = new Set(isFunctionKind(symbol.kind) ? [] : [symbol.id]);
  for (const { id, parent, kind } of holders.size > 0 ? reader.symbolsInFile(symbol.file) : []) {
    if (parent === undefined || !holders.has(parent)) continue;
    parts.add(id);
    if (!isFunctionKind(kind)) holders.add(id);
  }
  return [...parts];
}

/** Goes through the variables and types that are built on a symbol, as far as the first code that runs. */
function usesByName(reader: GraphReader, starts: SymbolId[], direct: Edge[] | undefined): Step[] {
  const depths = new Map(starts.map((id) => [id, 0]));
  const steps: Step[] = [];
  for (const [id, depth] of depths) {
    for (const edge of (depth === 0 ? direct : undefined) ?? reader.edgesTo(id, ['reference'])) {
      if (edge.via === 'import' || edge.via === 'export') continue;
      steps.push({ ...edge, depth: depth + 1 });
      const kind = reader.symbol(edge.from)?.kind ?? 'module';
      if (kind !== 'module' && !isFunctionKind(kind) && !depths.has(edge.from)) depths.set(edge.from, depth + 1);
    }
  }
  return steps;
}

function walkUp(reader: GraphReader, starts: SymbolId[], depth: number, follow: (edge: Edge) => boolean): Step[] {
  const { steps } = traverse(reader, starts, { direction: 'callers', follow });
  return steps.map((step) => ({ ...step, depth: step.depth + depth }));
}

/** Tests have their own copies of wrappers, which the list of callers leaves out, so this walks every copy. */
export function affectedTests(
  reader: GraphReader,
  starts: SymbolId[],
  callers: RelatedSymbol[],
  testFiles: Set<string>,
): AffectedTestFile[] {
  const depths = new Map(starts.flatMap((id) => reader.clonesOf(id)).map(({ id }) => [id, 0]));
  const nearest = new Map<string, number>();
  const add = (file: string, depth: number): void => {
    if (testFiles.has(file) && !nearest.has(file)) nearest.set(file, depth);
  };
  for (const { file, depth } of callers) add(file, depth);
  const lookup = symbolLookup(reader);
  for (const [clone, depth] of testFiles.size > 0 ? depths : []) {
    add(lookup(reader.clone(clone).symbol).file, depth);
    for (const { from } of reader.cloneEdgesTo(clone)) if (!depths.has(from)) depths.set(from, depth + 1);
  }
  const tests = Array.from(nearest, ([file, depth]) => ({ file, depth }));
  return tests.sort((a, b) => a.depth - b.depth || compareText(a.file, b.file));
}
