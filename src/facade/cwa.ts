import { CodeReader } from '../context/code-reader.ts';
import { contentOf, type CWAContent, entryId, PUSHED, putContext, SYNCED } from '../context/cwa/entries.ts';
import type { CWAStore } from '../context/cwa/store.ts';
import { buildContext, checkOptions } from '../context/pipeline.ts';
import type { WorkingContext } from '../model/context.ts';
import { ChainMapError } from '../model/errors.ts';
import type { RunOptions } from '../model/progress.ts';
import { readChains } from '../store/chains.ts';
import type { Project } from './project.ts';

/** Each list holds names of chains. */
export interface CWASyncReport {
  added: string[];
  replaced: string[];
  unchanged: string[];
  removed: string[];
  /** Chains whose entry function no longer exists. They get no entry. */
  broken: string[];
}

/** Contexts in one CWA store. A context's id there is its `operation`: the chain's name, or the task. */
export interface CWAContexts {
  /** Makes the store hold one entry for each stored chain, and none for a chain that is gone. */
  sync(options?: RunOptions & { budget?: number }): Promise<CWASyncReport>;
  /** Adds or replaces one context, and gives the id of its entry. */
  push(context: WorkingContext): Promise<string>;
  get(chainId: string): Promise<CWAContent | undefined>;
  search(query: string, options?: { limit?: number }): Promise<CWAContent[]>;
  remove(chainId: string): Promise<boolean>;
}

export function cwaContexts(project: Project, cwa: CWAStore): CWAContexts {
  return {
    sync: (options = {}) => sync(project, cwa, options),
    async push(context) {
      await putContext(cwa, context.operation, context, PUSHED);
      return entryId(context.operation);
    },
    get: async (chainId) => contentOf(await cwa.get(entryId(chainId))),
    search: async (query, { limit } = {}) =>
      (await cwa.search(query)).flatMap((entry) => contentOf(entry) ?? []).slice(0, limit),
    remove: (chainId) => cwa.remove(entryId(chainId)),
  };
}

async function sync(
  project: Project,
  cwa: CWAStore,
  options: RunOptions & { budget?: number },
): Promise<CWASyncReport> {
  checkOptions(options);
  const report: CWASyncReport = { added: [], replaced: [], unchanged: [], removed: [], broken: [] };
  const contexts = new Map<string, WorkingContext>();
  await project.read(options, async (store) => {
    const code = new CodeReader(store, project.root);
    for (const { name } of readChains(store, {})) {
      try {
        contexts.set(name, await buildContext(code, await project.usage(), name, options));
      } catch (error) {
        if (!(error instanceof ChainMapError) || error.code !== 'unknown_symbol') throw error;
        report.broken.push(name);
      }
    }
  });
  for (const [name, context] of contexts) report[await putContext(cwa, name, context, SYNCED)].push(name);
  for (const entry of await cwa.search('')) {
    const chainId = entry.source === SYNCED ? contentOf(entry)?.chainId : undefined;
    if (chainId !== undefined && !contexts.has(chainId) && (await cwa.remove(entry.id))) report.removed.push(chainId);
  }
  return report;
}
