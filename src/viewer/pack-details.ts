import type { OutcomeGraph, Validation } from '../model/outcome-graph.ts';
import type { Parameter, SymbolContract, SymbolId } from '../model/symbols.ts';
import type { ContractsPart, FindingKind, FindingsPart, PackedFinding } from './data.ts';
import { Numbering } from './numbering.ts';
import { positionsOf } from './pack-map.ts';

type AnyFinding = Validation[FindingKind][number];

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
  const { validation } = graph;
  const rows = {
    orphan_entry_points: validation.orphan_entry_points.map(pack),
    unreachable_outcomes: validation.unreachable_outcomes.map(pack),
    incomplete_fan_outs: validation.incomplete_fan_outs.map(pack),
    graph_gaps: validation.graph_gaps.map(pack),
    long_pathways: validation.long_pathways.map(pack),
    unrouted_requests: validation.unrouted_requests.map(pack),
  };
  return { rows, texts: texts.values };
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
  if ('question' in finding) return finding.question;
  return 'likely_cause' in finding ? finding.likely_cause : '';
}

function parameterText({ name, type, optional, rest, default: value }: Parameter): string {
  const mark = optional && !rest && value === undefined ? '?' : '';
  return `${rest ? '...' : ''}${name}${mark}${type ? `: ${type}` : ''}${value === undefined ? '' : ` = ${value}`}`;
}
