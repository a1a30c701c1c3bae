import { type SearchOptions as SearchSettings, type SearchResults, searchSymbols } from '../graph/search.ts';
import type { RunOptions } from '../model/progress.ts';
import { requireText } from './arguments.ts';
import type { Project } from './project.ts';
import { withCache } from './query-cache.ts';

export interface SearchOptions extends SearchSettings, RunOptions {}

export type { SearchResults };

export interface SearchArea {
  /** Ranks symbols by the words in their names, paths and bodies; or with `pattern`, matches lines of source. */
  symbols(query: string, options?: SearchOptions): Promise<SearchResults>;
}

export function searchArea(project: Project): SearchArea {
  return {
    async symbols(query, options = {}) {
      requireText('search', query);
      const asked = withCache(options, 'search', query);
      return project.read(asked, (store) => searchSymbols(store, project.root, query, asked));
    },
  };
}
