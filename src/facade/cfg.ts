import { CONTROL_FLOW_WRITERS } from '../cfg/diagram.ts';
import { DominatorTree } from '../cfg/dominators.ts';
import { naturalLoops } from '../cfg/loops.ts';
import { findPaths } from '../cfg/paths.ts';
import { unreachableBlocks } from '../cfg/reach.ts';
import type { DiagramFormat } from '../graph/diagram.ts';
import { runnableParts } from '../graph/lookup.ts';
import type {
  ControlFlow,
  ControlFlowDominators,
  ControlFlowLoops,
  ControlFlowPaths,
  ControlFlowView,
  PathFilter,
} from '../model/control-flow.ts';
import { ChainMapError, NoControlFlowError, ParseError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { type CodeSymbol, isFunctionKind } from '../model/symbols.ts';
import { resolveSelector } from '../outcomes/selectors.ts';
import type { Store } from '../store/store.ts';
import { readSource } from '../workspace/read.ts';
import { relativeToRoot, requireBound, requireText } from './arguments.ts';
import type { Project } from './project.ts';

const PATH_ID_BYTES = 16;

/** Each method but `run` returns a new query, and leaves this one as it is. */
export interface PathQuery {
  /** Only paths on which the function returns. */
  normalOnly(): PathQuery;
  /** Only paths on which the function throws. */
  errorOnly(): PathQuery;
  /** Only paths of at most this many blocks, the entry and the exit included. */
  maxLength(blocks: number): PathQuery;
  /** Stops after this many paths. */
  limit(paths: number): PathQuery;
  /** Rejects with a `PathOverflowError` where too many paths match. */
  run(options?: RunOptions): Promise<ControlFlowPaths>;
}

export interface CfgArea {
  /** The basic blocks of a function or of a file's top-level code, with its complexity and its unreachable code. */
  graph(symbol: string, options?: RunOptions): Promise<ControlFlow>;
  /** The ways through a function that go round each loop at most once. */
  paths(symbol: string): PathQuery;
  dominators(symbol: string, options?: RunOptions): Promise<ControlFlowDominators>;
  loops(symbol: string, options?: RunOptions): Promise<ControlFlowLoops>;
  /** Draws an answer of one of the other methods. */
  diagram(answer: ControlFlowView, format: DiagramFormat): Promise<string>;
}

export function cfgArea(project: Project): CfgArea {
  const { root } = project;
  const graph: CfgArea['graph'] = async (selector, options = {}) => {
    requireText('symbol', selector);
    return project.read(options, (store) => controlFlowOf(root, runnableSymbol(store, relativeToRoot(root, selector))));
  };
  return {
    graph,
    paths: (selector) => pathQuery((options) => graph(selector, options), {}),
    async dominators(selector, options) {
      const flow = await graph(selector, options);
      return { ...flow, dominators: new DominatorTree(flow).list() };
    },
    async loops(selector, options) {
      const flow = await graph(selector, options);
      return { ...flow, loops: naturalLoops(flow) };
    },
    async diagram(answer, format) {
      if (Object.hasOwn(CONTROL_FLOW_WRITERS, format)) return CONTROL_FLOW_WRITERS[format](answer);
      throw new ChainMapError('invalid_argument', `The format must be dot or mermaid, not ${format}.`);
    },
  };
}

function runnableSymbol(store: Store, selector: string): CodeSymbol {
  const symbol = resolveSelector(store, selector);
  const { id, name, kind, file, startLine, endLine } = symbol;
  if (kind === 'module' || isFunctionKind(kind)) return { id, name, kind, file, startLine, endLine };
  const [, constructorId] = runnableParts(store.graph, symbol);
  const hint = constructorId ? `. Its constructor is ${constructorId}` : '';
  throw new NoControlFlowError(id, `it is ${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}, not a function${hint}`);
}

async function controlFlowOf(root: string, symbol: CodeSymbol): Promise<ControlFlow> {
  const { id, file } = symbol;
  const source = readSource(root, file);
  const { readBlocks } = await import('../compiler/control-flow/blocks.ts');
  const found = 'text' in source ? readBlocks(root, { path: file, text: source.text }, id) : undefined;
  if (!found) throw new ParseError(file, 'not_found', `${file} has just changed, and no longer holds ${id}.`);
  const { complexity, blocks, edges } = found;
  return { symbol, complexity, blocks, edges, unreachable: unreachableBlocks(found) };
}

function pathQuery(read: (options?: RunOptions) => Promise<ControlFlow>, filter: PathFilter): PathQuery {
  const narrowed = (change: PathFilter): PathQuery => pathQuery(read, { ...filter, ...change });
  return {
    normalOnly: () => narrowed({ only: 'normal' }),
    errorOnly: () => narrowed({ only: 'error' }),
    maxLength: (maxLength) => narrowed({ maxLength }),
    limit: (limit) => narrowed({ limit }),
    async run(options) {
      requireBound('maximum length', filter.maxLength ?? Infinity);
      requireBound('limit', filter.limit ?? Infinity);
      const flow = await read(options);
      const { blake3 } = await import('@noble/hashes/blake3.js');
      return findPaths(flow, filter, (text) =>
        Buffer.from(blake3(Buffer.from(text), { dkLen: PATH_ID_BYTES })).toString('hex'),
      );
    },
  };
}
