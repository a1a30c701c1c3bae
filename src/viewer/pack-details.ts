import { groupBy } from '../model/collections.ts';
import { FINDING_CAUSES } from '../model/finding-causes.ts';
import { allFindings, type AnyFinding, type OutcomeGraph } from '../model/outcome-graph.ts';
import type { Parameter, SymbolContract, SymbolId } from '../model/symbols.ts';
import type { ContractsPart, FindingsPart, PackedFinding } from './data.ts';
import { Numbering } from './numbering.ts';
import { positionsOf } from './pack-map.ts';

export function packFindings(graph: OutcomeGraph, functions: Numbering<SymbolId>): FindingsPart {
  const texts = new Numbering<string>();
  const entryAt = positionsOf(graph.entry_points);
  const pathwayAt = positionsOf(graph.pathways);
  const pack = (finding: AnyFinding): PackedFinding => {
    const id = 'id' in finding ? finding.id : undefined;
    const pathway = pathwayAt(id);
    const entry = entryAt(graph.pathways[pathway]?.entry_point ?? id);
    return [
      finding.key,
      texts.of(graph.entry_points[entry]?.label ?? labelOf(finding)),
      texts.of(finding.observation),
      texts.of(adviceOf(finding)),
      functions.of(finding.index_symbol_id),
      texts.of(finding.file),
      finding.line,
      finding.answered ? 1 : 0,
      entry,
      pathway,
    ];
  };
  const byCause = groupBy(allFindings(graph.validation), ({ cause }) => cause);
  const groups = graph.validation.groups.map(({ cause }) => ({ cause, rows: (byCause.get(cause) ?? []).map(pack) }));
  return { groups, texts: texts.values };
}

export function packContracts(ids: SymbolId[], contracts: SymbolContract[]): ContractsPart {
  const texts = new Numbering<string>();
  const byId = new Map(contracts.map((found) => [found.symbol.id, found]));
  const rows = ids.map((id) => {
    const { symbol, contract, description } = byId.get(id) ?? {};
    if (!symbol || !contract) return null;
    return {
      line: symbol.startLine,
      in: contract.parameters.map(parameterText).map(texts.of),
      do: texts.of(description?.text ?? ''),
      doSource: texts.of(description?.source ?? ''),
      out: texts.of(contract.returnType ?? (contract.async ? 'Promise' : 'unknown')),
      throws: contract.throws.map(texts.of),
    };
  });
  return { rows, texts: texts.values };
}

function labelOf(finding: AnyFinding): string {
  if ('event' in finding) return `${finding.event} → ${finding.symbol}`;
  return 'label' in finding ? finding.label : finding.symbol;
}

function adviceOf(finding: AnyFinding): string {
  const { advice } = FINDING_CAUSES[finding.cause];
  return 'likely_cause' in finding ? `${finding.likely_cause} ${advice}` : advice;
}

function parameterText({ name, type, optional, rest, default: value }: Parameter): string {
  const mark = optional && !rest && value === undefined ? '?' : '';
  return `${rest ? '...' : ''}${name}${mark}${type ? `: ${type}` : ''}${value === undefined ? '' : ` = ${value}`}`;
}
