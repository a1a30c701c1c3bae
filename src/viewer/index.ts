import type { ChainMap } from '../chain-map.ts';
import type { OutcomeStatistics } from '../model/outcome-graph.ts';
import type { RunOptions } from '../model/progress.ts';
import type { SymbolId } from '../model/symbols.ts';
import { FINDING_KINDS } from './data.ts';
import { pageHtml } from './html.ts';
import { Numbering } from './numbering.ts';
import { packContracts, packFindings } from './pack-details.ts';
import { packMap } from './pack-map.ts';

export interface Page {
  html: string;
  statistics: OutcomeStatistics;
}

/** The outcome graph as one HTML file that needs nothing else. */
export async function buildPage(map: ChainMap, editor: string, run: RunOptions): Promise<Page> {
  const graph = await map.outcomes.compactGraph(run);
  const functions = new Numbering<SymbolId>();
  const findings = packFindings(graph, functions);
  const rows = packMap(graph, functions);
  const contracts = packContracts(functions.values, await map.graph.contracts(functions.values, run));
  const about = {
    product: graph.product,
    root: map.root,
    editor,
    generatedAt: graph.generated_at,
    findingCount: FINDING_KINDS.reduce((sum, kind) => sum + findings.rows[kind].length, 0),
  };
  return { html: pageHtml({ map: { ...about, ...rows }, contracts, findings }), statistics: graph.statistics };
}
