// The entry points that can run code which changed.
import type { DiffEntry } from '../model/behaviour-diff.ts';
import { addTo } from '../model/collections.ts';
import { isFunctionKind, type SymbolId } from '../model/symbols.ts';
import type { GraphReader } from '../store/graph-reader.ts';
import type { Behaviour } from './snapshot.ts';

export function entriesRunning(snapshot: Behaviour, changed: Set<SymbolId>): DiffEntry[] {
  const [withRender, withoutRender] = [leadingTo(snapshot, changed, true), leadingTo(snapshot, changed, false)];
  return snapshot.entries
    .filter(({ roots, followsRender }) => roots.some((root) => (followsRender ? withRender : withoutRender).has(root)))
    .map(({ entry }) => entry);
}

/** A value does not run, so its change is a change to the code that reads it. */
export function withReaders(reader: GraphReader, touched: SymbolId[]): Set<SymbolId> {
  const changed = new Set(touched);
  for (const id of changed) {
    const kind = reader.symbol(id)?.kind ?? 'module';
    if (kind === 'module' || kind === 'class' || isFunctionKind(kind)) continue;
    for (const { from, via } of reader.edgesTo(id, ['reference'])) {
      if (via !== 'import' && via !== 'export' && via !== 'type') changed.add(from);
    }
  }
  return changed;
}

function leadingTo({ nodes }: Behaviour, goals: Set<SymbolId>, followsRender: boolean): Set<number> {
  const callers = new Map<number, number[]>();
  const leading = new Set<number>();
  for (const [index, { symbol, arcs }] of nodes.entries()) {
    if (goals.has(symbol)) leading.add(index);
    for (const [to, renders] of arcs) if (followsRender || !renders) addTo(callers, to, index);
  }
  for (const index of leading) for (const caller of callers.get(index) ?? []) leading.add(caller);
  return leading;
}
