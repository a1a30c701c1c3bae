// Which symbols an edit touches, and the entry points and tests that can run them.
import { diffLines } from 'diff';
import { testsRunning } from '../../graph/tests-running.ts';
import type { FileChange, PreparedEdit } from '../../model/edits.ts';
import type { CheckedPlan } from '../../model/plans.ts';
import { catalogueEntries } from '../../outcomes/catalogue.ts';
import { loadKnowledge } from '../../outcomes/knowledge.ts';
import { entriesReaching } from '../../outcomes/reach.ts';
import type { Store } from '../../store/store.ts';
import { decode } from '../../workspace/encoding.ts';

/** Finding the shortest diff takes time quadratic in its length. */
const MAX_CHANGED_LINES = 4000;

export async function estimateImpact(store: Store, root: string, edit: PreparedEdit): Promise<CheckedPlan['impact']> {
  const lines = new Map(edit.changes.map((change) => [change.path, changedLines(change)]));
  const touched = [...lines].flatMap(([file, changed]) => {
    const inFile = store.graph.symbolsInFile(file);
    return [...changed].flatMap((line) => inFile.findLast((it) => it.startLine <= line && line <= it.endLine) ?? []);
  });
  // A module counts as touched by a mere import, and then all that imports it would count too.
  const symbols = [...new Set(touched.flatMap(({ id, kind }) => (kind === 'module' ? [] : [id])))];
  const knowledge = await loadKnowledge(root);
  const registered = catalogueEntries(store, knowledge).map(({ point }) => point);
  const entries = [
    ...entriesReaching(store, symbols, knowledge),
    ...registered.filter(({ file, line }) => lines.get(file)?.has(line)),
  ];
  return {
    files: [...lines.keys()],
    symbols,
    entryPoints: [...new Set(entries.map(({ label }) => label))].sort(),
    tests: testsRunning(store.graph, symbols, [...lines.keys()]),
  };
}

/** Lines of the old text that go, or that new ones follow. */
function changedLines({ before, after }: FileChange): Set<number> {
  const changed = new Set<number>();
  if (!before) return changed;
  const [old, now] = [decode(Buffer.from(before)).text, decode(Buffer.from(after ?? [])).text];
  const whole = [{ removed: true, added: false, count: old.split('\n').length }];
  let line = 1;
  for (const { added, removed, count } of diffLines(old, now, { maxEditLength: MAX_CHANGED_LINES }) ?? whole) {
    if (added) changed.add(Math.max(1, line - 1));
    else for (let left = count; left > 0; left--, line++) if (removed) changed.add(line);
  }
  return changed;
}
