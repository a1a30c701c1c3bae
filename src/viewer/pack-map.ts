import type { OutcomeGraph, Pathway, PathwayStep } from '../model/outcome-graph.ts';
import { fileOfId, nameOfId, symbolId, type SymbolId } from '../model/symbols.ts';
import { type MapPart, MARKS, type PackedStep, REACHES } from './data.ts';
import { Numbering } from './numbering.ts';

type Rows = Omit<MapPart, 'product' | 'root' | 'editor' | 'generatedAt' | 'findingCount'>;

/** `functions` gains those that the graph names. Whatever else must be listed has to be in it already. */
export function packMap(graph: OutcomeGraph, functions: Numbering<SymbolId>): Rows {
  const texts = new Numbering<string>();
  const entryAt = positionsOf(graph.entry_points);
  const outcomeAt = positionsOf(graph.final_outcomes);
  const trie = new StepTrie(texts, functions);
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
    ]),
    pathways: graph.pathways.map((pathway) => [
      entryAt(pathway.entry_point),
      outcomeAt(pathway.final_outcome),
      trie.add(pathway),
      pathway.marks.reduce((bits, mark) => bits | (1 << MARKS.indexOf(mark)), 0),
      REACHES.indexOf(pathway.stranger),
    ]),
  };
  return {
    ...rows,
    steps: trie.steps,
    trie: trie.nodes,
    functions: functions.values.map((id) => [texts.of(fileOfId(id)), texts.of(nameOfId(id))]),
    texts: texts.values,
  };
}

/** The position of the row with an id, or -1. */
export function positionsOf(rows: { id: string }[]): (id: string | undefined) => number {
  const positions = new Map<string | undefined, number>(rows.map(({ id }, at) => [id, at]));
  return (id) => positions.get(id) ?? -1;
}

class StepTrie {
  readonly steps: PackedStep[] = [];
  readonly nodes: MapPart['trie'] = { parents: [], steps: [] };
  readonly #texts: Numbering<string>;
  readonly #functions: Numbering<SymbolId>;
  // Pathways share their step objects, so identity finds the equal ones.
  readonly #stepNumbers = new Numbering<PathwayStep>();
  /** For each step, its node under each parent. */
  readonly #nodesOfStep: Map<number, number>[] = [];

  constructor(texts: Numbering<string>, functions: Numbering<SymbolId>) {
    this.#texts = texts;
    this.#functions = functions;
  }

  /** Returns the node of the pathway's last step. */
  add(pathway: Pathway): number {
    return pathway.steps.reduce(
      (parent, step, at) => (at === 0 ? parent : this.#child(parent, this.#step(pathway, step, at))),
      -1,
    );
  }

  #step(pathway: Pathway, step: PathwayStep, at: number): number {
    const number = this.#stepNumbers.of(step);
    this.steps[number] ??= [
      step.type,
      this.#functions.of(symbolId(step.file, step.symbol)),
      step.line,
      this.#texts.of(step.event ?? ''),
      pathway.fan_outs.find(({ at_step }) => at_step === at)?.branch_count ?? 0,
      this.#texts.of(step.authentication ?? ''),
    ];
    return number;
  }

  #child(parent: number, step: number): number {
    const known = (this.#nodesOfStep[step] ??= new Map());
    const node = known.get(parent) ?? this.nodes.steps.length;
    known.set(parent, node);
    this.nodes.parents[node] = parent;
    this.nodes.steps[node] = step;
    return node;
  }
}
