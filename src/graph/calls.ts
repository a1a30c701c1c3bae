import type { Edge } from '../model/edges.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { CodeSymbol, SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import { unresolvedCallsMentioning } from '../store/graph-scans.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import {
  comparePlaces,
  type LibrarySite,
  type RelatedSymbol,
  symbolLookup,
  toCodeSymbol,
  type UnresolvedSite,
  type WideSite,
  withFile,
} from './answers.ts';
import { lastSegment, runnableParts } from './lookup.ts';
import { relatedSymbols, wideSites } from './rows.ts';
import { type Direction, RUN_KINDS, type Step, traverse } from './traverse.ts';

export interface CallLimits {
  depth: number;
  /** List and follow the edges of wide sites like any other. */
  wide: boolean;
}

export interface Callers {
  symbol: CodeSymbol;
  callers: RelatedSymbol[];
  /** Left out of the rows, and not followed. */
  wideSites: WideSite[];
  /** Calls anywhere that use the symbol's name but were not resolved. Any of them may be a caller. */
  unresolved: UnresolvedSite[];
  /** What else may run it, or a caller short of the last depth. */
  outOfSight: OutOfSight[];
}

/** Says what may run these symbols, though no edge shows it. */
export interface HiddenCallers {
  around(ids: SymbolId[]): OutOfSight[];
}

export interface Callees {
  symbol: CodeSymbol;
  callees: RelatedSymbol[];
  /** Left out of the rows, and not followed. */
  wideSites: WideSite[];
  /** Made by the symbol, or by a callee short of the last depth. Likewise `libraryCalls`. */
  unresolved: UnresolvedSite[];
  libraryCalls: LibrarySite[];
}

export function findCallers(store: Store, symbol: StoredSymbol, limits: CallLimits, hidden: HiddenCallers): Callers {
  const lookup = symbolLookup(store.graph);
  const { steps, refused } = stepsToCallers(store.graph, symbol, limits);
  const callers = relatedSymbols(steps, 'from', lookup);
  const name = nameAtCallSites(symbol);
  const unresolved = name === undefined ? [] : unresolvedCallsMentioning(store, name);
  return {
    symbol: toCodeSymbol(symbol),
    callers,
    wideSites: wideSites(refused, lookup),
    unresolved: unresolved
      .filter((call) => calledName(call.callee) === name)
      .map((call) => withFile(call, lookup))
      .sort(comparePlaces),
    outOfSight: hidden.around([symbol.id, ...callers.filter(({ depth }) => depth < limits.depth).map(({ id }) => id)]),
  };
}

export function findCallees(reader: GraphReader, symbol: StoredSymbol, limits: CallLimits): Callees {
  const lookup = symbolLookup(reader);
  const starts = runnableParts(reader, symbol);
  const { steps, refused } =
    limits.depth === 1
      ? directSteps(
          starts.flatMap((id) => reader.edgesFrom(id, RUN_KINDS)),
          limits,
        )
      : deepSteps(reader, starts, 'callees', limits);
  const callees = relatedSymbols(steps, 'to', lookup);
  const expanded = [...new Set([...starts, ...callees.filter((row) => row.depth < limits.depth).map((row) => row.id)])];
  const located = <Call extends { from: SymbolId; line: number }>(calls: Call[]): (Call & { file: string })[] =>
    calls.map((call) => withFile(call, lookup)).sort(comparePlaces);
  return {
    symbol: toCodeSymbol(symbol),
    callees,
    wideSites: wideSites(refused, lookup),
    unresolved: located(expanded.flatMap((id) => reader.unresolvedCalls(id))),
    libraryCalls: located(expanded.flatMap((id) => reader.libraryUses(id))),
  };
}

interface Steps {
  steps: Step[];
  refused: Step[];
}

function stepsToCallers(reader: GraphReader, symbol: StoredSymbol, limits: CallLimits): Steps {
  if (symbol.kind === 'variable') return stepsToCallersOfVariable(reader, symbol, limits);
  const starts = runnableParts(reader, symbol);
  const edges = starts.flatMap((id) => reader.edgesTo(id, RUN_KINDS));
  const direct = directSteps(edges, limits);
  if (limits.depth === 1) return direct;
  // The walk does not start at the copies made for tests, but a deeper listing should not lose direct callers.
  const deep = deepSteps(reader, starts, 'callers', limits);
  return { steps: [...direct.steps, ...deep.steps], refused: [...direct.refused, ...deep.refused] };
}

/** A variable such as `const save = debounce(write)` has no code of its own to run, but it is called by name. */
function stepsToCallersOfVariable(reader: GraphReader, symbol: StoredSymbol, limits: CallLimits): Steps {
  const calls = reader.edgesTo(symbol.id, ['reference']).filter((edge) => edge.via === 'call');
  const callers = calls.map((edge) => edge.from);
  const deep = deepSteps(reader, callers, 'callers', { ...limits, depth: limits.depth - 1 });
  const deeper = deep.steps.map((step) => ({ ...step, depth: step.depth + 1 }));
  return { steps: [...directSteps(calls, limits).steps, ...deeper], refused: deep.refused };
}

function directSteps(edges: Edge[], limits: CallLimits): Steps {
  const steps = edges.map((edge) => ({ ...edge, depth: 1 }));
  return {
    steps: steps.filter((step) => isListed(step, limits)),
    refused: steps.filter((step) => !isListed(step, limits)),
  };
}

function deepSteps(reader: GraphReader, starts: SymbolId[], direction: Direction, limits: CallLimits): Steps {
  return traverse(reader, starts, { direction, maxDepth: limits.depth, follow: (edge) => isListed(edge, limits) });
}

function isListed(edge: Edge, limits: CallLimits): boolean {
  return limits.wide || edge.kind !== 'wide';
}

function nameAtCallSites(symbol: StoredSymbol): string | undefined {
  if (symbol.anonymous || symbol.kind === 'module') return undefined;
  return lastSegment(symbol.kind === 'constructor' ? symbol.name.replace(/\.constructor$/, '') : symbol.name);
}

/** `save` for `save`, `db?.save`, `db['save']` and `db.save.call`. */
function calledName(callee: string): string | undefined {
  const names = callee.match(/[\p{ID_Continue}$#]+/gu) ?? [];
  return names.length > 1 && /\.(?:call|apply)$/.test(callee) ? names.at(-2) : names.at(-1);
}
