// Pathways that share their steps. Written out, those along one chain would grow with the square of its length.
import type { OutcomeGraph, Pathway, PathwayStep } from './outcome-graph.ts';
import type { SymbolId } from './symbols.ts';

/** One step, or two trails in a row. So a beginning, a middle or an end can be part of many. */
export type Trail = TrailStep | TrailJoin;

interface Measured {
  stepCount: number;
  fanOutCount: number;
}

export interface TrailStep extends Measured {
  step: PathwayStep;
  symbol: SymbolId;
  /** `branch` counts from 1. */
  fanOut?: { key: string; branchCount: number; branch: number };
}

interface TrailJoin extends Measured {
  first: Trail;
  second: Trail;
}

/** Its `steps`, `fan_outs` and `source_maps` are made anew each time they are read. */
export interface CompactPathway extends Readonly<Pathway>, Readonly<Measured> {
  /** The steps after the entry point's own. */
  readonly trail: Trail;
  toJSON(): Pathway;
}

export interface CompactOutcomeGraph extends OutcomeGraph {
  pathways: CompactPathway[];
}

export function joined<Second extends Trail | undefined>(first: Trail | undefined, second: Second): Trail | Second {
  if (!first || !second) return first ?? second;
  return {
    first,
    second,
    stepCount: first.stepCount + second.stepCount,
    fanOutCount: first.fanOutCount + second.fanOutCount,
  };
}

export function stepsAlong(trail: Trail): TrailStep[] {
  const steps: TrailStep[] = [];
  const pending = [trail];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if ('step' in part) steps.push(part);
    else pending.push(part.first, part.second);
  }
  return steps.reverse();
}

/** The same graph as plain data. */
export function writtenOut(graph: CompactOutcomeGraph): OutcomeGraph {
  return {
    ...graph,
    pathways: graph.pathways.map((pathway) => pathway.toJSON()),
    fan_out_points: graph.fan_out_points.map((point) => ({ ...point })),
    infrastructure: graph.infrastructure.map((symbol) => ({ ...symbol })),
  };
}
