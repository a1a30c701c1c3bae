import { setImmediate as nextTurn } from 'node:timers/promises';
import { storedAnnotation } from '../annotate/cache.ts';
import type { ModelOptions } from '../annotate/model-client.ts';
import { staticProvider } from '../annotate/static-provider.ts';
import type { Chain, ChainNode } from '../model/chains.ts';
import type { Review, Revision, RevisionLimits, WorkingContext } from '../model/context.ts';
import { ChainMapError, throwIfCancelled } from '../model/errors.ts';
import { counted } from '../model/plain-text.ts';
import type { RunOptions } from '../model/progress.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Usage } from '../usage/index.ts';
import { distinctReasons } from '../usage/triggers.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { type CodeReader, memoize } from './code-reader.ts';
import { pickContext } from './companions/index.ts';
import { describeNode } from './describe-node.ts';
import { DEFAULT_BUDGET, generateWorkingContext, requireBudget } from './generate.ts';
import { plainPicks } from './picks.ts';
import { reviewChain } from './review.ts';
import { DEFAULT_LIMITS, determineRevisions } from './revise.ts';
import { parseTerms } from './terms/parse.ts';
import { traceTask } from './trace.ts';

export interface BuildContextOptions extends RunOptions, Partial<RevisionLimits> {
  /** In tokens of four characters. */
  budget?: number;
  /** Guesses at what the code holds: identifiers, literal text or `/patterns/`. Functions that hold them rank first. */
  terms?: string[];
  /** Symbols to put first and whole, with what must change with them. */
  pick?: string[];
  /** Has a model guess terms and pick from the candidates. It is sent the task and their rows. */
  provider?: 'anthropic';
  /** Which model `provider` asks, and where. By default as the environment says. */
  model?: ModelOptions;
}

/** A context seldom has room for more functions than one for each so many tokens. */
const TOKENS_PER_FUNCTION = 45;
const FEWEST_TRACED = 20;
/** How relevant an added function is, against the one whose gap it explains. */
const EXPANSION_RELEVANCE = 0.4;

/** Lets a caller refuse a bad request before it pays for an index. */
export function checkOptions(options: BuildContextOptions): void {
  requireBudget(options.budget ?? DEFAULT_BUDGET);
  for (const name of ['terms', 'pick'] as const) {
    const list: unknown = options[name] ?? [];
    if (Array.isArray(list) && list.every((each) => typeof each === 'string' && each.trim() !== '')) continue;
    throw new ChainMapError('invalid_argument', `${name} must be a list of texts, none of them empty.`);
  }
  parseTerms(options.terms ?? []);
  if (options.provider !== undefined && options.provider !== 'anthropic') {
    throw new ChainMapError('invalid_argument', 'The only provider is anthropic.');
  }
  for (const [name, value] of Object.entries(limitsOf(options))) {
    if (Number.isSafeInteger(value) && value >= 0) continue;
    throw new ChainMapError('invalid_argument', `${name} must be a whole number, 0 or more.`);
  }
}

export async function buildContext(
  code: CodeReader,
  usage: Usage,
  task: string,
  options: BuildContextOptions,
): Promise<WorkingContext> {
  const { budget = DEFAULT_BUDGET } = options;
  if (options.pick?.length) {
    const pick = plainPicks(code.store, options.pick, await loadKnowledge(code.root));
    const request = { task, pick, terms: options.terms, budget };
    const summarise = ({ contextSize }: WorkingContext): string => counted(contextSize, 'character');
    return runStage('generate', options, () => pickContext(code, usage, request), summarise);
  }
  const traced = await traceStage(code, task, options);
  const review = await runStage(
    'review',
    options,
    () => reviewChain(traced),
    ({ gaps }) => counted(gaps.length, 'gap'),
  );
  const revised = await runStage(
    'revise',
    options,
    () => revise(code, traced, review, options),
    (result) => `${counted(result.review.gaps.length, 'gap')} left`,
  );
  return runStage(
    'generate',
    options,
    () => generateWorkingContext(revised.chain, revised.review, budget, triggersOf(code, usage)),
    ({ contextSize }) => counted(contextSize, 'character'),
  );
}

/** A mere coincidence of names is not worth a line of a context. */
function triggersOf(code: CodeReader, { triggers }: Usage): (id: SymbolId) => OutOfSight[] {
  return memoize((id: SymbolId) => {
    const symbol = code.symbol(id);
    return distinctReasons(symbol ? triggers.of(symbol).filter(({ weak }) => !weak) : []);
  });
}

export function traceStage(code: CodeReader, task: string, options: BuildContextOptions): Promise<Chain> {
  const limit = Math.max(FEWEST_TRACED, Math.ceil((options.budget ?? DEFAULT_BUDGET) / TOKENS_PER_FUNCTION));
  return runStage(
    'trace',
    options,
    () => traceTask(code, task, limit, options.terms),
    ({ nodes }) => counted(nodes.length, 'function'),
  );
}

const STAGE_MESSAGES = {
  trace: 'Tracing calls',
  review: 'Looking for gaps',
  revise: 'Closing gaps',
  generate: 'Writing the context',
};

export async function runStage<Result>(
  stage: keyof typeof STAGE_MESSAGES,
  { signal, onProgress }: RunOptions,
  work: () => Result | Promise<Result>,
  summarise: (result: Result) => string,
): Promise<Result> {
  onProgress?.({ stage, status: 'started', message: STAGE_MESSAGES[stage] });
  try {
    // The work is synchronous, so a cancellation can only arrive here.
    await nextTurn();
    throwIfCancelled(signal);
    const result = await work();
    onProgress?.({ stage, status: 'completed', message: summarise(result) });
    return result;
  } catch (error) {
    onProgress?.({ stage, status: 'failed', message: error instanceof Error ? error.message : String(error) });
    throw error;
  }
}

/** Acts on gaps and reviews again, until only a person could do more or a limit is reached. */
async function revise(
  code: CodeReader,
  chain: Chain,
  review: Review,
  options: BuildContextOptions,
): Promise<{ chain: Chain; review: Review }> {
  const limits = limitsOf(options);
  let expansions = 0;
  for (let iteration = 1; iteration <= limits.maxIterations; iteration++) {
    throwIfCancelled(options.signal);
    const allowed = Math.min(limits.maxExpansionsPerIteration, limits.maxExpansions - expansions);
    const revisions = determineRevisions(review, allowed).filter(({ action }) => action !== 'manual_review');
    if (revisions.length === 0) break;

    const added = revisions.flatMap((revision) => expand(code, chain, revision));
    // What is added is annotated at once, so that the last iteration leaves no gap of its own making.
    const toAnnotate = new Set(added.map(({ id }) => id));
    for (const { action, gap } of revisions) if (action === 'annotate') toAnnotate.add(gap.nodeId);
    const nodes = await Promise.all(
      [...chain.nodes, ...added].map(async (node) => (toAnnotate.has(node.id) ? annotate(code, node, options) : node)),
    );

    expansions += added.length;
    chain = { ...chain, nodes: nodes.sort((a, b) => b.relevance - a.relevance) };
    review = reviewChain(chain);
    const details = { iteration, added: added.map(({ id }) => id), annotated: toAnnotate.size };
    options.onProgress?.({
      stage: 'revise',
      status: 'progress',
      message: `Added ${counted(added.length, 'function')}`,
      details,
    });
  }
  return { chain, review };
}

function expand(code: CodeReader, chain: Chain, revision: Revision): ChainNode[] {
  const symbol = revision.action === 'expand_scope' ? code.symbol(revision.add) : undefined;
  const needing = chain.nodes.find((node) => node.id === revision.gap.nodeId);
  if (!symbol || !needing) return [];
  const state = needing.state.find(({ writers }) => writers.includes(symbol.id));
  const reason = state
    ? `changes ${state.variable.name}, which ${needing.name} reads`
    : `called wrongly by ${needing.name}`;
  return [describeNode(code, { symbol, relevance: needing.relevance * EXPANSION_RELEVANCE, reason })];
}

/** Building a context never asks a model. It uses what one has said already. */
async function annotate(code: CodeReader, node: ChainNode, { signal }: RunOptions): Promise<ChainNode> {
  return {
    ...node,
    annotation: storedAnnotation(code.store, node) ?? (await staticProvider.annotate(node, { signal })),
  };
}

function limitsOf(options: Partial<RevisionLimits>): RevisionLimits {
  return {
    maxIterations: options.maxIterations ?? DEFAULT_LIMITS.maxIterations,
    maxExpansionsPerIteration: options.maxExpansionsPerIteration ?? DEFAULT_LIMITS.maxExpansionsPerIteration,
    maxExpansions: options.maxExpansions ?? DEFAULT_LIMITS.maxExpansions,
  };
}
