// Code that is run by something that is no entry point, so that no pathway tells of it.
import { REGISTERS } from '../model/behaviour.ts';
import { isMigrationFile } from '../model/migrations.ts';
import type { OutOfSight } from '../model/sight.ts';
import { isFunctionKind, nameOfId, type SymbolId } from '../model/symbols.ts';
import type { Store } from '../store/store.ts';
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
  graph.loadAll();
  const starts = graph.catalogue.entries.flatMap((entry) => rootsOf(graph, entry));
  const reached = new Set(graph.reach(starts, true).map(({ runnable }) => runnable));
  const roots = rootsAmong(graph, triggers, reached);
  const found = new Map<Node, Trigger>();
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
    if (!hasEffects || (why.by !== 'package' && why.by !== 'framework')) continue;
    const known = byReason.get(why.reason) ?? { why, count: 0 };
    byReason.set(why.reason, { why: known.why, count: known.count + 1 });
  }
  return [...byReason.values()].sort((a, b) => b.count - a.count).map(({ why }) => why);
}

function rootsAmong(graph: RunGraph, triggers: Triggers, reached: Set<Runnable>): [Runnable, Trigger][] {
  const { store } = graph.catalogue;
  const own = graph.loadAll().filter(({ isTest }) => !isTest);
  const atStart = calledWhileLoading(graph, own);
  const setsUp = settingUpRoutes(graph, own);
  const isCalled = ({ id }: Runnable): boolean =>
    store.graph.edgesTo(id, ['call']).some(({ from }) => graph.runnable(from)?.isTest === false);
  function counts({ by, weak, because }: Trigger, runnable: Runnable): boolean {
    if (by === 'tool' || reached.has(runnable) || runnable.kind === 'module' || isMigrationFile(runnable.file)) {
      return by === 'tool';
    }
    if (by === 'package' && because !== undefined) {
      // Handlers are registered as a program starts. What is handed over later runs for whatever handed it over.
      return atStart.has(because) && !isComponent(runnable) && !runnable.nodes.some((node) => setsUp.has(node));
    }
    if (by === 'code') return !weak || runnable.kind === 'function';
    return by !== 'template' && !isCalled(runnable) && !isNested(store, runnable);
  }
  return own.flatMap((runnable): [Runnable, Trigger][] => {
    const isAsked = !reached.has(runnable) || triggers.hasToolAround(runnable.file);
    const symbol = isAsked ? store.graph.symbol(runnable.id) : undefined;
    const all = symbol ? triggers.of(symbol) : [];
    const inTemplate = all.some(({ by, weak }) => by === 'template' && !weak);
    const why = all.find((it) => (it.by === 'tool' || !inTemplate) && counts(it, runnable));
    return why ? [[runnable, why]] : [];
  });
}

function calledWhileLoading(graph: RunGraph, own: Runnable[]): Set<SymbolId> {
  const called = new Set(own.filter(({ kind }) => kind === 'module').flatMap(({ nodes }) => nodes));
  for (const { edges } of called) for (const [to, kind] of edges) if (kind === 'call') called.add(graph.node(to));
  return new Set(Array.from(called, ({ runnable }) => runnable.id));
}

/** It is a callback, or is written inside a function. */
function isNested({ graph }: Store, { id }: Runnable): boolean {
  let symbol = graph.symbol(id);
  if (symbol?.anonymous && !symbol.exported) return true;
  while ((symbol = symbol?.parent === undefined ? undefined : graph.symbol(symbol.parent))) {
    if (isFunctionKind(symbol.kind)) return true;
  }
  return false;
}

/** A package that is given a component wraps it. */
function isComponent({ id }: Runnable): boolean {
  return /^[A-Z][a-z]\w*$/.test(nameOfId(id));
}

/** Code that registers known routes is the program's own start, which a package merely wraps. */
function settingUpRoutes(graph: RunGraph, own: Runnable[]): Set<Node> {
  const routes = graph.catalogue.entries.filter(({ point }) => point.category === 'http_route');
  const handlers = new Set(routes.flatMap((entry) => rootsOf(graph, entry)).map(({ clone }) => clone));
  const registers = ({ edges }: Node): boolean => edges.some(([to, , , via]) => via === REGISTERS && handlers.has(to));
  return graph.leadingTo(
    own.flatMap(({ nodes }) => nodes),
    registers,
    false,
  );
}

function touchesTheWorld({ outcomes, reads }: Node): boolean {
  return reads.length > 0 || outcomes.some(({ category }) => category !== 'ui_state_change');
}
