import type { AnnotationProvider } from '../annotate/provider.ts';
import { staticProvider } from '../annotate/static-provider.ts';
import { offerCandidates } from '../context/candidates.ts';
import type { Offer } from '../context/candidates-text.ts';
import { chooseWithModel, type ModelChoice } from '../context/choose/choose.ts';
import { CodeReader } from '../context/code-reader.ts';
import type { CWAStore } from '../context/cwa/store.ts';
import { type ChainFilter, type ChainSpec, listChains, traceNamedChain } from '../context/named-chains.ts';
import { buildContext, type BuildContextOptions, checkOptions, runStage, traceStage } from '../context/pipeline.ts';
import { rankTask } from '../context/trace.ts';
import type { AnnotationReport } from '../model/annotations.ts';
import type { Chain, NamedChain } from '../model/chains.ts';
import type { Invalidation } from '../model/changes.ts';
import type { WorkingContext } from '../model/context.ts';
import { ChainMapError } from '../model/errors.ts';
import { counted } from '../model/plain-text.ts';
import type { RunOptions } from '../model/progress.ts';
import { removeChain, requireChain } from '../store/chains.ts';
import { annotateProject, type AnnotateOptions } from './annotate.ts';
import { relativeToRoot, requireText } from './arguments.ts';
import type { CWAContexts } from './cwa.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';

export interface TraceOptions extends ChainSpec, RunOptions {}
export interface CandidatesOptions extends RunOptions, Pick<BuildContextOptions, 'terms' | 'budget'> {}
export interface ChainsOptions extends ChainFilter, RunOptions {}

export interface ContextArea {
  /** Runs the four stages. The task is the name of a chain, a route, a symbol, or words. */
  build(task: string, options?: BuildContextOptions): Promise<WorkingContext & { choice?: ModelChoice }>;
  /** The likeliest functions, a short row each and no source, to `pick` from. The default budget is 1,500. */
  candidates(task: string, options?: CandidatesOptions): Promise<Offer>;
  /** The first stage alone: what `reviewChain` and `generateWorkingContext` take. */
  gather(task: string, options?: CandidatesOptions): Promise<Chain>;
  /** Follows the calls from `entry`, a symbol or a route, and stores them as a named chain. */
  trace(entry: string, options?: TraceOptions): Promise<NamedChain>;
  /** The stored chains, by name. */
  chains(options?: ChainsOptions): Promise<NamedChain[]>;
  /** Forgets a stored chain. It is an error if there is none of that name. */
  removeChain(name: string, options?: RunOptions): Promise<void>;
  /** Has a provider describe each function that it has not described yet. Failures are in the report, not thrown. */
  annotate(options?: AnnotateOptions): Promise<AnnotationReport>;
  /** The functions that changed since the last such call, or since a git ref, and the chains that this makes stale. */
  invalidate(options?: RunOptions & { since?: string }): Promise<Invalidation>;
  /** Keeps contexts in a CWA store. */
  cwa(store: CWAStore): CWAContexts;
}

export function contextArea(project: Project, provider: AnnotationProvider = staticProvider): Omit<ContextArea, 'cwa'> {
  const read = <Answer>(options: RunOptions, query: (code: CodeReader) => Answer | Promise<Answer>): Promise<Answer> =>
    project.read(options, async (store) => {
      const code = new CodeReader(store, project.root);
      const answer = await query(code);
      code.history.save();
      return answer;
    });
  const checked = (what: string, text: string): string => {
    requireText(what, text);
    return relativeToRoot(project.root, text.trim());
  };
  const ifGiven = (what: string, text: string | undefined): string | undefined =>
    text === undefined ? undefined : checked(what, text);
  /** Terms or picks say enough without a task. */
  const checkedTask = (task: string, options: BuildContextOptions): string => {
    checkOptions(options);
    const isLed = Boolean(options.terms?.length) || Boolean(options.pick?.length);
    return isLed && typeof task === 'string' && task.trim() === '' ? '' : checked('task', task);
  };
  /** The index is not held while the model thinks. The reads get no cache key, since its next reply may differ. */
  const buildWithModel = async (task: string, options: BuildContextOptions): ReturnType<ContextArea['build']> => {
    const run = { signal: options.signal, onProgress: options.onProgress };
    const { terms = [], pick = [] } = options;
    // So that nothing is sent for a request that is refused anyway.
    await read(run, (code) => rankTask(code, task, terms));
    const offerFor = (guesses: string[]): Promise<Offer> =>
      read(run, (code) => offerCandidates(code, task, { terms: [...terms, ...guesses], isWide: true }));
    const choice = await chooseWithModel(task, offerFor, options);
    const led = { ...options, terms: [...terms, ...choice.terms], pick: [...pick, ...choice.pick] };
    return { ...(await read(run, async (code) => buildContext(code, await project.usage(), task, led))), choice };
  };

  return {
    annotate: (options = {}) => annotateProject(project, options.provider ?? provider, options),
    async invalidate(options = {}) {
      if (options.since !== undefined) requireText('git ref', options.since);
      const { findInvalidation } = await import('../indexing/invalidation.ts');
      return project.withoutUpdate(options, (store) => findInvalidation(store, project.root, options.since));
    },
    async build(task, options = {}) {
      const wanted = checkedTask(task, options);
      const asked = { ...options, pick: options.pick?.map((each) => checked('pick', each)) };
      if (options.provider !== undefined) return buildWithModel(wanted, asked);
      return read(withCache(options, 'build', wanted), async (code) =>
        buildContext(code, await project.usage(), wanted, asked),
      );
    },
    async candidates(task, options = {}) {
      const wanted = checkedTask(task, options);
      return read(options, (code) => offerCandidates(code, wanted, options));
    },
    async gather(task, options = {}) {
      const wanted = checkedTask(task, options);
      const asked = withCache(options, 'gather', wanted);
      return read(asked, (code) => traceStage(code, wanted, asked));
    },
    async trace(entry, options = {}) {
      const symbol = checked('entry', entry);
      if (options.within !== undefined && !Array.isArray(options.within)) {
        throw new ChainMapError('invalid_argument', 'within must be a list of globs.');
      }
      const spec = {
        name: ifGiven('name of the chain', options.name),
        file: ifGiven('file', options.file),
        within: options.within?.map((glob) => checked('glob', glob)),
      };
      const summarise = ({ functions }: NamedChain): string => counted(functions.length, 'function');
      return read(options, (code) => runStage('trace', options, () => traceNamedChain(code, symbol, spec), summarise));
    },
    async removeChain(name, options = {}) {
      requireText('name of the chain', name);
      await project.withoutUpdate(options, async (store) => removeChain(store, requireChain(store, name).name));
    },
    async chains(options = {}) {
      if (options.keyword !== undefined && options.keyword !== '') requireText('keyword', options.keyword);
      const filter = { ...options, file: ifGiven('file', options.file), symbol: ifGiven('symbol', options.symbol) };
      return read(options, (code) => listChains(code, filter));
    },
  };
}
