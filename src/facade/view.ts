import type { BehaviourDiff } from '../model/behaviour-diff.ts';
import { ChainMapError } from '../model/errors.ts';
import type { OutcomeStatistics } from '../model/outcome-graph.ts';
import type { RunOptions } from '../model/progress.ts';
import { EDITORS } from '../viewer/editors.ts';
import { diffMethods, type DiffOptions } from './diff.ts';
import { graphArea } from './graph.ts';
import { outcomesArea } from './outcomes.ts';
import type { Project } from './project.ts';

export interface ViewOptions extends RunOptions {
  /** What the page's links open, by default `vscode`. */
  editor?: string;
  /** Marks the behaviour diff on the map. `true` compares with the commit at which HEAD left the default branch. */
  diff?: boolean | Pick<DiffOptions, 'ref' | 'mergeBase'>;
}

export interface MapPage {
  html: string;
  statistics: OutcomeStatistics;
  /** If one was asked for. */
  diff?: BehaviourDiff;
}

export interface ViewMethods {
  /** The map: the outcome graph as one HTML page that needs nothing else. It writes no file. */
  view(options?: ViewOptions): Promise<MapPage>;
}

export function viewMethods(project: Project): ViewMethods {
  return {
    async view({ editor = 'vscode', diff: against = false, ...run } = {}) {
      if (!EDITORS.has(editor)) {
        throw new ChainMapError('invalid_argument', `The editor must be one of: ${[...EDITORS.keys()].join(', ')}.`);
      }
      if (against === null || !['boolean', 'object'].includes(typeof against)) {
        throw new ChainMapError('invalid_argument', 'diff must be true, false, or an object with a ref.');
      }
      const { ref, mergeBase } = typeof against === 'object' ? against : {};
      // The diff comes first, so that a mistyped ref does not have to wait for the index.
      const diff = against === false ? undefined : await diffMethods(project).diff({ ...run, ref, mergeBase });
      const graph = await outcomesArea(project).compactGraph(run);
      const { buildPage } = await import('../viewer/index.ts');
      const html = await buildPage({ graph, diff, editor, root: project.root }, (ids) =>
        graphArea(project).contracts(ids, run),
      );
      return { html, statistics: graph.statistics, ...(diff && { diff }) };
    },
  };
}
