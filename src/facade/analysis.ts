import type { Impact } from '../analysis/impact.ts';
import type { UnusedCode } from '../analysis/unused/index.ts';
import { ChainMapError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { requireText } from './arguments.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';
import { symbolMeant, tableMeant } from './selector.ts';

export interface UnusedOptions extends RunOptions {
  /** Symbols or files to count as used, besides the entry points that were found. */
  entries?: string[];
}

export interface AnalysisArea {
  /** What a change to a symbol can affect. */
  impact(symbol: string, options?: RunOptions): Promise<Impact>;
  /** Code that no entry point, public export or test reaches. */
  unused(options?: UnusedOptions): Promise<UnusedCode>;
}

export function analysisArea(project: Project): AnalysisArea {
  const { root } = project;
  return {
    async impact(selector, options = {}) {
      requireText('symbol', selector);
      return project.read(withCache(options, 'impact', selector), async (store) => {
        const table = tableMeant(store, selector);
        if (table) {
          const { findTableImpact } = await import('../analysis/table-impact.ts');
          return findTableImpact(store, table, await loadKnowledge(root), await project.usage());
        }
        const symbol = await symbolMeant(store, root, selector);
        const { findImpact } = await import('../analysis/impact.ts');
        return findImpact(store, symbol, await loadKnowledge(root), await project.usage());
      });
    },
    async unused(options = {}) {
      const { entries = [] } = options;
      if (!Array.isArray(entries)) throw new ChainMapError('invalid_argument', 'The entries must be a list.');
      for (const entry of entries) requireText('entry', entry);
      return project.read(options, async (store) => {
        const ids = await Promise.all(entries.map(async (entry) => (await symbolMeant(store, root, entry)).id));
        const { findUnused } = await import('../analysis/unused/index.ts');
        return findUnused(store, await project.usage(), ids, await loadKnowledge(root));
      });
    },
  };
}
