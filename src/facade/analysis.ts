import type { Impact } from '../analysis/impact.ts';
import type { UnusedCode } from '../analysis/unused/index.ts';
import { ChainMapError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { loadKnowledge } from '../outcomes/knowledge.ts';
import { distinctReasons } from '../usage/triggers.ts';
import { requireText } from './arguments.ts';
import { usesOfField } from './fields.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';
import { fieldMeant, symbolMeant, tableMeant } from './selector.ts';

export interface UnusedOptions extends RunOptions {
  /** Symbols or files to count as used, besides the entry points that were found. */
  entries?: string[];
  /** Tests and stories keep nothing in use, and are not listed themselves. */
  production?: boolean;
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
        const symbol = fieldMeant(store, root, selector) ?? (await symbolMeant(store, root, selector));
        const { findImpact } = await import('../analysis/impact.ts');
        const uses = symbol.kind === 'field' ? await usesOfField(store, root, symbol) : undefined;
        const impact = findImpact(store, symbol, await loadKnowledge(root), await project.usage(), uses?.edges);
        return uses ? { ...impact, outOfSight: distinctReasons([...uses.outOfSight, ...impact.outOfSight]) } : impact;
      });
    },
    async unused(options = {}) {
      const { entries = [], production = false } = options;
      if (!Array.isArray(entries)) throw new ChainMapError('invalid_argument', 'The entries must be a list.');
      for (const entry of entries) requireText('entry', entry);
      return project.read(options, async (store) => {
        const ids = await Promise.all(entries.map(async (entry) => (await symbolMeant(store, root, entry)).id));
        const { findUnused } = await import('../analysis/unused/index.ts');
        return findUnused(store, await project.usage(), ids, await loadKnowledge(root), { fields: true, production });
      });
    },
  };
}
