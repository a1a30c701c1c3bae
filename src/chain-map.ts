import fs from 'node:fs';
import path from 'node:path';
import { type AgentArea, agentArea } from './facade/agent.ts';
import { type AnalysisArea, analysisArea } from './facade/analysis.ts';
import type { AnnotationProvider } from './annotate/provider.ts';
import { requireText } from './facade/arguments.ts';
import { type CfgArea, cfgArea } from './facade/cfg.ts';
import { type ContextArea, contextArea } from './facade/context.ts';
import { cwaContexts } from './facade/cwa.ts';
import { type EditArea, editArea } from './facade/edit.ts';
import { type DiffMethods, diffMethods } from './facade/diff.ts';
import { type GraphArea, graphArea } from './facade/graph.ts';
import { type InterviewMethods, interviewMethods } from './facade/interview.ts';
import { type OutcomesArea, outcomesArea } from './facade/outcomes.ts';
import { Project } from './facade/project.ts';
import { type RuntimeArea, runtimeArea } from './facade/runtime.ts';
import { type SearchArea, searchArea } from './facade/search.ts';
import { type ViewMethods, viewMethods } from './facade/view.ts';
import type { WatchOptions } from './facade/watching.ts';
import { ChainMapError } from './model/errors.ts';
import { findProjectRoot } from './workspace/root.ts';

export interface OpenOptions {
  /** Where to keep the index, by default in `.chain-map/` under the root. `:memory:` leaves nothing on disk. */
  db?: string;
  /** Open the project that the folder is part of, which may start above it. */
  findRoot?: boolean;
  /** Who describes functions when `context.annotate` is called. No other call uses it. */
  provider?: AnnotationProvider;
  /** Update the index as files change, and keep the compiler running. The process then lives until `close`. */
  watch?: boolean | WatchOptions;
  /** How long an answer may be reused while nothing changes: five minutes by default. 0 turns the cache off. */
  cacheTtlMs?: number;
}

/** One project's graph. Every call first brings the index up to date with the working tree. */
export class ChainMap implements AsyncDisposable {
  /** Absolute. Every path in an answer is relative to it. */
  readonly root: string;
  readonly graph: GraphArea;
  readonly search: SearchArea;
  readonly cfg: CfgArea;
  readonly context: ContextArea;
  readonly outcomes: OutcomesArea & InterviewMethods & DiffMethods & ViewMethods;
  readonly analysis: AnalysisArea;
  readonly edit: EditArea;
  readonly agent: AgentArea;
  readonly runtime: RuntimeArea;
  readonly #project: Project;

  /** Waits for no index: the first call does, and can be followed and cancelled. */
  static async open(folder: string, options: OpenOptions = {}): Promise<ChainMap> {
    if (options.db !== undefined) requireText('database path', options.db);
    const { watch = false, cacheTtlMs } = options;
    if (cacheTtlMs !== undefined && !(typeof cacheTtlMs === 'number' && cacheTtlMs >= 0)) {
      throw new ChainMapError('invalid_argument', 'cacheTtlMs must be a number of milliseconds, 0 or more.');
    }
    if (watch === null || !['boolean', 'object'].includes(typeof watch)) {
      throw new ChainMapError('invalid_argument', 'watch must be true, false, or an object of listeners.');
    }
    const start = existingFolder(folder);
    const project = new Project(options.findRoot ? findProjectRoot(start) : start, options.db, cacheTtlMs);
    if (watch) await project.watch(watch === true ? {} : watch);
    return new ChainMap(project, options);
  }

  private constructor(project: Project, { provider }: OpenOptions) {
    this.#project = project;
    this.root = project.root;
    this.graph = project.guard(graphArea(project));
    this.search = project.guard(searchArea(project));
    const cfg = cfgArea(project);
    this.cfg = { ...project.guard(cfg), paths: (symbol) => cfg.paths(symbol) };
    this.context = {
      ...project.guard(contextArea(project, provider)),
      cwa: (store) => project.guard(cwaContexts(project, store)),
    };
    this.outcomes = project.guard({
      ...outcomesArea(project),
      ...interviewMethods(project),
      ...diffMethods(project),
      ...viewMethods(project),
    });
    this.analysis = project.guard(analysisArea(project));
    this.edit = project.guard(editArea(project));
    this.agent = project.guard(agentArea(project));
    this.runtime = project.guard(runtimeArea(project));
  }

  /** Waits for the calls already made. Closing twice is harmless. */
  close(): Promise<void> {
    return this.#project.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

function existingFolder(folder: string): string {
  requireText('project folder', folder);
  let real: string;
  try {
    real = fs.realpathSync.native(folder);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problem = code === 'ENOENT' ? 'does not exist' : `cannot be opened (${code})`;
    throw new ChainMapError('invalid_argument', `The project folder ${path.resolve(folder)} ${problem}.`, { cause });
  }
  if (!fs.statSync(real).isDirectory()) throw new ChainMapError('invalid_argument', `${real} is not a folder.`);
  return real;
}
