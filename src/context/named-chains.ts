import { matchFiles, normalisePath } from '../graph/lookup.ts';
import { unwrap } from '../graph/printed.ts';
import type { NamedChain } from '../model/chains.ts';
import { ChainMapError, ParseError, UnknownSymbolError } from '../model/errors.ts';
import { defaultSettings } from '../model/settings.ts';
import { isFunctionKind, symbolId } from '../model/symbols.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { findEntries } from '../outcomes/select.ts';
import { resolveSelector } from '../outcomes/selectors.ts';
import { readChains, saveChain, type StoredChain } from '../store/chains.ts';
import type { StoredSymbol } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { currentCommit } from '../workspace/git.ts';
import { createSelection } from '../workspace/selection.ts';
import type { CodeReader } from './code-reader.ts';
import { followCalls, type Reached } from './follow-calls.ts';
import { followRoutes, looksLikeRoute, routesOf } from './routes.ts';

export interface ChainSpec {
  /** By default the route's label, or the entry's name, or its id where another entry's chain has that name. */
  name?: string;
  /** The file that the entry is in. */
  file?: string;
  /** Follow calls only into files that match these globs. */
  within?: string[];
}

export interface ChainFilter {
  /** Part of a chain's name, or of the id of one of its functions, in any case. */
  keyword?: string;
  /** Only chains that hold a function of this file. */
  file?: string;
  /** Only chains that hold this symbol. */
  symbol?: string;
  stale?: boolean;
}

/** Traces the calls from `entry` and stores them, in place of any chain of that name. */
export async function traceNamedChain(code: CodeReader, entry: string, spec: ChainSpec): Promise<NamedChain> {
  const { file, within = [] } = spec;
  if (file !== undefined && matchFiles(code.graph, file).length === 0) {
    throw new ParseError(file, 'not_found', `${file} is not among the indexed files.`);
  }
  if (file === undefined && looksLikeRoute(unwrap(entry))) return traceRoute(code, entry, spec);
  const selector = file === undefined ? entry : symbolId(file, unwrap(entry));
  const symbol = resolveSelector(code.store, selector, await loadKnowledge(code.root));
  const name = spec.name ?? defaultName(code.store, symbol);
  return {
    ...storeChain(code, { name, entryPoint: symbol.id, within }, await traceFrom(code, symbol, within)),
    stale: false,
  };
}

async function traceRoute(code: CodeReader, label: string, { name, within = [] }: ChainSpec): Promise<NamedChain> {
  const routes = findEntries({ entries: routesOf(code) }, label);
  const labels = [...new Set(routes.map(({ point }) => point.label))];
  const [first] = routes;
  if (!first || labels.length > 1) {
    throw new ChainMapError(
      'invalid_argument',
      `"${label}" matches several routes. Use one:\n  ${labels.join('\n  ')}`,
    );
  }
  const { label: route, index_symbol_id: entryPoint } = first.point;
  const reached = followRoutes(code, routes, await fileTest(within));
  return { ...storeChain(code, { name: name ?? route, entryPoint, route, within }, reached), stale: false };
}

/** What a stored chain holds today. The stored copy is renewed if that has changed. */
export async function retrace(code: CodeReader, chain: StoredChain): Promise<Reached[]> {
  const routes = chain.route === undefined ? [] : routesOf(code).filter(({ point }) => point.label === chain.route);
  const entryPoint = chain.route === undefined ? chain.entryPoint : routes[0]?.point.index_symbol_id;
  const symbol = entryPoint === undefined ? undefined : (code.symbol(entryPoint) ?? movedEntry(code, chain));
  if (!symbol) {
    const start = chain.route ?? chain.entryPoint;
    const message = `The chain "${chain.name}" starts at ${start}, which no longer exists. Trace it again, or remove it.`;
    throw new UnknownSymbolError(start, [], message);
  }
  const reached =
    routes.length > 0
      ? followRoutes(code, routes, await fileTest(chain.within))
      : await traceFrom(code, symbol, chain.within);
  const isSame = JSON.stringify(membersOf(reached)) === JSON.stringify(chain.functions);
  if (!isSame) storeChain(code, { ...chain, entryPoint: symbol.id }, reached);
  return reached;
}

/** The one function that has the name and the code that the chain's entry had. */
function movedEntry(code: CodeReader, { entryPoint, functions }: StoredChain): StoredSymbol | undefined {
  const old = functions.find(({ id }) => id === entryPoint);
  const namesakes = old ? code.graph.symbolsNamed(entryPoint.slice(old.file.length + 2)) : [];
  const [twin, another] = namesakes.filter(({ bodyHash }) => bodyHash === old?.bodyHash);
  return another ? undefined : twin;
}

export function listChains(code: CodeReader, { keyword = '', file, symbol, stale }: ChainFilter): NamedChain[] {
  // A callback is stored as part of the function around it.
  const around = symbol === undefined ? [] : [...code.outwards(resolveSelector(code.store, symbol))];
  const holders = around.filter((outer, index) => index === 0 || isFunctionKind(outer.kind)).map(({ id }) => id);
  const wanted = keyword.toLowerCase();
  const mentions = (chain: StoredChain): boolean =>
    [chain.name, ...chain.functions.map(({ id }) => id)].some((text) => text.toLowerCase().includes(wanted));
  return readChains(code.store, {
    holdingAny: symbol === undefined ? undefined : holders,
    // The path as given counts too, since a chain may still name a file that has been deleted.
    touchingAny: file === undefined ? undefined : [normalisePath(file), ...matchFiles(code.graph, file)],
  })
    .filter(mentions)
    .map((chain) => ({
      ...chain,
      stale: chain.functions.some(({ id, bodyHash }) => code.symbol(id)?.bodyHash !== bodyHash),
    }))
    .filter((chain) => stale === undefined || chain.stale === stale);
}

export function countChains(code: CodeReader): { chains: number; staleChains: number } {
  const chains = listChains(code, {});
  return { chains: chains.length, staleChains: chains.filter(({ stale }) => stale).length };
}

/** What can run of a symbol: a function, a module's top-level code, or the functions that a class or object holds. */
export function entriesOf(code: CodeReader, symbol: StoredSymbol): StoredSymbol[] {
  if (isFunctionKind(symbol.kind) || symbol.kind === 'module') return [symbol];
  const inside = code.partsOf(symbol).slice(1);
  return inside.filter((fn) => !inside.some((outer) => outer.id === fn.parent));
}

async function traceFrom(code: CodeReader, symbol: StoredSymbol, within: string[]): Promise<Reached[]> {
  const entries = entriesOf(code, symbol);
  if (entries.length === 0) {
    throw new ChainMapError('invalid_argument', `${symbol.id} (${symbol.kind}) holds no function to trace.`);
  }
  return followCalls(code, entries, await fileTest(within));
}

async function fileTest(within: string[]): Promise<(file: string) => boolean> {
  const selection = await createSelection({ ...defaultSettings(), include: within });
  return (file) => selection.counts(file);
}

function storeChain(
  code: CodeReader,
  start: Pick<StoredChain, 'name' | 'entryPoint' | 'route' | 'within'>,
  reached: Reached[],
): StoredChain {
  const tracedAt = new Date().toISOString();
  const commit = currentCommit(code.root) ?? null;
  const chain = { ...start, tracedAt, commit, functions: membersOf(reached) };
  saveChain(code.store, chain);
  return chain;
}

function membersOf(reached: Reached[]): StoredChain['functions'] {
  return reached.map(({ symbol: { id, file, bodyHash }, depth }) => ({ id, file, bodyHash, depth }));
}

function defaultName(store: Store, { id, name, kind, file }: StoredSymbol): string {
  const short = kind === 'module' ? file : name;
  return readChains(store, { name: short }).some((chain) => chain.entryPoint !== id) ? id : short;
}
