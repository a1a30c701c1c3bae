import { type Callees, type Callers, type CallLimits, findCallees, findCallers } from '../graph/calls.ts';
import { type Cycles, findImportCycles, findRecursion } from '../graph/cycles.ts';
import { sourceLines, type SymbolDetails } from '../graph/details.ts';
import { DIAGRAM_WRITERS, type DiagramFormat } from '../graph/diagram.ts';
import { exportGraph, exportWithFields, type GraphExport } from '../graph/export.ts';
import { checkFindQuery, type FindQuery, findSymbols, type FoundSymbols } from '../graph/find.ts';
import { findReferences, type References } from '../graph/references.ts';
import { ChainMapError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { findTableUsers } from '../outcomes/table-users.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { relativeToRoot, requireBound, requireText } from './arguments.ts';
import type { SymbolContract } from '../model/symbols.ts';
import { readContracts } from './contracts.ts';
import { referencesToField } from './fields.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';
import { fieldMeant, symbolMeant, tableMeant } from './selector.ts';
import { showSymbol } from './show.ts';

export interface DepthOptions extends RunOptions {
  /** How many edges to go from the symbol. */
  depth?: number;
}

export interface CallOptions extends DepthOptions {
  /** List and follow calls that have too many possible targets, instead of summarising them. */
  wide?: boolean;
}

/** A `symbol` is an id, a name, `Class.method`, `file:line`, or what another answer printed, such as a route or a row. */
export interface GraphArea {
  find(query: FindQuery, options?: RunOptions): Promise<FoundSymbols>;
  show(symbol: string, options?: RunOptions): Promise<SymbolDetails>;
  /** IN, DO and OUT of many functions at once, in the order given. An id that names no function is left out. */
  contracts(ids: string[], options?: RunOptions): Promise<SymbolContract[]>;
  callers(symbol: string, options?: CallOptions): Promise<Callers>;
  callees(symbol: string, options?: CallOptions): Promise<Callees>;
  /** `callees`, to any depth unless one is given. */
  reach(symbol: string, options?: CallOptions): Promise<Callees>;
  refs(symbol: string, options?: DepthOptions): Promise<References>;
  /** Recursion groups, or with `imports`, circular imports. */
  cycles(options?: RunOptions & { imports?: boolean }): Promise<Cycles>;
  export(options?: RunOptions): Promise<GraphExport>;
  /** The whole graph as Graphviz or Mermaid source. */
  diagram(format: DiagramFormat, options?: RunOptions): Promise<string>;
}

export function graphArea(project: Project): GraphArea {
  const { root } = project;
  async function about<Answer>(
    selector: string,
    options: RunOptions,
    query: (store: Store, symbol: StoredSymbol) => Answer | Promise<Answer>,
    ofTable: (users: (depth: number) => Callers) => Answer,
  ): Promise<Answer> {
    requireText('symbol', selector);
    return project.read(options, async (store) => {
      const table = tableMeant(store, selector);
      if (!table) return query(store, fieldMeant(store, root, selector) ?? (await symbolMeant(store, root, selector)));
      const { triggers } = await project.usage();
      return ofTable((depth) => findTableUsers(store, table, depth, triggers));
    });
  }

  async function callees(selector: string, options: CallOptions, defaultDepth: number): Promise<Callees> {
    const limits = toLimits(options, defaultDepth);
    return about(
      selector,
      withCache(options, 'callees', selector, limits),
      (store, symbol) => findCallees(store.graph, symbol, limits),
      (users) => ({ symbol: users(1).symbol, ...noCallees() }),
    );
  }

  return {
    async find(query, options = {}) {
      checkFindQuery(query);
      const [name, file] = [query.name, query.file].map((text) => text && relativeToRoot(root, text));
      const wanted = { name, file, kind: query.kind };
      // Checking that a cached answer still holds would take longer.
      return project.read(options, (store) => findSymbols(store.graph, wanted));
    },
    show: (selector, options = {}) =>
      about(
        selector,
        withCache(options, 'show', selector),
        async (store, symbol) => showSymbol(store, root, symbol, await project.usage()),
        (users) => {
          const { symbol, ...incoming } = users(1);
          return { symbol, source: sourceLines(root, symbol), incoming, outgoing: noCallees() };
        },
      ),
    async contracts(ids, options = {}) {
      if (!Array.isArray(ids)) throw new ChainMapError('invalid_argument', 'The ids must be a list.');
      for (const id of ids) requireText('id', id);
      return project.read(options, (store) => readContracts(store, root, ids));
    },
    async callers(selector, options = {}) {
      const limits = toLimits(options, 1);
      return about(
        selector,
        withCache(options, 'callers', selector),
        async (store, symbol) => {
          if (symbol.kind !== 'field') return findCallers(store, symbol, limits, (await project.usage()).triggers);
          const { references: callers, ...rest } = await referencesToField(store, root, symbol, limits.depth);
          return { ...rest, callers, wideSites: [], unresolved: [] };
        },
        (users) => users(limits.depth),
      );
    },
    callees: (selector, options = {}) => callees(selector, options, 1),
    reach: (selector, options = {}) => callees(selector, options, Infinity),
    async refs(selector, options = {}) {
      const { depth } = toLimits(options, 1);
      return about(
        selector,
        withCache(options, 'refs', selector),
        async (store, symbol) =>
          symbol.kind === 'field'
            ? referencesToField(store, root, symbol, depth)
            : {
                ...findReferences(store.graph, symbol, depth),
                outOfSight: (await project.usage()).outOfSight(symbol),
              },
        (users) => {
          const { symbol, callers, outOfSight } = users(depth);
          return { symbol, references: callers, outOfSight };
        },
      );
    },
    async cycles(options = {}) {
      const { imports } = options;
      return project.read(withCache(options, 'cycles'), (store) =>
        imports ? findImportCycles(store.graph) : findRecursion(store),
      );
    },
    export: (options = {}) => project.read(options, (store) => exportWithFields(store.graph)),
    async diagram(format, options = {}) {
      if (!Object.hasOwn(DIAGRAM_WRITERS, format)) {
        throw new ChainMapError('invalid_argument', `Unknown diagram format "${format}". Use dot or mermaid.`);
      }
      return project.read(options, (store) => DIAGRAM_WRITERS[format](exportGraph(store.graph)));
    },
  };
}

function noCallees(): Omit<Callees, 'symbol'> {
  return { callees: [], wideSites: [], unresolved: [], libraryCalls: [] };
}

function toLimits(options: CallOptions, defaultDepth: number): CallLimits {
  const { depth = defaultDepth, wide = false } = options;
  requireBound('depth', depth);
  return { depth, wide };
}
