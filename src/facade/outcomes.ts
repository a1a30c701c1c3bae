import type { DiagramFormat } from '../graph/diagram.ts';
import { type Authentication, AUTHENTICATIONS } from '../model/behaviour.ts';
import { ChainMapError } from '../model/errors.ts';
import type { OutcomeFilter, OutcomeGraph, TraceReport } from '../model/outcome-graph.ts';
import type { RunOptions } from '../model/progress.ts';
import { type CompactOutcomeGraph, writtenOut } from '../model/trail.ts';
import { buildOutcomeGraph, type BuiltOutcomes } from '../outcomes/build.ts';
import { outcomeDiagram } from '../outcomes/diagram.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { projectNames } from '../outcomes/project-name.ts';
import { requireCategory } from '../outcomes/select.ts';
import type { Store } from '../store/store.ts';
import { requireText } from './arguments.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';

export interface OutcomeOptions extends OutcomeFilter, RunOptions {
  /** Without a filter: told which entry points differ from the last such call, in any process. */
  onTraced?: (report: TraceReport) => void;
}

export interface OutcomesArea {
  /** Entry points, outcomes, the pathways between them, and what does not add up. */
  graph(options?: OutcomeOptions): Promise<OutcomeGraph>;
  /** The same, but pathways share their steps and write them out only when read, so long chains take little memory. */
  compactGraph(options?: OutcomeOptions): Promise<CompactOutcomeGraph>;
  /** Draws what `graph` gave. */
  diagram(graph: OutcomeGraph, format: DiagramFormat): Promise<string>;
}

export function outcomesArea(project: Project): OutcomesArea {
  const trace = async (
    store: Store,
    filter: OutcomeFilter | undefined,
    { onTraced }: OutcomeOptions,
  ): Promise<CompactOutcomeGraph> => {
    const { graph, remember } = await build(store, project, filter);
    // Whoever is not told of the changes must not move the mark that they are counted from.
    if (remember && onTraced) onTraced(remember());
    return graph;
  };
  return {
    async graph(options = {}) {
      const filter = checkedFilter(options);
      return project.read(withCache(options, 'outcomes'), async (store) =>
        writtenOut(await trace(store, filter, options)),
      );
    },
    async compactGraph(options = {}) {
      const filter = checkedFilter(options);
      return project.read(options, (store) => trace(store, filter, options));
    },
    async diagram(graph, format) {
      if (!['dot', 'mermaid'].includes(format)) {
        throw new ChainMapError('invalid_argument', `The format must be dot or mermaid, not ${format}.`);
      }
      return outcomeDiagram(graph, format);
    },
  };
}

/** For other areas, inside `project.read`. */
export async function readOutcomeGraph(store: Store, project: Project, filter?: OutcomeFilter): Promise<OutcomeGraph> {
  return (await build(store, project, filter)).graph;
}

async function build(store: Store, project: Project, filter: OutcomeFilter | undefined): Promise<BuiltOutcomes> {
  const { root } = project;
  const usage = await project.usage();
  return buildOutcomeGraph(store, {
    ...(await projectNames(root)),
    usage,
    knowledge: await loadKnowledge(root),
    filter,
  });
}

function checkedFilter(options: OutcomeFilter): OutcomeFilter | undefined {
  const filter: OutcomeFilter = {};
  for (const name of ['entry', 'target', 'category'] as const) {
    const value = options[name];
    if (value === undefined) continue;
    requireText(name, value);
    filter[name] = value.trim();
  }
  if (filter.category !== undefined) requireCategory(filter.category);
  if (options.auth !== undefined) filter.auth = checkedVerdicts([options.auth].flat());
  if (options.stranger) filter.stranger = true;
  return Object.keys(filter).length > 0 ? filter : undefined;
}

function checkedVerdicts(verdicts: Authentication[]): Authentication[] {
  const wrong = verdicts.find((it) => !AUTHENTICATIONS.includes(it));
  if (verdicts.length > 0 && wrong === undefined) return [...new Set(verdicts)];
  const problem = wrong === undefined ? 'No verdict was given.' : `There is no verdict "${wrong}".`;
  throw new ChainMapError('invalid_argument', `${problem} Use one of: ${AUTHENTICATIONS.join(', ')}.`);
}
