// Asks the compiler where a field is used, as a rename would.
import { guarded } from '../compiler/client/process.ts';
import { familyOfTarget } from '../compiler/editing/targets.ts';
import { namesakesOfUnknownType, usesOfField } from '../compiler/editing/fields/uses.ts';
import { scanWorkingTree } from '../indexing/changes.ts';
import { distinct } from '../model/collections.ts';
import type { Problem } from '../model/edits.ts';
import type { FieldUse } from '../model/fields.ts';
import type { SymbolId } from '../model/symbols.ts';
import type { Store } from '../store/store.ts';
import { withTemplatesAsText } from '../workspace/scan.ts';
import { withProjectState } from './operations/workbench.ts';
import { hiddenUses } from './operations/doubts.ts';
import { Draft } from './operations/draft.ts';
import { findField } from './operations/fields.ts';
import { outOfSightOfRename } from './operations/out-of-sight.ts';
import { sortProblems } from './operations/problems.ts';

/** `doubts` are the places where it may be read without being named. */
export async function findFieldUses(
  store: Store,
  root: string,
  id: SymbolId,
): Promise<{ uses: FieldUse[]; doubts: Problem[] }> {
  const tree = await scanWorkingTree(root);
  const scan = { ...tree, ...withTemplatesAsText(tree) };
  return withProjectState(store, scan, async (state) =>
    guarded(() => {
      const draft = new Draft(store, scan, state);
      const target = findField(draft, id);
      const family = target && familyOfTarget(draft.state, target, draft.imports);
      if (!family) return { uses: [], doubts: [] };
      const doubts = [...outOfSightOfRename(draft, family), ...hiddenUses(draft, family)];
      const uses = usesOfField(family).filter(({ from }) => store.graph.symbol(from));
      // Once its object is in a library's hands, as a row is, these are where it most likely comes back.
      const namesakes = doubts.length > 0 ? namesakesOfUnknownType(family) : [];
      const all = [...sortProblems(namesakes), ...sortProblems(doubts)];
      return { uses, doubts: distinct(all, ({ file, line, message }) => `${file}:${line} ${message}`) };
    }),
  );
}
