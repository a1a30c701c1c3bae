import type { BehaviourDiff } from '../model/behaviour-diff.ts';
import type { SymbolContract, SymbolId } from '../model/symbols.ts';
import type { CompactOutcomeGraph } from '../model/trail.ts';
import { pageHtml } from './html.ts';
import { Numbering } from './numbering.ts';
import { packContracts, packFindings } from './pack-details.ts';
import { packMap } from './pack-map.ts';
import { packNotes } from './pack-notes.ts';

interface Subject {
  graph: CompactOutcomeGraph;
  diff: BehaviourDiff | undefined;
  root: string;
  editor: string;
}

/** The outcome graph as one HTML file that needs nothing else. */
export async function buildPage(
  { graph, diff, root, editor }: Subject,
  contractsOf: (ids: SymbolId[]) => Promise<SymbolContract[]>,
): Promise<string> {
  const functions = new Numbering<SymbolId>();
  const findings = packFindings(graph, functions);
  const rows = packMap(graph, functions);
  const contracts = packContracts(functions.values, await contractsOf(functions.values));
  const about = {
    product: graph.product,
    root,
    editor,
    generatedAt: graph.generated_at,
    findingCount: findings.groups.reduce((sum, { rows }) => sum + rows.length, 0),
  };
  return pageHtml({ map: { ...about, ...rows }, notes: packNotes(graph.out_of_sight, diff), contracts, findings });
}
