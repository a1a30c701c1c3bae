import { fileOfId, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { CompactOutcomeGraph } from '../model/trail.ts';
import { type MapPart, MARKS, REACHES } from './data.ts';
import { Numbering } from './numbering.ts';
import { TrailPacker } from './pack-trails.ts';

type Rows = Omit<MapPart, 'product' | 'root' | 'editor' | 'generatedAt' | 'findingCount'>;

/** `functions` gains those that the graph names. Whatever else must be listed has to be in it already. */
export function packMap(graph: CompactOutcomeGraph, functions: Numbering<SymbolId>): Rows {
  const texts = new Numbering<string>();
  const entryAt = positionsOf(graph.entry_points);
  const outcomeAt = positionsOf(graph.final_outcomes);
  const trails = new TrailPacker(texts, functions);
  const rows: Pick<Rows, 'entries' | 'outcomes' | 'pathways'> = {
    entries: graph.entry_points.map((entry) => ({
      key: entry.key,
      category: entry.category,
      label: entry.label,
      trigger: texts.of(entry.trigger),
      authentication: entry.authentication,
      evidence: entry.evidence?.map(({ kind, file, line, text }) => [kind, texts.of(file), line, texts.of(text)]),
      handler: functions.of(entry.index_symbol_id),
      file: texts.of(entry.file),
      line: entry.line,
      middleware: entry.middleware.map(texts.of),
      reads: entry.tables_read.map(texts.of),
      unmodelled: entry.unmodelled_packages.map(texts.of),
      unresolved: entry.unresolved_call_count,
    })),
    outcomes: graph.final_outcomes.map((outcome) => [
      outcome.category,
      texts.of(outcome.table_or_target),
      texts.of(outcome.operation),
      texts.of(outcome.label),
      functions.of(outcome.index_symbol_id),
      outcome.line,
      outcome.cascade_from === undefined ? 0 : 1,
    ]),
    pathways: graph.pathways.map((pathway) => [
      entryAt(pathway.entry_point),
      outcomeAt(pathway.final_outcome),
      trails.add(pathway.trail),
      pathway.marks.reduce((bits, mark) => bits | (1 << MARKS.indexOf(mark)), 0),
      REACHES.indexOf(pathway.stranger),
    ]),
  };
  return {
    ...rows,
    steps: trails.steps,
    joins: trails.joins,
    functions: functions.values.map((id) => [texts.of(fileOfId(id)), texts.of(nameOfId(id))]),
    texts: texts.values,
  };
}

/** The position of the row with an id, or -1. */
export function positionsOf(rows: { id: string }[]): (id: string | undefined) => number {
  const positions = new Map<string | undefined, number>(rows.map(({ id }, at) => [id, at]));
  return (id) => positions.get(id) ?? -1;
}
