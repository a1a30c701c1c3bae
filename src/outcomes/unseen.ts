// Code that is run by something that is no entry point, so that no pathway tells of it.
import type { OutOfSight } from '../model/sight.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Trigger, Triggers } from '../usage/triggers.ts';
import type { Node, RunGraph, Runnable } from './run-graph.ts';
import { rootsOf } from './tracer.ts';

export interface Unseen {
  why: Trigger;
  /** It can change the world or read data, itself or through what it calls. */
  hasEffects: boolean;
}

/**
 * What entry points reach is left out unless an unknown tool may run it too. A template's
 * handlers only do what a user of the page could, and a name alone is too little to go by.
 */
export function unseenCode(graph: RunGraph, triggers: Triggers): Map<SymbolId, Unseen> {
  const { store, entries } = graph.catalogue;
  const all = graph.loadAll();
  const starts = entries.flatMap((entry) => rootsOf(graph, entry));
  const reached = new Set(graph.reach(starts, true).map(({ runnable }) => runnable));
  const found = new Map<Node, Trigger>();
  const roots = all.flatMap((runnable): [Runnable, Trigger][] => {
    const isAsked = !runnable.isTest && (!reached.has(runnable) || triggers.hasToolAround(runnable.file));
    const symbol = isAsked ? store.graph.symbol(runnable.id) : undefined;
    const [why] = (symbol ? triggers.of(symbol) : []).filter((it) =>
      reached.has(runnable) ? it.by === 'tool' : counts(it, runnable),
    );
    return why ? [[runnable, why]] : [];
  });
  for (const byTool of [true, false]) {
    const some = roots.filter(([, { by }]) => (by === 'tool') === byTool);
    const queue = some.flatMap(([{ nodes }, why]) => nodes.map((node): [Node, Trigger] => [node, why]));
    for (const [node, why] of queue) {
      if (found.has(node) || (!byTool && reached.has(node.runnable))) continue;
      found.set(node, why);
      for (const { to } of graph.arcs(node)) queue.push([to, why]);
    }
  }
  const effective = graph.leadingTo(graph.reach(found.keys(), false), touchesTheWorld, false);
  const unseen = new Map<SymbolId, Unseen>();
  for (const [node, why] of found) {
    const known = unseen.get(node.runnable.id);
    unseen.set(node.runnable.id, { why: known?.why ?? why, hasEffects: known?.hasEffects || effective.has(node) });
  }
  return unseen;
}

/** What starts unseen code that has effects, the commonest first. */
export function unseenTriggers(unseen: Map<SymbolId, Unseen>): OutOfSight[] {
  const byReason = new Map<string, { why: Trigger; count: number }>();
  for (const { why, hasEffects } of unseen.values()) {
    if (!hasEffects || (why.by !== 'package' && why.by !== 'framework' && why.by !== 'setup')) continue;
    const known = byReason.get(why.reason) ?? { why, count: 0 };
    byReason.set(why.reason, { why: known.why, count: known.count + 1 });
  }
  return [...byReason.values()].sort((a, b) => b.count - a.count).map(({ why }) => why);
}

function counts({ by, weak }: Trigger, { kind }: Runnable): boolean {
  if (by === 'template') return false;
  if (kind === 'module') return by === 'tool';
  return !weak || kind === 'function';
}

function touchesTheWorld({ outcomes, reads }: Node): boolean {
  return reads.length > 0 || outcomes.some(({ category }) => category !== 'ui_state_change');
}
